if(NOT TARGET ntl::sdl OR NOT TARGET ntl::compiler)
    return()
endif()

set(topics app assets bindings content drawing input options picture reloading text)
list(TRANSFORM topics APPEND _test.c OUTPUT_VARIABLE sources)
add_executable(kit_tests gallery_rig.c main.c rig.c ${sources})
ntl_add_schema(kit_tests arcade.ntl)
ntl_add_schema(kit_tests bare.ntl)
ntl_add_schema(kit_tests gallery.ntl)
target_link_libraries(kit_tests PRIVATE
    ntl::compiler ntl::sdl ntl_test_support PkgConfig::NtlSdl ${CMOCKA_LIBRARIES})
# A lost device is played by wiping the kit's own textures.
target_include_directories(kit_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
ntl_add_schema(kit_edited edited/bare.ntl)
add_dependencies(kit_tests kit_edited)
target_compile_definitions(kit_tests PRIVATE SDL_MAIN_HANDLED
    TEST_FONT="/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
    EDITED_SCRIPT="${CMAKE_CURRENT_BINARY_DIR}/kit_edited_ntl/bare.lua")

foreach(topic IN LISTS topics)
    # Each writes its files in a folder of its own, whose name is none too easy.
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/déjà vu/${topic}")
    file(MAKE_DIRECTORY "${folder}")
    add_test(NAME kit.${topic} COMMAND kit_tests ${topic} WORKING_DIRECTORY "${folder}")
endforeach()

if(TARGET ntl::physics)
    add_executable(kit_pile pile.c)
    ntl_add_schema(kit_pile pile.ntl)
    target_link_libraries(kit_pile PRIVATE ntl::sdl ntl::physics)
    add_test(NAME kit.pile COMMAND kit_pile)
    set_tests_properties(kit.pile PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
endif()

# std/input.ntl as a game's own tests see it.
ntl_add_schema(kit_rules arcade.ntl)
ntl_add_schema(kit_rules_vm arcade.ntl NO_COMPILE)
ntl_add_tests(kit_rules)
ntl_add_tests(kit_rules_vm)

# Likewise std/draw.ntl.
ntl_add_schema(kit_gallery gallery.ntl)
target_link_libraries(kit_gallery PUBLIC ntl::sdl)
ntl_add_tests(kit_gallery)

# The manual's first game, from the first block of each language.
set(manual ${PROJECT_SOURCE_DIR}/docs/kit.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
set(names hello.ntl bindings.json main.c CMakeLists.txt)
set(languages ntl json c cmake)
foreach(name language IN ZIP_LISTS names languages)
    string(REGEX MATCH "```${language}\n([^`]*)```" block "${page}")
    file(CONFIGURE OUTPUT manual/${name} CONTENT "${CMAKE_MATCH_1}" @ONLY)
endforeach()
set(folder ${CMAKE_CURRENT_BINARY_DIR}/manual)
add_executable(kit_manual ${folder}/main.c)
ntl_add_schema(kit_manual ${folder}/hello.ntl)
target_link_libraries(kit_manual PRIVATE ntl::sdl)
target_compile_options(kit_manual PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-Wno-unused-parameter>)
add_test(NAME kit.manual COMMAND kit_manual --frames 3 WORKING_DIRECTORY ${folder})
# It prints only what the world or the kit logs.
set_tests_properties(kit.manual PROPERTIES
    ENVIRONMENT SDL_VIDEODRIVER=dummy FAIL_REGULAR_EXPRESSION ".")
add_test(NAME kit.no_display WORKING_DIRECTORY ${folder} COMMAND ${CMAKE_COMMAND} -E env
    --unset=SDL_VIDEODRIVER --unset=DISPLAY --unset=WAYLAND_DISPLAY
    LSAN_OPTIONS=detect_leaks=0 # SDL then loads the system's OpenGL, which leaks.
    $<TARGET_FILE:kit_manual> --frames 3)

# A sanitized library links only into sanitized games.
if(NOT NTL_SANITIZE)
    add_test(NAME kit.installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh
        ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_GENERATOR} ${folder})
    set_tests_properties(kit.installed PROPERTIES LABELS package RESOURCE_LOCK install)
endif()
