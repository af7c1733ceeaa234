/* Files that are edited, broken or huge; saves and replays; and what is painted. */
#include "host.h"

#include <ntl/replay.h>
#include <ntl/save.h>
#include <ntl/tilemap.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* In these texts an apostrophe stands for a double quote. */
#define SET                                                                               \
    "{'firstgid':1,'name':'s','image':'a.png','tilewidth':8,'tileheight':8,'columns':4,'" \
    "tilecount':8"
#define HEAD "{'type':'map','tilewidth':8,'tileheight':8,"
#define MAP(layers) HEAD "'tilesets':[" SET "}],'layers':[" layers "]}"
#define WITH_SET(set) HEAD "'tilesets':[" set "],'layers':[]}"
#define TILES(rest) "{'type':'tilelayer','id':1,'name':'G','width':2,'height':1," rest "}"
#define OBJECTS(list) "{'type':'objectgroup','name':'O','objects':[" list "]}"
#define GOBLIN(id, list) "{'id':" #id ",'type':'Goblin','properties':[" list "]}"
#define VALUE(name, type, value) "{'name':'" name "','type':'" type "','value':" value "}"
#define ONE(name, type, value) MAP(OBJECTS(GOBLIN(3, VALUE(name, type, value))))
#define POINTS(count) VALUE("Health.Points", "int", #count)
#define ZLIB(data) MAP(TILES("'encoding':'base64','compression':'zlib','data':'" data "'"))

typedef struct game {
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_entity map;
    const char *folder;
    char log[2048], printed[256];
} game;

static void hear(void *user, const ntl_log_entry *entry)
{
    game *self = user;
    snprintf(self->log, sizeof self->log, "%s", entry->text);
}

static void hear_print(void *user, const char *line, size_t length)
{
    game *self = user;
    snprintf(self->printed, sizeof self->printed, "%.*s", (int)length, line);
}

static void write_file(const char *name, const char *text)
{
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    for (; *text; text++) {
        fputc(*text == '\'' ? '"' : *text, file);
    }
    assert_int_equal(fclose(file), 0);
}

static void set_folder(ntl_context *context, void *data)
{
    assert_int_equal(ntl_tilemap_set_folder(context, ((game *)data)->folder), NTL_OK);
}

static void start(game *self, const char *folder, const char *file)
{
    *self = (game){.folder = folder};
    self->world = ntl_world_create(&(ntl_world_desc){.schema = &Host_schema,
                                                     .threading = NTL_INLINE,
                                                     .log = hear,
                                                     .print = hear_print,
                                                     .user = self});
    assert_non_null(self->world);
    self->gateway = ntl_world_gateway(self->world);
    ntl_inspect(self->gateway, set_folder, self);
    if (file) {
        char name[sizeof((Std_TileMap *)0)->File] = "";
        snprintf(name, sizeof name, "%s", file);
        const ntl_initializer given = {Std_TileMap_id, offsetof(Std_TileMap, File), sizeof name,
                                       name};
        self->map = ntl_spawn_with(self->gateway, Host_Entity_id, &given, 1);
    }
}

static const char *report(game *self)
{
    ntl_broadcast(self->gateway, 0, Host_Report_id, NULL, sizeof(Host_Report));
    return self->printed;
}

static void dig(game *self, int32_t x, int32_t tile)
{
    ntl_send(self->gateway, self->map, Host_Dig_id, &(Host_Dig){x, tile}, sizeof(Host_Dig));
}

static void find_outdated(ntl_context *context, void *data)
{
    *(ntl_entity *)data = ntl_tilemap_find_outdated(context);
}

/* As the kit does. Returns whether there was anything to read. */
static bool follow_edits(game *self)
{
    ntl_entity map = 0;
    ntl_inspect(self->gateway, find_outdated, &map);
    ntl_inspect(self->gateway, find_outdated, &map);
    return map &&
           ntl_send(self->gateway, map, Std_ReloadMap_id, NULL, sizeof(Std_ReloadMap)) == NTL_OK;
}

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("'%s' lacks '%s'", text, part);
    }
}

static void what_cannot_be_read_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"<?xml version='1.0'?><map/>", "m.tmj: a map in XML (.tmx) is not supported"},
        {"{\n'layers' []}", "m.tmj: line 2, column"},
        {"{'type':'tileset'}", "this is not a map"},
        {HEAD "'orientation':'isometric','layers':[]}", "orientation 'isometric' is not supported"},
        {MAP(TILES("'compression':'zstd'")),
         "layer 'G': the compression 'zstd' is not supported; use zlib or gzip"},
        {MAP(TILES("'mode':'multiply'")), "the mode 'multiply' is not supported"},
        {MAP(TILES("'data':[1]")), "it has 1 cells, and should have 2 by 1"},
        {MAP(TILES("'data':[1,-1]")), "item 2 of its data"},
        {MAP(TILES("'data':[1,9]")), "the cell 1, 0 has the tile 9, which is in no tileset"},
        {MAP(TILES("'data':'AQ*A'")), "not base64"},
        {MAP(TILES("'data':'AQAAAA=='")), "does not hold 2 by 1 cells"},
        {ZLIB("AAAAAAAA"), "compressed data is damaged"},
        {ZLIB("eJxjYBgFo2AUDHcAAAPoAAE="), "compressed data does not hold 2 by 1 cells"},
        {MAP("{'name':'G','width':5000,'height':5000,'data':''}"), "16777216 cells in all"},
        {MAP(TILES("'opacity':'1'")), "\"opacity\" must be a number"},
        {MAP(TILES("'properties':[" VALUE("solid", "string", "'yes'") "]")),
         "'solid' must have the type bool"},
        {WITH_SET(SET ",'transparentcolor':'#ff00ff'}"), "tileset 's': a transparent color"},
        {WITH_SET("{'firstgid':1,'source':'a/../../s.tsx'}"), "is not in the game's folder"},
        {WITH_SET("{'firstgid':1,'source':'none.tsx'}"), "none.tsx: cannot read this tileset"},
        {WITH_SET("{'firstgid':1,'source':'s.tsx'}"), "s.tsx: line 2", "<tileset>\n</tile>"},
        {WITH_SET("{'firstgid':1,'source':'s.tsx'}"), "DOCTYPE",
         "<!DOCTYPE t [<!ENTITY a 'b'>]><tileset/>"},
        {WITH_SET("{'firstgid':1,'source':'s.tsx'}"), "an embedded image",
         "<tileset><image format='png'/></tileset>"},
        {MAP(OBJECTS("{'id':1},{'id':1}")), "two objects have the id 1"},
        {MAP(OBJECTS("{'id':1,'capsule':true}")), "object 1: a capsule is not supported"},
        {MAP(OBJECTS("{'id':1,'name':'Bob','class':'Gobln'}")),
         "m.tmj: object 1 'Bob': its class 'Gobln' is no prototype; did you mean 'Goblin'?"},
        {ONE("Tags", "list", "[]"), "the type 'list' is not supported"},
        {ONE("Helth.Points", "int", "1"), "no component 'Helth'; did you mean 'Health'?"},
        {ONE("Health.Point", "int", "1"), "no field 'Point'; did you mean 'Points'?"},
        {ONE("Health.Most", "int", "256"), "has the type uint8, and cannot hold 256"},
        {ONE("Health.Points", "float", "1.5"), "cannot hold 1.5"},
        {ONE("Health.Points", "string", "'5'"), "cannot hold '5'"},
        {ONE("Mind.Mood", "string", "'Angri'"), "did you mean 'Angry'?"},
        {ONE("Mind.Words", "string", "'123456789'"), "string(8)"},
        {ONE("Mind.Friend", "object", "4"), "refers to the object 4, which the map lacks"},
        {ONE("Solid", "bool", "true"), "std/shapes.ntl"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("m.tmj", cases[i][0]);
        write_file("s.tsx", cases[i][2] ? cases[i][2] : "");
        game self;
        start(&self, NULL, "m.tmj");
        assert_has(self.log, cases[i][1]);
        ntl_world_destroy(self.world);
    }
}

#define FRIEND VALUE("Mind.Friend", "object", "2")
static const char first_map[] = MAP(TILES("'data':[1,2]") "," OBJECTS(
    GOBLIN(1, FRIEND) "," GOBLIN(2, POINTS(20)) "," GOBLIN(3, POINTS(30))));
static const char second_map[] = MAP(TILES("'data':[3,4]") "," OBJECTS(
    GOBLIN(1, FRIEND) "," GOBLIN(2, POINTS(200)) "," GOBLIN(4, POINTS(40))));

static void an_edit_changes_only_what_it_touches(void **state)
{
    (void)state;
    game self;
    write_file("m.tmj", first_map);
    start(&self, NULL, "m.tmj");
    dig(&self, 1, 7);
    assert_string_equal(report(&self), "1,7 2=20 1=10>21 3=30");
    assert_false(follow_edits(&self));

    write_file("m.tmj", "{");
    assert_true(follow_edits(&self));
    assert_has(self.log, "m.tmj: line 1");
    assert_false(follow_edits(&self));
    assert_string_equal(report(&self), "1,7 2=21 1=11>22 3=31");

    write_file("m.tmj", second_map);
    assert_true(follow_edits(&self));
    assert_string_equal(report(&self), "3,7 1=12>200 2=200 4=40");
    ntl_world_destroy(self.world);
}

static void a_save_and_a_replay_need_no_file(void **state)
{
    (void)state;
    game self;
    write_file("m.tmj", first_map);
    start(&self, NULL, "m.tmj");
    assert_int_equal(ntl_record(self.gateway, "m.log"), NTL_OK);
    dig(&self, 0, 0);
    ntl_tick(self.gateway, 0.1);
    write_file("m.tmj", second_map);
    assert_true(follow_edits(&self));
    ntl_tick(self.gateway, 0.1);
    assert_int_equal(ntl_record_stop(self.gateway), NTL_OK);
    assert_int_equal(ntl_save(self.gateway, "m.save"), NTL_OK);
    assert_string_equal(report(&self), "0,4 1=10>200 2=200 4=40");
    ntl_world_destroy(self.world);

    for (int i = 0; i < 3; i++) {
        write_file("m.tmj", i ? "broken" : first_map);
        start(&self, NULL, NULL);
        assert_int_equal(i < 2 ? ntl_replay(self.gateway, "m.log", &(ntl_replay_progress){0})
                               : ntl_load(self.gateway, "m.save"),
                         NTL_OK);
        assert_string_equal(report(&self), "0,4 1=10>200 2=200 4=40");
        assert_string_equal(self.log, "");
        ntl_world_destroy(self.world);
    }
}

typedef struct picture {
    ntl_vec4 view;
    size_t cells, count;
    ntl_tilemap_quad quads[16];
} picture;

static ntl_vec4 view_of(void *user, const ntl_tilemap_plane *plane)
{
    (void)plane;
    return ((picture *)user)->view;
}

static void begin(void *user, const ntl_tilemap_plane *plane)
{
    (void)user;
    assert_int_equal(plane->index, 1);
}

static void keep_quad(void *user, const ntl_tilemap_quad *quad)
{
    picture *self = user;
    self->quads[self->count++ % 16] = *quad;
}

static void paint_world(ntl_context *context, void *data)
{
    const ntl_tilemap_painter painter = {
        .view = view_of, .begin = begin, .paint = keep_quad, .user = data};
    ((picture *)data)->cells = ntl_tilemap_paint(context, &painter);
}

static picture paint(game *self, ntl_vec4 view)
{
    picture result = {.view = view};
    ntl_inspect(self->gateway, paint_world, &result);
    return result;
}

static void painting_costs_what_is_seen(void **state)
{
    (void)state;
    game self;
    write_file("m.tmj", first_map);
    start(&self, NULL, "m.tmj");
    for (int32_t x = -1000; x < 1000; x++) {
        dig(&self, x, 1);
    }
    picture small = paint(&self, (ntl_vec4){-12, 1, 30, 4});
    assert_int_equal(small.count, 5);
    assert_int_equal(small.cells, 5);
    assert_int_equal(paint(&self, (ntl_vec4){0, 1000, 640, 360}).cells, 0);
    picture all = paint(&self, (ntl_vec4){-1e9F, -1e9F, 2e9F, 2e9F});
    assert_int_equal(all.count, 2000);
    assert_int_equal(all.cells, 126 * 256);
    ntl_world_destroy(self.world);
}

static void tiles_are_animated_by_the_clock(void **state)
{
    (void)state;
    game self;
    start(&self, FIXTURES, "maps/csv.tmj");
    /* 100 milliseconds of one tile, and 300 of the next. */
    static const float lefts[] = {1, 19, 19, 19, 1};
    for (size_t i = 0; i < 5; i++) {
        picture water = paint(&self, (ntl_vec4){100, 50, 4, 4});
        assert_int_equal(water.count, 1);
        assert_string_equal(water.quads[0].image, "maps/art/ground.png");
        assert_true(water.quads[0].region.x == lefts[i] && water.quads[0].region.y == 19);
        ntl_tick(self.gateway, 0.1);
    }
    ntl_world_destroy(self.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_cannot_be_read_is_refused_by_name),
                                       cmocka_unit_test(an_edit_changes_only_what_it_touches),
                                       cmocka_unit_test(a_save_and_a_replay_need_no_file),
                                       cmocka_unit_test(painting_costs_what_is_seen),
                                       cmocka_unit_test(tiles_are_animated_by_the_clock)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
