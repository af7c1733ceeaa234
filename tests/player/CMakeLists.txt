if(NOT TARGET ntl_tool)
    return()
endif()

# A packaged game, and a C host that names the part of std/app.ntl itself.
add_executable(player_packaged packaged.c)
ntl_add_schema(player_packaged built/game.ntl)
target_link_libraries(player_packaged PRIVATE ntl::player ntl::compiler)
add_executable(player_host host.c)
ntl_add_schema(player_host flow/game.ntl)
target_link_libraries(player_host PRIVATE ntl::player)

# The C host of `ntl new --c`, under our own warnings and where the linter finds it.
set(template "${PROJECT_SOURCE_DIR}/ntlc/tool/template")
add_library(player_template OBJECT "${template}/host/main.c")
ntl_add_schema(player_template "${template}/game/game.ntl")
target_link_libraries(player_template PRIVATE ntl::player ntl::compiler)
target_compile_definitions(player_template PRIVATE GAME_FOLDER="${template}/game")

function(add_player_test name)
    add_test(NAME player.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" ${ARGN})
endfunction()

add_player_test(commands $<TARGET_FILE:ntl_tool> $<TARGET_EXISTS:ntl::physics>)
add_player_test(editing $<TARGET_FILE:ntl_tool>)
add_player_test(flow $<TARGET_FILE:ntl_tool> $<TARGET_FILE:player_host>)
add_player_test(new $<TARGET_FILE:ntl_tool>)
add_player_test(packaged $<TARGET_FILE:player_packaged> $<TARGET_FILE:ntlc>)
