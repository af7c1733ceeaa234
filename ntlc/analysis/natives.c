#include "natives.h"

#include "containers.h"
#include "facts.h"

#include <string.h>

#define REAL(name)                                             \
    {                                                          \
        "math." #name, "n", "ntl_math_" #name "($1)", IS_FLOAT \
    }
#define GEOMETRY(name, parameters, arguments, result)                     \
    {                                                                     \
        "v:" #name, parameters, "ntl_$V_" #name "(" arguments ")", result \
    }

enum {
    IS_PLAIN = IS_EMPTY | IS_NUMBER | IS_STRING,
    DELIVERS = USES_WORLD | RUNS_HANDLERS,
    MAKES_TEXT = ALLOCATES | MAY_DECLINE,
};

/* clang-format off */
const struct native natives[] = {
    {"type", "v", "ntl_type_name($1.kind)", IS_STRING, 0, NATIVE_TYPE},
    {"tostring", "s", "$1", IS_STRING, KEEPS_TEXT | TAKES_NIL},
    {"tostring", "N", "ntl_string_of_number(context, ntl_box_number($1))", IS_STRING, ALLOCATES | TAKES_NIL},
    {"tostring", "v", "ntl_string_of_value(context, $1)", IS_STRING, ALLOCATES | MAY_RAISE | KEEPS_TEXT | SPELLS},
    {"print", "v*", "ntl_print_values(context, $*)", 0, USES_WORLD | ALLOCATES | MAY_RAISE | SPELLS},
    {"tonumber", "s", "ntl_string_to_number($1)", IS_NUMBER | IS_NIL, IS_EXACT | TAKES_NIL},
    {"tonumber", "s i", "ntl_string_to_integer($1, $2)", IS_INTEGER | IS_NIL, IS_EXACT | TAKES_NIL,
     .refusal = "$2 < 2 || $2 > 36"},
    {"tonumber", "", NULL, IS_NUMBER | IS_NIL},
    {"copy", "r", "", IS_REFERENCE, TAKES_NIL, NATIVE_COPY},
    {"typeof", "v", "", IS_DECLARATION | IS_NIL, 0, NATIVE_TYPEOF},
    {"require", "", NULL, 0},

    {"math.abs", "I", "ntl_magnitude($1)", IS_INTEGER, 0, NATIVE_ABS},
    {"math.abs", "F", "ntl_real_magnitude($1)", IS_FLOAT, 0, NATIVE_ABS},
    {"math.abs", "N", "ntl_number_magnitude($1)", IS_NUMBER, 0, NATIVE_ABS},
    {"math.floor", "I", "$1", IS_INTEGER, 0, NATIVE_ROUND},
    {"math.floor", "N", "ntl_floor($1)", IS_NUMBER, 0, NATIVE_ROUND},
    {"math.ceil", "I", "$1", IS_INTEGER, 0, NATIVE_ROUND},
    {"math.ceil", "N", "ntl_ceil($1)", IS_NUMBER, 0, NATIVE_ROUND},
    {"math.max", "I I", "ntl_greater_integer($1, $2)", IS_INTEGER, IS_EXACT, NATIVE_MAX},
    {"math.max", "F F", "ntl_greater_real($1, $2)", IS_FLOAT, IS_EXACT, NATIVE_MAX},
    {"math.max", "N N", "ntl_greater_number($1, $2)", IS_NUMBER, IS_EXACT, NATIVE_MAX},
    {"math.min", "I I", "ntl_lesser_integer($1, $2)", IS_INTEGER, IS_EXACT, NATIVE_MIN},
    {"math.min", "F F", "ntl_lesser_real($1, $2)", IS_FLOAT, IS_EXACT, NATIVE_MIN},
    {"math.min", "N N", "ntl_lesser_number($1, $2)", IS_NUMBER, IS_EXACT, NATIVE_MIN},
    {"math.fmod", "I I", "ntl_remainder($1, $2)", IS_INTEGER, .refusal = "$2 == 0"},
    {"math.fmod", "F n", "fmod($1, $2)", IS_FLOAT},
    {"math.fmod", "n F", "fmod($1, $2)", IS_FLOAT},
    {"math.fmod", "N N", "ntl_number_remainder($1, $2)", IS_NUMBER,
     .refusal = "$1.kind == NTL_INTEGER && $2.kind == NTL_INTEGER && $2.integer == 0"},
    {"math.random", "", "ntl_context_random(context)", IS_FLOAT, USES_WORLD | IS_EXACT, NATIVE_RANDOM},
    {"math.random", "i", "ntl_body_random_up_to(context, $1)", IS_INTEGER, USES_WORLD | IS_EXACT,
     NATIVE_RANDOM, "$1 < 0"},
    {"math.random", "i i", "ntl_context_random_between(context, $1, $2)", IS_INTEGER,
     USES_WORLD | IS_EXACT, NATIVE_RANDOM, "$1 > $2"},
    {"math.tointeger", "N", "ntl_whole_number($1)", IS_INTEGER | IS_NIL},
    {"math.type", "v", "ntl_number_type($1.kind)", IS_STRING | IS_NIL},
    {"math.ult", "i i", "((uint64_t)$1 < (uint64_t)$2)", IS_BOOLEAN},
    {"math.atan", "n n=1.0", "ntl_math_atan2($1, $2)", IS_FLOAT},
    {"math.log", "n", "ntl_math_log($1)", IS_FLOAT, IS_EXACT},
    {"math.log", "n n", "ntl_math_log_to_base($1, $2)", IS_FLOAT, TAKES_NIL},
    REAL(acos), REAL(asin), REAL(cos), REAL(deg), REAL(exp), REAL(rad), REAL(sin), REAL(sqrt), REAL(tan),

    {"string.byte", "s i=1", "ntl_string_byte($1, $2)", IS_INTEGER | IS_NIL, IS_EXACT, NATIVE_BYTE},
    {"string.char", "i", "ntl_string_of_byte($1)", IS_STRING, IS_EXACT, .refusal = "(uint64_t)$1 > 255"},
    {"string.char", "v*", "ntl_string_of_bytes(context, $*)", IS_STRING, MAKES_TEXT},
    {"string.format", "s v*", "ntl_string_format(context, $1, $*)", IS_STRING, MAKES_TEXT | SPELLS},
    {"string.len", "s", "(int64_t)$1->length", IS_INTEGER},
    {"string.lower", "s", "ntl_string_change_case(context, $1, 'A')", IS_STRING, ALLOCATES},
    {"string.upper", "s", "ntl_string_change_case(context, $1, 'a')", IS_STRING, ALLOCATES},
    {"string.rep", "s i s=NULL", "ntl_string_repeat(context, $1, $2, $3)", IS_STRING, MAKES_TEXT},
    {"string.reverse", "s", "ntl_string_reverse(context, $1)", IS_STRING, ALLOCATES},
    {"string.sub", "s i i=-1", "ntl_string_sub(context, $1, $2, $3)", IS_STRING, ALLOCATES | KEEPS_TEXT},
    {"string.pack", "", NULL, IS_STRING},
    {"string.packsize", "", NULL, IS_INTEGER},
    {"string.unpack", "", NULL, IS_NUMBER | IS_STRING, GIVES_MANY},
    {"utf8.char", "", NULL, IS_STRING},
    {"utf8.codepoint", "", NULL, IS_INTEGER, GIVES_MANY},
    {"utf8.len", "", NULL, IS_INTEGER | IS_NIL, GIVES_MANY},
    {"utf8.offset", "", NULL, IS_INTEGER | IS_NIL},

    {"table.insert", "l v", "", 0, IS_EXACT | CHANGES_FIELDS, NATIVE_INSERT},
    {"table.insert", "l i v", "", 0, IS_EXACT | CHANGES_FIELDS | MOVES_PARTS, NATIVE_INSERT},
    {"table.remove", "l", "", IS_ANYTHING, IS_EXACT | CHANGES_FIELDS | MOVES_PARTS, NATIVE_REMOVE},
    {"table.remove", "l i", "", IS_ANYTHING, CHANGES_FIELDS | MOVES_PARTS | TAKES_NIL, NATIVE_REMOVE},

    {"vec2", "", "(ntl_vec2){0}", IS_VEC2, IS_EXACT},
    {"vec2", "f f", "(ntl_vec2){$1, $2}", IS_VEC2, IS_EXACT},
    {"vec3", "", "(ntl_vec3){0}", IS_VEC3, IS_EXACT},
    {"vec3", "f f f", "(ntl_vec3){$1, $2, $3}", IS_VEC3, IS_EXACT},
    {"vec4", "", "(ntl_vec4){0}", IS_VEC4, IS_EXACT},
    {"vec4", "f f f f", "(ntl_vec4){$1, $2, $3, $4}", IS_VEC4, IS_EXACT},
    GEOMETRY(angle, "2", "$1", IS_FLOAT),
    GEOMETRY(cross, "2 V", "$1, $2", IS_FLOAT),
    GEOMETRY(cross, "3 V", "$1, $2", IS_VEC3),
    GEOMETRY(distance, "V V", "$1, $2", IS_FLOAT),
    GEOMETRY(dot, "V V", "$1, $2", IS_FLOAT),
    GEOMETRY(length, "V", "$1", IS_FLOAT),
    GEOMETRY(length_squared, "V", "$1", IS_FLOAT),
    GEOMETRY(lerp, "V V f", "$1, $2, $3", IS_VECTOR),
    GEOMETRY(limited, "V f", "$1, $2", IS_VECTOR),
    GEOMETRY(normalized, "V", "$1", IS_VECTOR),
    GEOMETRY(rotated, "2 f", "$1, $2", IS_VEC2),

    {"broadcast", "m i=0", "ntl_body_broadcast(context, (ntl_families)$2, $1)", 0, DELIVERS | GIVES_STATUS},
    {"cancel", "", "ntl_context_cancel(context)", 0, USES_WORLD},
    {"emit", "m", "ntl_body_emit(context, $1)", 0, USES_WORLD},
    {"now", "", "ntl_body_now(context)", IS_FLOAT},
    {"spawn", "p z*", "", IS_ENTITY, DELIVERS, NATIVE_SPAWN},
    {"unpost", "i=0", "ntl_body_unpost(context, $1)", IS_BOOLEAN, USES_WORLD},
    {"e:add", "e z z*", "", IS_BOOLEAN, DELIVERS, NATIVE_ADD},
    {"e:alive", "e", "ntl_held_alive(context, $1)", IS_BOOLEAN, USES_WORLD},
    {"e:attach", "e e s=NULL", "ntl_body_attach(context, $1, $2, $3)", 0,
     USES_WORLD | CHANGES_HIERARCHY | MAY_RAISE},
    {"e:attribute", "e s", "ntl_body_attribute(context, $1, $2, $@)", IS_PLAIN, USES_WORLD,
     .state = "ntl_string"},
    {"e:child", "e s", "ntl_body_child(context, $1, $2)", IS_ENTITY | IS_NIL, USES_WORLD,
     .refusal = "ntl_string_has_zero($2)"},
    {"e:clone", "e z*", "", IS_ENTITY, DELIVERS, NATIVE_SPAWN},
    {"e:destroy", "e", "ntl_context_destroy(context, $1)", 0, USES_WORLD | GIVES_STATUS},
    {"e:detach", "e", "ntl_context_detach(context, $1)", IS_BOOLEAN, USES_WORLD | CHANGES_HIERARCHY},
    {"e:forward", "e m", "", IS_BOOLEAN, DELIVERS, NATIVE_FORWARD},
    {"e:has", "e c", "ntl_held_has(context, $1, $2)", IS_BOOLEAN, USES_WORLD},
    {"e:is", "e i", "((ntl_held_families(context, $1) & (ntl_families)$2) != 0)", IS_BOOLEAN, USES_WORLD},
    {"e:isa", "e p", "ntl_context_isa(context, $1, $2)", IS_BOOLEAN, USES_WORLD},
    {"e:parent", "e", "ntl_held_parent(context, $1)", IS_ENTITY | IS_NIL, USES_WORLD, NATIVE_PARENT},
    {"e:post", "e m n=", "", IS_INTEGER | IS_NIL, USES_WORLD, NATIVE_POST},
    {"e:prototype", "e", "ntl_context_prototype(context, $1)", IS_PROTOTYPE | IS_NIL, USES_WORLD},
    {"e:remove", "e c", "ntl_context_remove(context, $1, $2)", IS_BOOLEAN, DELIVERS | GIVES_STATUS},
    {"e:send", "e m", "", IS_REFERENCE, DELIVERS, NATIVE_SEND},

    /* Prototypes and selectors. */
    {"prototype", "s", "ntl_body_find_prototype(context, $1)", IS_PROTOTYPE | IS_NIL, USES_WORLD},
    {"p:isa", "p p", "ntl_body_isa(context, $1, $2)", IS_BOOLEAN},
    {"p:name", "p", "ntl_body_prototype_name(context, $1, $@)", IS_STRING, .state = "ntl_string"},
    {"c.selection", "", "ntl_empty_selection($@)", IS_STATE, .state = "ntl_selection"},
    {"c.add_selector", "o v b", "ntl_add_selector($1, $2, $3)", IS_BOOLEAN},
    {"c.prototype_loop", "", "ntl_prototype_loop_of($@)", IS_STATE, .state = "ntl_prototype_loop"},
    {"c.next_prototype", "o", "ntl_prototype_loop_next(context, $1)", IS_PROTOTYPE | IS_NIL, USES_WORLD},

    /* Waiting: see waiting/rewrite.h. The first two are only in the text as it was written. */
    {"wait", "v*", "", 0, USES_WORLD, NATIVE_WAITING},
    {"await", "v*", "", IS_REFERENCE, USES_WORLD, NATIVE_WAITING},
    {"e:stop", "e M", "(int64_t)ntl_context_stop(context, $1, $2)", IS_INTEGER, USES_WORLD},
    {"c.enter", "v*", "", IS_INTEGER, USES_WORLD, NATIVE_WAITING},
    {"c.wait", "v*", "", 0, USES_WORLD, NATIVE_WAITING},
    {"c.await", "v*", "", 0, USES_WORLD, NATIVE_WAITING},
    {"c.is_waiting", "", "ntl_body_is_waiting(context)", IS_BOOLEAN, USES_WORLD},
    {"c.keep", "v*", "", 0, USES_WORLD, NATIVE_WAITING},
    {"c.suspend", "", "ntl_body_suspend(context)", 0, USES_WORLD | MAY_RAISE},
    {"c.restore", "v*", "", IS_ANYTHING, USES_WORLD, NATIVE_WAITING},
    {"c.reply", "v*", "", IS_REFERENCE, USES_WORLD, NATIVE_WAITING},
    {"c.has_passed", "", "ntl_body_reply_has_passed(context)", IS_BOOLEAN, USES_WORLD},
    {"c.still_has", "v v", "ntl_still_has($1, $2)", IS_BOOLEAN, USES_WORLD},

    /* Loops over entities. */
    {"c.entity_loop", "", "ntl_empty_selection($@)", IS_STATE, .state = "ntl_entity_loop"},
    {"c.begin_each", "o", "ntl_entity_loop_begin(context, $1)", 0, USES_WORLD},
    {"c.next_match", "o", "ntl_entity_loop_next($1)", IS_ENTITY | IS_NIL, USES_WORLD},
    {"c.finder", "", "ntl_empty_selection($@)", IS_STATE, .state = "ntl_finder"},
    {"c.open_finder", "o I s", "ntl_finder_open(context, $1, (ntl_finder_kind)$2, $3->bytes, $3->length)", 0, USES_WORLD | MAY_RAISE},
    {"c.center_on", "o e", "ntl_finder_center_on(context, $1, $2)", 0, USES_WORLD | MAY_RAISE},
    {"c.place", "o I 2", "ntl_finder_place(context, $1, (size_t)$2, (ntl_vec3){$3.x, $3.y, 0}, 2)", 0, USES_WORLD | MAY_RAISE},
    {"c.place", "o I 3", "ntl_finder_place(context, $1, (size_t)$2, $3, 3)", 0, USES_WORLD | MAY_RAISE},
    {"c.find_referrers", "o e", "ntl_finder_referrers(context, $1, $2)", 0, USES_WORLD | MAY_RAISE},
    {"c.find_within", "o n", "ntl_finder_within(context, $1, $2)", 0, USES_WORLD | MAY_RAISE},
    {"c.keep_answer", "o", "ntl_finder_keep(context, $1)", 0, USES_WORLD | ALLOCATES},
    {"c.next_found", "o", "ntl_finder_next(context, $1)", IS_ENTITY | IS_NIL, USES_WORLD},
    {"c.find_nearest", "o n b", "ntl_finder_nearest(context, $1, $2, $3)", 0, USES_WORLD | MAY_RAISE},
    {"c.nearest", "o", "((ntl_finder *)$1)->nearest", IS_ENTITY | IS_NIL},
    {"c.distance", "o", "(double)((ntl_finder *)$1)->latest.distance", IS_FLOAT},
    {"c.children", "v v", "", IS_STATE, USES_WORLD, NATIVE_CHILDREN},
    {"c.next_child", "o", "", IS_ENTITY | IS_NIL, USES_WORLD, NATIVE_NEXT_CHILD},
    {"c.end_children", "o", "", 0, USES_WORLD, NATIVE_END_CHILDREN},
    {"c.count_children", "e", "ntl_walk_children(context, $1).count", IS_INTEGER, USES_WORLD},

    /* Errors. The first argument of `refuse` is Lua that fails when it is given the others. */
    {"c.raise", "v i", "ntl_raise_value(context, $1, $2)", 0, ALLOCATES, NATIVE_RAISE},
    {"c.resume", "v", "ntl_resume_error(context, $1)", 0, ALLOCATES, NATIVE_RAISE},
    {"c.was_handled", "", "ntl_was_handled(context)", IS_BOOLEAN, ALLOCATES},
    {"c.swap_handler", "H", "", IS_FUNCTION | IS_NIL, 0, NATIVE_SWAP_HANDLER},
    {"c.refuse", "s v*", "", 0, 0, NATIVE_REFUSE},

    /* Operators and lists of values. */
    {"c.never", "", "false", IS_BOOLEAN},
    {"c.apply", "s v v", "", IS_ANYTHING, 0, NATIVE_APPLY},
    {"c.count", "v*", "", IS_INTEGER, 0, NATIVE_COUNT},
    {"c.drop", "I v*", "", IS_ANYTHING, 0, NATIVE_DROP},
    {"c.pick", "I v*", "", IS_ANYTHING, 0, NATIVE_PICK},
    {"c.fraction", "F", "ntl_fractional_part($1)", IS_FLOAT},

    /* Tables, without their metamethods. */
    {"c.metatable", "t", "", IS_TABLE, 0, NATIVE_METATABLE},
    {"c.former_metatable", "t", "", IS_TABLE | IS_NIL, 0, NATIVE_METATABLE}, /* The table may have no metatable yet. */
    {"c.set_metatable", "t T", "", 0, 0, NATIVE_SET_METATABLE},
    {"c.is_frozen", "t", "ntl_is_frozen($1)", IS_BOOLEAN},
    {"c.cursor", "", "$@", IS_STATE, .state = "ntl_cursor"},
    {"c.begin_keys", "t o", "ntl_cursor_begin(context, $2, $1)", 0, ALLOCATES},
    {"c.rewind", "o", "ntl_cursor_rewind($1)", 0},
    {"c.key", "t o", "ntl_cursor_next($2)", IS_ANYTHING, 0, NATIVE_KEY},
    {"c.next_key", "t v", "ntl_table_next(context, $1, $2)", IS_ANYTHING | IS_NIL, ALLOCATES, NATIVE_KEY},
    {"c.spread", "t I I", "ntl_table_spread(context, $1, $2, $3)", IS_ANYTHING, ALLOCATES | GIVES_MANY, NATIVE_SPREAD},
    {"c.shift", "t I I I", "ntl_table_shift(context, $1, $2, $3, $4)", IS_BOOLEAN, 0, NATIVE_SHIFT},

    /* References. */
    {"c.is_sequence", "r", "", IS_BOOLEAN, 0, NATIVE_ITEM, .script = "return (ipairs((...))) ~= (ipairs({}))"},
    {"c.item", "q I", "", IS_ANYTHING, 0, NATIVE_ITEM, .script = "local _1, _2 = ... return _1[_2]"},
    {"c.next_name", "", NULL, IS_INTEGER | IS_STRING | IS_NIL, .script = "return (next(...))"},
    {"c.check_writable", "v", "ntl_reference_check_writable(context, $1.as.pointer)", 0,
     ALLOCATES | MAY_RAISE},
    {"c.rearrange", "v v t", "ntl_reference_rearrange(context, $1.as.pointer, $2.as.pointer, $3)", 0,
     ALLOCATES | MAY_RAISE | MOVES_PARTS | CHANGES_FIELDS},

    /* Maps and arrays by enum, with a cursor. `seek` puts it at a key, or for nil before the first. */
    {"c.is_keyed", "v", "", IS_BOOLEAN, 0, NATIVE_IS_KEYED},
    {"c.seek", "v o v", "", IS_BOOLEAN, 0, NATIVE_SEEK},
    {"c.advance", "v o", "", IS_BOOLEAN, 0, NATIVE_ADVANCE},
    {"c.entry_key", "v o", "", IS_ANYTHING, 0, NATIVE_ENTRY_KEY},
    {"c.entry_value", "v o", "", IS_ANYTHING, 0, NATIVE_ENTRY_VALUE},

    /* Text. */
    {"c.bytes", "s i i", "ntl_string_bytes(context, $1, $2, $3)", IS_INTEGER, ALLOCATES | GIVES_MANY,
     NATIVE_BYTE, .script = "return string.byte(...)"},
    {"c.next_code", "", NULL, IS_INTEGER | IS_NIL, GIVES_MANY,
     .script = "local _1, _2, _3 = ... return utf8.codes(_1, _3)(_1, _2)"},
    {"c.builder", "", "ntl_builder_begin(context, $@)", IS_STATE, ALLOCATES, .state = "ntl_builder"},
    {"c.append", "o s", "ntl_builder_add($1, $2->bytes, $2->length)", 0, ALLOCATES},
    {"c.append", "o N", "ntl_builder_add_number($1, ntl_box_number($2))", 0, ALLOCATES},
    {"c.append_part", "o s I I", "ntl_builder_add($1, $2->bytes + $3 - 1, (size_t)($4 - $3 + 1))", 0, ALLOCATES},
    {"c.finish", "o", "ntl_builder_finish($1)", IS_STRING, ALLOCATES},
    {"c.search", "s s b b", "ntl_search_begin(context, $@, $1, $2, $3, $4)", IS_STATE,
     ALLOCATES, NATIVE_SEARCH, .state = "ntl_string_search"},
    {"c.is_plain", "s", "ntl_pattern_is_plain($1->bytes, $1->length)", IS_BOOLEAN},
    {"c.find", "o I", "ntl_search_from($1, $2)", 0, MAY_RAISE},
    {"c.has_found", "o", "((ntl_string_search *)$1)->has_found", IS_BOOLEAN},
    {"c.is_anchored", "o", "((ntl_string_search *)$1)->is_anchored", IS_BOOLEAN},
    {"c.first", "o", "ntl_search_first($1)", IS_INTEGER},
    {"c.last", "o", "ntl_search_last($1)", IS_INTEGER},
    {"c.captures", "o s b", "", IS_ANYTHING, ALLOCATES, NATIVE_CAPTURES},
    {"c.replace", "o s I", "ntl_search_replace($1, $2, $3)", IS_STRING, ALLOCATES | MAY_RAISE},
    {"c.replaced", "o", "((ntl_string_search *)$1)->count", IS_INTEGER},
    {0},
};
/* clang-format on */

struct native_parameter native_parameter(const struct native *native, size_t index)
{
    const char *word = native->parameters;
    for (; index > 0 && *word && word[1] != '*'; index--) {
        word += strcspn(word, " ");
        word += *word == ' ';
    }
    bool is_optional = *word && word[1] == '=';
    return (struct native_parameter){*word, is_optional ? word + 2 : NULL,
                                     is_optional ? (int)strcspn(word + 2, " ") : 0,
                                     *word && word[1] == '*'};
}

static bool is_component(const struct record *record)
{
    return record && record->declaration.kind == DECLARATION_COMPONENT;
}

static uint32_t accepted_references(char letter, struct value_type argument)
{
    const struct type *referent = plain_referent(argument);
    switch (letter) {
    case 'm':
        return sent_message(argument)         ? IS_REFERENCE | IS_DECLARATION
               : may_be_any_message(argument) ? IS_REFERENCE
                                              : 0;
    case 'M':
        return named_record(argument) &&
                       named_record(argument)->declaration.kind == DECLARATION_MESSAGE
                   ? IS_DECLARATION
                   : 0;
    case 'c':
        return is_component(named_record(argument)) ? IS_DECLARATION : 0;
    case 'z':
        return is_component(named_record(argument))                           ? IS_DECLARATION
               : argument.referent && is_component(argument.referent->record) ? IS_REFERENCE
                                                                              : 0;
    case 'q':
        return is_sequence(argument.referent) ? IS_REFERENCE : 0;
    case 'l':
        return referent && type_is_list(referent) && (argument.origins & MAY_BE_WRITABLE)
                   ? IS_REFERENCE
                   : 0;
    default:
        return referent && !is_any_message(referent) ? IS_REFERENCE : 0;
    }
}

uint32_t accepted_kinds(struct native_parameter parameter, struct value_type argument,
                        struct value_type first)
{
    static const char letters[] = "HnfNiIFseptTo23vb";
    static const uint32_t kinds[] = {IS_FUNCTION | IS_NIL,
                                     IS_NUMBER,
                                     IS_NUMBER,
                                     IS_NUMBER,
                                     IS_NUMBER,
                                     IS_INTEGER,
                                     IS_FLOAT,
                                     IS_STRING,
                                     IS_ENTITY,
                                     IS_PROTOTYPE,
                                     IS_TABLE,
                                     IS_TABLE | IS_NIL,
                                     IS_STATE,
                                     IS_VEC2,
                                     IS_VEC3,
                                     IS_ANYTHING,
                                     IS_ANYTHING};
    const char *letter = strchr(letters, parameter.letter);
    uint32_t vector = first.kinds & IS_VECTOR;
    uint32_t accepted = letter                    ? kinds[letter - letters]
                        : parameter.letter == 'V' ? (is_one_kind(vector) ? vector : 0)
                                                  : accepted_references(parameter.letter, argument);
    return accepted | (parameter.fallback ? IS_NIL : 0);
}
