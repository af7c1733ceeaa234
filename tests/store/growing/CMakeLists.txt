# Fields that grow in saves, reloads, logs, scenes and traces. Scenes set and show the values.
if(NOT TARGET ntl::scene)
    return()
endif()

set(topics evolution reloads replays saves scenes traces)
list(TRANSFORM topics APPEND _test.c OUTPUT_VARIABLE sources)
add_executable(store_growing_tests main.c yard.c ${sources}
    ${PROJECT_SOURCE_DIR}/runtime/save/checksum.c)
ntl_add_schema(store_growing_tests depot.ntl)
target_compile_definitions(store_growing_tests PRIVATE HERE="${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(store_growing_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime ../../compiler)
target_link_libraries(store_growing_tests PRIVATE
    ntl::scene compiler_fixture ntl_test_support ntl_xxhash)
foreach(topic IN LISTS topics)
    add_test(NAME store.growing.${topic} COMMAND store_growing_tests ${topic})
endforeach()
