ntlc_add_layer(lua USES base
    SOURCES lua_errors.c lua_literals.c lua_mending.c lua_parser.c lua_queries.c lua_resolve.c
        lua_steps.c lua_tree.c)
ntlc_add_grammar(lua lua)
