include(ntl-sdl-needs.cmake)
ntl_note_feature(sdl "ntl::sdl, the game kit" "${ntl_sdl_LACK}")
if(ntl_sdl_LACK)
    return()
endif()

ntl_add_part(sdl
    accents.c
    app.c
    assets.c
    bindings.c
    canvas.c
    color.c
    content.c
    contexts.c
    devices.c
    document.c
    font.c
    input.c
    intents.c
    loop.c
    messenger.c
    notices.c
    options.c
    parts.c
    picture/aseprite.c
    picture/batch.c
    picture/components.c
    picture/figures.c
    picture/fonts.c
    picture/gather.c
    picture/images.c
    picture/items.c
    picture/labels.c
    picture/listing.c
    picture/part.c
    picture/particles.c
    picture/render.c
    picture/sheets.c
    picture/tracks.c
    points.c
    reloading.c
    shapes.c
    sound/declarations.c
    sound/device.c
    sound/files.c
    sound/levels.c
    sound/mixer.c
    sound/music.c
    sound/one_offs.c
    sound/part.c
    sound/sources.c
    sources.c
    text.c
    tracing.c
    watch.c
    window.c)
target_compile_definitions(ntl_sdl PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(ntl_sdl PRIVATE PkgConfig::NtlSdl)
ntl_use_json(ntl_sdl)
set(parts "")
if(TARGET ntl::tilemap)
    target_sources(ntl_sdl PRIVATE tilemaps.c)
    target_link_libraries(ntl_sdl PRIVATE ntl::tilemap)
    set(parts ntl-tilemap)
endif()
ntl_add_part_module(sdl "The game kit of NTL" MODULES sdl2 SDL2_image SDL2_mixer SDL2_ttf jansson ${parts})
