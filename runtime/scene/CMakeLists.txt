add_feature_info(ntl::scene Jansson_FOUND "levels in JSON (needs Jansson)")
if(NOT Jansson_FOUND)
    return()
endif()

ntl_add_part(scene
    arena.c
    c_locale.c
    contents.c
    layout.c
    load.c
    outline.c
    paths.c
    report.c
    syntax.c
    values.c
    vocabulary.c
    write.c
    write_values.c)
target_link_libraries(ntl_scene PRIVATE PkgConfig::Jansson)
set_source_files_properties(c_locale.c PROPERTIES COMPILE_DEFINITIONS _POSIX_C_SOURCE=200809L)
ntl_add_part_module(scene "Levels in JSON for NTL" MODULES jansson)
