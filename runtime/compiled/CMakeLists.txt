ntl_add_runtime_layer(ntl_compiled
    collector.c
    errors.c
    heap.c
    interpret.c
    lists.c
    maps.c
    order.c
    prototypes.c
    run.c
    searches.c
    strings.c
    tables.c
    text.c
    traversal.c
    values.c
    world.c)
target_include_directories(ntl_compiled SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
