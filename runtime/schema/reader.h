/* Taking a description apart. Lua has parsed it, and the table at hand is on top of Lua's stack. A
 * failure jumps out, so nothing here returns one. */
#ifndef NTL_SCHEMA_READER_H
#define NTL_SCHEMA_READER_H

#include "schema/opened.h"

#include <lua.h>

/* The bottom of the stack: tables by name. */
enum {
    NTL_KNOWN_TYPES = 1,
    NTL_KNOWN_IDS,
    NTL_KNOWN_MEMBERS /* by an enum's type, then by name: the member's value */
};

typedef struct ntl_schema_reader {
    lua_State *lua;
    ntl_opened *opened;
    ntl_schema *schema;         /* its own */
    const ntl_schema *previous; /* whose ids it keeps; an empty one if there is none */
    const ntl_schema *built;    /* whose layouts it keeps; likewise */
    size_t bytes;
    /* Each value takes a byte of the text, unless that is no plain data and shares its tables. */
    size_t values_left;
    uint32_t message_depth; /* of the value that is being read */
    ntl_status status;
    size_t listed_bytes; /* of the objections in the error */
    size_t unlisted;
    char *error;
} ntl_schema_reader;

_Noreturn void ntl_reader_fail(ntl_schema_reader *reader, ntl_status status, const char *format,
                               ...) NTL_PRINTF(3, 4);

/* Fails for what ntlc would never have written. */
_Noreturn void ntl_reader_fail_as_damaged(ntl_schema_reader *reader);

static inline void ntl_reader_expect(ntl_schema_reader *reader, bool is_sound)
{
    if (!is_sound) {
        ntl_reader_fail_as_damaged(reader);
    }
}

/* Notes an edit that needs a rebuild, and goes on to find the others. */
void ntl_reader_object(ntl_schema_reader *reader, const char *format, ...) NTL_PRINTF(2, 3);

/* Zeroed, and freed with the schema. */
void *ntl_reader_allocate(ntl_schema_reader *reader, size_t count, size_t size);
void ntl_opened_release(ntl_opened *opened);

/* Both push a member of the table at hand, and return its Lua type. */
int ntl_reader_push(ntl_schema_reader *reader, const char *key);
int ntl_reader_push_item(ntl_schema_reader *reader, uint32_t index);

/* These make a member the table at hand, until ntl_reader_leave. A list may be left out; the first
 * returns its length. */
uint32_t ntl_reader_enter_list(ntl_schema_reader *reader, const char *key);
void ntl_reader_enter_item(ntl_schema_reader *reader, uint32_t index);
void ntl_reader_leave(ntl_schema_reader *reader);

/* These pop a value. A string is copied for the schema to keep. */
const char *ntl_reader_take_string(ntl_schema_reader *reader);
int64_t ntl_reader_take_integer(ntl_schema_reader *reader, int64_t least, int64_t most);
/* Of a declaration by its name. `first` is the first id of the kind that is wanted. */
ntl_id ntl_reader_take_id(ntl_schema_reader *reader, ntl_id first);

/* The same for members. An integer that is left out is zero. */
const char *ntl_reader_string(ntl_schema_reader *reader, const char *key);
int64_t ntl_reader_integer(ntl_schema_reader *reader, const char *key, int64_t least, int64_t most);
uint64_t ntl_reader_bits(ntl_schema_reader *reader, const char *key);
ntl_id ntl_reader_id(ntl_schema_reader *reader, const char *key, ntl_id first);
bool ntl_reader_flag(ntl_schema_reader *reader, const char *key);

/* The `name` of the table at hand, which must be one that NTL allows; and its `was`, or NULL. */
const char *ntl_reader_name(ntl_schema_reader *reader);
const char *const *ntl_reader_former_names(ntl_schema_reader *reader);

/* A copy of the name with NTL_REMOVED after it, unless it has that already. */
const char *ntl_reader_removed_name(ntl_schema_reader *reader, const char *name);

#endif
