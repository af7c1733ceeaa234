# A layer sees its own headers and those of the layers that it uses, so an include that points
# the wrong way fails to compile.
function(ntlc_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
    list(TRANSFORM layer_USES PREPEND ntlc_)
    add_library(ntlc_${name} STATIC ${layer_SOURCES})
    target_include_directories(ntlc_${name} PUBLIC .)
    target_link_libraries(ntlc_${name} PUBLIC ${layer_USES})
    # For ntl::compiler, which may go into a shared library and hides names in machine code.
    set_target_properties(ntlc_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
        C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
    if(CMAKE_C_FLAGS MATCHES "-flto")
        target_compile_options(ntlc_${name} PRIVATE -fno-lto)
    endif()
    set_property(GLOBAL APPEND PROPERTY NTLC_LAYERS ntlc_${name})
endfunction()

# Adds the scanner and the parser of a language in grammar/ to a layer.
function(ntlc_add_grammar layer language)
    set(grammar "${PROJECT_SOURCE_DIR}/grammar/${language}")
    set(directory "${CMAKE_CURRENT_BINARY_DIR}/${language}_grammar")
    set(stem "${directory}/${language}")
    file(MAKE_DIRECTORY "${directory}")
    add_custom_command(OUTPUT "${stem}_scanner.c"
        COMMAND "${RE2C_EXECUTABLE}" -W -Werror --no-generation-date
            -o "${stem}_scanner.c" "${grammar}.re"
        DEPENDS "${grammar}.re" VERBATIM)
    add_custom_command(OUTPUT "${stem}_grammar.c" "${stem}_grammar.h"
        COMMAND "${BISON_EXECUTABLE}" -Wall -Wno-precedence $<$<BOOL:${NTL_WARNINGS_AS_ERRORS}>:-Werror>
            "--defines=${stem}_grammar.h" -o "${stem}_grammar.c" "${grammar}.y"
        DEPENDS "${grammar}.y" VERBATIM COMMAND_EXPAND_LISTS)
    target_sources(ntlc_${layer} PRIVATE "${stem}_scanner.c" "${stem}_grammar.c")
    target_include_directories(ntlc_${layer} PUBLIC "${directory}")
endfunction()

find_package(BISON 3.6 REQUIRED)
find_program(RE2C_EXECUTABLE re2c REQUIRED)

# The folder beside an ntlc that is not installed, in which it finds std/.
set(built_definitions ntlc-defs)

add_subdirectory(platform)
add_subdirectory(base)
add_subdirectory(syntax/lua)
add_subdirectory(syntax)
add_subdirectory(model)
add_subdirectory(check)
add_subdirectory(emit)
add_subdirectory(library)
add_subdirectory(digest)
add_subdirectory(ir)
add_subdirectory(analysis)
add_subdirectory(diagnose)
add_subdirectory(waiting)
add_subdirectory(lower)
add_subdirectory(format)
add_subdirectory(describe)
add_subdirectory(driver)
add_subdirectory(compiler)
add_subdirectory(command)
add_subdirectory(lsp)

add_executable(ntlc main.c)
add_executable(ntl::ntlc ALIAS ntlc)
target_link_libraries(ntlc PRIVATE ntlc_command)
if(TARGET ntlc_lsp)
    target_link_libraries(ntlc PRIVATE ntlc_lsp)
    target_compile_definitions(ntlc PRIVATE NTLC_HAS_LSP)
endif()
target_compile_definitions(ntlc PRIVATE NTLC_VERSION="${PROJECT_VERSION}")

set(place_folder create_symlink)
if(WIN32)
    # There a link takes a privilege, so the folder is copied, again whenever it changes.
    set(place_folder copy_directory)
    file(GLOB_RECURSE definitions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/defs/std/*")
    set_property(TARGET ntlc APPEND PROPERTY LINK_DEPENDS ${definitions})
    # The limits on nesting count on Linux's 8 MB of stack. Windows gives less, and frames are larger.
    target_link_options(ntlc PRIVATE "LINKER:--stack,0x1000000")
endif()
add_custom_command(TARGET ntlc POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E make_directory "$<TARGET_FILE_DIR:ntlc>/${built_definitions}"
    COMMAND "${CMAKE_COMMAND}" -E ${place_folder} "${PROJECT_SOURCE_DIR}/defs/std"
        "$<TARGET_FILE_DIR:ntlc>/${built_definitions}/std"
    VERBATIM)

include(cmake/NtlSchema.cmake)
