if(NOT TARGET ntl::physics)
    return()
endif()

ntl_add_schema(physics_rules rules.ntl)
target_link_libraries(physics_rules PUBLIC ntl::physics)
ntl_add_tests(physics_rules)

add_library(physics_fixture STATIC fixture.c)
ntl_add_schema(physics_fixture yard.ntl)
ntl_add_schema(physics_fixture stale.ntl)
target_link_libraries(physics_fixture PUBLIC ntl::physics ntl_test_support ${CMOCKA_LIBRARIES})
foreach(topic description drawing host save sines trace)
    add_executable(physics_${topic}_test ${topic}_test.c)
    target_link_libraries(physics_${topic}_test PRIVATE physics_fixture)
    add_test(NAME physics.${topic} COMMAND physics_${topic}_test)
endforeach()

if(TARGET ntl::scene)
    add_executable(physics_scene_test scene_test.c)
    target_link_libraries(physics_scene_test PRIVATE physics_fixture ntl::scene)
    add_test(NAME physics.scene COMMAND physics_scene_test)
endif()

set(edits wide wide_joined wide_renumbered yard_edited)
list(TRANSFORM edits APPEND .ntl OUTPUT_VARIABLE edit_sources)
foreach(name IN LISTS edits)
    add_custom_command(OUTPUT described/${name}.lua
        COMMAND ntl::ntlc ${CMAKE_CURRENT_SOURCE_DIR}/${name}.ntl -o described/ --no-compile
        DEPENDS ntl::ntlc ${edit_sources} yard.ntl fair.ntl props.ntl platformer.ntl shapes.ntl
            joints.ntl ${PROJECT_SOURCE_DIR}/defs/std/physics.ntl
            ${PROJECT_SOURCE_DIR}/defs/std/shapes.ntl ${PROJECT_SOURCE_DIR}/defs/std/joints.ntl
        VERBATIM)
    target_sources(physics_description_test PRIVATE described/${name}.lua)
endforeach()
target_compile_definitions(physics_description_test PRIVATE
    DESCRIBED="${CMAKE_CURRENT_BINARY_DIR}/described/")

# Spoiling a save past its checksum needs the checksum, which a shared libntl does not export.
target_include_directories(physics_save_test PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_sources(physics_save_test PRIVATE ${PROJECT_SOURCE_DIR}/runtime/save/checksum.c)
target_link_libraries(physics_save_test PRIVATE ntl_xxhash)

add_executable(physics_fixtures_test fixtures_test.c)
ntl_add_schema(physics_fixtures_test shrine.ntl)
target_compile_definitions(physics_fixtures_test PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(physics_fixtures_test PRIVATE ntl::physics ${CMOCKA_LIBRARIES})
add_test(NAME physics.fixtures COMMAND physics_fixtures_test)

# A sanitized library links only into sanitized games.
if(NOT NTL_SANITIZE)
    add_test(NAME physics.installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh
        ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_GENERATOR})
    set_tests_properties(physics.installed PROPERTIES LABELS package RESOURCE_LOCK install)
endif()
