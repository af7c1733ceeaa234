# Runs the game's tests, and then its demo, which must reach the summit unhurt and with nothing in the log.
set(game "${CMAKE_CURRENT_LIST_DIR}")
set(ENV{SDL_VIDEODRIVER} dummy)
set(ENV{SDL_AUDIODRIVER} dummy)

execute_process(COMMAND "${NTL}" test "${game}" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NTL}" run "${game}" --demo --no-compile --no-watch --frames 4000 --drawn-frames 1
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE log)
if(NOT status EQUAL 0 OR NOT output MATCHES "At the summit with [1-9][0-9]* gems and 0 falls"
    OR log MATCHES "fault:|warning:|ntl: error")
    message(FATAL_ERROR "The demo ended with ${status}:\n${output}${log}")
endif()
