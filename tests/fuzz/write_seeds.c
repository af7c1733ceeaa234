/* usage: fuzz_write_seeds FOLDER
 *
 * Plays hive.ntl and depot.ntl, and writes what today's runtime stores of them into the folders
 * save, replay and reload, which must exist. */
#include "depot.h"
#include "hive.h"
#include "stores.h"

#include <ntl/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_BYTES = 4096
};

static const char *path_in(const char *folder, const char *name, char path[PATH_BYTES])
{
    REQUIRE(snprintf(path, PATH_BYTES, "%s/%s", folder, name) < PATH_BYTES);
    return path;
}

/* The script without its first line, and with other digests, so that its handlers would run. */
static ntl_buffer edited_script(ntl_gateway *gateway)
{
    ntl_buffer file;
    REQUIRE(ntl_read_file(gateway, HIVE_LUA, SIZE_MAX / 4, &file) == NTL_OK);
    const char *rest = strchr(file.data, '\n') + 1;
    ntl_buffer script = {0};
    char *text = ntl_buffer_extend(&script, strlen(rest));
    REQUIRE(text);
    memcpy(text, rest, script.size + 1);
    ntl_buffer_free(&file);
    static const char digest[] = "digest = 0x";
    while ((text = strstr(text, digest))) {
        text += strlen(digest);
        *text = *text == '0' ? '1' : '0';
    }
    return script;
}

static void spawn_tree(ntl_gateway *gateway, ntl_entity parent)
{
    const ntl_attribute attributes[] = {
        {"Count", NTL_ATTRIBUTE_INTEGER, {.integer = 3}},
        {"Ratio", NTL_ATTRIBUTE_FLOAT, {.real = 0.5}},
        {"Title", NTL_ATTRIBUTE_STRING, {.string = "première"}},
        {"Wild", NTL_ATTRIBUTE_BOOL, {.boolean = true}},
    };
    const ntl_tree_node nodes[] = {
        {Hive_Queen_id, 0, "guest", .removals = &(ntl_id){Hive_Shield_id}, .removal_count = 1,
         .references = &(ntl_tree_reference){Hive_Body_id, offsetof(Hive_Body, Foe), 2},
         .reference_count = 1},
        {Hive_Stone_id, 1, .initializers = &NTL_FIELD(Hive_Shield, Left, 9), .initializer_count = 1,
         .attributes = attributes, .attribute_count = 4},
    };
    ntl_tree tree = {parent, nodes, 2, .globals = &(ntl_initializer){0, 0, 8, &(int64_t){5}},
                     .global_count = 1};
    REQUIRE(ntl_spawn_tree(gateway, &tree, NULL) == NTL_OK);
}

/* An action of each kind but a load and a reload. */
static void act(ntl_gateway *gateway)
{
    ntl_entity drone = ntl_spawn(gateway, Hive_Drone_id);
    Hive_Body body = {.Life = 33, .Name = "ace", .Foe = drone, .Child = Hive_Stone_id};
    ntl_entity other = ntl_spawn_with(gateway, Hive_Drone_id,
                                      &(ntl_initializer){Hive_Body_id, 0, sizeof body, &body}, 1);
    Hive_Sting sting = {.Venom = 2, .From = other, .Cry = "host"};
    Hive_send_Ask(gateway, other, NULL);
    Hive_send_Sting(gateway, drone, &sting);
    Hive_delay_Sting(gateway, other, &sting, 9);
    ntl_unpost(gateway, Hive_delay_Sting(gateway, drone, &sting, 1));
    ntl_add(gateway, drone, &NTL_FIELD(Hive_Shield, Left, 40), 1);
    ntl_set(gateway, drone, &NTL_FIELD(Hive_Place, Speed, {2, -1}), 1);
    ntl_attach(gateway, drone, other, "ward");
    spawn_tree(gateway, other);
    ntl_tick(gateway, 0.25);
    Hive_broadcast_Sting(gateway, Hive_Family_Armed, NULL);
    Hive_remove_Shield(gateway, drone);
    Hive_set_global_Motto(gateway, "rest");
    Hive_set_global_Lucky(gateway, (int32_t[]){7, 3}, 2);
    ntl_detach(gateway, drone);
    ntl_destroy(gateway, drone);
    ntl_tick(gateway, 0.25);
}

static void write_depot(const char *folder)
{
    char path[PATH_BYTES];
    struct game game;
    game_open(&game, &Depot_schema);
    ntl_gateway *gateway = game.gateway;
    ntl_entity porter = ntl_spawn(gateway, Depot_Porter_id);
    ntl_entry_entity_text note = {porter, {2, .bytes = "hi"}};
    Depot_Relay relay = {{.id = Depot_Fetch_id}, {1, .entries = &note}};
    ntl_record(gateway, path_in(folder, "replay/growing", path));
    ntl_scene_load(gateway, DEPOT_SCENE, NULL, NULL);
    Depot_send_Relay(gateway, porter, &relay);
    Depot_delay_Relay(gateway, porter, &relay, 9);
    Depot_send_Rest(gateway, porter, NULL);
    ntl_set(gateway, porter, &NTL_FIELD(Depot_Mind, Diary, note.value), 1);
    Depot_set_global_Log(gateway, "closed");
    ntl_tick(gateway, 0.25);
    ntl_record_stop(gateway);
    ntl_save(gateway, path_in(folder, "save/growing", path));
    REQUIRE(game.error_count + game.fault_count == 0);
    game_close(&game);
}

int main(int count, char **arguments)
{
    REQUIRE(count == 2);
    const char *folder = arguments[1];
    char path[PATH_BYTES];
    struct game game;
    write_depot(folder);
    game_open(&game, &Hive_schema);
    ntl_gateway *gateway = game.gateway;
    ntl_buffer script = edited_script(gateway);
    ntl_buffer sealed = seal_script(script.data, script.size);
    ntl_write_file(gateway, path_in(folder, "reload/edited", path), script.data, script.size);
    ntl_write_file(gateway, path_in(folder, "reload/sealed", path), sealed.data, sealed.size);
    ntl_save(gateway, path_in(folder, "save/empty", path));

    ntl_record(gateway, path_in(folder, "replay/actions", path));
    act(gateway);
    ntl_record_stop(gateway);

    ntl_spawn(gateway, Hive_Queen_id);
    ntl_spawn(gateway, Hive_Tally_id);
    ntl_record(gateway, path_in(folder, "replay/loads", path));
    ntl_save(gateway, path_in(folder, "save/busy", path));
    ntl_load(gateway, path);
    ntl_tick(gateway, 0.25);
    ntl_record_stop(gateway);

    ntl_record(gateway, path_in(folder, "replay/reloads", path));
    ntl_reload_memory(gateway, sealed.data, sealed.size);
    ntl_tick(gateway, 0.25);
    ntl_record_stop(gateway);

    /* Each call above logs its failure. */
    bool has_failed = game.error_count > 0 || *ntl_gateway_error(gateway);
    fputs(ntl_gateway_error(gateway), stderr);
    ntl_buffer_free(&sealed);
    ntl_buffer_free(&script);
    game_close(&game);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
