ntlc_add_layer(driver USES check lower
    SOURCES compiler.c explain.c outputs.c)
