# Every .ntl file here is a test. README.md says how to write one.
add_library(language_harness OBJECT harness/expectations.c harness/harness.c)
target_link_libraries(language_harness PUBLIC ntl::ntl)
add_custom_target(language_tests)

function(add_language_test source)
    cmake_path(GET source STEM name)
    # The options and the namespace are read now, so an edit must configure again.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    set(options "")
    if(text MATCHES "// options: ([^\r\n]*)")
        separate_arguments(options UNIX_COMMAND "${CMAKE_MATCH_1}")
    endif()
    set(prefix ${name})
    if(text MATCHES "(^|\n)\\.namespace +([A-Za-z0-9_.]+)")
        string(REPLACE "." "_" prefix ${CMAKE_MATCH_2})
    endif()

    set(entry ${CMAKE_CURRENT_BINARY_DIR}/${name}_entry.c)
    file(CONFIGURE OUTPUT ${entry} @ONLY CONTENT [[
#include <ntl/schema.h>
extern const ntl_schema @prefix@_schema;
const ntl_schema *const language_schema = &@prefix@_schema;
]])
    set(sources ${entry})
    if(${name}.c IN_LIST native_files)
        list(APPEND sources ${name}.c)
    endif()
    set(companions ${companion_files})
    list(FILTER companions INCLUDE REGEX "^${name}/")

    foreach(build compiled vm)
        set(target language_${name}_${build})
        add_executable(${target} ${sources})
        target_link_libraries(${target} PRIVATE language_harness)
        add_dependencies(language_tests ${target})
        if(build STREQUAL vm)
            ntl_add_schema(${target} ${source} NO_COMPILE OPTIONS ${options})
            set(flag --no-compile)
        else()
            ntl_add_schema(${target} ${source} OPTIONS ${options})
            set(flag "")
        endif()
        add_test(NAME language.${name}.${build} COMMAND ${target} ${flag} ${source} ${companions}
            WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    endforeach()
endfunction()

set(here RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS)
file(GLOB test_files ${here} *.ntl)
file(GLOB native_files ${here} *.c)
file(GLOB_RECURSE companion_files ${here} *.ntl *.lua)
foreach(source IN LISTS test_files)
    add_language_test(${source})
endforeach()

add_test(NAME language.harness.must_fail
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:language_harness_vm>
        -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/harness.ntl -DWORK=${CMAKE_CURRENT_BINARY_DIR}/spoiled
        -P ${CMAKE_CURRENT_SOURCE_DIR}/harness/must_fail.cmake)

# copies.ntl would pass just as well if its pipe no longer ran on copies.
add_test(NAME language.copies.are_made COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_copies_compiled_ntl/copies.c)
set_tests_properties(language.copies.are_made PROPERTIES
    PASS_REGULAR_EXPRESSION "copies_Deal message_copy")

# Likewise for the sieve in searches.ntl, and the runs in tick_runs.ntl.
add_test(NAME language.searches.are_sieved COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_searches_compiled_ntl/searches.c)
set_tests_properties(language.searches.are_sieved PROPERTIES
    PASS_REGULAR_EXPRESSION "ntl_sieve_next.*ntl_walk_next")
add_test(NAME language.tick_runs.are_made COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_tick_runs_compiled_ntl/tick_runs.c)
set_tests_properties(language.tick_runs.are_made PROPERTIES PASS_REGULAR_EXPRESSION "ntl_tick_next")

add_subdirectory(manual)
