# Box2D 3 is another library under the same name.
find_package(box2d 2.4.1 CONFIG QUIET)
set(possible FALSE)
if(box2d_FOUND AND box2d_VERSION VERSION_LESS 3)
    include(CheckLanguage)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        set(possible TRUE)
    endif()
endif()
add_feature_info(physics possible "ntl::physics (needs Box2D 2.4 and a C++ compiler)")
if(NOT possible)
    return()
endif()

enable_language(CXX)
ntl_add_part(physics contacts.c definitions.c drawing.c engine.cpp form.c handlers.c queries.c
    ranges.c settings.c space.c step.c)
ntl_add_schema(ntl_physics ntl_physics_reference.ntl)
set_target_properties(ntl_physics PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)

# A game that has not enabled C++ links as C, so the C++ library is named for it.
set(cplusplus_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cplusplus_libraries INCLUDE REGEX "c\\+\\+")
target_link_libraries(ntl_physics PRIVATE box2d::box2d ${cplusplus_libraries})

# Box2D's own build installs no pkg-config file, so its library is named instead.
ntl_add_part_module(physics "Rigid bodies for NTL" LIBRARIES box2d ${cplusplus_libraries})
