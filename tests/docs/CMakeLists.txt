# The examples of each page, against an installed NTL. README.md says how they are checked.
# A sanitized runtime links only into sanitized games, so these run in plain builds alone.
find_program(NTL_TEST_pkg-config pkg-config)
if(NTL_SANITIZE OR NOT NTL_TEST_pkg-config)
    return()
endif()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
add_test(NAME docs.uninstall COMMAND ${CMAKE_COMMAND} -E rm -rf "${prefix}")
add_test(NAME docs.install
    COMMAND ${CMAKE_COMMAND} --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}")
set_tests_properties(docs.uninstall PROPERTIES FIXTURES_SETUP docs_folder)
set_tests_properties(docs.install PROPERTIES
    FIXTURES_REQUIRED docs_folder FIXTURES_SETUP docs RESOURCE_LOCK install)

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages ITEMS "${PROJECT_SOURCE_DIR}/README.md")
    cmake_path(GET page STEM name)
    string(TOLOWER "${name}" name)
    add_test(NAME docs.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh"
        "${page}" ${name} "${prefix}" "${CMAKE_INSTALL_LIBDIR}")
    set_tests_properties(docs.${name} PROPERTIES FIXTURES_REQUIRED docs SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME docs.checker COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checker_test.sh"
    "${PROJECT_SOURCE_DIR}" "${prefix}" "${CMAKE_INSTALL_LIBDIR}")
set_tests_properties(docs.checker PROPERTIES FIXTURES_REQUIRED docs)
