ntl_add_runtime_layer(ntl_tree
    check.c
    encoding.c
    spawn.c
    submit.c
    targets.c)
