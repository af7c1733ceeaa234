/* Writes a schema of random bodies. Each component SubjectN handles the same messages, so that many
 * bodies share few tables. */
#include "grammar.h"
#include "random.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BODIES_PER_SUBJECT = 25,
    /* One body in so many is written to run in batches, and so is every other one for Tick. */
    BATCHED_EVERY = 8
};

static const char message_fields[] =
    ".field int64 Long; .field int32 Int; .field double Double; .field bool Truth; "
    ".field string(12) Text; .field entity Who;";

static const char subject_fields[] =
    ".field int8 Tiny; .field uint8 Byte; .field int16 Short; .field int32 Int;\n"
    ".field uint32 Word; .field int64 Long; .field uint64 Bits; .field int64 Last;\n"
    ".field float Single; .field double Double; .field double Final; .field bool Truth;\n"
    ".field Mode Mode; .field string(12) Text; .field entity Friend; .field prototype Kind;\n"
    ".field vec2 Flat; .field vec3 Deep; .field vec4 Wide; .field Cell Cell;\n"
    ".field int64[3] Row; .field float[2][2] Grid; .field vec2[2] Path; .field int64[..4] List;\n"
    ".field Cell[..3] Cells; .field string(8)[..3] Names; .field entity[..3] Crowd;\n"
    ".handler Poke { .body { self.Long = self.Long - msg.Amount; self.Double = msg.Share } }\n";

/* Few enough bytes for a pipe to work on copies. */
static const char part_fields[] =
    ".field int64 Long; .field double Double; .field vec2 Flat; .field Pair Pair;\n"
    ".field int32 Int; .field int16[..3] List; .field string(7) Text; .field int8 Tiny;\n"
    ".field bool Truth; .handler Poke { .body { self.Long = msg.Amount } }\n";

static void write_handler(FILE *output, struct grammar *grammar, uint64_t seed, unsigned index,
                          const char *state)
{
    unsigned message = index % BODIES_PER_SUBJECT;
    const char *banned;
    if (message) {
        banned = index % BATCHED_EVERY ? "t" : "tw";
        fprintf(output, ".handler Run%u", message);
    } else {
        banned = index % 2 ? "m" : "mw";
        fputs(".handler Tick", output);
    }
    const char *body = grammar_expand(grammar, seed, banned);
    fprintf(output, " { .state %s; .body { -- body %016" PRIx64 "\n%s\n} }\n", state,
            hash_bytes(EMPTY_HASH, body, strlen(body)), body);
}

static void write_subject(FILE *output, struct grammar *grammar, uint64_t *random, unsigned first,
                          unsigned end, const char *more_components)
{
    unsigned subject = first / BODIES_PER_SUBJECT;
    fprintf(output,
            "\n.entity Probe%u { .flags Red; .components { Stats, Subject%u%s } "
            ".children { Lid : Pebble } }\n.component Subject%u {\n.requires Stats;\n%s",
            subject, subject, more_components, subject, subject_fields);
    for (unsigned i = first; i < end; i++) {
        write_handler(output, grammar, random_bits(random), i, "impl");
    }
    fputs("}\n", output);
}

/* The owner is a random member of the cast, so a pipe may have several of these, or none. */
static void write_joiner(FILE *output, struct grammar *grammar, uint64_t *random, unsigned first,
                         unsigned end)
{
    static const char *const settings[] = {"pre; .on Extra.Owner", "pre; .on Extra.Owner",
                                           "impl; .on Extra.Owner", "post; .on Extra.Owner"};
    unsigned subject = first / BODIES_PER_SUBJECT;
    fprintf(output,
            ".extend entity Probe%u { .components { Joiner%u } }\n"
            ".component Joiner%u {\n.requires Extra;\n%s",
            subject, subject, subject, part_fields);
    for (unsigned i = first + 1; i < end; i++) {
        write_handler(output, grammar, random_bits(random), i, settings[i % 4]);
    }
    fputs("}\n", output);
}

/* Each of the subject's bodies gets a pipe of three, whose other two share a component. */
static void write_pipes(FILE *output, struct grammar *grammar, uint64_t *random, unsigned first,
                        unsigned end)
{
    unsigned subject = first / BODIES_PER_SUBJECT;
    fprintf(output,
            "\n.entity Probe%u { .components { Partner%u, Subject%u } }\n"
            ".component Subject%u {\n%s",
            subject, subject, subject, subject, part_fields);
    for (unsigned i = first; i < end; i++) {
        write_handler(output, grammar, random_bits(random), i, "impl");
    }
    fprintf(output, "}\n.component Partner%u {\n%s", subject, part_fields);
    for (unsigned i = first; i < end; i++) {
        write_handler(output, grammar, random_bits(random), i, "pre");
        write_handler(output, grammar, random_bits(random), i, i % 2 ? "post" : "impl");
    }
    fputs("}\n", output);
    if (subject % 2) {
        write_joiner(output, grammar, random, first, end);
    }
}

/* No Tick may wait, so every body has a message. */
static void write_waiter(FILE *output, struct grammar *grammar, uint64_t *random, unsigned first,
                         unsigned end)
{
    unsigned subject = first / BODIES_PER_SUBJECT;
    fprintf(output,
            "\n.entity Probe%u { .components { Stats, Subject%u } }\n.component Subject%u {\n%s",
            subject, subject, subject, subject_fields);
    for (unsigned i = first; i < end; i++) {
        const char *body = grammar_expand(grammar, random_bits(random), "");
        fprintf(output, ".handler Run%u { .body { -- body %016" PRIx64 "\n%s\n} }\n",
                i % BODIES_PER_SUBJECT, hash_bytes(EMPTY_HASH, body, strlen(body)), body);
    }
    fputs("}\n", output);
}

static void write_schema(FILE *output, struct grammar *grammar, uint64_t seed, unsigned count,
                         const char *kind)
{
    bool is_lua = strcmp(kind, "lua") == 0;
    bool grows = strcmp(kind, "growing") == 0;
    uint64_t random = random_bits(&seed);
    fputs(".namespace Trial;\n.include world.ntl;\n", output);
    if (is_lua || grows || strcmp(kind, "waiting") == 0) {
        fprintf(output, ".include %s.ntl;\n", kind);
    }
    for (unsigned i = strcmp(kind, "waiting") != 0; i < BODIES_PER_SUBJECT; i++) {
        fprintf(output, ".message Run%u { %s%s }\n", i, message_fields,
                grows ? " .field Sack Sack;" : "");
    }
    for (unsigned first = 0; first < count; first += BODIES_PER_SUBJECT) {
        unsigned end = count - first < BODIES_PER_SUBJECT ? count : first + BODIES_PER_SUBJECT;
        if (strcmp(kind, "waiting") == 0) {
            write_waiter(output, grammar, &random, first, end);
        } else if (strcmp(kind, "pipes") == 0) {
            write_pipes(output, grammar, &random, first, end);
        } else {
            write_subject(output, grammar, &random, first, end,
                          is_lua  ? ", Hoard"
                          : grows ? ", Depot"
                                  : "");
        }
    }
}

int main(int count, char **arguments)
{
    if (count != 6) {
        fputs("usage: differential_generate GRAMMAR SEED COUNT OUTPUT "
              "bodies|pipes|lua|growing|waiting\n",
              stderr);
        return EXIT_FAILURE;
    }
    FILE *output = fopen(arguments[4], "wb");
    if (!output) {
        perror(arguments[4]);
        return EXIT_FAILURE;
    }
    struct grammar *grammar = grammar_read(arguments[1]);
    write_schema(output, grammar, strtoull(arguments[2], NULL, 10),
                 (unsigned)strtoul(arguments[3], NULL, 10), arguments[5]);
    free(grammar);
    return fclose(output) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
