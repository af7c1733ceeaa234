ntl_add_runtime_layer(ntl_script
    access.c
    arguments.c
    budget.c
    builtins.c
    c_locale.c
    coercion.c
    constants.c
    declaration.c
    entity.c
    fields.c
    freeze.c
    handler.c
    lens.c
    machine.c
    order.c
    reference.c
    run.c
    script.c
    search.c
    store.c
    tables.c
    testing.c
    text.c
    vector.c
    world.c)
target_include_directories(ntl_script SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
set_source_files_properties(c_locale.c PROPERTIES COMPILE_DEFINITIONS _POSIX_C_SOURCE=200809L)
