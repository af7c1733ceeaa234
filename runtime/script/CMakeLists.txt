ntl_add_runtime_layer(ntl_script
    access.c
    arguments.c
    assign.c
    budget.c
    build.c
    builtins.c
    entity.c
    errors.c
    fields.c
    find.c
    freeze.c
    handler.c
    heap.c
    held.c
    interrupter.c
    kept.c
    keyed.c
    keys.c
    lane_proxy.c
    libraries.c
    machine.c
    math.c
    next.c
    order.c
    owning.c
    prototypes.c
    reference.c
    run.c
    scalars.c
    schema_names.c
    script.c
    selectors.c
    sort.c
    strings.c
    tables.c
    testing.c
    text.c
    vector_keys.c
    vector_methods.c
    waiting.c
    watch.c
    world.c)
target_include_directories(ntl_script SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
# This layer's time goes to short calls of Lua's library, and a stub adds a jump to each.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_compile_options(ntl_script PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-fno-plt>)
endif()
