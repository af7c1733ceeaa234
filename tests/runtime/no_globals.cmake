# Fails if the archive LIBRARY has a variable that can be written. .data.rel.ro holds constants that the
# loader fills in.
execute_process(COMMAND ${NM} --format=sysv ${LIBRARY}
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "ntl_world_create[^\n]*\\|\\.text")
    message(FATAL_ERROR "${NM} did not list the library's symbols with their sections")
endif()
string(REGEX REPLACE "\\|\\.data\\.rel\\.ro" "|constant" symbols "${symbols}")
string(REGEX MATCHALL "[^\n]*\\|(\\.t?data|\\.t?bss|\\*COM\\*)[^\n]*" writable "${symbols}")
if(writable)
    list(JOIN writable "\n" writable)
    message(FATAL_ERROR "libntl has global state:\n${writable}")
endif()
