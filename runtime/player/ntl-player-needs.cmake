# It links the parts that are found before it, and physics if that was built.
set(ntl_player_LACK "${ntl_sdl_LACK}")
if(NOT ntl_player_LACK AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/ntl-physics-targets.cmake")
    set(ntl_player_LACK "${ntl_physics_LACK}")
endif()
