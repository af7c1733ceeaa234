add_library(ntl_test_support STATIC journal.c latch.c ledger.c require.c)
target_include_directories(ntl_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(ntl_test_support PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(ntl_test_support PUBLIC ntl::ntl Threads::Threads)
