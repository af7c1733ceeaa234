# samples/run builds the target that is named like the folder. If a part that the sample needs is
# not built, that target fails and says why.
function(add_sample name)
    foreach(part IN LISTS ARGN)
        get_property(lack GLOBAL PROPERTY NTL_LACK_${part})
        if(lack)
            add_custom_target(${name}
                COMMAND "${CMAKE_COMMAND}" -E false
                COMMENT "${name} needs ntl::${part}, which is not built. ${lack}" VERBATIM)
            return()
        endif()
    endforeach()
    add_subdirectory(${name})
endfunction()

# For --mod, which compiles the rules again as the game starts.
function(take_mods target rules)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mods.c)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    if(TARGET ntl::compiler)
        target_link_libraries(${target} PRIVATE ntl::compiler)
        target_compile_definitions(${target} PRIVATE RULES_PATH="${rules}")
    endif()
endfunction()

add_sample(dungeon)
add_sample(colony)
add_sample(pong physics scene sdl)
add_sample(bonfire compiler scene sdl)
add_sample(swarm scene sdl)
add_sample(climber compiler physics player tilemap)
add_sample(editor)
