# Joined handlers as a host sees them. tests/language has their rules, and tests/stress their model.
ntl_add_schema(joining_edited edited.ntl NO_COMPILE)
add_executable(joining_tests joining_test.c)
ntl_add_schema(joining_tests armory.ntl)
add_dependencies(joining_tests joining_edited)
# One test reads how much work the links have taken.
target_include_directories(joining_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(joining_tests PRIVATE
    EDITED_PATH="${CMAKE_CURRENT_BINARY_DIR}/joining_edited_ntl/edited.lua")
target_link_libraries(joining_tests PRIVATE ntl_test_support ${CMOCKA_LIBRARIES})
if(TARGET ntl::scene)
    target_link_libraries(joining_tests PRIVATE ntl::scene)
    target_compile_definitions(joining_tests PRIVATE HAS_SCENES)
endif()
add_test(NAME joining.host COMMAND joining_tests)
