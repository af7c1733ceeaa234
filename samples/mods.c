#include "mods.h"

#include <stdio.h>

#ifdef RULES_PATH

#include <ntl/compiler.h>

const ntl_schema *mods_open(const ntl_schema *built, const char *const *paths)
{
    const ntl_compilation *rules;
    ntl_compile_desc sources = {
        .path = RULES_PATH, .mods = paths, .leave_out_broken_mods = true, .built = built};
    ntl_status status = ntl_compile(&sources, &rules);
    if (!rules) {
        fprintf(stderr, "%s: cannot compile the mods: %s\n", built->assembly,
                ntl_status_text(status));
        return NULL;
    }
    fputs(rules->report, stderr);

    /* `built` keeps the ids and structs of game.h right, and the C of each unchanged handler. */
    const ntl_schema *schema = NULL;
    if (status == NTL_OK) {
        ntl_schema_open(
            &(ntl_schema_desc){.data = rules->script, .size = rules->script_size, .built = built},
            &schema);
    }
    ntl_compilation_free(rules);
    return schema;
}

#else

const ntl_schema *mods_open(const ntl_schema *built, const char *const *paths)
{
    fprintf(stderr, "%s: cannot add %s: ntl::compiler is not built on this system\n",
            built->assembly, *paths);
    return NULL;
}

#endif
