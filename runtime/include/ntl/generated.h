/* The agreement between ntlc and the runtime. Generated code includes this header; games do not,
 * and what it declares may change in any release. The names in this comment never do.
 *
 * For `.namespace Game;` a generated header declares the following. G stands for
 * `ntl_gateway *gateway`, C for `ntl_context *context` and E for `ntl_entity entity`. Each typed
 * call is a static inline wrapper that returns what the call that it wraps returns.
 *
 * schema      const ntl_schema Game_schema
 * const       Game_Name: a macro for a scalar or string, else a constant object
 * enum        typedef int32_t Game_Element; the enumerators Game_Element_Fire; and
 *             const char *Game_name_of_Element(Game_Element)                    ntl_member_name
 * list        ntl_list8_int32 { uint32_t count; int32_t items[8]; }, the same in every schema
 * T[..]       ntl_list_int32 { uint32_t count, capacity; int32_t *items; }, likewise. Its calls
 * take C and its address, and an item as Game_set_global_ would, but a list by address:
 *             ntl_resize_list_int32(.., size_t count)                           ntl_context_resize
 *             ntl_insert_list_int32(.., size_t position, int32_t item)          ntl_context_insert
 *             ntl_erase_list_int32(.., size_t position)                         ntl_context_erase
 *             ntl_store_list_int32(.., const ntl_list_int32 *from)              ntl_context_store
 * map         ntl_map_entity_int32 { uint32_t count, capacity; ntl_entry_entity_int32 *entries; },
 *             whose entries have `key` and `value`, and likewise:
 *             ntl_put_map_entity_int32(.., ntl_entity key, int32_t value)       ntl_context_put
 *             ntl_erase_key_map_entity_int32(.., key) and ntl_store_map_entity_int32(.., from)
 *             int32_t *ntl_find_map_entity_int32(map, key), without C           ntl_map_find
 *             In these names a type is int32, Game_Cell, string16, array4_T, list4_T, list_T,
 *             map_K_V, message, text for a string(..), or array_Game_Slot_T for a T[Slot].
 * string(..)  ntl_text; and a `message` is an ntl_message
 * T[Slot]     a plain array, and uint32_t ntl_position_Game_Slot(Game_Slot), which gives an index
 * family      Game_Family_Enemy, a macro of type ntl_families
 * struct      Game_Cell, const Game_Cell Game_Cell_default. An empty one holds a char.
 * prototype   Game_Goblin_id. Every id is an integer constant expression of type ntl_id.
 * component   Game_Health, Game_Health_default, Game_Health_id
 *             Game_init_Health(const Game_Health *value)     all fields, or none for NULL
 *             Game_read_Health(G, E, Game_Health *)                             ntl_read
 *             Game_add_Health(G, E, const Game_Health *or_null)                 ntl_add
 *             Game_set_Health(G, E, const Game_Health *)                        ntl_set
 *             Game_remove_Health(G, E)                                          ntl_remove
 *             Game_Health *Game_context_get_Health(C, E)                        ntl_context_get
 *             Game_context_add_Health(C, E, const Game_Health *or_null)         ntl_context_add
 *             Game_context_remove_Health(C, E)                                  ntl_context_remove
 * message     Game_Damage, Game_Damage_default, Game_Damage_id
 *             Game_send_Damage(G, E, const Game_Damage *)                       ntl_send
 *             Game_broadcast_Damage(G, ntl_families, const Game_Damage *)       ntl_broadcast
 *             Game_post_Damage(G, E, const Game_Damage *)                       ntl_post
 *             Game_delay_Damage(G, E, const Game_Damage *, double seconds)      ntl_delay
 *             const Game_Damage *Game_as_Damage(const ntl_event *)   checks schema and message
 *             Game_context_send_Damage(C, E, Game_Damage *)                     ntl_context_send
 *             Game_context_forward_Damage, Game_context_broadcast_Damage, Game_context_post_Damage,
 *             Game_context_delay_Damage and Game_context_emit_Damage, likewise
 * view        Game_Sprites { ntl_entity entity; Game_A A; Game_B B; }, Game_Sprites_id
 *             const Game_Sprites *Game_view_Sprites(const ntl_frame *, size_t *count)
 * globals     Game_globals, Game_globals_default
 *             Game_set_global_Gravity(G, float value)                           ntl_set_global
 *                 a string as const char *, a list as items and count, and a struct, array, map or
 *                 message by address
 *             Game_globals *Game_context_globals(C)                             ntl_context_globals
 *             const Game_globals *Game_frame_globals(const ntl_frame *)
 *
 * A constant object of more than 1,024 bytes is a macro for a constant lvalue.
 *
 * The game defines these, whose prototypes are generated too:
 *
 * .native     void name(C, E, Game_Health *self, Game_Damage *message), under the very name given;
 *             a built-in message is a const ntl_tick_message * or a const ntl_empty_message *
 * .function   result Game_Name(C, arguments), with a string(N) as const char *, arguments that are
 *             structs or grow as pointers to const, and all else by value
 */
#ifndef NTL_GENERATED_H
#define NTL_GENERATED_H

#include <ntl/ntl.h>

#include <string.h>

/* Changes with any layout or function that generated code relies on. ntlc writes its own number
 * into the schema and into a static assertion, so stale code fails at build time or at the latest
 * in ntl_world_create. It is also the version in the names of the shared libraries. */
#define NTL_ABI_VERSION 2

#ifdef __cplusplus
extern "C" {
#endif

typedef void ntl_handler_function(ntl_context *context, ntl_entity entity, void *self,
                                  void *message);

/* The most sibling components that a batched handler may touch. */
enum {
    NTL_MAX_BATCH_COLUMNS = 8
};

/* Runs a handler for `count` adjacent rows. columns[0] is `self`; the handler's siblings follow. */
typedef void ntl_batch_function(ntl_context *context, void *const *columns, size_t count,
                                const void *message);

struct ntl_step;

/* Runs a pipe for the entity whose row is at `location`. Returns NTL_OK, NTL_CANCELLED or
 * NTL_RUNAWAY. */
typedef ntl_status ntl_pipe_function(ntl_context *context, ntl_entity entity,
                                     const struct ntl_step *pipe, void *message, uint32_t location);

struct ntl_joined_step;

/* Runs the rest of a merged pipe, from a joined step and from the first of the receiver's `own`,
 * whose order is `own_order`. It returns as the former does. */
typedef ntl_status ntl_joined_function(ntl_context *context, ntl_entity receiver,
                                       const struct ntl_joined_step *step, void *message,
                                       const struct ntl_step *own, uint32_t own_order);

/* A sequence of compiled handlers as one function, for pipes in which all of them are columns. */
typedef struct ntl_fusion {
    ntl_pipe_function *run;
    const uint64_t *digests; /* of the handlers */
    uint32_t handler_count;
} ntl_fusion;

/* A handler's order is its state (pre, impl, post from 0) times this, plus its priority (systemhigh
 * to systemlow from 0). Lower runs first. */
enum {
    NTL_ORDERS_PER_STATE = 8
};

typedef struct ntl_handler {
    ntl_id component;
    ntl_id message;
    uint32_t order;
    /* NULL unless it is joined to another entity's pipe. Then the name of the component's field
     * that holds that entity, or "parent" without a component. */
    const char *on;
    ntl_id on_component;
    /* Where the handler is declared. */
    uint32_t line;
    const char *file;
    /* Code that was compiled for this number is right for it, in a schema of the same ids and
     * layouts. Zero if it is native. */
    uint64_t digest;
    const char *native; /* its function's name, or NULL */
    /* Compiled Lua, or a thunk to a native handler. NULL runs the body in the Lua VM. */
    ntl_handler_function *function;
    /* Set only if it is joined, and touches nothing but `self` and the message. */
    ntl_joined_function *speculative;
    bool visits_parent; /* a hint to fetch the entity's parent and siblings early */
    /* Set only if the handler cannot fail and touches nothing but `self` and its siblings. */
    ntl_batch_function *batch;
    const ntl_id *siblings;
    uint32_t sibling_count;
    /* Those that begin with this handler. */
    uint32_t fusion_count;
    const ntl_fusion *fusions;
} ntl_handler;

/* The text of a handler, or of an outermost function of a library. Compiled code names a line by
 * the key and an index in `lines`, so that it stays right when the text moves. */
typedef struct ntl_body {
    uint64_t key;
    const char *file;
    const uint32_t *lines;
    uint32_t line_count;
} ntl_body;

/* A node of the graph that describes waits and the types of what they keep: see
 * <ntl/waiting_nodes.h>. Its children are `count` nodes from `first`. */
typedef struct ntl_wait_node {
    uint64_t key;
    uint64_t bits;
    uint32_t first;
    uint32_t count;
} ntl_wait_node;

/* A `.function`. */
typedef struct ntl_function {
    const char *name;
    const ntl_type *arguments; /* a struct with a field for each parameter */
    const ntl_type *result;    /* NULL for void */
    /* Stores the result at `result`; of a string(N), only the const char * that was returned. */
    void (*call)(ntl_context *context, const void *arguments, void *result);
    bool returns_families;
} ntl_function;

/* A part of a large value, which is zero wherever no part lies: `count` copies of `size` bytes. */
typedef struct ntl_fill {
    uint32_t offset;
    uint32_t size;
    uint32_t count;
    const void *value; /* NULL if earlier parts have made the first copy */
} ntl_fill;

static inline void ntl_fill_in(void *zeroed, const ntl_fill *fills, size_t count)
{
    for (const ntl_fill *fill = fills; fill < fills + count; fill++) {
        unsigned char *first = (unsigned char *)zeroed + fill->offset;
        if (fill->value) {
            memcpy(first, fill->value, fill->size);
        }
        size_t all = (size_t)fill->size * fill->count;
        for (size_t done = fill->size; done < all; done *= 2) {
            memcpy(first + done, first, done < all - done ? done : all - done);
        }
    }
}

/* What the C files of one schema give each other, and what a part that is loaded into a running
 * world offers: `const ntl_handler ntlc_handlers[]` and `const size_t ntlc_handler_count`. */
#ifdef _WIN32
#define NTL_HIDDEN
#define NTL_LOADED __declspec(dllexport)
#else
#define NTL_HIDDEN __attribute__((visibility("hidden")))
#define NTL_LOADED __attribute__((visibility("default")))
#endif

/* The handlers that a world runs in the VM, for whoever can compile them. It may be read from any
 * thread until it is finished, which must be before the world's end. */
typedef struct ntl_code_request {
    const ntl_schema *schema;
    const uint64_t *digests;
    size_t count;
} ntl_code_request;

/* These three are for the gateway's thread, and wait. NULL if there is nothing to compile. */
NTL_API ntl_code_request *ntl_code_request_begin(ntl_gateway *gateway);

/* Swaps in those of a loaded library's handlers that the world still lacks. Whatever it returns,
 * `unload` is called once, on any thread, when none of them is needed. */
NTL_API ntl_status ntl_code_install(ntl_gateway *gateway, const ntl_code_request *request,
                                    const ntl_handler *handlers, size_t count,
                                    void (*unload)(void *library), void *library);

/* NULL is ignored. */
NTL_API void ntl_code_request_finish(ntl_gateway *gateway, ntl_code_request *request);

/* Runs a function as the program or library is loaded, before a game's own static initializers. */
#define NTL_AT_START __attribute__((constructor(101)))

/* A schema's script_pieces, joined, are the code in its .lua file. It comes in pieces because C
 * compilers limit the length of a string literal. */

#ifdef __cplusplus
}
#endif

#endif
