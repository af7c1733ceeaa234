set(rules ${CMAKE_CURRENT_SOURCE_DIR}/game.ntl)

function(add_colony target root)
    set(sources main.c options.c report.c)
    list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
    add_executable(${target} ${sources})
    ntl_add_schema(${target} ${root} ${ARGN})
    take_mods(${target} ${root})
endfunction()

add_colony(colony ${rules})

if(NTL_BUILD_TESTS)
    add_subdirectory(tests)
endif()
