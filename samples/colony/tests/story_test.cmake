# Plays the game as a user would. EDITED_GAME is a later build, and MOD is empty if none can be added.
cmake_minimum_required(VERSION 3.21)

function(play story)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE log)
    if(NOT status EQUAL 0 OR NOT log STREQUAL "")
        message(FATAL_ERROR "${ARGN} ended with ${status}:\n${log}")
    endif()
    set(${story} "${text}" PARENT_SCOPE)
endfunction()

function(expect_told story)
    foreach(line IN LISTS ARGN)
        if(NOT story MATCHES "${line}")
            message(SEND_ERROR "The story does not tell of '${line}':\n${story}")
        endif()
    endforeach()
endfunction()

function(expect_same story expected)
    if(NOT story STREQUAL expected)
        message(SEND_ERROR "It told\n${story}\ninstead of\n${expected}")
    endif()
endfunction()

play(long ${GAME} --ticks 14400)
expect_told("${long}" "is on the road" "They shake hands" "packs up and leaves" "has made a"
    "has grown fond of" "finds a" "is killed by" "#####" "creatures live")

# The save falls in the middle of the peddler's visit.
play(whole ${GAME} --ticks 1800)
play(beginning ${GAME} --ticks 660 --save colony.sav)
expect_told("${beginning}" "unpacks, and calls out")
if(beginning MATCHES "packs up")
    message(SEND_ERROR "The scene was over before the save:\n${beginning}")
endif()
string(REGEX REPLACE "\n\n.*" "\n" beginning "${beginning}")

play(rest ${GAME} --ticks 1140 --load colony.sav)
expect_told("${rest}" "packs up and leaves")
expect_same("${beginning}${rest}" "${whole}")

play(edited_rest ${EDITED_GAME} --ticks 1140 --load colony.sav)
string(REPLACE "packs up and leaves" "waves" rest "${rest}")
expect_same("${edited_rest}" "${rest}")

if(MOD)
    play(winter ${GAME} --ticks 7200 --load colony.sav --mod ${MOD})
    expect_told("${winter}" "packs up and leaves" "IceWolf")
endif()
