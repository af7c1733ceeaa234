# A layer sees its own headers and those of the layers that it uses, so an include that points
# the wrong way fails to compile.
function(ntlc_add_layer name directory)
    cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "SOURCES;USES")
    list(TRANSFORM layer_SOURCES PREPEND "${directory}/")
    list(TRANSFORM layer_USES PREPEND ntlc_)
    add_library(ntlc_${name} STATIC ${layer_SOURCES})
    target_include_directories(ntlc_${name} PUBLIC "${directory}")
    target_link_libraries(ntlc_${name} PUBLIC ${layer_USES})
endfunction()

# Adds the scanner and the parser of a language in grammar/ to a layer.
function(ntlc_add_grammar layer language)
    set(grammar "${PROJECT_SOURCE_DIR}/grammar/${language}")
    set(directory "${CMAKE_CURRENT_BINARY_DIR}/${language}_grammar")
    set(stem "${directory}/${language}")
    file(MAKE_DIRECTORY "${directory}")
    add_custom_command(OUTPUT "${stem}_scanner.c"
        COMMAND "${RE2C_EXECUTABLE}" -W -Werror --no-generation-date
            -o "${stem}_scanner.c" "${grammar}.re"
        DEPENDS "${grammar}.re" VERBATIM)
    add_custom_command(OUTPUT "${stem}_grammar.c" "${stem}_grammar.h"
        COMMAND "${BISON_EXECUTABLE}" -Wall -Wno-precedence $<$<BOOL:${NTL_WARNINGS_AS_ERRORS}>:-Werror>
            "--defines=${stem}_grammar.h" -o "${stem}_grammar.c" "${grammar}.y"
        DEPENDS "${grammar}.y" VERBATIM COMMAND_EXPAND_LISTS)
    target_sources(ntlc_${layer} PRIVATE "${stem}_scanner.c" "${stem}_grammar.c")
    target_include_directories(ntlc_${layer} PRIVATE "${directory}")
endfunction()

find_package(BISON 3.6 REQUIRED)
find_program(RE2C_EXECUTABLE re2c REQUIRED)

ntlc_add_layer(base base
    SOURCES arena.c characters.c diagnostics.c diagnostics_render.c files.c format.c map.c number.c
        path.c source.c suggestion.c text.c)
set_source_files_properties(base/files.c PROPERTIES COMPILE_DEFINITIONS _POSIX_C_SOURCE=200809L)

ntlc_add_layer(lua syntax/lua USES base
    SOURCES lua_errors.c lua_literals.c lua_parser.c lua_resolve.c lua_tree.c)
ntlc_add_grammar(lua lua)

ntlc_add_layer(syntax syntax USES lua
    SOURCES ntl_errors.c ntl_lexer.c ntl_parser.c project.c)
ntlc_add_grammar(syntax ntl)

ntlc_add_layer(model model USES lua
    SOURCES c_names.c model.c pipes.c)

ntlc_add_layer(check check USES model syntax
    SOURCES c_words.c check.c collisions.c components.c numbers.c placement.c prototypes.c
        records.c settings.c symbols.c types.c values.c)

ntlc_add_layer(infer infer USES model
    SOURCES builtin_calls.c builtins.c calls.c complaints.c expressions.c inferred.c instances.c
        known.c libraries.c members.c names.c operators.c rehearsal.c statements.c stores.c tables.c
        tokens.c vocabulary.c)
# Libraries are run with the runtime's own vector arithmetic, which is all in a header.
target_include_directories(ntlc_infer PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include")
target_include_directories(ntlc_infer SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(ntlc_infer PRIVATE ${LUA_LIBRARIES})

ntlc_add_layer(emit emit USES model
    SOURCES c_text.c calls.c depfile.c header.c preloads.c script.c script_body.c script_load.c
        source_file.c type_tables.c)
target_include_directories(ntlc_emit SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(ntlc_emit PRIVATE ${LUA_LIBRARIES})

ntlc_add_layer(lower lower USES infer emit
    SOURCES basics.c calls.c choices.c comparisons.c effects.c expressions.c fusion.c handlers.c lists.c
        loops.c math.c members.c operands.c operators.c statements.c stores.c tables.c variables.c
        world.c writer.c)

ntlc_add_layer(driver driver USES check lower
    SOURCES compiler.c explain.c outputs.c)

add_executable(ntlc main.c)
add_executable(ntl::ntlc ALIAS ntlc)
target_link_libraries(ntlc PRIVATE ntlc_driver)
target_compile_definitions(ntlc PRIVATE NTLC_VERSION="${PROJECT_VERSION}")

include(cmake/NtlSchema.cmake)
