/* The VM's references to parts that can move or be replaced, as entries of its set of parts.
 *
 * Lua does not tell when it frees an object, so a table keeps each of these alive while it is in
 * the set. They end with the handler that made them. If the heap grows much before that, a
 * collection frees those that only the table holds.
 *
 * A free value that grows must give back its blocks, so it is such an entry too, in a copy. */
#ifndef NTL_SCRIPT_HELD_H
#define NTL_SCRIPT_HELD_H

#include "script/cell.h"

/* Pushes the one reference to `wanted`'s cell. If its lifetime is NTL_VM_FREE, it keeps the value
 * at the absolute index `parent` alive. */
void ntl_vm_push_held(lua_State *lua, const ntl_vm_reference *wanted, int parent);

/* Pushes a reference to zeroed memory of `size` bytes, which begins with an owned value of the
 * type. That is released once no reference holds any of it. Only the cell is filled in. */
ntl_vm_reference *ntl_vm_push_owning(lua_State *lua, const ntl_type *type, size_t size);

/* Frees the values that grow and that Lua can no longer reach. Never raises. */
void ntl_vm_collect_fields(ntl_script *script);

/* The same if they may have come to take much of limits.field_bytes. */
static inline void ntl_vm_pace_fields(ntl_script *script)
{
    if (script->held.copies &&
        script->context->storage.blocks->used_bytes > script->held.collect_fields_at) {
        ntl_vm_collect_fields(script);
    }
}

/* A full collection, which frees such references too, and what they alone kept. Never raises. */
void ntl_vm_collect_garbage(ntl_script *script);

/* Ends the references that the innermost entry into Lua made. Needs four places on the stack. */
void ntl_vm_release_held_slowly(ntl_script *script);

static inline void ntl_vm_release_held(ntl_script *script)
{
    if (script->held.latest || script->held.copies) {
        ntl_vm_release_held_slowly(script);
    }
}

/* Frees the copies, once Lua is closed. */
void ntl_vm_close_held(ntl_script *script);

#endif
