/* `referrers`, `within`, `within_box` and `nearest`, for both back ends. Games use <ntl/find.h>.
 *
 * A search is its selectors, ntl_finder_open, a center if it takes one, and then its question. What
 * returns false leaves the reason in ntl_context_error. */
#ifndef NTL_BODY_FIND_H
#define NTL_BODY_FIND_H

#include <ntl/body.h>

typedef enum ntl_finder_kind {
    NTL_FIND_REFERRERS,
    NTL_FIND_WITHIN,
    NTL_FIND_WITHIN_BOX,
    NTL_FIND_NEAREST
} ntl_finder_kind;

/* A place in the order of `nearest`. */
typedef struct ntl_candidate {
    float distance;
    uint32_t slot;
    uint64_t rank;
} ntl_candidate;

enum {
    NTL_FINDER_ROOM = 48,
    NTL_FINDER_CANDIDATES = 24
};

typedef struct ntl_finder {
    ntl_selection selection; /* first, so that a finder can be given for it */
    ntl_finder_kind kind;
    ntl_id component;
    const ntl_field *field;
    struct ntl_index *index; /* NULL if the field has none */
    float corners[2][3];     /* the first is the center too */
    ntl_entity left_out;

    /* The answer, or for `nearest` the candidates, and how many of them have had their turn. An
     * answer lasts only until the next search, so move it to `room` or to memory of your own. */
    const ntl_entity *entities;
    size_t count;
    size_t position;

    /* For `nearest`. */
    size_t wanted;    /* how many candidates were asked for; zero before the first time */
    uint64_t version; /* of the index then */
    ntl_candidate latest;
    ntl_entity nearest; /* that of `latest`, or zero past the last */

    union {
        ntl_entity room[NTL_FINDER_ROOM];
        ntl_candidate candidates[NTL_FINDER_CANDIDATES];
    } as;
} ntl_finder;

/* `name` is like "Transform.Position". */
NTL_API bool ntl_finder_open(ntl_context *context, ntl_finder *finder, ntl_finder_kind kind,
                             const char *name, size_t length);

/* Sets a corner to a vector of `count` lanes. */
NTL_API bool ntl_finder_place(ntl_context *context, ntl_finder *finder, size_t corner,
                              ntl_vec3 lanes, size_t count);
NTL_API bool ntl_finder_center_on(ntl_context *context, ntl_finder *finder, ntl_entity entity);

NTL_API bool ntl_finder_referrers(ntl_context *context, ntl_finder *finder, ntl_entity target);

/* A box has no use for `radius`. */
NTL_API bool ntl_finder_within(ntl_context *context, ntl_finder *finder, double radius);

/* Moves on to the nearest that comes after `latest`, as the world is now. `has_filter` tells that
 * more than one may be wanted. */
NTL_API bool ntl_finder_nearest(ntl_context *context, ntl_finder *finder, double radius,
                                bool has_filter);

NTL_API NTL_PURE bool ntl_body_is_selected(const ntl_context *context, ntl_entity entity,
                                           const ntl_selection *selection);

/* The next entity of an answer that is still alive and selected, or zero. */
NTL_INLINE_ALWAYS ntl_entity ntl_finder_next(const ntl_context *context, ntl_finder *finder)
{
    while (finder->position < finder->count) {
        ntl_entity entity = finder->entities[finder->position++];
        if (ntl_body_alive(context, entity) &&
            (!finder->selection.count ||
             ntl_body_is_selected(context, entity, &finder->selection))) {
            return entity;
        }
    }
    return 0;
}

/* For compiled code: moves the answer to `room`, or to the heap. */
NTL_API void ntl_finder_keep(ntl_context *context, ntl_finder *finder);

#endif
