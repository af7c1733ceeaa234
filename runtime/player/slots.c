#include "slots.h"

#include "base/unicode.h"
#include "outcomes.h"
#include "platform/files.h"
#include "string_list.h"

#include <ntl/save.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".sav"

enum {
    MOST_SLOT_BYTES = 64
};

/* Windows takes these for devices in every folder, in any letter case and with any extension. */
static bool names_a_device(const char *slot)
{
    static const char *const devices[] = {"con",  "prn",  "aux",    "nul",
                                          "com#", "lpt#", "conin$", "conout$"};
    char stem[MOST_SLOT_BYTES + 1] = "";
    size_t length = strcspn(slot, ".");
    while (length && slot[length - 1] == ' ') {
        length--;
    }
    for (size_t i = 0; i < length; i++) {
        char byte = slot[i];
        stem[i] = (char)(byte >= '0' && byte <= '9'   ? '#'
                         : byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a'
                                                      : byte);
    }
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        if (strcmp(stem, devices[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* By the rules of every system, so that a name which works on one works on all. */
static const char *flaw_of(const char *slot)
{
    size_t length = strlen(slot);
    if (length == 0 || length > MOST_SLOT_BYTES) {
        return "a slot's name must have 1 to 64 bytes";
    }
    for (size_t at = 0, bytes; at < length; at += bytes) {
        bytes = ntl_utf8_decode(slot + at, length - at, &(uint32_t){0});
        if (!bytes || (unsigned char)slot[at] < ' ' || strchr("/\\:*?\"<>|", slot[at])) {
            return "a slot's name cannot hold a control character or any of / \\ : * ? \" < > |";
        }
    }
    if (slot[0] == '.') {
        return "a slot's name cannot begin with a dot";
    }
    return names_a_device(slot) ? "a slot cannot have the name of a device" : NULL;
}

static const char *use_slot(ntl_app *app, const char *verb, const char *slot,
                            ntl_status (*use)(ntl_gateway *, const char *))
{
    const char *flaw = flaw_of(slot);
    if (flaw) {
        ntl_app_log(app, NTL_LOG_ERROR, "cannot %s '%.200s': %s", verb, slot, flaw);
        return flaw;
    }
    char name[MOST_SLOT_BYTES + sizeof SUFFIX];
    snprintf(name, sizeof name, "%s" SUFFIX, slot);
    const char *path = ntl_app_save_path(app, name);
    ntl_file_facts facts;
    if (!path) {
        return "there is no folder for saves";
    }
    /* A game may well try to continue before it was ever saved, so this is not for the log. */
    if (use == ntl_load && ntl_path_examine(path, &facts) != 0) {
        return "there is no such save";
    }
    ntl_gateway *gateway = ntl_app_gateway(app);
    return use(gateway, path) == NTL_OK ? NULL : ntl_gateway_error(gateway);
}

const char *ntl_slot_save(ntl_app *app, const char *slot)
{
    const char *error = use_slot(app, "save", slot, ntl_save);
    const ntl_app_desc *desc = ntl_app_descriptor(app);
    if (!error && desc->saved) {
        desc->saved(app, desc->user);
    }
    return error;
}

const char *ntl_slot_load(ntl_app *app, const char *slot)
{
    return use_slot(app, "load", slot, ntl_load);
}

static void find_slots(ntl_app *app, ntl_strings *slots)
{
    const char *path = ntl_app_save_path(app, "");
    ntl_folder *folder = path ? ntl_folder_open(*path ? path : ".") : NULL;
    if (!folder) {
        return;
    }
    bool is_folder;
    for (const char *name; (name = ntl_folder_next(folder, &is_folder));) {
        const char *dot = strrchr(name, '.');
        bool is_save = !is_folder && dot && strcmp(dot, SUFFIX) == 0;
        char *slot = is_save ? ntl_new_text("%.*s", (int)(dot - name), name) : NULL;
        if (slot && !flaw_of(slot)) {
            ntl_strings_take(slots, slot);
        } else {
            free(slot);
        }
    }
    ntl_folder_close(folder);
    ntl_strings_sort(slots);
}

void ntl_slots_list(ntl_app *app)
{
    ntl_strings slots = {0};
    find_slots(app, &slots);
    ntl_text *texts = calloc(slots.count + 1, sizeof *texts);
    ntl_growing list = {.items = texts};
    for (; texts && list.count < slots.count; list.count++) {
        texts[list.count] = ntl_as_text(slots.items[list.count]);
    }
    ntl_broadcast_outcome(app, "SavesListed", NULL,
                          (ntl_named_value[]){{"Slots", NTL_KIND_GROWING_LIST, &list}, {0}});
    free(texts);
    ntl_strings_free(&slots);
}
