/* Arithmetic in a compiled body on what may be a string, such as an attribute. Lua itself reads the
 * number, so that the result is the VM's. */
#include "platform/c_locale.h"
#include "script/machine.h"

#include <ntl/compiled.h>
#include <ntl/tree.h>

ntl_value ntl_body_coerce(const ntl_context *context, ntl_value string)
{
    const ntl_script *script = context->script;
    ntl_text text = ntl_to_text(string);
    char terminated[NTL_MAX_ATTRIBUTE_STRING_BYTES + 1];
    if (text.length >= sizeof terminated || memchr(text.bytes, 0, text.length) ||
        !lua_checkstack(script->lua, 1)) {
        return string;
    }
    memcpy(terminated, text.bytes, text.length);
    terminated[text.length] = '\0';
    void *locale = ntl_c_locale_swap(script->locale);
    bool is_number = lua_stringtonumber(script->lua, terminated) != 0;
    ntl_c_locale_swap(locale);
    if (!is_number) {
        return string;
    }
    ntl_value number = lua_isinteger(script->lua, -1) ? ntl_integer(lua_tointeger(script->lua, -1))
                                                      : ntl_real(lua_tonumber(script->lua, -1));
    lua_pop(script->lua, 1);
    return number;
}

void ntl_body_refuse_coercion(ntl_context *context, const char *sign, const char *event,
                              uint32_t left, uint32_t right)
{
    if ((left | right) & (NTL_IS_VEC2 | NTL_IS_VEC3 | NTL_IS_VEC4)) {
        ntl_body_refuse_arithmetic(context, sign, left, right);
    } else {
        ntl_refuse(context, NTL_INVALID, "attempt to %s a '%s' with a '%s'", event,
                   ntl_type_name(left).bytes, ntl_type_name(right).bytes);
    }
}
