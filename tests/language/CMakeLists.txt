# Every .ntl file here is a test. README.md says how to write one.
add_library(language_checks OBJECT harness/expectations.c harness/harness.c harness/same_tables.c)
target_link_libraries(language_checks PUBLIC ntl::ntl)
add_executable(language_runner harness/no_schema.c)
target_link_libraries(language_runner PRIVATE language_checks)
add_custom_target(language_tests DEPENDS language_runner)

function(add_language_test source)
    cmake_path(GET source STEM name)
    # The options and the namespace are read now, so an edit must configure again.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    set(options "")
    if(text MATCHES "// options: ([^\r\n]*)")
        separate_arguments(options UNIX_COMMAND "${CMAKE_MATCH_1}")
    endif()
    set(parts 0)
    if(text MATCHES "// parts: ([0-9]+)")
        set(parts ${CMAKE_MATCH_1})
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
    set(target language_${name})
    set(sources ${entry})
    set(runner language_runner)
    if(${name}.c IN_LIST native_files)
        list(APPEND sources ${name}.c)
        set(runner ${target})
    endif()
    set(companions ${companion_files})
    list(FILTER companions INCLUDE REGEX "^${name}/")

    add_executable(${target} ${sources})
    target_link_libraries(${target} PRIVATE language_checks)
    add_dependencies(language_tests ${target})
    ntl_add_schema(${target} ${source} PARTS ${parts} OPTIONS ${options})
    set(files ${CMAKE_CURRENT_BINARY_DIR}/${target}_ntl/${name}.lua ${source} ${companions})
    add_test(NAME language.${name}.compiled COMMAND ${target} compiled ${files}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    add_test(NAME language.${name}.vm COMMAND ${runner} vm ${files}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

set(here RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS)
file(GLOB test_files ${here} *.ntl)
file(GLOB native_files ${here} *.c)
file(GLOB_RECURSE companion_files ${here} *.ntl *.lua)
foreach(source IN LISTS test_files)
    add_language_test(${source})
endforeach()

# A host that was built with an earlier text.
ntl_add_schema(built_schema edited_schema/built.ntl)
add_executable(language_earlier_host harness/earlier_host.c)
target_link_libraries(language_earlier_host PRIVATE language_checks built_schema)
add_dependencies(language_tests language_earlier_host)
add_test(NAME language.edited_schema.edited
    COMMAND language_earlier_host edited
        ${CMAKE_CURRENT_BINARY_DIR}/language_edited_schema_ntl/edited_schema.lua edited_schema.ntl
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME language.harness.must_fail
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:language_runner>
        -DSCRIPT=${CMAKE_CURRENT_BINARY_DIR}/language_harness_ntl/harness.lua
        -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/harness.ntl -DWORK=${CMAKE_CURRENT_BINARY_DIR}/spoiled
        -P ${CMAKE_CURRENT_SOURCE_DIR}/harness/must_fail.cmake)

# copies.ntl would pass just as well if its pipe no longer ran on copies.
add_test(NAME language.copies.are_made COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_copies_ntl/copies.c)
set_tests_properties(language.copies.are_made PROPERTIES
    PASS_REGULAR_EXPRESSION "copies_Deal message_copy")

# Likewise for the child filter in searches.ntl, and the runs in tick_runs.ntl.
add_test(NAME language.searches.are_filtered COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_searches_ntl/searches.c)
set_tests_properties(language.searches.are_filtered PROPERTIES
    PASS_REGULAR_EXPRESSION "ntl_filter_next.*ntl_walk_next")
add_test(NAME language.tick_runs.are_made COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_tick_runs_ntl/tick_runs.c)
set_tests_properties(language.tick_runs.are_made PROPERTIES PASS_REGULAR_EXPRESSION "ntl_tick_next")

# Likewise for the batches and the pipe on copies in finding_writers.ntl.
add_test(NAME language.finding_writers.are_made COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_finding_writers_ntl/finding_writers.c)
set_tests_properties(language.finding_writers.are_made PROPERTIES PASS_REGULAR_EXPRESSION
    "components->At, count.*siblings1->At, count.*siblings1->At, count.*self0->At, 1")

# And for the joined handlers that work on copies.
add_test(NAME language.joining.speculates COMMAND ${CMAKE_COMMAND} -E cat
    ${CMAKE_CURRENT_BINARY_DIR}/language_joining_ntl/joining.c)
set_tests_properties(language.joining.speculates PROPERTIES
    PASS_REGULAR_EXPRESSION "speculative = ntlc_body_joining_Plate_Damage")

add_subdirectory(manual)
