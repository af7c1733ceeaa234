# Long random runs, in short. docs/reliability.md gives the commands for the long ones.
add_executable(stress_model model_test.c model.c player.c real.c)
ntl_add_schema(stress_model colony.ntl)
target_link_libraries(stress_model PRIVATE ntl_test_support)
add_test(NAME stress.model COMMAND stress_model 100000 1)

# The same test runs on compiled handlers and on the Lua VM. It reloads the edit, and then the first.
file(READ hoard.ntl hoard)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hoard.ntl)
file(GENERATE OUTPUT edited/hoard.ntl CONTENT "${hoard}.component Later { .field int8[..] Marks; }\n")
ntl_add_schema(stress_hoard_edited ${CMAKE_CURRENT_BINARY_DIR}/edited/hoard.ntl NO_COMPILE)
ntl_add_schema(stress_hoard hoard.ntl)
ntl_add_schema(stress_hoard_vm hoard.ntl NO_COMPILE)
foreach(suffix "" _vm)
    add_executable(stress_growing${suffix} growing_test.c)
    add_dependencies(stress_growing${suffix} stress_hoard_edited)
    target_link_libraries(stress_growing${suffix} PRIVATE stress_hoard${suffix} ntl_test_support)
    target_compile_definitions(stress_growing${suffix} PRIVATE
        FIRST_LUA="${CMAKE_CURRENT_BINARY_DIR}/stress_hoard${suffix}_ntl/hoard.lua"
        EDITED_LUA="${CMAKE_CURRENT_BINARY_DIR}/stress_hoard_edited_ntl/hoard.lua")
    string(REPLACE _ . ending "${suffix}")
    add_test(NAME stress.growing${ending} COMMAND stress_growing${suffix} 20000 1)
endforeach()

ntl_add_schema(stress_mill mill.ntl)

add_executable(stress_churn churn_test.c)
target_include_directories(stress_churn PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(stress_churn PRIVATE stress_mill ntl_test_support)
add_test(NAME stress.churn COMMAND stress_churn 100000)

add_executable(stress_threads threads_test.c)
target_link_libraries(stress_threads PRIVATE stress_mill ntl_test_support ${CMOCKA_LIBRARIES})
add_test(NAME stress.threads COMMAND stress_threads)

# A message and a component of each size, on both sides of every limit of the quick paths.
set(declarations "")
set(components "")
foreach(size RANGE 1 33)
    string(APPEND declarations ".message Note${size} { .field uint8[${size}] Bytes; }
.component Part${size} { .field uint8[${size}] Bytes; .handler Note${size} { .body { emit(msg) } } }\n")
    string(APPEND components "Part${size}, ")
endforeach()
configure_file(sizes.ntl.in sizes.ntl @ONLY)
add_executable(stress_sizes sizes_test.c)
ntl_add_schema(stress_sizes ${CMAKE_CURRENT_BINARY_DIR}/sizes.ntl)
target_include_directories(stress_sizes PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(stress_sizes PRIVATE ntl_test_support ${CMOCKA_LIBRARIES})
add_test(NAME stress.sizes COMMAND stress_sizes)

set(declarations "")
set(families "")
foreach(number RANGE 15)
    string(APPEND families "Kind${number}, ")
    string(APPEND declarations ".message Hit${number};
.component Part${number} { .flags Kind${number}; .field int32 Hits;
    .handler Hit${number} { .body { self.Hits = self.Hits + 1 } } }\n")
endforeach()
foreach(number RANGE 16 399)
    string(APPEND declarations ".message Hit${number}; .component Part${number};\n")
endforeach()
configure_file(variety.ntl.in variety.ntl @ONLY)
add_executable(stress_variety variety_test.c)
ntl_add_schema(stress_variety ${CMAKE_CURRENT_BINARY_DIR}/variety.ntl)
target_include_directories(stress_variety PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(stress_variety PRIVATE ntl_test_support ${CMOCKA_LIBRARIES})
add_test(NAME stress.variety COMMAND stress_variety)

add_custom_target(stress
    DEPENDS stress_model stress_churn stress_sizes stress_threads stress_variety)

ntl_add_schema(stress_lineage_modded lineage.ntl MODS lineage_mod.ntl NO_COMPILE)
add_executable(stress_lineage lineage_test.c)
ntl_add_schema(stress_lineage lineage.ntl)
add_dependencies(stress_lineage stress_lineage_modded)
target_compile_definitions(stress_lineage PRIVATE
    PLAIN_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_lineage_ntl/lineage.lua"
    MODDED_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_lineage_modded_ntl/lineage.lua")
target_include_directories(stress_lineage PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(stress_lineage PRIVATE ntl_test_support)
add_test(NAME stress.lineage COMMAND stress_lineage 10000 1 lineage.ntlreplay)
add_dependencies(stress stress_lineage)

ntl_add_schema(stress_field field.ntl)
ntl_add_schema(stress_field_modded field.ntl MODS field_mod.ntl NO_COMPILE)
add_executable(stress_finding finding_test.c)
add_dependencies(stress_finding stress_field_modded)
target_compile_definitions(stress_finding PRIVATE
    PLAIN_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_field_ntl/field.lua"
    MODDED_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_field_modded_ntl/field.lua")
target_compile_options(stress_finding PRIVATE -ffp-contract=off)
target_link_libraries(stress_finding PRIVATE stress_field ntl_test_support)
add_test(NAME stress.finding COMMAND stress_finding 60000 1)

add_executable(stress_finding_cost finding_cost_test.c)
target_include_directories(stress_finding_cost PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(stress_finding_cost PRIVATE stress_field ntl_test_support ${CMOCKA_LIBRARIES})
add_test(NAME stress.finding_cost COMMAND stress_finding_cost)
add_dependencies(stress stress_finding stress_finding_cost)

ntl_add_schema(stress_joins_edited joins_edited.ntl NO_COMPILE)
foreach(name joins joins_vm)
    add_executable(stress_${name} joins_test.c)
    add_dependencies(stress_${name} stress_joins_edited)
    target_compile_definitions(stress_${name} PRIVATE
        BUILT_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_${name}_ntl/joins.lua"
        EDITED_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_joins_edited_ntl/joins_edited.lua")
    target_link_libraries(stress_${name} PRIVATE ntl_test_support)
    add_dependencies(stress stress_${name})
endforeach()
ntl_add_schema(stress_joins joins.ntl)
ntl_add_schema(stress_joins_vm joins.ntl NO_COMPILE)
add_test(NAME stress.joins COMMAND stress_joins 3000 1)
add_test(NAME stress.joins.vm COMMAND stress_joins_vm 1000 2)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_executable(stress_one_processor one_processor_test.c)
    target_compile_definitions(stress_one_processor PRIVATE _GNU_SOURCE)
    target_include_directories(stress_one_processor PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
    target_link_libraries(stress_one_processor PRIVATE stress_mill ntl_test_support)
    add_test(NAME stress.one_processor COMMAND stress_one_processor)
    add_dependencies(stress stress_one_processor)
endif()
add_dependencies(stress stress_growing stress_growing_vm)

ntl_add_schema(stress_errands_edited errands.ntl MODS errands_mod.ntl NO_COMPILE)
add_executable(stress_waiting waiting_test.c)
ntl_add_schema(stress_waiting errands.ntl)
add_dependencies(stress_waiting stress_errands_edited)
target_compile_definitions(stress_waiting PRIVATE
    BUILT_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_waiting_ntl/errands.lua"
    EDITED_PATH="${CMAKE_CURRENT_BINARY_DIR}/stress_errands_edited_ntl/errands.lua")
target_link_libraries(stress_waiting PRIVATE ntl_test_support)
add_test(NAME stress.waiting COMMAND stress_waiting 50000 1)
add_dependencies(stress stress_waiting)
