set(rules ${PROJECT_SOURCE_DIR}/defs/game.ntl)

function(add_dungeon target)
    add_executable(${target} main.c options.c story.c)
    ntl_add_schema(${target} ${rules} ${ARGN})
    take_mods(${target} ${rules})
endfunction()

add_dungeon(dungeon)

if(NTL_BUILD_TESTS)
    # The same game with every handler left in the Lua VM.
    add_dungeon(dungeon_vm NO_COMPILE)

    # The game's tests and the mod's, with the mod built in.
    ntl_add_schema(dungeon_vampires ${rules} MODS ${PROJECT_SOURCE_DIR}/defs/mods/vampires/mod.ntl)

    ntl_add_tests(dungeon)
    ntl_add_tests(dungeon_vampires)
    ntl_add_tests(dungeon_vm)
    add_test(NAME dungeon_story COMMAND ${CMAKE_COMMAND}
        -DGAME=$<TARGET_FILE:dungeon> -DGAME_IN_VM=$<TARGET_FILE:dungeon_vm>
        -DNTLC=$<TARGET_FILE:ntlc> -DDEFS=${PROJECT_SOURCE_DIR}/defs
        -DTAKES_MODS=$<TARGET_EXISTS:ntl::compiler>
        -P ${CMAKE_CURRENT_SOURCE_DIR}/story_test.cmake)
endif()
