ntl_add_runtime_layer(ntl_gateway
    events.c
    execute.c
    extensions.c
    files.c
    frames.c
    inspect.c
    platform.c
    queue.c
    submit.c
    test.c
    worker.c
    world.c)
target_compile_definitions(ntl_gateway PRIVATE _DEFAULT_SOURCE)
target_link_libraries(ntl_gateway PRIVATE Threads::Threads)
