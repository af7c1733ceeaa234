_ntl_find_modules(ntl_tilemap_LACK NtlTilemap zlib>=1.2.11 expat>=2.2)
if(NOT ntl_tilemap_LACK)
    _ntl_find_jansson(ntl_tilemap_LACK)
endif()
