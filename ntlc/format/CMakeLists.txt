ntlc_add_layer(format USES syntax
    SOURCES encoding.c formatter.c lua_layout.c meaning.c ntl_layout.c page.c pieces.c)
