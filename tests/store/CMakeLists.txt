# Saves and replay logs.
set(topics damage evolution files fixtures replays saves unruly)
list(TRANSFORM topics APPEND _test.c OUTPUT_VARIABLE sources)
add_executable(store_tests main.c shop.c stage.c ${sources})
foreach(schema hive first second third numbers numbers_later knots knots_later unruly)
    ntl_add_schema(store_tests schemas/${schema}.ntl)
endforeach()

# The hive with one rule changed, to be reloaded.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schemas/hive.ntl)
file(READ schemas/hive.ntl hive)
string(REPLACE "globals.Stings * 31" "globals.Stings * 37" hive "${hive}")
file(GENERATE OUTPUT edited/hive.ntl CONTENT "${hive}")
ntl_add_schema(edited_hive ${CMAKE_CURRENT_BINARY_DIR}/edited/hive.ntl NO_COMPILE)
add_dependencies(store_tests edited_hive)

target_compile_definitions(store_tests PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
    EDITED_HIVE="${CMAKE_CURRENT_BINARY_DIR}/edited_hive_ntl/hive.lua")
# Spoiling a file past its checksum needs the checksum, which a shared libntl does not export.
target_include_directories(store_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_sources(store_tests PRIVATE
    ${PROJECT_SOURCE_DIR}/runtime/store/checksum.c)
target_link_libraries(store_tests PRIVATE ntl_test_support ${CMOCKA_LIBRARIES})

foreach(topic IN LISTS topics)
    add_test(NAME store.${topic} COMMAND store_tests ${topic})
endforeach()
