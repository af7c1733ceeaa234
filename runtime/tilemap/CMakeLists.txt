include(ntl-tilemap-needs.cmake)
ntl_note_feature(tilemap "ntl::tilemap, maps from Tiled" "${ntl_tilemap_LACK}")
if(ntl_tilemap_LACK)
    return()
endif()

ntl_add_part(tilemap
    cells.c
    contents.c
    fields.c
    files.c
    layers.c
    natives.c
    objects.c
    outlines.c
    paint.c
    properties.c
    reader.c
    spawn.c
    state.c
    tilesets.c
    xml.c)
ntl_add_schema(ntl_tilemap ntl_tilemap_reference.ntl)
# A fused multiply-add would place objects otherwise on another processor.
target_compile_options(ntl_tilemap PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
target_link_libraries(ntl_tilemap PRIVATE PkgConfig::NtlTilemap $<BUILD_INTERFACE:ntl_xxhash>)
ntl_use_json(ntl_tilemap)
ntl_add_part_module(tilemap "Maps from Tiled for NTL" MODULES jansson zlib expat)
