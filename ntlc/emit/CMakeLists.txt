ntlc_add_layer(emit USES model
    SOURCES c_text.c calls.c declaration_tables.c depfile.c description.c growing_header.c
        header.c lanes.c large_values.c lua_text.c
        part_file.c pinning.c preloads.c script.c script_body.c script_keys.c script_load.c
        script_power.c source_file.c
        type_tables.c used_names.c)
target_include_directories(ntlc_emit SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(ntlc_emit PRIVATE ntl_internal ${LUA_LIBRARIES})
