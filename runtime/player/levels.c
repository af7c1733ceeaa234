#include "levels.h"

#include "outcomes.h"
#include "string_list.h"

#include <ntl/context.h>
#include <ntl/reload.h>
#include <ntl/scene.h>

#include <stdlib.h>
#include <string.h>

typedef struct ntl_level_file {
    struct ntl_level_file *next;
    ntl_levels *levels;
    char *name; /* as the rules have it */
    char *path;
    bool is_refused;
} ntl_level_file;

static void free_level(const ntl_level *level)
{
    free(level->name);
    free(level->entities);
}

static void free_list(ntl_level_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free_level(&list->items[i]);
    }
    free(list->items);
    *list = (ntl_level_list){0};
}

/* A new one with room for so many entities. NULL without memory. */
static ntl_level *add_level(ntl_level_list *list, const char *name, ntl_entity parent, size_t room)
{
    ntl_level level = {ntl_new_text("%s", name), parent, calloc(room + 1, sizeof(ntl_entity)), 0};
    ntl_level *items = level.name && level.entities
                           ? realloc(list->items, (list->count + 1) * sizeof *items)
                           : NULL;
    if (!items) {
        free_level(&level);
        return NULL;
    }
    list->items = items;
    items[list->count] = level;
    return &items[list->count++];
}

/* Reading and writing AppScenes */

typedef struct survey {
    ntl_level_list list;
    /* A scene that was just loaded, to add to the list. */
    const ntl_scene *scene;
    const char *name;
    ntl_entity parent;
} survey;

static void drop_if_empty(ntl_level_list *list, const ntl_level *last)
{
    if (last && !last->entity_count) {
        free_level(last);
        list->count--;
    }
}

static void read_level(ntl_context *context, const ntl_type *type, const void *record,
                       ntl_level_list *list)
{
    const ntl_text *name = ntl_read_named(type, record, "Path", NTL_KIND_GROWING_STRING);
    const ntl_entity *parent = ntl_read_named(type, record, "Parent", NTL_KIND_ENTITY);
    const ntl_growing *tops = ntl_read_named(type, record, "Entities", NTL_KIND_GROWING_LIST);
    if (!name || !parent || !tops) {
        return;
    }
    ntl_level *level = add_level(list, ntl_text_of(name), *parent, tops->count);
    for (uint32_t i = 0; level && i < tops->count; i++) {
        ntl_entity top = ((const ntl_entity *)tops->items)[i];
        if (ntl_context_alive(context, top)) {
            level->entities[level->entity_count++] = top;
        }
    }
    drop_if_empty(list, level);
}

static int compare_entities(const void *first, const void *second)
{
    ntl_entity a = *(const ntl_entity *)first;
    ntl_entity b = *(const ntl_entity *)second;
    return (a > b) - (a < b);
}

/* Its top entities are those that no other of its own holds, wherever they are attached by now. */
static void read_scene(ntl_context *context, survey *asked)
{
    size_t count = ntl_scene_count(asked->scene);
    ntl_entity *sorted = calloc(count + 1, sizeof *sorted);
    ntl_level *level = sorted ? add_level(&asked->list, asked->name, asked->parent, count) : NULL;
    for (size_t i = 0; level && i < count; i++) {
        sorted[i] = ntl_scene_entity_at(asked->scene, i);
    }
    if (level) {
        qsort(sorted, count, sizeof *sorted, compare_entities);
    }
    for (size_t i = 0; level && i < count; i++) {
        ntl_entity entity = ntl_scene_entity_at(asked->scene, i);
        ntl_entity parent = ntl_context_parent(context, entity);
        if (ntl_context_alive(context, entity) &&
            !bsearch(&parent, sorted, count, sizeof *sorted, compare_entities)) {
            level->entities[level->entity_count++] = entity;
        }
    }
    drop_if_empty(&asked->list, level);
    free(sorted);
}

static void read_levels(ntl_context *context, void *data)
{
    survey *asked = data;
    const ntl_type *type;
    const ntl_growing *list =
        ntl_read_named_global(context, "AppScenes", NTL_KIND_GROWING_LIST, &type);
    for (uint32_t i = 0; list && i < list->count; i++) {
        read_level(context, type->element,
                   (const char *)list->items + (size_t)i * type->element->size, &asked->list);
    }
    if (asked->scene) {
        read_scene(context, asked);
    }
}

static ntl_level_list find_levels(ntl_app *app)
{
    survey asked = {0};
    ntl_inspect(ntl_app_gateway(app), read_levels, &asked);
    return asked.list;
}

static void write_levels(ntl_app *app, const ntl_level_list *list)
{
    const ntl_schema *schema = ntl_gateway_schema(ntl_app_gateway(app));
    const ntl_field *field =
        schema ? ntl_field_of_kind(schema->globals, "AppScenes", NTL_KIND_GROWING_LIST) : NULL;
    const ntl_type *type = field ? field->type->element : NULL;
    char *records =
        type && type->kind == NTL_KIND_STRUCT ? calloc(list->count + 1, type->size) : NULL;
    if (!records) {
        return;
    }
    for (size_t i = 0; i < list->count; i++) {
        const ntl_level *level = &list->items[i];
        const ntl_text name = ntl_as_text(level->name);
        const ntl_growing tops = {.count = (uint32_t)level->entity_count, .items = level->entities};
        ntl_fill_named(type, records + i * type->size,
                       (ntl_named_value[]){{"Path", NTL_KIND_GROWING_STRING, &name},
                                           {"Parent", NTL_KIND_ENTITY, &level->parent},
                                           {"Entities", NTL_KIND_GROWING_LIST, &tops},
                                           {0}});
    }
    ntl_set_named_global(app, "AppScenes", NTL_KIND_GROWING_LIST, records,
                         list->count * type->size);
    free(records);
}

/* Loading */

static void announce(ntl_app *app, const char *name, ntl_entity parent, const char *error,
                     bool is_reload)
{
    const ntl_text path = ntl_as_text(name);
    ntl_broadcast_outcome(app, "SceneLoaded", error,
                          (ntl_named_value[]){{"Path", NTL_KIND_GROWING_STRING, &path},
                                              {"Parent", NTL_KIND_ENTITY, &parent},
                                              {"Reloaded", NTL_KIND_BOOL, &is_reload},
                                              {0}});
}

static void remember_unborn(ntl_level_list *unborn, const char *name, ntl_entity parent)
{
    for (size_t i = 0; i < unborn->count; i++) {
        if (unborn->items[i].parent == parent && strcmp(unborn->items[i].name, name) == 0) {
            return;
        }
    }
    add_level(unborn, name, parent, 0);
}

static void spawn_level(ntl_app *app, ntl_level_file *file, ntl_entity parent, bool is_reload)
{
    ntl_gateway *gateway = ntl_app_gateway(app);
    ntl_scene *scene;
    ntl_status status =
        ntl_scene_load(gateway, file->path, &(ntl_scene_load_desc){.parent = parent}, &scene);
    file->is_refused = status == NTL_MISMATCH;
    if (!ntl_scene_count(scene)) {
        remember_unborn(&file->levels->unborn, file->name, parent);
    }
    if (status != NTL_OK) {
        announce(app, file->name, parent, ntl_gateway_error(gateway), is_reload);
        return;
    }
    survey asked = {.scene = scene, .name = file->name, .parent = parent};
    ntl_inspect(gateway, read_levels, &asked);
    write_levels(app, &asked.list);
    free_list(&asked.list);
    ntl_scene_free(scene);
    announce(app, file->name, parent, NULL, is_reload);
}

/* Moves the loads of that name from one list to the other. */
static void move_levels(ntl_level_list *from, const char *name, ntl_level_list *to)
{
    size_t kept = 0;
    for (size_t i = 0; i < from->count; i++) {
        ntl_level *level = &from->items[i];
        ntl_level *items = strcmp(level->name, name) == 0
                               ? realloc(to->items, (to->count + 1) * sizeof *items)
                               : NULL;
        if (items) {
            to->items = items;
            items[to->count++] = *level;
        } else {
            from->items[kept++] = *level;
        }
    }
    from->count = kept;
}

static void load_again(ntl_app *app, void *user, const char *path)
{
    ntl_level_file *file = user;
    ntl_gateway *gateway = ntl_app_gateway(app);
    /* The old level plays on while the new one has a mistake. */
    ntl_status status =
        ntl_scene_load(gateway, path, &(ntl_scene_load_desc){.check_only = true}, NULL);
    file->is_refused = status == NTL_MISMATCH;
    if (status != NTL_OK) {
        return;
    }
    ntl_level_list all = find_levels(app);
    ntl_level_list changed = {0};
    move_levels(&all, file->name, &changed);
    move_levels(&file->levels->unborn, file->name, &changed);
    for (size_t at = 0; at < changed.count; at++) {
        const ntl_level *level = &changed.items[at];
        for (size_t i = 0; i < level->entity_count; i++) {
            ntl_destroy(gateway, level->entities[i]);
        }
        if (!level->parent || ntl_alive(gateway, level->parent)) {
            spawn_level(app, file, level->parent, true);
        }
    }
    if (changed.count) {
        ntl_app_log(app, NTL_LOG_NOTE, "reloaded %s", path);
    }
    free_list(&changed);
    free_list(&all);
}

static void free_file(ntl_level_file *file)
{
    free(file->name);
    free(file->path);
    free(file);
}

/* The file of that name, which is watched from now on. Logs why there is none. */
static ntl_level_file *find_file(ntl_levels *levels, ntl_app *app, const char *name)
{
    const char *path = ntl_app_asset(app, name);
    if (!path) {
        return NULL;
    }
    for (ntl_level_file *file = levels->files; file; file = file->next) {
        if (strcmp(file->name, name) == 0 && strcmp(file->path, path) == 0) {
            return file;
        }
    }
    ntl_level_file *file = malloc(sizeof *file);
    if (file) {
        *file = (ntl_level_file){levels->files, levels, ntl_new_text("%s", name),
                                 ntl_new_text("%s", path), false};
        if (file->name && file->path &&
            ntl_app_watch(app, file->path, load_again, file) == NTL_OK) {
            return levels->files = file;
        }
        free_file(file);
    }
    ntl_app_log(app, NTL_LOG_ERROR, "cannot load %s: out of memory", name);
    return NULL;
}

void ntl_levels_load(ntl_levels *levels, ntl_app *app, const char *name, ntl_entity parent)
{
    ntl_level_file *file = find_file(levels, app, name);
    if (!file) {
        announce(app, name, parent, "that is no name of a file in the game's folder", false);
        return;
    }
    spawn_level(app, file, parent, false);
}

void ntl_levels_follow_world(ntl_levels *levels, ntl_app *app)
{
    free_list(&levels->unborn);
    ntl_level_list list = find_levels(app);
    for (size_t i = 0; i < list.count; i++) {
        find_file(levels, app, list.items[i].name);
    }
    free_list(&list);
}

void ntl_levels_retry(ntl_levels *levels, ntl_app *app)
{
    for (ntl_level_file *file = levels->files; file; file = file->next) {
        if (file->is_refused) {
            load_again(app, file, file->path);
        }
    }
}

void ntl_levels_close(ntl_levels *levels)
{
    while (levels->files) {
        ntl_level_file *file = levels->files;
        levels->files = file->next;
        free_file(file);
    }
    free_list(&levels->unborn);
}
