include(ntl-physics-needs.cmake)
if(NOT ntl_physics_LACK)
    include(CheckLanguage)
    check_language(CXX)
    if(NOT CMAKE_CXX_COMPILER)
        set(ntl_physics_LACK "Box2D needs a C++ compiler, and there is none.")
        # Else the next run would not look again.
        unset(CMAKE_CXX_COMPILER CACHE)
    endif()
endif()
ntl_note_feature(physics "ntl::physics, rigid bodies" "${ntl_physics_LACK}")
if(ntl_physics_LACK)
    return()
endif()

enable_language(CXX)
ntl_add_part(physics archive.c contacts.c definitions.c drawing.c engine.cpp figures.c fixtures.cpp
    footing.c form.c handlers.c internals.cpp joint_fields.c joint_links.c joints.cpp mass.c natives.c
    parts.c queries.c ranges.c saving.c seams.cpp sensing.cpp settings.c shapes.c space.c
    standing.cpp step.c)
ntl_add_schema(ntl_physics ntl_physics_reference.ntl)
set_target_properties(ntl_physics PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
# A fused multiply-add would give other results on another processor.
target_compile_options(ntl_physics PRIVATE -ffp-contract=off)
# Box2D 2.4 has no calls to save a world: see the files.
set_source_files_properties(internals.cpp joints.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)

# A game that has not enabled C++ links as C, so the C++ library is named for it.
set(cplusplus_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cplusplus_libraries INCLUDE REGEX "c\\+\\+")
target_link_libraries(ntl_physics PRIVATE box2d::box2d ${cplusplus_libraries})

# Box2D's own build installs no pkg-config file, so its library is named instead.
ntl_add_part_module(physics "Rigid bodies for NTL" LIBRARIES box2d ${cplusplus_libraries})
