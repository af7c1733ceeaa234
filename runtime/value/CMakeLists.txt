ntl_add_runtime_layer(ntl_value
    check.c
    growing.c
    map_search.c
    slices.c
    value.c
    visit.c)
