get_property(lack GLOBAL PROPERTY NTL_LACK_player)
if(NOT lack)
    get_property(lack GLOBAL PROPERTY NTL_LACK_compiler)
endif()
ntl_note_feature(tool "ntl, the program that makes, runs and tests games" "${lack}")
if(lack)
    return()
endif()

# Each defines `const struct embedded_file <kind>_template[]`.
set(embed "${PROJECT_SOURCE_DIR}/ntlc/compiler/embed.cmake")
foreach(kind game host)
    set(root "${CMAKE_CURRENT_SOURCE_DIR}/template/${kind}")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${root}/*")
    add_custom_command(OUTPUT ${kind}_template.c
        COMMAND "${CMAKE_COMMAND}" -DNAME=${kind}_template "-DROOT=${root}" "-DFILES=${files}"
            -P "${embed}"
        DEPENDS "${embed}" ${files} VERBATIM)
endforeach()

add_executable(ntl_tool main.c new.c tones.c game_template.c host_template.c)
# ntlc's own library would bring a second runtime to a shared build, so its source is named here.
set(platform ../platform/${NTL_PLATFORM}.c)
set_property(SOURCE ${platform} PROPERTY COMPILE_DEFINITIONS ${NTL_PLATFORM_DEFINITIONS})
target_sources(ntl_tool PRIVATE ${platform}
    "$<$<BOOL:${BUILD_SHARED_LIBS}>:$<TARGET_OBJECTS:ntl_platform>>"
    "$<$<BOOL:${BUILD_SHARED_LIBS}>:$<TARGET_OBJECTS:ntl_base_text>>")
target_include_directories(ntl_tool PRIVATE ../compiler ../platform "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(ntl_tool PRIVATE ntl::player ntl::compiler Threads::Threads
    "$<$<BOOL:${WIN32}>:ntdll;shell32>")
target_compile_definitions(ntl_tool PRIVATE NTL_TOOL_VERSION="${PROJECT_VERSION}")
set_target_properties(ntl_tool PROPERTIES
    OUTPUT_NAME ntl RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/ntlc")
if(BUILD_SHARED_LIBS AND NOT WIN32)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR
        BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}" OUTPUT_VARIABLE libraries)
    set_property(TARGET ntl_tool APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries}")
endif()
install(TARGETS ntl_tool)
