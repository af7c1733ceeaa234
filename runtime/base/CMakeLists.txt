ntl_add_runtime_layer(ntl_base
    arcs.c
    exponentials.c
    trigonometry.c)
# These count on the rounding of each operation as it is written, whatever flags a build brings.
# GCC 12's vectorizer fuses a sum beside a difference in spite of -ffp-contract=off.
set(strict_rounding -fno-fast-math -ffp-contract=off -fno-tree-vectorize -fno-math-errno)
list(JOIN strict_rounding " " strict_rounding)
target_compile_options(ntl_base PRIVATE
    "$<$<C_COMPILER_ID:GNU,Clang,AppleClang>:SHELL:${strict_rounding}>")

# These need only the platform, so the optional libraries can take them without the rest.
ntl_add_runtime_layer(ntl_base_text
    assets.c
    json_writer.c
    paths.c
    spelling.c
    unicode.c)

ntl_add_runtime_layer(ntl_base_services
    files.c
    log.c
    memory.c)
