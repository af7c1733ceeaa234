ntl_add_runtime_layer(ntl_value
    check.c
    growing.c
    map_search.c
    slices.c
    value.c
    visit.c)
target_link_libraries(ntl_value PRIVATE ntl_xxhash)
