/* The language server's row: from an edit in a large project to its diagnostics. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PARTS_PER_FILE = 10,
    NAME_CAPACITY = 64,
    MESSAGE_CAPACITY = 16384
};

#define FOLDER BENCH_SCRATCH "/project"

/* A slice of a game, a third of it Lua. Each # becomes the part's number. */
static const char part[] =
    ".enum Kind# { Blunt, Sharp, Hot }\n"
    ".message Hit# { .field entity Source; .field int32 Amount; .field Kind# Kind; }\n"
    ".message Fell# { .field entity Who; }\n"
    "\n"
    "/// Takes blows, and heals between them.\n"
    ".component Life#\n"
    "{\n"
    "    .field int32 Points = 100;\n"
    "    .field float Rest;\n"
    "    .field vec2 Place;\n"
    "\n"
    "    .handler Hit#\n"
    "    {\n"
    "        .compiled;\n"
    "        .body\n"
    "        {\n"
    "            local amount = Rules.soften(msg.Amount, msg.Kind == Kind#.Hot and 0 or 2)\n"
    "            self.Points = math.max(0, self.Points - amount)\n"
    "            if self.Points == 0 then\n"
    "                emit(Fell# { Who = entity })\n"
    "                entity:destroy()\n"
    "            end\n"
    "        }\n"
    "    }\n"
    "\n"
    "    .handler Tick\n"
    "    {\n"
    "        .compiled;\n"
    "        .body\n"
    "        {\n"
    "            self.Rest = self.Rest + msg.Dt\n"
    "            if self.Rest < 1 then return end\n"
    "            self.Rest = 0\n"
    "            for other in each(Life#) do\n"
    "                local gap = other.Life#.Place - self.Place\n"
    "                if other ~= entity and gap:length() < 2 then\n"
    "                    other:send(Hit# { Source = entity, Amount = math.random(6) })\n"
    "                end\n"
    "            end\n"
    "        }\n"
    "    }\n"
    "}\n"
    "\n"
    ".component Shield#\n"
    "{\n"
    "    .field int32 Rating = 2;\n"
    "    .handler Hit# { .state pre; .compiled; .body { msg.Amount = Rules.soften(msg.Amount, "
    "self.Rating) } "
    "}\n"
    "}\n"
    "\n"
    ".entity Beast# { .components { Life# { Points = 30 } } }\n"
    ".entity Knight# : Beast# { .components { Shield# { Rating = 3 } } }\n"
    "\n";

static FILE *create(const char *name)
{
    FILE *file = fopen(name, "w");
    if (!file) {
        bench_fail("cannot write %s in %s", name, FOLDER);
    }
    return file;
}

static void write_project(size_t line_count)
{
    mkdir(FOLDER, 0777);
    if (chdir(FOLDER) != 0) {
        bench_fail("cannot enter %s", FOLDER);
    }
    FILE *root = create("game.ntl");
    fputs(".include edited.ntl;\n.library Rules { .body { return {\n"
          "    soften = function(amount, rating) return math.max(0, amount - rating) end } } }\n",
          root);
    for (size_t lines = 0, number = 0; lines < line_count;) {
        char name[NAME_CAPACITY];
        snprintf(name, sizeof name, "part%zu.ntl", number);
        fprintf(root, ".include %s;\n", name);
        FILE *file = create(name);
        for (size_t last = number + PARTS_PER_FILE; number < last; number++) {
            for (const char *next = part; *next; next++) {
                lines += *next == '\n';
                *next == '#' ? fprintf(file, "%zu", number) : fputc(*next, file);
            }
        }
        fclose(file);
    }
    fclose(root);
    fclose(create("edited.ntl"));
}

typedef struct server {
    pid_t id;
    FILE *input;
    FILE *output;
} server;

static server start_server(void)
{
    int input[2];
    int output[2];
    pid_t id = pipe(input) == 0 && pipe(output) == 0 ? fork() : -1;
    if (id < 0) {
        bench_fail("cannot start a process");
    }
    if (id == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        close(input[1]);
        execl(BENCH_NTLC, BENCH_NTLC, "lsp", (char *)NULL);
        _Exit(EXIT_FAILURE);
    }
    close(input[0]);
    close(output[1]);
    return (server){id, fdopen(input[1], "w"), fdopen(output[0], "r")};
}

/* Sends a message, and replaces it with the one that comes back. */
static void exchange(server ntlc, char message[MESSAGE_CAPACITY])
{
    fprintf(ntlc.input, "Content-Length: %zu\r\n\r\n%s", strlen(message), message);
    fflush(ntlc.input);
    const char *colon = fgets(message, MESSAGE_CAPACITY, ntlc.output) ? strchr(message, ':') : NULL;
    size_t size = colon ? strtoul(colon + 1, NULL, 10) : MESSAGE_CAPACITY;
    if (size >= MESSAGE_CAPACITY || !fgets(message, MESSAGE_CAPACITY, ntlc.output) ||
        fread(message, 1, size, ntlc.output) != size) {
        bench_fail("ntlc lsp did not answer");
    }
    message[size] = '\0';
}

/* The edits take turns to cause a warning and to mend it. None causes an error, which would spare
 * the server the translation to C. The time is the median. */
bench_sample ours_language_server(bench_load load)
{
    write_project(load.count);
    server ntlc = start_server();
    char message[MESSAGE_CAPACITY] = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\","
                                     "\"params\":{\"capabilities\":{}}}";
    exchange(ntlc, message);
    snprintf(
        message, sizeof message,
        "{\"jsonrpc\":\"2.0\",\"method\":\"textDocument/didOpen\",\"params\":{\"textDocument\":"
        "{\"uri\":\"file://%s/edited.ntl\",\"version\":0,\"text\":\"\"}}}",
        FOLDER);
    exchange(ntlc, message);

    double *times = bench_allocate(load.repeats, sizeof *times);
    for (size_t i = 0; i < load.repeats; i++) {
        bool warns = i % 2 == 0;
        snprintf(message, sizeof message,
                 "{\"jsonrpc\":\"2.0\",\"method\":\"textDocument/"
                 "didChange\",\"params\":{\"textDocument\":"
                 "{\"uri\":\"file://%s/edited.ntl\",\"version\":%zu},\"contentChanges\":[{\"text\":"
                 "\".component New { .handler Hit0 { .body { local %s = msg.Amount } } }\"}]}}",
                 FOLDER, i + 1, warns ? "unread" : "_");
        double start = bench_seconds();
        exchange(ntlc, message);
        times[i] = (bench_seconds() - start) * 1e3;
        if (!strstr(message, warns ? "unused-local" : "\"diagnostics\":[]")) {
            bench_fail("ntlc lsp gave the wrong diagnostics: %s", message);
        }
    }
    fclose(ntlc.input);
    fclose(ntlc.output);
    waitpid(ntlc.id, NULL, 0);
    bench_sort(times, load.repeats);
    bench_sample sample = {times[load.repeats / 2], load.repeats};
    free(times);
    return sample;
}
