cmake_minimum_required(VERSION 3.21)
project(ntl VERSION 1.0.0 LANGUAGES C
    DESCRIPTION "An entity definition language, its compiler and its runtime")

option(NTL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(NTL_BUILD_SAMPLES "Build the samples" ${PROJECT_IS_TOP_LEVEL})
option(NTL_BUILD_BENCH "Build the benchmarks" OFF)
option(NTL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(NTL_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# These settings belong to this directory, so a project that embeds NTL does not inherit them.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
        $<$<BOOL:${NTL_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
# Constants are enumerators here. In C those are ints, which Clang 19 holds to a rule of C++20.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>)
# Since GCC 15, {0} clears only the first member of a union.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-fzero-init-padding-bits=unions>)
endif()
if(NTL_WARNINGS_AS_ERRORS)
    list(APPEND NTL_SCHEMA_OPTIONS -Werror)
endif()
if(NTL_SANITIZE)
    add_compile_options(-fsanitize=${NTL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${NTL_SANITIZE})
endif()

include(GNUInstallDirs)
include(FeatureSummary)
include(ntlc/cmake/NtlNeeds.cmake)
_ntl_find_lua(ntl_lua_LACK)
if(ntl_lua_LACK)
    message(FATAL_ERROR "${ntl_lua_LACK}")
endif()
find_package(Threads REQUIRED)
# It is compiled in from its header, so a game has no library more to link.
find_path(NTL_XXHASH_INCLUDE_DIR xxhash.h)
if(NOT NTL_XXHASH_INCLUDE_DIR)
    message(FATAL_ERROR "NTL needs xxhash.h, of xxHash 0.8 or later. Install it (libxxhash-dev on "
        "Debian), or add its prefix to CMAKE_PREFIX_PATH.")
endif()
add_library(ntl_xxhash INTERFACE IMPORTED)
target_include_directories(ntl_xxhash INTERFACE "${NTL_XXHASH_INCLUDE_DIR}")
target_compile_definitions(ntl_xxhash INTERFACE XXH_INLINE_ALL)
include(ntlc/cmake/Platform.cmake)
include(ntlc/cmake/Parts.cmake)

add_subdirectory(ntlc)
add_subdirectory(runtime)
add_subdirectory(ntlc/tool)
include(ntlc/cmake/Install.cmake)

if(NTL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(NTL_BUILD_SAMPLES)
    add_subdirectory(samples)
endif()
if(NTL_BUILD_BENCH)
    add_subdirectory(tests/bench)
endif()

if(PROJECT_IS_TOP_LEVEL)
    feature_summary(WHAT ENABLED_FEATURES DISABLED_FEATURES)
endif()
