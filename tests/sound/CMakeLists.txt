# They listen through a named pipe whose size can be set.
if(NOT TARGET ntl::sdl OR NOT TARGET ntl::compiler OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

set(topics files lasting one_offs)
list(TRANSFORM topics APPEND _test.c OUTPUT_VARIABLE sources)
add_executable(sound_tests main.c studio.c ${sources})
target_link_libraries(sound_tests PRIVATE
    ntl::compiler ntl::sdl PkgConfig::NtlSdl ${CMOCKA_LIBRARIES})
target_compile_definitions(sound_tests PRIVATE SDL_MAIN_HANDLED _GNU_SOURCE
    SOUND_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

foreach(topic IN LISTS topics)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${topic}")
    file(MAKE_DIRECTORY "${folder}")
    add_test(NAME sound.${topic} COMMAND sound_tests ${topic} WORKING_DIRECTORY "${folder}")
endforeach()
