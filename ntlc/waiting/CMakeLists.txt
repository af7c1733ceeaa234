ntlc_add_layer(waiting USES diagnose
    SOURCES copying.c hoisting.c liveness.c places.c rewrite.c sites.c tables.c)
