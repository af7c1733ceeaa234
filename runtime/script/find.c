/* Each function checks the kinds of its own arguments first, then its selectors, and then whether
 * the arguments suit the field. Compiled code keeps that order, so that its errors are the same. */
#include "script/find.h"

#include "dispatch/find.h"
#include "script/arguments.h"
#include "script/budget.h"
#include "script/declaration.h"
#include "script/fields.h"
#include "script/reference.h"
#include "script/selectors.h"
#include "script/text.h"
#include "script/vector.h"
#include "storage/selectors.h"

#include <math.h>

bool ntl_vm_push_field_name(lua_State *lua)
{
    const ntl_vm_declaration *self = lua_touserdata(lua, 1);
    const ntl_field *field =
        ntl_vm_id_is(self->id, NTL_FIRST_COMPONENT) ? ntl_vm_find_field(lua, self->type, 2) : NULL;
    if (!field || !ntl_is_searchable(field->type)) {
        return false;
    }
    lua_pushfstring(lua, "%s.%s", self->name, field->name);
    return true;
}

static void expect(lua_State *lua, bool fits, int index, ntl_finder_kind kind, const char *wanted)
{
    if (!fits) {
        ntl_vm_raise_argument(lua, index, ntl_finder_name(kind), wanted);
    }
}

static bool is_position(lua_State *lua, int index)
{
    const ntl_vm_vector *vector = ntl_vm_to(lua, index, NTL_VM_VECTOR);
    return vector && vector->count < NTL_VM_MOST_LANES;
}

/* Makes the missing ones of its `count` own arguments nil, and checks the first. */
static ntl_context *begin(lua_State *lua, ntl_finder_kind kind, int count)
{
    ntl_context *context = ntl_vm_world(lua, ntl_finder_name(kind));
    if (lua_gettop(lua) < count) {
        lua_settop(lua, count);
    }
    expect(lua, lua_type(lua, 1) == LUA_TSTRING, 1, kind, "a component's field");
    return context;
}

static void expect_center(lua_State *lua, ntl_finder_kind kind)
{
    expect(lua, lua_islightuserdata(lua, 2) || is_position(lua, 2), 2, kind,
           "a vec2, a vec3 or an entity as the center");
}

static void check(lua_State *lua, bool has_succeeded)
{
    ntl_vm_check_status(lua, has_succeeded ? NTL_OK : NTL_FAILED);
}

static void open_finder(lua_State *lua, ntl_finder *finder, ntl_finder_kind kind, int first,
                        int last)
{
    ntl_vm_check_selectors(lua, first, last, &finder->selection);
    size_t length;
    const char *name = lua_tolstring(lua, 1, &length);
    check(lua, ntl_finder_open(ntl_vm_of(lua)->context, finder, kind, name, length));
}

static ntl_entity to_entity(lua_State *lua, int index)
{
    return (uintptr_t)lua_touserdata(lua, index);
}

static void place(lua_State *lua, ntl_finder *finder, int index)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_vm_vector *vector = ntl_vm_to(lua, index, NTL_VM_VECTOR);
    check(lua, vector ? ntl_finder_place(context, finder, (size_t)index - 2, vector->as.vec3,
                                         (size_t)vector->count)
                      : ntl_finder_center_on(context, finder, to_entity(lua, index)));
}

/* The upvalue of an iterator. Its selectors follow its entities. */
typedef struct answer {
    size_t position;
    size_t count;
    size_t selector_count;
    ntl_entity entities[];
} answer;

static int next_of_answer(lua_State *lua)
{
    const ntl_context *context = ntl_vm_of(lua)->context;
    answer *self = lua_touserdata(lua, lua_upvalueindex(1));
    const ntl_selector *selectors = (const void *)(self->entities + self->count);
    while (self->position < self->count) {
        ntl_entity entity = self->entities[self->position++];
        if (ntl_body_alive(context, entity) &&
            ntl_held_is_selected(context, entity, selectors, self->selector_count)) {
            ntl_vm_push_entity(lua, entity);
            return 1;
        }
    }
    lua_pushnil(lua);
    return 1;
}

static int give_iterator(lua_State *lua, const ntl_finder *finder)
{
    size_t entity_bytes = finder->count * sizeof(ntl_entity);
    size_t selector_bytes = finder->selection.count * sizeof(ntl_selector);
    answer *self = lua_newuserdatauv(lua, sizeof *self + entity_bytes + selector_bytes, 0);
    *self = (answer){0, finder->count, finder->selection.count};
    if (finder->count) {
        memcpy(self->entities, finder->entities, entity_bytes);
        memcpy(self->entities + self->count, finder->selection.items, selector_bytes);
    }
    lua_pushcclosure(lua, next_of_answer, 1);
    return 1;
}

static int find_referrers(lua_State *lua)
{
    ntl_context *context = begin(lua, NTL_FIND_REFERRERS, 2);
    expect(lua, lua_islightuserdata(lua, 2), 2, NTL_FIND_REFERRERS, "an entity");
    ntl_finder finder;
    open_finder(lua, &finder, NTL_FIND_REFERRERS, 3, lua_gettop(lua));
    check(lua, ntl_finder_referrers(context, &finder, to_entity(lua, 2)));
    return give_iterator(lua, &finder);
}

static int find_within(lua_State *lua)
{
    ntl_context *context = begin(lua, NTL_FIND_WITHIN, 3);
    expect_center(lua, NTL_FIND_WITHIN);
    expect(lua, lua_type(lua, 3) == LUA_TNUMBER, 3, NTL_FIND_WITHIN, "a number as the radius");
    ntl_finder finder;
    open_finder(lua, &finder, NTL_FIND_WITHIN, 4, lua_gettop(lua));
    place(lua, &finder, 2);
    check(lua, ntl_finder_within(context, &finder, lua_tonumber(lua, 3)));
    return give_iterator(lua, &finder);
}

static int find_within_box(lua_State *lua)
{
    ntl_context *context = begin(lua, NTL_FIND_WITHIN_BOX, 3);
    for (int i = 2; i <= 3; i++) {
        expect(lua, is_position(lua, i), i, NTL_FIND_WITHIN_BOX, "a vec2 or a vec3 as a corner");
    }
    ntl_finder finder;
    open_finder(lua, &finder, NTL_FIND_WITHIN_BOX, 4, lua_gettop(lua));
    place(lua, &finder, 2);
    place(lua, &finder, 3);
    check(lua, ntl_finder_within(context, &finder, 0));
    return give_iterator(lua, &finder);
}

static int find_nearest(lua_State *lua)
{
    ntl_context *context = begin(lua, NTL_FIND_NEAREST, 3);
    expect_center(lua, NTL_FIND_NEAREST);
    int last = lua_gettop(lua);
    bool has_filter = lua_isfunction(lua, last);
    bool has_radius = !lua_isnil(lua, 3) && !(has_filter && last == 3);
    expect(lua, !has_radius || lua_type(lua, 3) == LUA_TNUMBER, 3, NTL_FIND_NEAREST,
           "a number or nil as the radius");
    ntl_finder finder;
    open_finder(lua, &finder, NTL_FIND_NEAREST, 4, last - has_filter);
    place(lua, &finder, 2);
    double radius = has_radius ? lua_tonumber(lua, 3) : (double)INFINITY;
    for (;;) {
        check(lua, ntl_finder_nearest(context, &finder, radius, has_filter));
        ntl_vm_push_entity(lua, finder.nearest);
        if (!finder.nearest) {
            return 1;
        }
        lua_pushnumber(lua, finder.latest.distance);
        if (!has_filter) {
            return 2;
        }
        for (int i = 0; i < 3; i++) {
            lua_pushvalue(lua, last + i);
        }
        lua_call(lua, 2, 1);
        bool is_accepted = lua_toboolean(lua, -1);
        lua_settop(lua, is_accepted ? last + 2 : last);
        if (is_accepted) {
            return 2;
        }
    }
}

const luaL_Reg ntl_vm_find_functions[] = {{"referrers", find_referrers},
                                          {"within", find_within},
                                          {"within_box", find_within_box},
                                          {"nearest", find_nearest},
                                          {NULL, NULL}};
