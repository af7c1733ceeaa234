# Files as people save them, under the locales that hosts set, on disks that fill up.
add_test(NAME files.compiler COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compiler.sh" $<TARGET_FILE:ntlc>)
set(tests files.compiler)

if(TARGET ntl::scene AND TARGET ntl::sdl AND TARGET ntl::physics)
    add_executable(files_host_test host_test.c)
    ntl_add_schema(files_host_test market.ntl)
    target_link_libraries(files_host_test PRIVATE
        ntl::scene ntl::sdl ntl::physics ntl_test_support ${CMOCKA_LIBRARIES})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/déjà vu")
    file(MAKE_DIRECTORY "${folder}")
    add_test(NAME files.host COMMAND files_host_test WORKING_DIRECTORY "${folder}")
    list(APPEND tests files.host)
endif()

# The compiler's tests build de_DE, with its decimal comma. The decimal point of Pashto is two bytes.
if(NTL_TEST_localedef AND EXISTS /usr/share/i18n/locales/ps_AF)
    add_test(NAME files.build_locale COMMAND "${NTL_TEST_localedef}" -i ps_AF -f UTF-8
        "${PROJECT_BINARY_DIR}/tests/compiler/ps_AF")
    set_tests_properties(files.build_locale PROPERTIES FIXTURES_SETUP pashto)
endif()
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED "locale;pashto"
    ENVIRONMENT "LOCPATH=${PROJECT_BINARY_DIR}/tests/compiler;SDL_VIDEODRIVER=dummy")
