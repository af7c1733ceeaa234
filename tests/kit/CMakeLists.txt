if(NOT TARGET ntl::sdl)
    return()
endif()

set(topics app bindings content drawing input options text)
list(TRANSFORM topics APPEND _test.c OUTPUT_VARIABLE sources)
add_executable(kit_tests main.c rig.c ${sources})
ntl_add_schema(kit_tests arcade.ntl)
ntl_add_schema(kit_tests bare.ntl)
target_link_libraries(kit_tests PRIVATE
    ntl::sdl ntl_test_support PkgConfig::NtlSdl ${CMOCKA_LIBRARIES})
ntl_add_schema(kit_edited edited/bare.ntl)
add_dependencies(kit_tests kit_edited)
target_compile_definitions(kit_tests PRIVATE SDL_MAIN_HANDLED
    EDITED_SCRIPT="${CMAKE_CURRENT_BINARY_DIR}/kit_edited_ntl/bare.lua")

foreach(topic IN LISTS topics)
    # Each writes its files in a folder of its own, whose name is none too easy.
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/déjà vu/${topic}")
    file(MAKE_DIRECTORY "${folder}")
    add_test(NAME kit.${topic} COMMAND kit_tests ${topic} WORKING_DIRECTORY "${folder}")
endforeach()

# std/input.ntl as a game's own tests see it.
ntl_add_schema(kit_rules arcade.ntl)
ntl_add_schema(kit_rules_vm arcade.ntl NO_COMPILE)
ntl_add_tests(kit_rules)
ntl_add_tests(kit_rules_vm)
