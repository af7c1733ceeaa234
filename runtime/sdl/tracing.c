/* --trace: printing the deliveries of one message as the game plays. */

#include "app.h"

#include <ntl/trace.h>

#include <stdio.h>
#include <string.h>

bool ntl_app_start_trace(ntl_app *app)
{
    const char *name = app->desc.trace;
    if (!name) {
        return true;
    }
    const ntl_schema *schema = app->desc.world.schema;
    ntl_spelling spelling = ntl_spelling_start(name, SIZE_MAX);
    for (uint32_t i = 0; i < schema->message_count; i++) {
        if (strcmp(schema->messages[i]->name, name) == 0) {
            const ntl_trace_desc desc = {.filter.message = NTL_FIRST_MESSAGE + i};
            return ntl_trace_start(app->gateway, &desc) == NTL_OK;
        }
        ntl_spelling_offer(&spelling, schema->messages[i]->name);
    }
    return ntl_app_fail(app, "cannot trace: there is no message '%s'%s", name,
                        ntl_spelling_suggest(&spelling, "").text);
}

void ntl_app_print_trace(ntl_app *app)
{
    ntl_buffer text;
    if (!app->desc.trace ||
        ntl_trace_write_memory(app->gateway, &text, NTL_TRACE_LOG, NULL) != NTL_OK) {
        return;
    }
    fwrite(text.data, 1, text.size, stdout);
    fflush(stdout);
    ntl_buffer_free(&text);
    ntl_trace_clear(app->gateway);
}
