# The fuzz preset links these targets to libFuzzer, for tests/fuzz/run. Any other build makes each a
# test of the files in inputs/.
option(NTL_BUILD_FUZZERS "Link the fuzz targets to libFuzzer" OFF)
if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT Jansson_FOUND)
    return()
endif()

add_custom_target(fuzzers)
add_library(fuzz_support STATIC fuzz.c)
target_link_libraries(fuzz_support PUBLIC ntl_test_support)

if(NTL_BUILD_FUZZERS)
    # Tracing comparisons would take half of the compiler's time, and tells little about text.
    foreach(layer base lua syntax model check library ir analysis diagnose emit lower format describe driver lsp)
        target_compile_options(ntlc_${layer} PRIVATE -fno-sanitize-coverage=trace-cmp)
    endforeach()
else()
    add_library(fuzz_replay_inputs OBJECT replay_inputs.c)
    target_link_libraries(fuzz_replay_inputs PRIVATE fuzz_support)
endif()

add_library(fuzz_mutating OBJECT mutating.c)
target_link_libraries(fuzz_mutating PRIVATE fuzz_support)

function(add_fuzz_target name)
    add_executable(fuzz_${name} ${name}_target.c)
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
    add_dependencies(fuzzers fuzz_${name})
    if(NTL_BUILD_FUZZERS)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        if(NOT name MATCHES "save|replay")
            target_link_libraries(fuzz_${name} PRIVATE fuzz_mutating)
        endif()
    else()
        target_link_libraries(fuzz_${name} PRIVATE fuzz_replay_inputs)
        file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
        add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${inputs})
    endif()
endfunction()

add_library(fuzz_compiling STATIC compiling.c)
target_link_libraries(fuzz_compiling PUBLIC
    fuzz_support ntlc_driver PkgConfig::Jansson ${LUA_LIBRARIES})
target_include_directories(fuzz_compiling SYSTEM PUBLIC ${LUA_INCLUDE_DIR})
target_compile_definitions(fuzz_compiling PRIVATE DEFINITIONS="${PROJECT_SOURCE_DIR}/defs")
add_fuzz_target(ntl fuzz_compiling)
add_fuzz_target(lua fuzz_compiling)
target_compile_definitions(fuzz_lua PRIVATE TESTS="${PROJECT_SOURCE_DIR}/tests")
add_fuzz_target(lsp fuzz_compiling ntlc_lsp)
foreach(call platform_read_input platform_has_input platform_write_output ntl_path_examine ntl_folder_open)
    string(REGEX REPLACE "^(platform|ntl)_" fake_ fake ${call})
    target_link_options(fuzz_lsp PRIVATE LINKER:--wrap=${call},--defsym=__wrap_${call}=${fake})
endforeach()

add_library(fuzz_playing STATIC playing.c)
target_link_libraries(fuzz_playing PUBLIC fuzz_support ntl::ntl)
add_library(fuzz_depot STATIC depot.c)
ntl_add_schema(fuzz_depot ../store/growing/depot.ntl)
target_link_libraries(fuzz_depot PUBLIC fuzz_playing)
add_fuzz_target(scene fuzz_depot ntl::scene)
ntl_add_schema(fuzz_scene ../scene/camp.ntl)

# A shared libntl does not export the checksum.
add_library(fuzz_stores STATIC stores.c ${PROJECT_SOURCE_DIR}/runtime/save/checksum.c)
ntl_add_schema(fuzz_stores ../store/schemas/hive.ntl)
ntl_add_schema(fuzz_stores ../store/schemas/second.ntl)
target_include_directories(fuzz_stores PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(fuzz_stores PRIVATE ntl_xxhash)
target_link_libraries(fuzz_stores PUBLIC fuzz_depot)
foreach(name save replay reload description)
    add_fuzz_target(${name} fuzz_stores)
endforeach()
add_executable(fuzz_write_seeds write_seeds.c)
target_link_libraries(fuzz_write_seeds PRIVATE fuzz_stores ntl::scene)
target_compile_definitions(fuzz_write_seeds PRIVATE
    DEPOT_SCENE="${PROJECT_SOURCE_DIR}/tests/store/growing/depot.json"
    HIVE_LUA="${CMAKE_CURRENT_BINARY_DIR}/fuzz_stores_ntl/hive.lua")
add_dependencies(fuzzers fuzz_write_seeds differential_generate)

# It replaces a function that a shared library would keep to itself.
if(TARGET ntl::tilemap AND NOT BUILD_SHARED_LIBS)
    add_fuzz_target(tilemap fuzz_support ntl::tilemap)
    ntl_add_schema(fuzz_tilemap tilemap_subject.ntl)
    target_link_options(fuzz_tilemap PRIVATE
        LINKER:--wrap=ntl_tiled_read_file,--defsym=__wrap_ntl_tiled_read_file=fake_read_file)
endif()

if(TARGET ntl::sdl)
    add_fuzz_target(bindings fuzz_support ntl::sdl PkgConfig::NtlSdl)
    ntl_add_schema(fuzz_bindings intents.ntl)
    target_compile_definitions(fuzz_bindings PRIVATE SDL_MAIN_HANDLED)

    # A shared ntl::sdl does not export the reader.
    add_fuzz_target(aseprite fuzz_support ntl::ntl)
    target_sources(fuzz_aseprite PRIVATE ${PROJECT_SOURCE_DIR}/runtime/sdl/picture/aseprite.c)
    target_include_directories(fuzz_aseprite PRIVATE ${PROJECT_SOURCE_DIR}/runtime/sdl/include)
    ntl_use_json(fuzz_aseprite)
endif()
