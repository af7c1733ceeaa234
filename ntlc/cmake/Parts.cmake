# The optional parts of the product, and what they stand on.
_ntl_find_jansson(ntl_jansson_LACK)

# Lists a feature in the summary. `lack` says why it is not built, or is empty.
function(ntl_note_feature name description lack)
    if(lack)
        add_feature_info(${name} FALSE "${description}. ${lack}")
    else()
        add_feature_info(${name} TRUE "${description}")
    endif()
    set_property(GLOBAL PROPERTY NTL_LACK_${name} "${lack}")
endfunction()

# A game's generated code fits one ABI version, so that is what tells shared libraries apart.
set(abi_header "${PROJECT_SOURCE_DIR}/runtime/include/ntl/generated.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${abi_header}")
file(STRINGS "${abi_header}" ntl_abi_version REGEX "^#define NTL_ABI_VERSION ")
string(REGEX MATCH "[0-9]+" ntl_abi_version "${ntl_abi_version}")

# Declares the library ntl::<name> of the calling directory, whose public headers are in include/ntl.
# ntl-<name>-needs.cmake, beside it, finds its dependencies, here and for an installed game, and
# says in ntl_<name>_LACK what is missing.
function(ntl_add_part name)
    add_library(ntl_${name} ${ARGN})
    add_library(ntl::${name} ALIAS ntl_${name})
    target_include_directories(ntl_${name} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_link_libraries(ntl_${name} PUBLIC ntl)
    target_compile_definitions(ntl_${name} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:NTL_BUILDING_SHARED>)
    set_target_properties(ntl_${name} PROPERTIES
        EXPORT_NAME ${name} OUTPUT_NAME ntl-${name} POSITION_INDEPENDENT_CODE ON
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
        SOVERSION ${ntl_abi_version})
    # A program's own search path does not count for the parts that a shared part needs.
    set_property(TARGET ntl_${name} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")

    set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/ntl")
    install(TARGETS ntl_${name} EXPORT ntl-${name}-targets)
    install(DIRECTORY include/ntl TYPE INCLUDE)
    install(EXPORT ntl-${name}-targets NAMESPACE ntl:: DESTINATION "${package_directory}")
    install(FILES ntl-${name}-needs.cmake DESTINATION "${package_directory}")
endfunction()

# Installs ntl-<name>.pc. Only a static part passes its MODULES and LIBRARIES on to a game, and
# any passes on the other parts that it REQUIRES.
function(ntl_add_part_module name description)
    cmake_parse_arguments(PARSE_ARGV 2 needed "" "" "MODULES;LIBRARIES;REQUIRES")
    set(modules "ntl = ${PROJECT_VERSION}" ${needed_REQUIRES})
    set(libraries ntl-${name})
    get_target_property(type ntl_${name} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
        list(APPEND modules ${needed_MODULES})
        list(APPEND libraries ${needed_LIBRARIES})
    endif()
    list(JOIN modules ", " modules)
    list(JOIN libraries " -l" libraries)
    set(staged "${PROJECT_BINARY_DIR}/package/ntl-${name}.pc")
    file(CONFIGURE OUTPUT "${staged}" @ONLY CONTENT [[
Name: ntl-@name@
Description: @description@
Version: @PROJECT_VERSION@
Requires: @modules@
Libs: -L${pcfiledir}/.. -l@libraries@
]])
    install(FILES "${staged}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
