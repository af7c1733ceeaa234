# Each layer is a target of its own: the core cannot include Lua, nor the script layer threads.
function(ntl_add_runtime_layer name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PRIVATE
        ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/runtime/include)
    # A fused multiply-add would round otherwise than the same body does elsewhere.
    target_compile_options(${name} PRIVATE
        $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>
        $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    target_compile_definitions(${name} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:NTL_BUILDING_SHARED>)
    set_target_properties(${name} PROPERTIES
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endfunction()

ntl_add_runtime_layer(ntl_core
    core/action.c
    core/broadcast.c
    core/compiled.c
    core/components.c
    core/context.c
    core/delivery.c
    core/entities.c
    core/functions.c
    core/hierarchy.c
    core/log.c
    core/memory.c
    core/names.c
    core/pools.c
    core/posts.c
    core/query.c
    core/random.c
    core/reflection.c
    core/schedule.c
    core/shapes.c
    core/slots.c
    core/state.c
    core/values.c
    core/vector.c)

add_subdirectory(script)

ntl_add_runtime_layer(ntl_gateway
    gateway/events.c
    gateway/execute.c
    gateway/frames.c
    gateway/inspect.c
    gateway/platform.c
    gateway/queue.c
    gateway/submit.c
    gateway/test.c
    gateway/worker.c
    gateway/world.c)
target_compile_definitions(ntl_gateway PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(ntl_gateway PRIVATE Threads::Threads)

add_library(ntl
    $<TARGET_OBJECTS:ntl_core> $<TARGET_OBJECTS:ntl_script> $<TARGET_OBJECTS:ntl_gateway>)
add_library(ntl::ntl ALIAS ntl)
target_include_directories(ntl PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ntl PUBLIC $<$<BOOL:${UNIX}>:m>
    PRIVATE "$<BUILD_INTERFACE:${LUA_LIBRARIES}>" Threads::Threads)
set_target_properties(ntl PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
