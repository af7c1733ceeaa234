# The tests edit scenes.ntl in memory, and call the compiler as a library for each game.lua.
add_executable(waiting_tests main.c edits_test.c host_test.c places_test.c theater.c)
ntl_add_schema(waiting_tests scenes.ntl OPTIONS --debug)
ntl_add_schema(waiting_tests places.ntl)
target_compile_definitions(waiting_tests PRIVATE
    SCENES_PATH="${CMAKE_CURRENT_SOURCE_DIR}/scenes.ntl")
target_include_directories(waiting_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime ../compiler)
target_link_libraries(waiting_tests PRIVATE compiler_fixture ntl_test_support)
foreach(topic edits host places)
    add_test(NAME waiting.${topic} COMMAND waiting_tests ${topic})
endforeach()
