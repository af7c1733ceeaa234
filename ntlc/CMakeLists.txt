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

ntlc_add_layer(base base
    SOURCES arena.c characters.c diagnostics.c diagnostics_render.c map.c number.c source.c
        suggestion.c text.c)

ntlc_add_layer(lua syntax/lua USES base
    SOURCES lua_tree.c)

ntlc_add_layer(model model USES lua
    SOURCES model.c)
