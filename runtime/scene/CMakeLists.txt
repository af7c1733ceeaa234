add_feature_info(ntl::scene Jansson_FOUND "levels in JSON (needs Jansson)")
if(NOT Jansson_FOUND)
    return()
endif()

ntl_add_part(scene
    arena.c
    contents.c
    layout.c
    load.c
    outline.c
    paths.c
    report.c
    values.c
    vocabulary.c
    write.c
    write_values.c)
ntl_use_reading(ntl_scene)
ntl_add_part_module(scene "Levels in JSON for NTL" MODULES jansson)
