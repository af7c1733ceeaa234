# Fails unless the programs COMPILED and INTERPRETED end the meadow in the same state.
execute_process(COMMAND ${COMPILED} digest OUTPUT_VARIABLE compiled COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${INTERPRETED} digest OUTPUT_VARIABLE interpreted COMMAND_ERROR_IS_FATAL ANY)
if(NOT compiled MATCHES "^[0-9a-f]+\n$" OR NOT compiled STREQUAL interpreted)
    message(FATAL_ERROR "Compiled handlers gave ${compiled}but the Lua VM gave ${interpreted}")
endif()
