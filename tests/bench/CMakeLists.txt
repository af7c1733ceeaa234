include(../support/uninstalled_package.cmake)

add_executable(ntl_bench
    compiler.c crowd.c entities.c game.c gateway.c joined.c main.c maps.c math.c plain.c process.c
    programs.c project.c prototypes.c rebuild.c reloaded.c saves.c scripts.c support.c)
ntl_add_schema(ntl_bench crowd.ntl)
ntl_add_schema(ntl_bench entities.ntl)
ntl_add_schema(ntl_bench flock.ntl)
target_sources(ntl_bench PRIVATE flocks.c)
ntl_add_schema(ntl_bench gear.ntl)
ntl_add_schema(ntl_bench maps.ntl)
ntl_add_schema(ntl_bench workers.ntl)
target_sources(ntl_bench PRIVATE workers.c)
ntl_add_schema(ntl_bench move_compiled.ntl)
ntl_add_schema(ntl_bench move_vm.ntl NO_COMPILE)
ntl_add_schema(ntl_bench rules/game.ntl)
target_link_libraries(ntl_bench PRIVATE ntl::compiler)
target_compile_definitions(ntl_bench PRIVATE
    _POSIX_C_SOURCE=200809L
    BENCH_C_COMPILER="${CMAKE_C_COMPILER}"
    BENCH_CMAKE="${CMAKE_COMMAND}"
    BENCH_GENERATOR="${CMAKE_GENERATOR}"
    BENCH_PACKAGE="${uninstalled_package}"
    BENCH_RUNTIME_HEADERS="${PROJECT_SOURCE_DIR}/runtime/include"
    BENCH_NTLC="$<TARGET_FILE:ntlc>"
    BENCH_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}"
    BENCH_SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")

include(programs.cmake)

add_executable(ntl_growth growth.c growth_axes.c support.c)
ntl_add_schema(ntl_growth crowd.ntl)
configure_file(crowd.ntl growth/built.ntl COPYONLY)
target_compile_definitions(ntl_growth PRIVATE
    _DEFAULT_SOURCE
    BENCH_NTLC="$<TARGET_FILE:ntlc>"
    BENCH_SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")
if(TARGET ntl::scene)
    target_link_libraries(ntl_growth PRIVATE ntl::scene)
    target_compile_definitions(ntl_growth PRIVATE BENCH_HAS_SCENES)
endif()

if(TARGET ntlc_lsp)
    target_compile_definitions(ntl_growth PRIVATE BENCH_HAS_LSP)
    target_sources(ntl_bench PRIVATE language_server.c)
    target_compile_definitions(ntl_bench PRIVATE BENCH_HAS_LSP)
endif()

# Every peer is optional. Those that are programs are looked for when the benchmark runs.
include(CheckLanguage)
if(NOT CMAKE_CXX_COMPILER)
    unset(CMAKE_CXX_COMPILER CACHE)
endif()
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    set_target_properties(ntl_bench PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    target_sources(ntl_bench PRIVATE peer_map.cpp)
    target_compile_definitions(ntl_bench PRIVATE BENCH_HAS_CXX)
    find_package(EnTT 3.16 CONFIG QUIET PATHS ${PROJECT_SOURCE_DIR}/build/peers)
    find_package(box2d 2.4.1...<3 CONFIG QUIET)
    find_path(NTL_QUEUE_INCLUDE_DIR readerwriterqueue.h PATH_SUFFIXES readerwriterqueue)
endif()

add_feature_info(bench-entt EnTT_FOUND "EnTT 3.16 as a peer in the benchmarks")
if(EnTT_FOUND)
    target_sources(ntl_bench PRIVATE peer_entt.cpp)
    target_link_libraries(ntl_bench PRIVATE EnTT::EnTT)
    target_compile_definitions(ntl_bench PRIVATE BENCH_HAS_ENTT)
endif()

add_feature_info(bench-box2d box2d_FOUND "Box2D 2.4 as a peer in the benchmarks")
if(box2d_FOUND)
    target_sources(ntl_bench PRIVATE peer_box2d.cpp)
    # A fused multiply-add would count other neighbors than ours does.
    set_source_files_properties(peer_box2d.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
    target_link_libraries(ntl_bench PRIVATE box2d::box2d)
    target_compile_definitions(ntl_bench PRIVATE BENCH_HAS_BOX2D)
endif()

add_feature_info(bench-queue NTL_QUEUE_INCLUDE_DIR "ReaderWriterQueue as a peer in the benchmarks")
if(NTL_QUEUE_INCLUDE_DIR)
    target_sources(ntl_bench PRIVATE peer_queue.cpp)
    target_include_directories(ntl_bench SYSTEM PRIVATE ${NTL_QUEUE_INCLUDE_DIR})
    target_link_libraries(ntl_bench PRIVATE Threads::Threads)
    target_compile_definitions(ntl_bench PRIVATE BENCH_HAS_QUEUE)
endif()

# Fails on a fault or on a checksum that differs from the peer's, and never on a time.
add_test(NAME bench_checksums COMMAND ntl_bench --quick)
