# Has the computer play a match without a display, and checks its commentary. GAME is the program,
# and WORK a folder for files.
cmake_minimum_required(VERSION 3.21)

set(ENV{SDL_VIDEODRIVER} dummy)
file(REMOVE_RECURSE ${WORK})

function(play story)
    execute_process(COMMAND ${GAME} --drawn-frames 2 ${ARGN}
        RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE log)
    if(NOT status EQUAL 0 OR NOT log STREQUAL "")
        message(FATAL_ERROR "pong ${ARGN} ended with ${status}:\n${log}")
    endif()
    set(${story} "${text}" PARENT_SCOPE)
endfunction()

# Short paddles and a low score make the match quick.
file(READ ${CMAKE_CURRENT_LIST_DIR}/court.json court)
string(JSON court SET "${court}" Court value Umpire value Match WinningScore 2)
foreach(paddle LeftPaddle RightPaddle)
    string(JSON court SET "${court}" Court value ${paddle} value BoxShape "{\"Size\": [10, 22]}")
endforeach()
file(WRITE ${WORK}/quick.json "${court}")

play(story --demo --seed 2 --frames 1100 --court ${WORK}/quick.json)
string(REGEX MATCHALL "[^\n]+" lines "${story}")
set(Left 0)
set(Right 0)
set(returns 0)
set(server "Left|Right")
while(Left LESS 2 AND Right LESS 2)
    list(POP_FRONT lines serve goal)
    if(NOT serve MATCHES "^(${server}) serves at -?([0-9]+) degrees$" OR CMAKE_MATCH_2 GREATER 34)
        message(FATAL_ERROR "'${serve}' is no fair serve by ${server}:\n${story}")
    endif()
    if(NOT goal MATCHES "^(Left|Right) scores after ([0-9]+) returns, at speed ([0-9]+): (.*)$")
        message(FATAL_ERROR "'${goal}' is no goal:\n${story}")
    endif()
    set(server ${CMAKE_MATCH_1})
    math(EXPR ${server} "${${server}} + 1")
    math(EXPR returns "${returns} + ${CMAKE_MATCH_2}")
    math(EXPR least_speed "280 + 19 * ${CMAKE_MATCH_2}")
    if(NOT CMAKE_MATCH_4 STREQUAL "${Left}-${Right}" OR CMAKE_MATCH_3 LESS least_speed)
        message(FATAL_ERROR "'${goal}' has a wrong score, or too slow a ball:\n${story}")
    endif()
endwhile()
list(POP_FRONT lines result)
if(NOT result STREQUAL "${server} wins" OR returns EQUAL 0)
    message(FATAL_ERROR "${server} should have won, after some returns:\n${story}")
endif()

# On the real court, a seed decides the serve and the picture.
foreach(run IN ITEMS 1 01 2)
    play(serve_${run} --demo --seed ${run} --frames 90 --screenshot ${WORK}/${run}.png)
    file(SHA256 ${WORK}/${run}.png picture_${run})
endforeach()
if(NOT serve_1 MATCHES "serves" OR NOT serve_1 STREQUAL serve_01
        OR NOT picture_1 STREQUAL picture_01)
    message(SEND_ERROR "One seed gave two games: ${serve_1}${serve_01}")
endif()
if(serve_1 STREQUAL serve_2 OR picture_1 STREQUAL picture_2)
    message(SEND_ERROR "Two seeds gave one game: ${serve_1}")
endif()

# The title page pushes the menu's input context, which the bindings must have.
play(story --frames 5)

file(WRITE ${WORK}/broken.json "{\"Left\": {\"type\": \"CourtPadle\", \"value\": {}}}")
execute_process(COMMAND ${GAME} --frames 5 --court ${WORK}/broken.json
    RESULT_VARIABLE status ERROR_VARIABLE log)
if(NOT status EQUAL 1 OR NOT log MATCHES "broken.json.*CourtPadle")
    message(SEND_ERROR "A broken court ended with ${status}:\n${log}")
endif()
