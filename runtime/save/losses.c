/* The list of what a file holds and the running schema has no place for. */
#include "save/catalog.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    PATH_BYTES = 256,
    LINE_BYTES = 2 * PATH_BYTES,
    /* Of the error, for the path that a caller puts before it and a count after it. */
    KEPT_FREE_BYTES = 320
};

typedef struct listing {
    ntl_context *context;
    const char *heading;
    size_t length; /* of the error so far */
    size_t listed;
    size_t unlisted;
} listing;

static void list(listing *losses, const char *what, const char *fate, uint64_t count,
                 const char *unit)
{
    char line[LINE_BYTES];
    snprintf(line, sizeof line, "%.255s %.200s (%" PRIu64 " %s)", what, fate, count, unit);
    ntl_log(&losses->context->log.logger, NTL_LOG_WARNING, "%s: %s", losses->heading, line);
    if (losses->unlisted || losses->length + strlen(line) > NTL_ERROR_BYTES - KEPT_FREE_BYTES) {
        losses->unlisted++;
        return;
    }
    losses->length +=
        (size_t)snprintf(losses->context->error + losses->length, NTL_ERROR_BYTES - losses->length,
                         "%s %s", losses->listed++ ? ";" : ":", line);
}

static void list_stored(listing *losses, const ntl_stored *stored, const char *owner,
                        const char *separator)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%.150s%s%.100s", owner, stored->name ? separator : "[]",
             stored->name ? stored->name : "");
    if (stored->lost_runs) {
        char fate[PATH_BYTES];
        snprintf(fate, sizeof fate,
                 "has no handler for Interrupted, and that for %.60s cannot go on: %.100s",
                 stored->lost_run_message, stored->lost_run_cause);
        list(losses, path, fate, stored->lost_runs, stored->lost_runs == 1 ? "run" : "runs");
    }
    if (stored->losses) {
        char fate[PATH_BYTES] = "is gone";
        if (stored->move) {
            snprintf(fate, sizeof fate, "is now %.90s.%.90s, which is there already",
                     ntl_name_of(losses->context->schema, stored->move->component),
                     stored->move->field->name);
        } else if (stored->gone_family) {
            snprintf(fate, sizeof fate, "has the family %.150s, which is gone",
                     stored->gone_family);
        } else if (stored->fate == NTL_FATE_RETYPED) {
            snprintf(fate, sizeof fate, "cannot be converted to %.150s", stored->type->name);
        } else if (stored->type && stored->kind == NTL_KIND_STRUCT) {
            snprintf(fate, sizeof fate, "is now %.100s, which is there already",
                     stored->type->name);
        } else if (stored->gone_member) {
            snprintf(fate, sizeof fate, "has no place for its item %.150s", stored->gone_member);
        } else if (stored->type) {
            snprintf(fate, sizeof fate, "does not fit in %.150s", stored->type->name);
        }
        list(losses, path, fate, stored->losses, stored->losses == 1 ? "value" : "values");
    }
    if (stored->move) {
        list_stored(losses, &stored->move->value, owner, separator);
        return;
    }
    for (uint32_t i = 0; i < ntl_part_count(stored); i++) {
        list_stored(losses, &stored->parts[i], path, ".");
    }
}

static void list_all(listing *losses, ntl_stored_list declarations, const char *kind)
{
    for (uint32_t i = 0; i < declarations.count; i++) {
        list_stored(losses, &declarations.items[i], kind, " ");
    }
}

static bool has_mod(const ntl_schema *schema, const char *name)
{
    for (uint32_t i = 0; i < schema->mod_count; i++) {
        if (strcmp(schema->mods[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* They come first, since they are what a player can do something about. */
static void list_missing_mods(listing *losses, const ntl_catalog *catalog)
{
    char names[PATH_BYTES] = "";
    size_t length = 0;
    size_t count = 0;
    bool is_full = false;
    for (size_t at = 0; at < catalog->mod_bytes; at += strlen(catalog->mods + at) + 1) {
        const char *name = catalog->mods + at;
        if (has_mod(losses->context->schema, name)) {
            continue;
        }
        ntl_log(&losses->context->log.logger, NTL_LOG_WARNING, "%s: the mod '%.255s' is missing",
                losses->heading, name);
        is_full |= count > 0 && length + strlen(name) + sizeof ", ''" > sizeof names;
        if (!is_full) {
            length += (size_t)snprintf(names + length, sizeof names - length, "%s'%.250s'",
                                       count ? ", " : "", name);
        }
        count++;
    }
    if (count) {
        losses->length += (size_t)snprintf(
            losses->context->error + losses->length, NTL_ERROR_BYTES - losses->length,
            " (the mod%s %s%s %s missing)", count > 1 ? "s" : "", names, is_full ? " and more" : "",
            count > 1 ? "are" : "is");
    }
}

void ntl_report_missing_mods(const ntl_catalog *catalog, const char *heading)
{
    listing losses = {catalog->context, heading, strlen(catalog->context->error), 0, 0};
    if (losses.length < NTL_ERROR_BYTES - KEPT_FREE_BYTES) {
        list_missing_mods(&losses, catalog);
    }
}

void ntl_report_losses(const ntl_catalog *catalog, const char *heading)
{
    char *error = catalog->context->error;
    listing losses = {.context = catalog->context, .heading = heading};
    losses.length = (size_t)snprintf(error, NTL_ERROR_BYTES, "%.100s", heading);
    list_missing_mods(&losses, catalog);
    for (uint32_t i = 0; i < catalog->prototype_count; i++) {
        const ntl_stored_prototype *prototype = &catalog->prototypes[i];
        if (prototype->losses) {
            char what[PATH_BYTES];
            snprintf(what, sizeof what, "prototype %.200s", prototype->name);
            list(&losses, what, "is gone", prototype->losses,
                 prototype->losses == 1 ? "entity" : "entities");
        }
    }
    list_all(&losses, catalog->components, "component");
    list_all(&losses, catalog->messages, "message");
    list_all(&losses, catalog->functions, "function");
    list_stored(&losses, &catalog->globals, "", "");
    if (losses.unlisted) {
        snprintf(error + losses.length, NTL_ERROR_BYTES - losses.length,
                 "; and %zu more, which the log has", losses.unlisted);
    }
}
