# A later build of the game, in the Lua VM, whose peddler has other lines and one more.
set(edited ${CMAKE_CURRENT_BINARY_DIR}/edited)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/..
    ../*.ntl ../*.lua)
foreach(source IN LISTS sources)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../${source})
    file(READ ../${source} text)
    string(REPLACE "Story.tell(village, \"%s packs up and leaves.\", entity)"
        "local farewell = \"%s waves.\"\nStory.tell(village, farewell, entity)" text "${text}")
    string(REPLACE "local village = msg.Village\n" "local village = msg.Village\n\n" text "${text}")
    file(CONFIGURE OUTPUT ${edited}/${source} CONTENT "@text@" @ONLY)
endforeach()
add_colony(colony_edited ${edited}/game.ntl NO_COMPILE)

# The game's tests and the mod's, with the mod built in.
ntl_add_schema(colony_winter ${rules} NO_COMPILE MODS ${CMAKE_CURRENT_SOURCE_DIR}/../mods/winter/mod.ntl)

ntl_add_tests(colony)
ntl_add_tests(colony_winter)
add_test(NAME colony_story COMMAND ${CMAKE_COMMAND}
    -DGAME=$<TARGET_FILE:colony> -DEDITED_GAME=$<TARGET_FILE:colony_edited>
    -DMOD=$<$<TARGET_EXISTS:ntl::compiler>:${CMAKE_CURRENT_SOURCE_DIR}/../mods/winter/mod.ntl>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/story_test.cmake)
