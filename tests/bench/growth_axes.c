#include "growth_axes.h"

#include "bench.h"
#include "crowd.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef BENCH_HAS_SCENES
#include <ntl/scene.h>
#endif

enum {
    NAME_CAPACITY = 64
};

static FILE *open_file(const char *name, const char *mode)
{
    FILE *file = fopen(name, mode);
    if (!file) {
        bench_fail("cannot open %s", name);
    }
    return file;
}

static void become_ntlc(const char *command, const char *argument)
{
    execl(BENCH_NTLC, BENCH_NTLC, command, argument, (char *)NULL);
    bench_fail("cannot run %s", BENCH_NTLC);
}

static void compile(size_t count)
{
    (void)count;
    /* ntlc would spare itself the writing of a file that has not changed. */
    remove("crowd.h");
    remove("crowd.c");
    remove("crowd.lua");
    become_ntlc(GROWTH_INPUT, NULL);
}

static void format(size_t count)
{
    (void)count;
    become_ntlc("fmt", GROWTH_INPUT);
}

static void write_includes(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char name[NAME_CAPACITY];
        snprintf(name, sizeof name, "part%zu.ntl", i);
        FILE *file = open_file(name, "w");
        fprintf(file, ".component C%zu { .field int X; .handler Tick { .body { self.X = 1 } } }",
                i);
        fclose(file);
    }
}

#ifdef BENCH_HAS_LSP
#define DOCUMENT "\"textDocument\":{\"uri\":\"untitled:crowd.ntl\""

static void write_message(FILE *file, const char *start, const char *text, size_t length,
                          const char *end)
{
    static const char form[] = "{\"jsonrpc\":\"2.0\",%s%.*s%s}";
    fprintf(file, "Content-Length: %d\r\n\r\n",
            snprintf(NULL, 0, form, start, (int)length, text, end));
    fprintf(file, form, start, (int)length, text, end);
}

/* The input has no quotes or backslashes, and starts with the message that each handler is for. */
static void write_session(size_t count)
{
    static const char *const requests[] = {"documentSymbol", "references", "rename", "formatting"};
    (void)count;
    char *text = NULL;
    size_t length = 0;
    FILE *escaped = open_memstream(&text, &length);
    FILE *input = open_file(GROWTH_INPUT, "r");
    for (int byte; (byte = fgetc(input)) != EOF;) {
        byte == '\n' ? fputs("\\n", escaped) : fputc(byte, escaped);
    }
    fclose(input);
    fclose(escaped);

    FILE *file = open_file("session", "w");
    write_message(file, "\"id\":0,\"method\":\"initialize\",\"params\":{}", "", 0, "");
    write_message(file, "\"method\":\"textDocument/didOpen\",\"params\":{" DOCUMENT ",\"text\":\"",
                  text, length, "\"}}");
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        write_message(file, "\"id\":1,\"method\":\"textDocument/", requests[i], strlen(requests[i]),
                      "\",\"params\":{" DOCUMENT
                      "},\"position\":{\"line\":0,\"character\":10},\"newName\":\"Blow\"}");
    }
    write_message(file, "\"id\":2,\"method\":\"shutdown\"", "", 0, "");
    write_message(file, "\"method\":\"exit\"", "", 0, "");
    fclose(file);
    free(text);
}

static void serve(size_t count)
{
    (void)count;
    if (!freopen("session", "r", stdin) || !freopen("answers", "w", stdout)) {
        bench_fail("cannot open the session");
    }
    become_ntlc("lsp", NULL);
}
#endif

/* Whatever it logs ends the process, and with that the world. */
static ntl_gateway *new_world(void)
{
    return ntl_world_gateway(bench_world(&Crowd_schema, NTL_INLINE));
}

/* Each has a timer. */
static ntl_gateway *new_crowd(ntl_gateway *gateway, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ntl_spawn(gateway, Crowd_Walker_id);
    }
    return gateway;
}

static void save(size_t count)
{
    ntl_save(new_crowd(new_world(), count), "save");
}

static void load(size_t count)
{
    (void)count;
    ntl_load(new_world(), "save");
}

static void record(size_t count)
{
    ntl_gateway *gateway = new_world();
    ntl_record(gateway, "log");
    ntl_record_stop(new_crowd(gateway, count));
}

static void replay(size_t count)
{
    (void)count;
    ntl_replay(new_world(), "log", NULL);
}

static void reload(size_t count)
{
    (void)count;
    ntl_reload(new_world(), "crowd.lua");
}

#ifdef BENCH_HAS_SCENES
static void write_scene(size_t count)
{
    ntl_scene_write(new_crowd(new_world(), count), "scene", NULL);
}

static void load_scene(size_t count)
{
    (void)count;
    ntl_scene_load(new_world(), GROWTH_INPUT, NULL, NULL);
}
#endif

#define TICKING(lua) ".component T { .field int X; .handler Tick { .body {\n" lua "} } }\n"
#define LIBRARIES "<.library L@ { .body { return { f = function(x) return x + @ end } } }\n>"
#define GAME                                                                                    \
    ".message Hit { .field int Amount; }\n"                                                     \
    "<.component C@ {\n.field int X;\n.handler Hit { .body {\nself.X = self.X - msg.Amount } }" \
    "}\n.entity P@ { .components { C@ { X = @ } } }\n>"

const growth_axis growth_axes[] = {
    {"components", 2000, "<.component C@ { .field int X; .field vec2 Y; }\n>", NULL, compile},
    {"fields", 2000,
     ".component C {<.field int X@ = @;\n>.handler Tick { .body {<self.X@ = 1\n>} } }", NULL,
     compile},
    {"handlers", 1000,
     "<.message M@;\n>.component C { .field int X;<.handler M@ { .body { self.X = @ } }\n>} "
     ".entity P { .components { C } }",
     NULL, compile},
    {"prototypes", 2000,
     TICKING(
         "self.X = 1") "<.entity P@ { .components { T { X = @ } } .children { A : Entity } }\n>",
     NULL, compile},
    {"enum_members", 2000,
     ".enum E {<M@ = @0,\n>} .component C { .field E X; .field int Y; .handler Tick { .body "
     "{<self.X = E.M@ self.X = self.Y\n>} } }",
     NULL, compile},
    {"statements", 2000, TICKING("<if self.X == @ then local x = self.X self.X = x + 1 end\n>"),
     NULL, compile},
    {"libraries", 500, LIBRARIES TICKING("<self.X = L@.f(self.X)\n>"), NULL, compile},
    {"includes", 500, "<.include part@.ntl;\n>", write_includes, compile},
    {"fmt", 1000, GAME, NULL, format},
#ifdef BENCH_HAS_LSP
    {"lsp", 1000, GAME, write_session, serve},
#endif
#ifdef BENCH_HAS_SCENES
    {"scene_load", 10000,
     "{\"Camp\": {\"type\": \"Entity\", \"value\": {<\"S@\": {\"type\": \"Statue\", \"value\": "
     "{\"Sprite\": {\"Picture\": @}}},\n>\"Last\": {\"type\": \"Entity\"}}}}",
     NULL, load_scene},
    {"scene_write", 10000, "", NULL, write_scene},
#endif
    {"save", 100000, "", NULL, save},
    {"load", 100000, "", save, load},
    {"record", 100000, "", NULL, record},
    {"replay", 100000, "", record, replay},
    {"reload", 1000, ".include built.ntl;\n" LIBRARIES, compile, reload},
    {0},
};
