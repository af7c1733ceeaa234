# The same tests run on compiled handlers and on the Lua VM.
add_feature_info(trace_tests Jansson_FOUND "the tests of tracing (need Jansson)")
if(NOT Jansson_FOUND)
    return()
endif()

ntl_add_schema(trace_schema arena.ntl)
ntl_add_schema(trace_schema_vm arena.ntl NO_COMPILE)
foreach(suffix "" _vm)
    add_executable(trace_tests${suffix} main.c stage.c chrome_test.c limits_test.c log_test.c)
    target_link_libraries(trace_tests${suffix} PRIVATE
        trace_schema${suffix} ntl_test_support PkgConfig::Jansson ${CMOCKA_LIBRARIES})
    string(REPLACE _ . ending "${suffix}")
    foreach(topic chrome limits log)
        add_test(NAME trace.${topic}${ending} COMMAND trace_tests${suffix} ${topic})
    endforeach()
endforeach()
target_compile_definitions(trace_tests PRIVATE RUNS_AS="compiled")
target_compile_definitions(trace_tests_vm PRIVATE RUNS_AS="VM")
