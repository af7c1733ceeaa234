/* The digests of declarations: of all that compiled code may take from one. Ids and offsets are not
 * among that, since a world keeps them for as long as these digests stay. */
#ifndef NTLC_DIGEST_DECLARATIONS_H
#define NTLC_DIGEST_DECLARATIONS_H

#include "model.h"

struct declaration_digests {
    struct arena *arena;
    const struct schema *schema;
    /* By the index of a type or a constant; zero until they are needed. */
    uint64_t *types;
    uint64_t *defaults;
    uint64_t *constants;
    bool is_in_stored_message; /* Then `message` is only a name, or a digest would have no end. */
};

struct declaration_digests begin_declaration_digests(struct arena *arena,
                                                     const struct schema *schema);

/* A type's layout. That of a component, a message or the globals is without their defaults. */
uint64_t digest_type(struct declaration_digests *digests, const struct type *type);

uint64_t digest_value(struct declaration_digests *digests, const struct value *value);

/* With its defaults, if it has any. */
uint64_t digest_declaration(struct declaration_digests *digests,
                            const struct declaration *declaration);

/* For a key that an entity may be asked for. Zero unless it names a component. */
uint64_t digest_member(struct declaration_digests *digests, const char *name);

#endif
