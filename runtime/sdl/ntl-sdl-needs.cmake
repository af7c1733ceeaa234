_ntl_find_modules(ntl_sdl_LACK NtlSdl sdl2>=2.0.18 SDL2_image>=2.0 SDL2_mixer>=2.6 SDL2_ttf>=2.20)
if(NOT ntl_sdl_LACK)
    _ntl_find_jansson(ntl_sdl_LACK)
endif()
# Once installed, it links ntl::tilemap if that was built.
if(NOT ntl_sdl_LACK AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/ntl-tilemap-targets.cmake")
    set(ntl_sdl_LACK "${ntl_tilemap_LACK}")
endif()
