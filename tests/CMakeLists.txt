find_package(cmocka CONFIG QUIET)
add_feature_info(tests cmocka_FOUND "the test suite (needs cmocka)")
if(NOT cmocka_FOUND)
    return()
endif()

add_subdirectory(compiler)
add_subdirectory(runtime)
add_subdirectory(language)
