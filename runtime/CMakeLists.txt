add_library(ntl)
add_library(ntl::ntl ALIAS ntl)
target_include_directories(ntl PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ntl PUBLIC $<$<BOOL:${UNIX}>:m>
    PRIVATE "$<BUILD_INTERFACE:${LUA_LIBRARIES}>" Threads::Threads)
set_target_properties(ntl PROPERTIES SOVERSION ${ntl_abi_version})

# The runtime for tools, which use more of it than a shared library exports.
if(BUILD_SHARED_LIBS)
    add_library(ntl_internal STATIC)
    target_include_directories(ntl_internal INTERFACE include)
    target_link_libraries(ntl_internal PRIVATE $<$<BOOL:${UNIX}>:m> ${LUA_LIBRARIES} Threads::Threads)
else()
    add_library(ntl_internal ALIAS ntl)
endif()

# Each layer is a target of its own: storage and dispatch cannot include Lua, and only the platform
# layer asks the C library for more than C11.
function(ntl_add_runtime_layer name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PRIVATE
        ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/runtime/include)
    # A fused multiply-add would round otherwise than the same body does elsewhere.
    target_compile_options(${name} PRIVATE
        $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>
        $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    target_compile_definitions(${name} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:NTL_BUILDING_SHARED>)
    # Else GCC will not inline a public function, in case another library replaces it.
    target_compile_options(${name} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    set_target_properties(${name} PROPERTIES
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_sources(ntl PRIVATE $<TARGET_OBJECTS:${name}>)
    if(BUILD_SHARED_LIBS)
        target_sources(ntl_internal PRIVATE $<TARGET_OBJECTS:${name}>)
    endif()
endfunction()

# Each may include only those before it, which the test runtime.layers checks.
add_subdirectory(platform)
add_subdirectory(base)
add_subdirectory(text)
add_subdirectory(schema)
add_subdirectory(value)
add_subdirectory(storage)
add_subdirectory(dispatch)
add_subdirectory(script)
add_subdirectory(compiled)
add_subdirectory(gateway)
add_subdirectory(save)
add_subdirectory(reload)
add_subdirectory(tree)
add_subdirectory(replay)
add_subdirectory(trace)

# Optional libraries on the public API.
add_subdirectory(json)
add_subdirectory(scene)
add_subdirectory(tilemap)
add_subdirectory(sdl)
add_subdirectory(physics)
add_subdirectory(player)
