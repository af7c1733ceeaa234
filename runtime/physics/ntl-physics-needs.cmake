find_package(box2d 2.4.1 CONFIG QUIET)
if(box2d_FOUND AND box2d_VERSION VERSION_LESS 3)
    set(ntl_physics_FOUND TRUE)
endif()
