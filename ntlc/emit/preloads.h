/* Finds the numbers of `self` and `msg` that a handler's Lua function can take as arguments. In the
 * VM an argument costs a tenth of what reading a field does. */
#ifndef NTLC_PRELOADS_H
#define NTLC_PRELOADS_H

#include "model.h"

/* A `self.X` or `msg.X` that is sure to find the value that X had when the handler began. */
struct preloaded_read {
    const struct lua_expression *expression;
    const char *parameter;
};

struct preloads {
    /* The function's parameters, whose names tell the VM what to pass: see
     * runtime/script/handler.h. */
    string_list parameters;
    ARRAY(struct preloaded_read) reads; /* In written order. */
};

struct preloads find_preloads(struct arena *arena, const struct schema *schema,
                              const struct handler *handler);

#endif
