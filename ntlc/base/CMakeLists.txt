ntlc_add_layer(base
    SOURCES arena.c characters.c diagnostics.c diagnostics_render.c files.c format.c map.c number.c
        pages.c path.c source.c suggestion.c text.c)
set_source_files_properties(files.c PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
set_source_files_properties(pages.c PROPERTIES COMPILE_DEFINITIONS _DEFAULT_SOURCE)
