#include "native_calls.h"

#include "constants.h"
#include "containers.h"
#include "kept.h"
#include "keyed.h"
#include "natives.h"
#include "operator_types.h"
#include "ranges.h"
#include "readers.h"
#include "solver.h"
#include "tables.h"

#include <ntl/body_text.h>

#include <string.h>

/* From the best to the worst. */
enum fit {
    FITS,        /* Apart from nil or a boolean, which is an error. */
    FITS_SOME,   /* The other arguments are errors too. */
    FITS_PARTLY, /* The VM may take some of the others. */
    FITS_NOT,
};

static enum fit fit_of_argument(struct native_parameter parameter, struct value_type argument,
                                struct value_type first)
{
    uint32_t accepted = accepted_kinds(parameter, argument, first);
    uint32_t others = argument.kinds & ~accepted & ~(uint32_t)IS_EMPTY;
    uint32_t converted = strchr("nNiIF", parameter.letter)     ? IS_STRING | IS_NUMBER
                         : parameter.letter == 's'             ? IS_NUMBER
                         : strchr("Mmczqlr", parameter.letter) ? IS_REFERENCE | IS_DECLARATION
                         : strchr("V23", parameter.letter)     ? IS_VECTOR
                                                               : 0;
    return !(argument.kinds & accepted) ? FITS_NOT
           : others & converted         ? FITS_PARTLY
           : others                     ? FITS_SOME
                                        : FITS;
}

static enum fit fit_of(const struct native *native, const struct list_type *arguments)
{
    enum fit worst = native->code ? FITS : FITS_NOT;
    bool is_varying = arguments->is_open || arguments->least < arguments->items.count;
    for (size_t i = 0; worst != FITS_NOT; i++) {
        struct native_parameter parameter = native_parameter(native, i);
        if (!parameter.letter) {
            bool has_surplus = arguments->is_open || arguments->items.count > i;
            return (native->flags & IS_EXACT) && has_surplus ? FITS_NOT : worst;
        }
        if (parameter.repeats && (parameter.letter == 'v' || i >= arguments->items.count)) {
            return parameter.letter != 'v' && is_varying ? FITS_NOT : worst;
        }
        /* To Lua, a missing value is not the same as nil. */
        bool may_be_missing = parameter.letter == 'v' && i >= arguments->least;
        enum fit fit =
            may_be_missing && i >= arguments->items.count && !arguments->is_open
                ? FITS_NOT
                : fit_of_argument(parameter, list_item(arguments, i), list_item(arguments, 0));
        if (fit == FITS && (native->flags & TAKES_NIL) &&
            (list_item(arguments, i).kinds & IS_EMPTY)) {
            fit = FITS_PARTLY;
        }
        /* With an argument fewer it may be another of that name, unless it is the shortest
         * `insert`. */
        if (fit < FITS_PARTLY && (native->flags & IS_EXACT) && is_varying &&
            i >= arguments->least && !parameter.fallback &&
            !(native->id == NATIVE_INSERT && i == 1)) {
            fit = FITS_PARTLY;
        }
        worst = fit > worst ? fit : worst;
    }
    return worst;
}

/* Whether some argument is such that the VM can only raise an error too. */
static bool always_fails(const struct native *native, const struct list_type *arguments)
{
    struct native_parameter parameter;
    for (size_t i = 0; (parameter = native_parameter(native, i)).letter && !parameter.repeats;
         i++) {
        if (!strchr("vbTH", parameter.letter) && !parameter.fallback &&
            !(list_item(arguments, i).kinds & ~(uint32_t)(IS_EMPTY | IS_FUNCTION))) {
            return true;
        }
    }
    return false;
}

static struct value_type name_of_type(struct analysis *analysis, uint32_t kinds)
{
    static const char *const names[] = {"nil",   "boolean",  "number",  "string",
                                        "table", "function", "userdata"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!(kinds & ~kinds_named(names[i]))) {
            return type_of_name(analysis, names[i]);
        }
    }
    return type_of_kinds(IS_STRING);
}

static struct value_type random_type(const struct list_type *arguments)
{
    struct value_type low =
        arguments->items.count > 1 ? list_item(arguments, 0) : type_of_integers(1, 1);
    struct value_type high = list_item(arguments, arguments->items.count - 1);
    if (arguments->items.count == 0) {
        return type_of_reals(0, 1);
    }
    bool is_bounded = !((low.kinds | high.kinds) & IS_FLOAT) &&
                      low.integers.low <= high.integers.high &&
                      (arguments->items.count > 1 || high.integers.low > 0);
    return is_bounded ? type_of_integers(low.integers.low, high.integers.high)
                      : type_of_kinds(IS_INTEGER);
}

static struct value_type copy_of(const struct type *type, const char *place)
{
    struct value_type copy =
        type->record || type->element ? type_of_whole(type) : type_of_field(type, 0, NULL);
    copy.place = copy.referent ? place : NULL;
    return copy;
}

static struct value_type item_type(const struct native *native, struct value_type sequence)
{
    if (native->result == IS_BOOLEAN) {
        return type_of_kinds(is_sequence(sequence.referent) ? IS_TRUE : IS_FALSE);
    }
    return type_of_field(sequence.referent->element, sequence.origins, sequence.place);
}

/* The one result of a native whose own code runs. */
static struct value_type result_of(struct analysis *analysis, const struct native *native,
                                   const struct list_type *arguments)
{
    struct value_type first = list_item(arguments, 0);
    struct value_type second = list_item(arguments, 1);
    switch (native->id) {
    case NATIVE_ABS:
        return magnitude_type(first);
    case NATIVE_ROUND:
        return rounded_type(analysis, first);
    case NATIVE_MAX:
    case NATIVE_MIN:
        return extreme_type(analysis, native->id == NATIVE_MAX, first, second);
    case NATIVE_RANDOM:
        return random_type(arguments);
    case NATIVE_TYPE:
        return name_of_type(analysis, first.kinds);
    case NATIVE_APPLY:
        return operator_type(analysis, operator_of_event(constant_name(first)), second,
                             list_item(arguments, 2));
    case NATIVE_COUNT:
        return type_of_integers(arguments->least,
                                arguments->is_open ? INT32_MAX : (int64_t)arguments->items.count);
    case NATIVE_PICK:
        return is_constant_integer(first) ? list_item(arguments, 1 + (size_t)first.integers.low)
                                          : with_nil(list_items(analysis, arguments, 1));
    case NATIVE_METATABLE:
        return join_types(analysis, read_metatable(analysis, first),
                          type_of_kinds(native->result & IS_NIL));
    case NATIVE_KEY:
        return with_nil(read_keys(analysis, first));
    case NATIVE_ITEM:
        return item_type(native, first);
    case NATIVE_REMOVE:
        /* The result is the item itself and no copy, so it may be a part too. */
        return with_nil(type_of_field(first.referent->element, MAY_BE_WRITABLE, first.place));
    case NATIVE_TYPEOF:
        return type_of_typeof(analysis, first);
    case NATIVE_IS_KEYED:
    case NATIVE_ENTRY_KEY:
    case NATIVE_ENTRY_VALUE:
        return type_of_keyed_native(native->id, first);
    case NATIVE_COPY:
        return copy_of(first.referent, first.place);
    default:
        return type_of_kinds(native->result == IS_VECTOR ? first.kinds & IS_VECTOR
                                                         : native->result);
    }
}

static void add_captures(struct analysis *analysis, struct list_type *results,
                         const struct list_type *arguments)
{
    const struct lua_string *text = constant_string(list_item(arguments, 1));
    ntl_pattern_facts facts = {.can_fail = true};
    if (text) {
        ntl_pattern *pattern = ARENA_NEW_ARRAY(analysis->arena, ntl_pattern, text->length + 2);
        ntl_pattern_prepare(pattern, text->length + 2, text->bytes, text->length, true);
        facts = ntl_pattern_describe(pattern);
    }
    if (facts.can_fail) {
        append_open(results, type_of_kinds(IS_STRING | IS_INTEGER));
    }
    int least = list_item(arguments, 2).kinds == IS_TRUE;
    for (int i = 0; !facts.can_fail && (i < facts.captures || i < least); i++) {
        append_type(analysis, results,
                    facts.positions >> i & 1 ? type_of_integers(1, INT32_MAX)
                                             : type_of_kinds(IS_STRING));
    }
}

static void add_sent(struct analysis *analysis, struct list_type *results,
                     struct value_type message)
{
    const struct record *record = sent_message(message);
    const struct type *any = is_any_message(message.referent) ? message.referent : NULL;
    append_type(analysis, results, with_nil(type_of_whole(record ? record->type : any)));
    append_type(analysis, results, type_of_kinds(IS_BOOLEAN));
    results->least = 1;
}

static void add_own_results(struct analysis *analysis, const struct native *native,
                            const struct list_type *arguments, struct list_type *results)
{
    struct value_type first = list_item(arguments, 0);
    switch (native->id) {
    case NATIVE_BYTE:
        if (native->flags & GIVES_MANY) {
            append_open(results, type_of_integers(0, UINT8_MAX));
        } else {
            append_type(analysis, results, type_of_integers(0, UINT8_MAX));
            results->least = 0;
        }
        break;
    case NATIVE_DROP:
        if (is_constant_integer(first)) {
            append_tail(analysis, results, arguments, 1 + (size_t)first.integers.low);
        } else {
            append_open(results, list_items(analysis, arguments, 1));
        }
        break;
    case NATIVE_SPREAD:
        append_open(results, read_table(analysis, first, type_of_kinds(IS_INTEGER)));
        break;
    case NATIVE_WAITING:
        add_waiting_results(analysis, native, arguments, results);
        break;
    case NATIVE_CAPTURES:
        add_captures(analysis, results, arguments);
        break;
    case NATIVE_SEND:
        add_sent(analysis, results, list_item(arguments, 1));
        break;
    case NATIVE_SET_METATABLE:
        write_metatable(analysis, first.layout,
                        narrow_type(list_item(arguments, 1), IS_TABLE | IS_NIL));
        break;
    case NATIVE_RAISE:
        if (widen_type(analysis, &analysis->errors, first)) {
            alert_readers(analysis, &analysis->error_readers);
        }
        results->is_reached = false;
        break;
    case NATIVE_SWAP_HANDLER:
        if (widen_type(analysis, &analysis->error_handlers, first)) {
            alert_readers(analysis, &analysis->handler_readers);
        }
        note_reader(analysis, &analysis->handler_readers);
        append_type(analysis, results, with_nil(analysis->error_handlers));
        break;
    case NATIVE_REFUSE:
        results->is_reached = false;
        break;
    default:
        if (native->result) {
            append_type(analysis, results, result_of(analysis, native, arguments));
        }
    }
}

/* What the VM can give for any arguments. */
static void add_vm_results(struct analysis *analysis, const struct native *first,
                           const struct list_type *arguments, struct list_type *results)
{
    uint32_t kinds = 0;
    for (const struct native *native = first; native->name && !strcmp(native->name, first->name);
         native++) {
        kinds |= native->result;
    }
    struct value_type type = kinds == IS_ANYTHING ? type_of_any_field() : type_of_kinds(kinds);
    if (first->id == NATIVE_COPY) {
        type.origins &= MAY_BE_WRITABLE | (list_item(arguments, 0).origins & MAY_BE_INITIALIZER);
        type.referent = list_item(arguments, 0).referent;
    }
    if (first->id == NATIVE_SEND) {
        add_sent(analysis, results, (struct value_type){0});
    } else if ((first->flags & GIVES_MANY) || first->id == NATIVE_BYTE) {
        append_open(results, type);
    } else if (kinds) {
        append_type(analysis, results, type);
    }
}

static bool may_spell_itself(struct analysis *analysis, const struct list_type *arguments)
{
    for (size_t i = 0; i <= arguments->items.count; i++) {
        if (may_have_metamethod(analysis, list_item(arguments, i), "__tostring")) {
            return true;
        }
    }
    return false;
}

bool call_native(struct analysis *analysis, struct call_target *target,
                 const struct list_type *arguments, bool may_decline)
{
    const struct native *first = map_get(&analysis->natives, target->callable->builtin);
    enum fit best = FITS_NOT;
    bool is_refused = true;
    target->native = first;
    for (const struct native *native = first;
         native && native->name && !strcmp(native->name, first->name); native++) {
        enum fit fit = fit_of(native, arguments);
        /* Of two that fit in part, the later is the more general. */
        if (fit < best || (fit == best && fit == FITS_PARTLY)) {
            best = fit;
            target->native = native;
        }
        is_refused &=
            native->code && !(native->flags & TAKES_NIL) && always_fails(native, arguments);
    }
    if (may_decline && (best != FITS || ((target->native->flags & SPELLS) &&
                                         may_spell_itself(analysis, arguments)))) {
        target->native = NULL;
        return false;
    }
    target->way = best < FITS_PARTLY    ? WAY_DIRECT
                  : best == FITS_PARTLY ? WAY_GUARDED
                  : is_refused          ? WAY_REFUSED
                                        : WAY_VM;
    if (target->way == WAY_REFUSED) {
        target->results.is_reached = false;
    } else if (target->way == WAY_DIRECT) {
        add_own_results(analysis, target->native, arguments, &target->results);
    } else {
        add_vm_results(analysis, first, arguments, &target->results);
    }
    /* The result is worked out for the arguments that its C accepts. The VM's results cover the
     * rest. */
    if (target->way == WAY_GUARDED && target->native->id >= NATIVE_APPLY) {
        target->way = WAY_VM;
    }
    return true;
}
