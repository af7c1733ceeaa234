/* What the parts of the VM share: its state, its errors and its budget.
 *
 * A function here that takes a lua_State may raise a Lua error, which is a long jump. So it is
 * called only below a protected call, and no caller holds memory that Lua does not own. */
#ifndef NTL_SCRIPT_MACHINE_H
#define NTL_SCRIPT_MACHINE_H

#include "dispatch/action.h"
#include "script/interrupter.h"

#include <lauxlib.h>
#include <lua.h>
#include <math.h>

_Static_assert(sizeof(void *) == sizeof(ntl_entity), "an entity is a light userdata");

/* What the registry holds. The VM numbers it itself, and never calls luaL_ref. */
enum {
    NTL_VM_TESTS = LUA_RIDX_LAST + 1, /* functions, by their index in the schema */
    NTL_VM_FILES,                     /* each file's name, by what Lua shortens it to */
    NTL_VM_DATA,                      /* what the Lua text returned, until its chunks load */
    NTL_VM_ENVIRONMENT,
    NTL_VM_LIBRARIES, /* the bodies of libraries and modules, by name or key */
    NTL_VM_MODULES,   /* by number */
    NTL_VM_MODULE_GLOBALS,
    NTL_VM_LOADING_MODULES,
    NTL_VM_LOADED,      /* package.loaded */
    NTL_VM_PROTOTYPES,  /* by id */
    NTL_VM_FUEL,        /* a function whose one upvalue is the bodies' counter */
    NTL_VM_CONTENTS,    /* what each frozen table holds; true for a frozen function */
    NTL_VM_FACADES,     /* the frozen table, by its contents */
    NTL_VM_TRAVERSALS,  /* the list of keys that `next` has of each table; weak */
    NTL_VM_WATCHER,     /* the metatable of a watched table that has none of its own */
    NTL_VM_BUILT_INS,   /* the name of each built-in function */
    NTL_VM_METHODS,     /* an entity's, by name */
    NTL_VM_MODE_KEY,    /* what the collector takes for "__mode" */
    NTL_VM_GC_KEY,      /* "__gc" */
    NTL_VM_UNPOOLED,    /* references outside the pool, by what they refer to; weak */
    NTL_VM_HELD,        /* the references to parts that can move, and then spare ones */
    NTL_VM_FUNCTIONS,   /* the `.function`s, by name */
    NTL_VM_VECTOR_KEYS, /* by the bytes of their lanes; weak */
    NTL_VM_ANY_VECTOR,  /* equal to every vector */
    NTL_VM_BASE,        /* the latest operands of `^` that were not numbers */
    NTL_VM_EXPONENT,
    NTL_VM_SCRATCH,
    NTL_VM_CONSTANTS, /* these two are of kept.c */
    NTL_VM_KEPT,
    NTL_VM_REFERENCE_METATABLE,
    NTL_VM_VECTOR_METATABLE,
    NTL_VM_PROXY_METATABLE,
    NTL_VM_DECLARATION_METATABLE,
    NTL_VM_PROTOTYPE_METATABLE,
    NTL_VM_FIRST_FREE_SLOT
};

/* The first member of every full userdata that a body can hold. */
typedef enum ntl_vm_tag {
    NTL_VM_REFERENCE,
    NTL_VM_VECTOR,
    NTL_VM_LANE_PROXY,
    NTL_VM_DECLARATION,
    NTL_VM_HELPER /* only ntlc's insertions name it */
} ntl_vm_tag;

typedef enum ntl_vm_mode {
    NTL_VM_OPENING,
    NTL_VM_LOADING, /* a library */
    NTL_VM_TESTING,
    NTL_VM_HANDLING
} ntl_vm_mode;

enum {
    /* How many objects of one kind the running handlers get before they begin to allocate. */
    NTL_VM_POOL_SIZE = 1024,
    NTL_VM_BUCKET_BITS = 10,
    /* Ordering reads and compares about so many keys or values in a step. */
    NTL_VM_ORDERED_PER_STEP = 2
};

/* Objects that handlers reuse. All that handlers share is frozen, so no object outlives the handler
 * that took it. */
typedef struct ntl_vm_pool {
    uint32_t used;
    uint32_t made;
    void *objects[NTL_VM_POOL_SIZE];
    int slots[NTL_VM_POOL_SIZE]; /* in the registry */
} ntl_vm_pool;

/* See held.h. */
typedef struct ntl_vm_held {
    struct ntl_vm_held_part *latest;
    uint32_t used; /* of the slots of NTL_VM_HELD */
    uint32_t made;
    uint32_t capacity;
    size_t collect_at; /* a size of the heap */
    struct ntl_vm_detached *copies;
    struct ntl_vm_detached *lasting_copies;
    size_t copied_bytes;
    size_t collect_copies_at;
    size_t collect_fields_at; /* bytes of all values that grow */
    uint64_t moves;           /* how often a reference has been given another address */
} ntl_vm_held;

enum {
    NTL_VM_SPARE_SIZES = 68, /* in words: up to an array of 32 values */
    NTL_VM_LEAST_SPARE_BYTES = 1024 * 1024
};

/* See heap.h. */
typedef struct ntl_vm_heap {
    size_t bytes;
    size_t spare_bytes;
    size_t unpaid_bytes; /* allocated since steps were last paid */
    size_t collect_at;
    /* The size of a request that was refused and has not succeeded since, or zero. */
    size_t refused;
    bool capped; /* it was the limit that refused, not the allocator */
    union ntl_vm_block *spares[NTL_VM_SPARE_SIZES];
} ntl_vm_heap;

/* One depth of entries into Lua. Each has a Lua thread of its own, since a thread allows only 200
 * nested calls of C. */
typedef struct ntl_vm_level {
    lua_State *lua;
    struct ntl_vm_level *inner; /* NULL until it is needed */
    struct ntl_vm_error *error; /* likewise */
    bool has_error;
} ntl_vm_level;

typedef struct ntl_script {
    ntl_context *context;
    lua_State *lua; /* that of the running level, or else `main` */
    lua_State *main;
    ntl_vm_level *level; /* NULL outside Lua */
    ntl_vm_level *outermost;
    ntl_interrupter *interrupter; /* the context's, or else `unwatched` */
    ntl_interrupter unwatched;
    ntl_vm_mode mode;
    uint64_t serial;      /* of the latest block or free value */
    lua_Integer load_id;  /* the library that is loading, from one; else zero */
    bool fuelled;         /* the bodies' counter holds steps of the budget */
    bool is_first_format; /* in that format, equal vectors are different keys */
    bool has_had_vector_key;
    int free_slot;
    void *locale;
    ntl_vm_heap heap;
    lua_CFunction stock_error;
    lua_CFunction stock_assert;

    /* While a reload tries this VM, a failure is a refusal to leave here, and no fault. */
    ntl_status *refusal;

    struct ntl_vm_handler *handlers; /* by their index in the schema */
    struct ntl_vm_name *names;       /* every struct's fields, by interned name */
    unsigned name_bits;
    struct ntl_vm_iterators *iterators; /* that `pairs` uses again */

    /* A value that grows and is being built in the scratch memory; the type is NULL if none is. */
    const ntl_type *staged_type;
    void *staged;

    ntl_vm_held held;
    ntl_vm_pool references;
    ntl_vm_pool values; /* references that hold a small value of their own */
    ntl_vm_pool vectors;
    ntl_vm_pool visits; /* the iterators of `each` */
    ntl_vm_pool proxies;
    uint16_t buckets[1 << NTL_VM_BUCKET_BITS]; /* the pooled references in use, from one */
} ntl_script;

static inline ntl_script *ntl_vm_of(lua_State *lua)
{
    return *(ntl_script **)lua_getextraspace(lua);
}

static inline int ntl_vm_push_slot(lua_State *lua, int slot)
{
    return lua_rawgeti(lua, LUA_REGISTRYINDEX, slot);
}

static inline void ntl_vm_set_slot(lua_State *lua, int slot)
{
    lua_rawseti(lua, LUA_REGISTRYINDEX, slot);
}

/* The userdata at `index` if it has that tag, or NULL. */
static inline void *ntl_vm_to(lua_State *lua, int index, ntl_vm_tag tag)
{
    if (lua_type(lua, index) != LUA_TUSERDATA) {
        return NULL;
    }
    ntl_vm_tag *object = lua_touserdata(lua, index);
    return *object == tag ? object : NULL;
}

/* A C compiler is free to choose the sign of a NaN, so Lua gets them all alike. */
static inline void ntl_vm_push_real(lua_State *lua, double real)
{
    if (NTL_UNLIKELY(isnan(real))) {
        lua_pushnumber(lua, (double)NAN);
        return;
    }
    lua_pushnumber(lua, real);
}

/* In a wrapper made by ntl_vm_wrap, runs Lua's own function on the stack as it stands. */
static inline int ntl_vm_call_stock(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* Replaces functions of the table on top with wrappers that can call what they replace. */
void ntl_vm_wrap(lua_State *lua, const luaL_Reg *wrappers);

/* Pops a value, keeps it for as long as the VM lives, and returns its slot. */
int ntl_vm_keep(lua_State *lua);

/* Pushes a metatable that bodies cannot get at. */
void ntl_vm_push_metatable(lua_State *lua, const char *name, const luaL_Reg *methods);

/* Pushes an empty table whose keys ("k") or values ("v") are weak. */
void ntl_vm_push_weak_table(lua_State *lua, const char *mode);

/* Pushes a new userdata with the metatable in that slot, and returns it uninitialized. */
void *ntl_vm_push_object(lua_State *lua, size_t size, int user_values, int metatable);

static inline bool ntl_vm_pool_is_usable(const ntl_script *script, const ntl_vm_pool *pool)
{
    return script->mode == NTL_VM_HANDLING && pool->used < NTL_VM_POOL_SIZE;
}

/* Pushes and returns an object that the pool has to spare. Or pushes nothing and returns NULL. */
static inline void *ntl_vm_reuse(lua_State *lua, ntl_vm_pool *pool)
{
    if (pool->used == pool->made || ntl_vm_of(lua)->mode != NTL_VM_HANDLING) {
        return NULL;
    }
    ntl_vm_push_slot(lua, pool->slots[pool->used]);
    return pool->objects[pool->used++];
}

/* After ntl_vm_reuse has failed: adds the new value on top to the pool, as in use, if there is
 * room. */
void ntl_vm_add_to_pool(lua_State *lua, ntl_vm_pool *pool, void *object);

/* Like ntl_vm_push_object, but from the pool if it can. */
static inline void *ntl_vm_take(lua_State *lua, ntl_vm_pool *pool, size_t size, int user_values,
                                int metatable)
{
    void *object = ntl_vm_reuse(lua, pool);
    if (!object) {
        object = ntl_vm_push_object(lua, size, user_values, metatable);
        ntl_vm_add_to_pool(lua, pool, object);
    }
    return object;
}

/* Memory for a built-in that runs no Lua while it uses it. Pushes nothing. */
void *ntl_vm_scratch(lua_State *lua, size_t size);

/* Frees what is left of the staged value. An error that ntl_vm_raise raises does so too. */
void ntl_vm_drop_staged(ntl_script *script);

/* Raises an error at the innermost line of Lua. */
_Noreturn void ntl_vm_raise(lua_State *lua, const char *format, ...) NTL_PRINTF(2, 3);

/* Raises the reason that a failed call left in the context. */
_Noreturn void ntl_vm_raise_refusal(lua_State *lua);

/* Raises that the text is damaged, unless the condition is true. */
static inline void ntl_vm_expect_intact(lua_State *lua, bool condition)
{
    if (!condition) {
        ntl_vm_raise(lua, "the schema's Lua text is damaged; run ntlc again");
    }
}

/* The context, for a built-in that reaches the world. Raises while a library loads. */
ntl_context *ntl_vm_world(lua_State *lua, const char *who);

#endif
