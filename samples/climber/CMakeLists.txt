# There is nothing to build but the ntl program. This script is what samples/run starts.
add_custom_target(climber)
add_dependencies(climber ntl_tool)
file(GENERATE OUTPUT climber
    CONTENT "#!/bin/sh\nexec \"$<TARGET_FILE:ntl_tool>\" run \"${CMAKE_CURRENT_SOURCE_DIR}\" \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

if(NTL_BUILD_TESTS)
    add_test(NAME climber COMMAND ${CMAKE_COMMAND}
        -DNTL=$<TARGET_FILE:ntl_tool> -P ${CMAKE_CURRENT_SOURCE_DIR}/play_test.cmake)
endif()
