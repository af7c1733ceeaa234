if(NOT TARGET ntl::tilemap)
    return()
endif()

add_executable(tilemap_host_test host_test.c)
ntl_add_schema(tilemap_host_test host.ntl)
target_link_libraries(tilemap_host_test PRIVATE ntl::tilemap ${CMOCKA_LIBRARIES})
target_compile_definitions(tilemap_host_test PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME tilemap.host COMMAND tilemap_host_test)

if(TARGET ntl::physics AND TARGET ntl_tool)
    add_test(NAME tilemap.rules COMMAND ntl_tool test rules.ntl
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()

if(TARGET ntl::physics AND TARGET ntl::sdl)
    add_executable(tilemap_picture_test picture_test.c)
    ntl_add_schema(tilemap_picture_test picture.ntl)
    target_link_libraries(tilemap_picture_test PRIVATE
        ntl::sdl ntl::tilemap ntl::physics PkgConfig::NtlSdl ${CMOCKA_LIBRARIES})
    target_compile_definitions(tilemap_picture_test PRIVATE
        SDL_MAIN_HANDLED FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
    add_test(NAME tilemap.picture COMMAND tilemap_picture_test)
endif()

if(TARGET ntl_tool)
    add_test(NAME tilemap.editing COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/editing.sh $<TARGET_FILE:ntl_tool>)
endif()
