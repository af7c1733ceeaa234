#include "builtins.h"

#include "characters.h"

#include <string.h>

#define ENTRY(scope, name, parameters, result, id)                          \
    {                                                                       \
        name, parameters, SCOPE_##scope, result, BUILTIN_##id, SCOPE_GLOBAL \
    }
#define TABLE(name, members)                                       \
    {                                                              \
        name, NULL, SCOPE_GLOBAL, IS_TABLE, BUILTIN_OTHER, members \
    }

static const struct builtin builtins[] = {
    TABLE("math", SCOPE_MATH),
    TABLE("string", SCOPE_STRING),
    TABLE("table", SCOPE_TABLE),
    TABLE("utf8", SCOPE_UTF8),
    TABLE("Family", SCOPE_FAMILY),
    ENTRY(GLOBAL, "_VERSION", NULL, IS_STRING, OTHER),
    ENTRY(GLOBAL, "assert", "?|?*", IS_UNKNOWN, ASSERT),
    ENTRY(GLOBAL, "error", "|?N", 0, PLAIN),
    ENTRY(GLOBAL, "getmetatable", "?", IS_UNKNOWN, OTHER),
    ENTRY(GLOBAL, "ipairs", "?", IS_UNKNOWN, IPAIRS),
    ENTRY(GLOBAL, "next", "t|?", IS_UNKNOWN, OTHER),
    ENTRY(GLOBAL, "pairs", "?", IS_UNKNOWN, PAIRS),
    ENTRY(GLOBAL, "pcall", "?|?*", IS_UNKNOWN, PCALL),
    ENTRY(GLOBAL, "print", "|?*", 0, PLAIN),
    ENTRY(GLOBAL, "rawequal", "??", IS_BOOLEAN, OTHER),
    ENTRY(GLOBAL, "rawget", "t?", IS_UNKNOWN, OTHER),
    ENTRY(GLOBAL, "rawlen", "?", IS_INTEGER, OTHER),
    ENTRY(GLOBAL, "rawset", "t??", IS_UNKNOWN, OTHER),
    ENTRY(GLOBAL, "require", "S", IS_UNKNOWN, REQUIRE),
    ENTRY(GLOBAL, "select", "?|?*", IS_UNKNOWN, OTHER),
    ENTRY(GLOBAL, "setmetatable", "t?", IS_UNKNOWN, OTHER),
    ENTRY(GLOBAL, "tonumber", "?|N", IS_NUMBER | IS_NIL, PARSE),
    ENTRY(GLOBAL, "tostring", "?", IS_STRING, PLAIN),
    ENTRY(GLOBAL, "type", "?", IS_STRING, TYPE),
    ENTRY(GLOBAL, "xpcall", "??|?*", IS_UNKNOWN, PCALL),

    ENTRY(GLOBAL, "await", "m|n", IS_UNKNOWN, AWAIT),
    ENTRY(GLOBAL, "broadcast", "m|n", 0, PLAIN),
    ENTRY(GLOBAL, "cancel", "", 0, PLAIN),
    ENTRY(GLOBAL, "copy", "?", IS_UNKNOWN, COPY),
    ENTRY(GLOBAL, "each", "|x*", IS_UNKNOWN, EACH),
    ENTRY(GLOBAL, "emit", "m", 0, EMIT),
    ENTRY(GLOBAL, "nearest", "fo|ry*", IS_UNKNOWN, NEAREST),
    ENTRY(GLOBAL, "now", "", IS_FLOAT, PLAIN),
    ENTRY(GLOBAL, "prototype", "s", IS_PROTOTYPE | IS_NIL, PLAIN),
    ENTRY(GLOBAL, "prototypes", "|x*", IS_UNKNOWN, PROTOTYPES),
    ENTRY(GLOBAL, "referrers", "fe|x*", IS_UNKNOWN, EACH),
    ENTRY(GLOBAL, "spawn", "p|i*", IS_ENTITY, PLAIN),
    ENTRY(GLOBAL, "typeof", "?", IS_UNKNOWN, OTHER),
    ENTRY(GLOBAL, "unpost", "n", IS_BOOLEAN, UNPOST),
    ENTRY(GLOBAL, "vec2", "|nn", IS_VEC2, VECTOR),
    ENTRY(GLOBAL, "vec3", "|nnn", IS_VEC3, VECTOR),
    ENTRY(GLOBAL, "vec4", "|nnnn", IS_VEC4, VECTOR),
    ENTRY(GLOBAL, "wait", "|n", 0, PLAIN),
    ENTRY(GLOBAL, "within", "fon|x*", IS_UNKNOWN, EACH),
    ENTRY(GLOBAL, "within_box", "fPP|x*", IS_UNKNOWN, EACH),
    ENTRY(GLOBAL, "without", "w|w*", IS_UNKNOWN, OTHER),

    ENTRY(TEST, "emitted", "|m", IS_UNKNOWN, EMITTED),
    ENTRY(TEST, "tick", "|n", 0, OTHER),

    ENTRY(ENTITY, "add", "i|i*", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "alive", "", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "attach", "e|s", 0, PLAIN),
    ENTRY(ENTITY, "attribute", "s", IS_EMPTY | IS_NUMBER | IS_STRING, PARSE),
    ENTRY(ENTITY, "child", "s", IS_ENTITY | IS_NIL, PLAIN),
    ENTRY(ENTITY, "children", "", IS_UNKNOWN, CHILDREN),
    ENTRY(ENTITY, "clone", "|i*", IS_ENTITY, PLAIN),
    ENTRY(ENTITY, "destroy", "", 0, PLAIN),
    ENTRY(ENTITY, "detach", "", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "forward", "m", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "has", "c", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "is", "n", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "isa", "p", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "parent", "", IS_ENTITY | IS_NIL, PLAIN),
    ENTRY(ENTITY, "post", "m|n", IS_INTEGER | IS_NIL, PLAIN),
    ENTRY(ENTITY, "prototype", "", IS_PROTOTYPE | IS_NIL, PLAIN),
    ENTRY(ENTITY, "remove", "c", IS_BOOLEAN, PLAIN),
    ENTRY(ENTITY, "send", "m", IS_UNKNOWN, SEND),
    ENTRY(ENTITY, "stop", "m", IS_INTEGER, STOP),

    ENTRY(PROTOTYPE, "isa", "p", IS_BOOLEAN, PLAIN),
    ENTRY(PROTOTYPE, "name", "", IS_STRING, PLAIN),

    ENTRY(VECTOR, "angle", "", IS_FLOAT, PLANAR),
    ENTRY(VECTOR, "cross", "v", IS_UNKNOWN, CROSS),
    ENTRY(VECTOR, "distance", "v", IS_FLOAT, PLAIN),
    ENTRY(VECTOR, "dot", "v", IS_FLOAT, PLAIN),
    ENTRY(VECTOR, "length", "", IS_FLOAT, PLAIN),
    ENTRY(VECTOR, "length_squared", "", IS_FLOAT, PLAIN),
    ENTRY(VECTOR, "lerp", "vn", IS_UNKNOWN, PLAIN),
    ENTRY(VECTOR, "limited", "n", IS_UNKNOWN, PLAIN),
    ENTRY(VECTOR, "normalized", "", IS_UNKNOWN, PLAIN),
    ENTRY(VECTOR, "rotated", "n", IS_UNKNOWN, PLANAR),

    ENTRY(MATH, "abs", "N", IS_NUMBER, ARITHMETIC),
    ENTRY(MATH, "acos", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "asin", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "atan", "N|N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "ceil", "N", IS_NUMBER, ARITHMETIC),
    ENTRY(MATH, "cos", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "deg", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "exp", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "floor", "N", IS_NUMBER, ARITHMETIC),
    ENTRY(MATH, "fmod", "NN", IS_NUMBER, ARITHMETIC),
    ENTRY(MATH, "huge", NULL, IS_FLOAT, PLAIN),
    ENTRY(MATH, "log", "N|N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "max", "N|N*", IS_NUMBER, ARITHMETIC),
    ENTRY(MATH, "maxinteger", NULL, IS_INTEGER, PLAIN),
    ENTRY(MATH, "min", "N|N*", IS_NUMBER, ARITHMETIC),
    ENTRY(MATH, "mininteger", NULL, IS_INTEGER, PLAIN),
    ENTRY(MATH, "modf", "N", IS_UNKNOWN, ARITHMETIC),
    ENTRY(MATH, "pi", NULL, IS_FLOAT, PLAIN),
    ENTRY(MATH, "rad", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "random", "|NN", IS_NUMBER, RANDOM),
    ENTRY(MATH, "sin", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "sqrt", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "tan", "N", IS_FLOAT, PLAIN),
    ENTRY(MATH, "tointeger", "?", IS_INTEGER | IS_NIL, PLAIN),
    ENTRY(MATH, "type", "?", IS_STRING | IS_NIL, TYPE),
    ENTRY(MATH, "ult", "NN", IS_BOOLEAN, PLAIN),

    ENTRY(STRING, "byte", "S|NN", IS_UNKNOWN, OTHER),
    ENTRY(STRING, "char", "|N*", IS_STRING, OTHER),
    ENTRY(STRING, "find", "SS|N?", IS_UNKNOWN, OTHER),
    ENTRY(STRING, "format", "S|?*", IS_STRING, OTHER),
    ENTRY(STRING, "gmatch", "SS|N", IS_UNKNOWN, OTHER),
    ENTRY(STRING, "gsub", "SS?|N", IS_UNKNOWN, OTHER),
    ENTRY(STRING, "len", "S", IS_INTEGER, OTHER),
    ENTRY(STRING, "lower", "S", IS_STRING, OTHER),
    ENTRY(STRING, "match", "SS|N", IS_UNKNOWN, OTHER),
    ENTRY(STRING, "pack", "S|?*", IS_STRING, OTHER),
    ENTRY(STRING, "packsize", "S", IS_INTEGER, OTHER),
    ENTRY(STRING, "rep", "SN|S", IS_STRING, OTHER),
    ENTRY(STRING, "reverse", "S", IS_STRING, OTHER),
    ENTRY(STRING, "sub", "SN|N", IS_STRING, OTHER),
    ENTRY(STRING, "unpack", "SS|N", IS_UNKNOWN, OTHER),
    ENTRY(STRING, "upper", "S", IS_STRING, OTHER),

    ENTRY(TABLE, "concat", "t|SNN", IS_STRING, OTHER),
    ENTRY(TABLE, "insert", "t?|?", 0, INSERT),
    ENTRY(TABLE, "move", "tNNN|t", IS_UNKNOWN, OTHER),
    ENTRY(TABLE, "pack", "|?*", IS_UNKNOWN, OTHER),
    ENTRY(TABLE, "remove", "t|N", IS_UNKNOWN, REMOVE),
    ENTRY(TABLE, "sort", "t|?", 0, SORT),
    ENTRY(TABLE, "unpack", "?|NN", IS_UNKNOWN, OTHER),

    ENTRY(UTF8, "char", "|N*", IS_STRING, OTHER),
    ENTRY(UTF8, "charpattern", NULL, IS_STRING, OTHER),
    ENTRY(UTF8, "codepoint", "S|NN?", IS_UNKNOWN, OTHER),
    ENTRY(UTF8, "codes", "S|?", IS_UNKNOWN, OTHER),
    ENTRY(UTF8, "len", "S|NN?", IS_UNKNOWN, OTHER),
    ENTRY(UTF8, "offset", "SN|N", IS_INTEGER | IS_NIL, OTHER),
};

const struct builtin *builtin_at(size_t index)
{
    return index < COUNT_OF(builtins) ? &builtins[index] : NULL;
}

const struct builtin *builtin_find(enum builtin_scope scope, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (builtins[i].scope == scope && *builtins[i].name == *name &&
            strcmp(builtins[i].name, name) == 0) {
            return &builtins[i];
        }
    }
    return NULL;
}

bool builtin_suits(const struct builtin *builtin, uint32_t kinds)
{
    return !(builtin->id == BUILTIN_PLANAR && kinds != IS_VEC2) &&
           !(builtin->id == BUILTIN_CROSS && kinds == IS_VEC4);
}

size_t builtin_least_arguments(const struct builtin *builtin)
{
    return strcspn(builtin->parameters, "|");
}

size_t builtin_most_arguments(const struct builtin *builtin)
{
    const char *parameters = builtin->parameters;
    return strchr(parameters, '*') ? SIZE_MAX
                                   : strlen(parameters) - (strchr(parameters, '|') != NULL);
}

char builtin_parameter(const struct builtin *builtin, size_t index)
{
    const char *parameters = builtin->parameters;
    if (!*parameters) {
        return '\0';
    }
    size_t last = strcspn(parameters, "*") - 1;
    index += index >= builtin_least_arguments(builtin);
    return parameters[index < last ? index : last];
}

static const char *const prefixes[] = {
    [SCOPE_GLOBAL] = "",        [SCOPE_TEST] = "",        [SCOPE_MATH] = "math.",
    [SCOPE_STRING] = "string.", [SCOPE_TABLE] = "table.", [SCOPE_UTF8] = "utf8.",
    [SCOPE_FAMILY] = "Family.", [SCOPE_ENTITY] = "e:",    [SCOPE_PROTOTYPE] = "p:",
    [SCOPE_VECTOR] = "v:",
};

const char *builtin_title(struct arena *arena, const struct builtin *builtin)
{
    const char *parts[] = {prefixes[builtin->scope], builtin->name};
    return arena_join(arena, parts, (size_t[]){strlen(parts[0]), strlen(parts[1])}, 2);
}

static enum builtin_scope scope_of_title(const char *title)
{
    enum builtin_scope scope = SCOPE_VECTOR;
    while (scope > SCOPE_GLOBAL &&
           (*title != *prefixes[scope] || !starts_with(title, prefixes[scope]))) {
        scope--;
    }
    return scope;
}

const struct builtin *builtin_titled(const char *title)
{
    enum builtin_scope scope = scope_of_title(title);
    const struct builtin *builtin = builtin_find(scope, title + strlen(prefixes[scope]));
    return builtin ? builtin : builtin_find(SCOPE_TEST, title);
}

const struct builtin *builtin_owner(const char *title)
{
    for (size_t i = 0; builtins[i].members != SCOPE_GLOBAL; i++) {
        if (builtins[i].members == scope_of_title(title)) {
            return &builtins[i];
        }
    }
    return NULL;
}
