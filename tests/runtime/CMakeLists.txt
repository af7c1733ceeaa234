# The runtime as a host sees it. The tests are compiled once and linked twice: to schemas whose
# bodies are compiled, and to the same schemas in the Lua VM.
set(native_topics actions batches chaos children context deliveries events frames gateway
    reflection refusals schedule services shortcuts time)
set(lua_topics determinism example faults functions growing handles memory runaways runner)

foreach(schema lab game depot broken relay mire)
    ntl_add_schema(runtime_schemas schemas/${schema}.ntl)
    ntl_add_schema(runtime_schemas_vm schemas/${schema}.ntl NO_COMPILE)
endforeach()

list(TRANSFORM native_topics APPEND _test.c OUTPUT_VARIABLE native_sources)
list(TRANSFORM lua_topics APPEND _test.c OUTPUT_VARIABLE lua_sources)
add_library(runtime_topics OBJECT main.c scene.c ${native_sources} ${lua_sources})
target_compile_definitions(runtime_topics PRIVATE
    SCHEMA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/schemas")
# A few tests look at the world's insides, and one compares two ways to do the same arithmetic.
target_include_directories(runtime_topics PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_options(runtime_topics PRIVATE -ffp-contract=off)
target_link_libraries(runtime_topics PRIVATE runtime_schemas ntl_test_support)

foreach(suffix "" _vm)
    add_executable(runtime_tests${suffix} $<TARGET_OBJECTS:runtime_topics>)
    target_link_libraries(runtime_tests${suffix} PRIVATE
        runtime_schemas${suffix} ntl_test_support ${CMOCKA_LIBRARIES})
endforeach()

foreach(topic IN LISTS native_topics lua_topics)
    add_test(NAME runtime.${topic} COMMAND runtime_tests ${topic})
endforeach()
foreach(topic IN LISTS lua_topics)
    add_test(NAME runtime.${topic}.vm COMMAND runtime_tests_vm ${topic})
endforeach()

# A host that was built with an earlier text than its world has.
add_executable(runtime_edited_tests edited_test.c)
ntl_add_schema(runtime_inn edits/built.ntl)
target_link_libraries(runtime_edited_tests PRIVATE runtime_inn ntl_internal ${CMOCKA_LIBRARIES})
target_include_directories(runtime_edited_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(runtime_edited_tests PRIVATE EDITS="${CMAKE_CURRENT_BINARY_DIR}/edits")
foreach(text between edited)
    add_custom_command(OUTPUT edits/${text}.lua
        COMMAND ntlc ${CMAKE_CURRENT_SOURCE_DIR}/edits/${text}.ntl -o edits
        DEPENDS ntlc edits/${text}.ntl edits/built.ntl VERBATIM)
    target_sources(runtime_edited_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/edits/${text}.lua)
endforeach()
add_test(NAME runtime.edited COMMAND runtime_edited_tests)

add_test(NAME runtime.compiled_equals_vm COMMAND ${CMAKE_COMMAND}
    -DCOMPILED=$<TARGET_FILE:runtime_tests> -DINTERPRETED=$<TARGET_FILE:runtime_tests_vm>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/same_digest.cmake)

add_test(NAME runtime.layers COMMAND ${CMAKE_COMMAND} -DRUNTIME=${PROJECT_SOURCE_DIR}/runtime
    -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

# A sanitizer, and the start-up code of a shared library, have variables of their own.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT NTL_SANITIZE AND NOT BUILD_SHARED_LIBS)
    add_test(NAME runtime.no_globals COMMAND ${CMAKE_COMMAND}
        -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:ntl>
        -P ${CMAKE_CURRENT_SOURCE_DIR}/no_globals.cmake)
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    add_executable(runtime_cplusplus cplusplus_test.cpp)
    set_target_properties(runtime_cplusplus PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
    target_link_libraries(runtime_cplusplus PRIVATE runtime_schemas)
    add_test(NAME runtime.cplusplus COMMAND runtime_cplusplus)
endif()

add_subdirectory(script)
