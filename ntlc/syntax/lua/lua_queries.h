/* What the way in which Lua is written tells, before any type is known. */
#ifndef NTLC_LUA_QUERIES_H
#define NTLC_LUA_QUERIES_H

#include "lua_tree.h"

/* Whether the expression is a name, and no local's. */
bool is_global(const struct lua_expression *expression);

const struct lua_expression *without_parentheses(const struct lua_expression *expression);

/* What the local that an expression names is declared with, or NULL. */
const struct lua_expression *initial_value(const struct lua_expression *expression);

/* The `a` of `a.name` or `a[key]`; NULL for any other expression. */
const struct lua_expression *indexed_object(const struct lua_expression *expression);

/* The `a` of `a.b[c].d`. */
const struct lua_expression *indexed_root(const struct lua_expression *expression);

/* Both are for a field or an index. The first gives the name in `a.name` or `a["name"]`, or NULL.
 */
const char *constant_key(const struct lua_expression *expression);
struct span key_span(const struct lua_expression *expression);

/* The expression that gives an argument, or NULL past those that are written. */
const struct lua_expression *argument_source(const struct lua_expression *call, size_t index);

/* Of the binary operators. */
bool is_bitwise(enum lua_operator operation);

/* Whether it is a handler's `self`, `msg` or `entity`. */
bool is_handler_parameter(const struct lua_local *local);

/* Whether a handler's chunk has the parameter `receiver`. */
bool has_receiver(const struct lua_function *chunk);

/* Whether it is a field of `_ENV` that a module writes as a bare name. */
bool is_module_global(const struct lua_expression *expression);

/* The tables of Lua 5.4 that bodies lack, each followed by a space. pcall never finds them. */
#define LUA_ABSENT_TABLES "coroutine debug io os "

/* Fills in chunk->requirements, from each `require "name"` and `pcall(require, "name")`. */
void lua_find_requirements(struct arena *arena, struct lua_function *chunk);

const struct lua_function *chunk_of(const struct lua_function *function);

#endif
