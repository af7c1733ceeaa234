include(ntl-scene-needs.cmake)
ntl_note_feature(scene "ntl::scene, levels in JSON" "${ntl_scene_LACK}")
if(ntl_scene_LACK)
    return()
endif()

ntl_add_part(scene
    arena.c
    collections.c
    contents.c
    layout.c
    load.c
    moves.c
    outline.c
    paths.c
    reader.c
    report.c
    values.c
    vocabulary.c
    write.c
    write_values.c
    writer.c)
ntl_use_json(ntl_scene)
ntl_add_part_module(scene "Levels in JSON for NTL" MODULES jansson)
