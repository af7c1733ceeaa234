# The tests edit rules.ntl in memory, and call the compiler as a library for each game.lua.
add_executable(reload_tests main.c session.c constants_test.c damage_test.c edits_test.c
    handlers_test.c hosts_test.c logs_test.c prototypes_test.c rebuilds_test.c)
ntl_add_schema(reload_tests rules.ntl OPTIONS --debug)
target_compile_definitions(reload_tests PRIVATE
    RULES_PATH="${CMAKE_CURRENT_SOURCE_DIR}/rules.ntl"
    GENERATED_PATH="${CMAKE_CURRENT_BINARY_DIR}/reload_tests_ntl/rules.lua")
# One test looks at which functions the pipes call.
target_include_directories(reload_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime ../compiler)
target_link_libraries(reload_tests PRIVATE compiler_fixture ntl_test_support)
foreach(topic constants damage edits handlers hosts logs prototypes rebuilds)
    add_test(NAME reload.${topic} COMMAND reload_tests ${topic})
endforeach()

add_executable(reload_model_test game_model.c model_test.c)
ntl_add_schema(reload_model_test model_schema.ntl)
target_include_directories(reload_model_test PRIVATE ../compiler)
target_link_libraries(reload_model_test PRIVATE compiler_fixture ntl_test_support)
add_test(NAME reload.model COMMAND reload_model_test)
