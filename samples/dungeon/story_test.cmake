# Plays the game as a user would. GAME and GAME_IN_VM are its two builds.
cmake_minimum_required(VERSION 3.21)

function(play story)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE log)
    if(NOT status EQUAL 0 OR NOT log STREQUAL "")
        message(FATAL_ERROR "${ARGN} ended with ${status}:\n${log}")
    endif()
    set(${story} "${text}" PARENT_SCOPE)
endfunction()

function(expect_story expected)
    play(story ${ARGN})
    if(NOT story STREQUAL expected)
        message(SEND_ERROR "${ARGN} told\n${story}\ninstead of\n${expected}")
    endif()
endfunction()

function(expect_refusal reason)
    execute_process(COMMAND ${GAME} ${ARGN}
        RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE log)
    if(NOT status EQUAL 2 OR NOT text STREQUAL "" OR NOT log MATCHES "${reason}")
        message(SEND_ERROR "${ARGN} ended with ${status}, and not for '${reason}':\n${log}")
    endif()
endfunction()

play(usual ${GAME})
foreach(feature IN ITEMS
        "Bram the Knight" "Grum the Troll" "armor stops" "dodges" "is poisoned" "Poison costs"
        "Cole heals" "catches fire" "burning arrow" " dies" "drops a purse" "The party wins")
    if(NOT usual MATCHES "${feature}")
        message(SEND_ERROR "The story does not tell of '${feature}':\n${usual}")
    endif()
endforeach()

foreach(seed IN ITEMS 0 7 18446744073709551615)
    play(story ${GAME} --seed ${seed})
    expect_story("${story}" ${GAME} --seed=${seed})
    expect_story("${story}" ${GAME} --seed ${seed} --inline)
    expect_story("${story}" ${GAME_IN_VM} --seed ${seed})
    expect_story("${story}" ${GAME_IN_VM} --seed ${seed} --inline)
    if(story STREQUAL usual)
        message(SEND_ERROR "Seed ${seed} tells the usual story")
    endif()
endforeach()

expect_refusal("unknown option '--sead'" --sead 1)
expect_refusal("--seed needs a whole number" --seed)
foreach(seed IN ITEMS seven -1 1.5 7x 18446744073709551616)
    expect_refusal("--seed needs a whole number.*'${seed}'" --seed ${seed})
endforeach()
