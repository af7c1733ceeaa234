# Random bodies, run compiled and in the VM. README.md describes the method.
add_executable(differential_generate generate.c grammar.c)

# The host's functions need only the types of world.ntl, so every batch links the same objects.
add_library(differential_driver STATIC host.c trace.c values.c)
ntl_add_schema(differential_world world.ntl NO_COMPILE OPTIONS -Wno-unhandled-message)
add_dependencies(differential_driver differential_world)
target_include_directories(differential_driver PRIVATE
    $<TARGET_PROPERTY:differential_world,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(differential_driver PRIVATE ntl::ntl)

# What the script needs to know of this build.
get_directory_property(link_options LINK_OPTIONS)
string(JOIN " " libraries $<TARGET_FILE:differential_driver> $<TARGET_FILE:ntl> ${LUA_LIBRARIES})
string(JOIN " " link_options ${link_options})
file(GENERATE OUTPUT settings CONTENT "generate=$<TARGET_FILE:differential_generate>
ntlc=$<TARGET_FILE:ntl::ntlc>
compiler=${CMAKE_C_COMPILER}
build_flags='${link_options}'
libraries=(${libraries} -Wl,-rpath,$<TARGET_FILE_DIR:ntl> -pthread)
")
add_custom_target(differential DEPENDS differential_generate differential_driver ntlc ntl)

if(UNIX AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    set(run ${CMAKE_CURRENT_SOURCE_DIR}/run --build ${PROJECT_BINARY_DIR})
    add_test(NAME differential.plain COMMAND ${run} --seed 1 --count 100 --flags -O0)
    add_test(NAME differential.optimized COMMAND ${run} --seed 2 --count 25 --flags -O2)
    add_test(NAME differential.pipes COMMAND ${run} --kind pipes --seed 3 --count 50 --flags -O1)
    add_test(NAME differential.lua COMMAND ${run} --kind lua --seed 4 --count 100 --flags -O0)
    add_test(NAME differential.growing COMMAND ${run} --kind growing --seed 5 --count 50 --flags -O0)
    add_test(NAME differential.waiting COMMAND ${run} --kind waiting --seed 6 --count 50 --flags -O0)
    # With a wrong addition in the compiled code alone, the comparison must fail.
    add_test(NAME differential.must_fail COMMAND ${run} --seed 1 --count 50
        --flags "-O0 -include ${CMAKE_CURRENT_SOURCE_DIR}/spoiled.h")
    set_tests_properties(differential.must_fail PROPERTIES PASS_REGULAR_EXPRESSION "traces differ")
endif()
