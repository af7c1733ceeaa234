# Runs the test TOPIC of the program TESTS in the folder WORK, on a new copy of the rules.
cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE "${WORK}")
file(COPY ${CMAKE_CURRENT_LIST_DIR}/../rules DESTINATION "${WORK}")
execute_process(COMMAND ${TESTS} ${TOPIC} WORKING_DIRECTORY "${WORK}" COMMAND_ERROR_IS_FATAL ANY)
