# The optional parts of the product, and what they stand on.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(Jansson QUIET IMPORTED_TARGET GLOBAL jansson)
endif()

# Declares the library ntl::<name> of the calling directory, whose public headers are in include/ntl.
# ntl-<name>-needs.cmake, beside it, finds its dependencies again for an installed game.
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
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

    set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/ntl")
    install(TARGETS ntl_${name} EXPORT ntl-${name}-targets)
    install(DIRECTORY include/ntl TYPE INCLUDE)
    install(EXPORT ntl-${name}-targets NAMESPACE ntl:: DESTINATION "${package_directory}")
    install(FILES ntl-${name}-needs.cmake DESTINATION "${package_directory}")
endfunction()
