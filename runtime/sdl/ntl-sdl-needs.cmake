_ntl_find_modules(ntl_sdl_LACK NtlSdl sdl2>=2.0.18 SDL2_image>=2.0 SDL2_mixer>=2.6 SDL2_ttf>=2.20)
if(NOT ntl_sdl_LACK)
    _ntl_find_jansson(ntl_sdl_LACK)
endif()
