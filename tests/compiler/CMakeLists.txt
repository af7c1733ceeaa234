# Each file in diagnostics/ is a test. expect_diagnostics.c explains their comments.
add_executable(expect_diagnostics expect_diagnostics.c)
target_link_libraries(expect_diagnostics PRIVATE ntlc_driver)
file(GLOB cases CONFIGURE_DEPENDS diagnostics/*.ntl)
foreach(case IN LISTS cases)
    cmake_path(GET case STEM name)
    add_test(NAME compiler.diagnostics.${name} COMMAND expect_diagnostics "${case}")
endforeach()

add_library(compiler_fixture STATIC fixture.c)
target_link_libraries(compiler_fixture PUBLIC ntlc_driver ${CMOCKA_LIBRARIES})
foreach(name damage families frozen lua text)
    add_executable(compiler_${name}_test ${name}_test.c)
    target_link_libraries(compiler_${name}_test PRIVATE compiler_fixture)
    add_test(NAME compiler.${name} COMMAND compiler_${name}_test)
endforeach()
target_compile_definitions(compiler_damage_test PRIVATE
    GENERATED_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/generated")
target_include_directories(compiler_lua_test SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(compiler_lua_test PRIVATE ${LUA_LIBRARIES})

# Few machines have a locale with a decimal comma installed, so one is built where that is possible.
find_program(NTL_TEST_localedef localedef)
if(NTL_TEST_localedef AND EXISTS /usr/share/i18n/locales/de_DE)
    add_test(NAME compiler.build_locale COMMAND "${NTL_TEST_localedef}" -i de_DE -f ISO-8859-1
        "${CMAKE_CURRENT_BINARY_DIR}/de_DE")
    set_tests_properties(compiler.build_locale PROPERTIES FIXTURES_SETUP locale)
    set_tests_properties(compiler.text PROPERTIES
        FIXTURES_REQUIRED locale ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
endif()

ntl_add_schema(compiler_schemas generated/everything.ntl)
ntl_add_schema(compiler_schemas generated/second.ntl)
target_sources(compiler_schemas PRIVATE generated/host.c)
ntl_add_tests(compiler_schemas)
add_executable(compiler_generated_test generated_test.c)
target_link_libraries(compiler_generated_test PRIVATE compiler_schemas ${CMOCKA_LIBRARIES})
add_test(NAME compiler.generated COMMAND compiler_generated_test)

add_executable(compiler_growing_test growing_test.c)
ntl_add_schema(compiler_growing_test generated/growing.ntl)
target_compile_definitions(compiler_growing_test PRIVATE
    SOURCE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/generated/growing.ntl"
    GENERATED_PATH="${CMAKE_CURRENT_BINARY_DIR}/compiler_growing_test_ntl/growing.lua")
target_link_libraries(compiler_growing_test PRIVATE compiler_fixture)
add_test(NAME compiler.growing COMMAND compiler_growing_test)

foreach(name large large_vm)
    add_executable(compiler_${name}_test large_test.c)
    target_include_directories(compiler_${name}_test PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
    target_link_libraries(compiler_${name}_test PRIVATE ${CMOCKA_LIBRARIES})
    add_test(NAME compiler.${name} COMMAND compiler_${name}_test)
endforeach()
ntl_add_schema(compiler_large_test generated/large.ntl)
ntl_add_schema(compiler_large_vm_test generated/large.ntl NO_COMPILE)

add_library(compiler_runtime_limits OBJECT runtime_limits.c)
target_include_directories(compiler_runtime_limits PRIVATE "${PROJECT_SOURCE_DIR}/ntlc/model"
    "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/runtime/include")
target_include_directories(compiler_runtime_limits SYSTEM PRIVATE ${LUA_INCLUDE_DIR})

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME compiler.command_line COMMAND "${here}/command_line.sh" $<TARGET_FILE:ntlc>)
add_test(NAME compiler.explain COMMAND "${here}/explain.sh" $<TARGET_FILE:ntlc>)
add_test(NAME compiler.mods COMMAND "${here}/mods.sh" $<TARGET_FILE:ntlc>)
add_test(NAME compiler.modules COMMAND "${here}/modules.sh" $<TARGET_FILE:ntlc>)
add_test(NAME compiler.penlight COMMAND "${here}/penlight.sh" $<TARGET_FILE:ntlc>)
set_tests_properties(compiler.penlight PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME compiler.stable_names COMMAND "${here}/stable_names.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME compiler.large_files COMMAND "${here}/large.sh" $<TARGET_FILE:ntlc>
    "${PROJECT_SOURCE_DIR}" "${CMAKE_C_COMPILER}")
add_test(NAME compiler.directives COMMAND "${here}/directives.sh" "${PROJECT_SOURCE_DIR}")

set(c_compilers gcc clang)
set(cxx_compilers g++ clang++)
foreach(c cxx IN ZIP_LISTS c_compilers cxx_compilers)
    find_program(NTL_TEST_${c} ${c})
    find_program(NTL_TEST_${c}_CXX ${cxx})
    if(NTL_TEST_${c})
        add_test(NAME compiler.strict_${c} COMMAND "${here}/strict_c.sh" $<TARGET_FILE:ntlc>
            "${PROJECT_SOURCE_DIR}" "${NTL_TEST_${c}}"
            "$<$<BOOL:${NTL_TEST_${c}_CXX}>:${NTL_TEST_${c}_CXX}>")
    endif()
endforeach()

ntl_add_schema(compiler_joined_flags joined_flags.ntl)
ntl_add_tests(compiler_joined_flags)
