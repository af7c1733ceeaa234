ntlc_add_layer(base USES platform
    SOURCES arena.c characters.c diagnostics.c diagnostics_render.c files.c format.c map.c number.c
        order.c path.c source.c suggestion.c text.c)
