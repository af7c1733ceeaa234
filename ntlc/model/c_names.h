/* How the schema is spelled in C. The checker and the emitters both take names from here, so what
 * was checked for collisions is what gets written. */
#ifndef NTLC_C_NAMES_H
#define NTLC_C_NAMES_H

#include "model.h"

/* The names that a declaration brings with it, besides its c_name. */
enum c_role {
    C_ID,      /* Game_Health_id */
    C_DEFAULT, /* Game_Health_default */
    C_NAME_OF, /* Game_name_of_Element, and the rest likewise. */
    C_INIT,
    C_READ,
    C_ADD,
    C_SET,
    C_REMOVE,
    C_CONTEXT_GET,
    C_CONTEXT_ADD,
    C_CONTEXT_REMOVE,
    C_SEND,
    C_BROADCAST,
    C_POST,
    C_DELAY,
    C_AS,
    C_CONTEXT_SEND,
    C_CONTEXT_FORWARD,
    C_CONTEXT_BROADCAST,
    C_CONTEXT_POST,
    C_CONTEXT_DELAY,
    C_CONTEXT_EMIT,
    C_VIEW,
    C_CONTEXT_GLOBALS,
    C_FRAME_GLOBALS,
    C_SET_GLOBAL, /* Of a field of the globals. */
    C_ROLE_COUNT,
};

bool c_role_applies(enum c_role role, enum declaration_kind kind);

/* Of the roles of a built-in message, only C_ID has a name: the runtime's own. Of those of a
 * map's entry, none has. */
const char *c_name(struct arena *arena, const struct declaration *declaration, enum c_role role);

/* The ntl_id of a component, a message, a prototype or a view. */
uint32_t c_id(const struct declaration *declaration);

/* The runtime's ntl_kind: "NTL_KIND_INT32". */
const char *c_kind_name(enum type_kind kind);

/* "Game_schema" */
const char *c_schema_name(struct arena *arena, const struct schema *schema);

/* The typedef of a list or a map: "ntl_list8_int32", "ntl_map_entity_text". It is the same in every
 * schema. Any other type has such a name too, which nothing is declared by. */
const char *c_type_tag(struct arena *arena, const struct type *type);
/* Likewise of a map's entry: "ntl_entry_entity_text". */
const char *c_entry_name(struct arena *arena, const struct record *entry);

/* Declares `declarator` to be of `type`: "int32_t Grid[4][3]", "char (*names)[17]". */
const char *c_declaration(struct arena *arena, const struct type *type, const char *declarator);

#endif
