# Plays the game without a display. Needs GAME, and writes in the working folder.

# Leaves in `played` all that the game printed but its timings.
function(play)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env SDL_VIDEODRIVER=dummy
            ${GAME} --drawn-frames 2 ${ARGN}
        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE log)
    if(NOT status EQUAL 0 OR NOT log STREQUAL "")
        message(FATAL_ERROR "swarm ${ARGN} ended with ${status}:\n${output}${log}")
    endif()
    string(REGEX REPLACE "lately [^\n]*\n" "" output "${output}")
    set(played "${output}" PARENT_SCOPE)
endfunction()

function(expect pattern)
    if(NOT played MATCHES "${pattern}")
        message(FATAL_ERROR "expected '${pattern}' in:\n${played}")
    endif()
endfunction()

# The whole swarm gets moving, and stays dark while nobody plays.
file(REMOVE swarm.png)
play(--frames 6 --seed 1 --screenshot swarm.png)
expect("^seed 1, 6 ticks: 100000 motes, 0 kindled, mean speed [1-9]")
file(SIZE swarm.png bytes)
if(bytes LESS 100000)
    message(FATAL_ERROR "a picture of ${bytes} bytes cannot show 100,000 scattered motes")
endif()

# A smaller one is quick enough under the sanitizers to play for a while.
play(--demo --motes 1000 --frames 900 --seed 1)
expect("a beacon is lit\n.*a beacon is lit\n.*900 ticks: 1000 motes, [1-9][0-9]* kindled")

play(--demo --motes 1000 --frames 20 --seed 2 --record swarm.log)
set(first "${played}")
play(--demo --motes 1000 --frames 20 --seed 2)
if(NOT played STREQUAL first)
    message(FATAL_ERROR "one seed gave two games:\n${first}${played}")
endif()
play(--motes 100 --frames 20 --seed 2 --replay swarm.log)
if(NOT played STREQUAL first)
    message(FATAL_ERROR "the replay is another game:\n${first}${played}")
endif()
play(--demo --motes 1000 --frames 20 --seed 3)
string(REPLACE "seed 3" "seed 2" played "${played}")
if(played STREQUAL first)
    message(FATAL_ERROR "two seeds gave one game:\n${played}")
endif()
