ntlc_add_layer(model USES lua
    SOURCES c_names.c field_names.c model.c pipes.c)
