find_program(NTL_MCS mcs)
find_program(NTL_MONO mono)
# Mono cannot load a library that is built with a sanitizer.
set(has_editor OFF)
if(NTL_MCS AND NTL_MONO AND NOT NTL_SANITIZE)
    set(has_editor ON)
endif()
add_feature_info(editor has_editor "the level editor sample in C# (needs Mono)")
if(NOT has_editor)
    add_custom_target(editor
        COMMAND "${CMAKE_COMMAND}" -E echo "The editor needs Mono (mono-mcs) and no sanitizer."
        COMMAND "${CMAKE_COMMAND}" -E false VERBATIM)
    return()
endif()

# liblevel.so: the schema and the whole runtime. Mono finds it beside editor.exe.
set(folder "${CMAKE_CURRENT_BINARY_DIR}")
ntl_add_schema(editor_level level.ntl SHARED)
set_target_properties(editor_level PROPERTIES OUTPUT_NAME level LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>")

set(sources Descriptor.cs Level.cs Native.cs Notation.cs Program.cs Shape.cs Slot.cs World.cs)
add_custom_command(OUTPUT "${folder}/editor.exe"
    COMMAND "${NTL_MCS}" -warn:4 $<$<BOOL:${NTL_WARNINGS_AS_ERRORS}>:-warnaserror> -debug -codepage:utf8
        -resource:tour.txt "-out:${folder}/editor.exe" ${sources}
    DEPENDS ${sources} tour.txt
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM COMMAND_EXPAND_LISTS)
add_custom_target(editor ALL DEPENDS "${folder}/editor.exe" editor_level)
add_custom_command(TARGET editor POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/launch" "${folder}/editor" VERBATIM)

if(NTL_BUILD_TESTS)
    add_test(NAME editor COMMAND "${PROJECT_SOURCE_DIR}/tests/tools/editor.sh" "${folder}/editor")
endif()
