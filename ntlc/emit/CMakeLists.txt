ntlc_add_layer(emit USES model
    SOURCES c_text.c calls.c depfile.c header.c preloads.c script.c script_body.c script_load.c
        source_file.c type_tables.c)
target_include_directories(ntlc_emit SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(ntlc_emit PRIVATE ${LUA_LIBRARIES})
