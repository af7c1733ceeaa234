/* Constant expressions. They mean what they do in Lua: integers have 64 bits and wrap, and '/'
 * gives a float. */
#include "characters.h"
#include "checker.h"

#include <math.h>
#include <string.h>

struct evaluator {
    struct checker *checker;
    const struct enumeration *enumeration; /* Whose members a bare name may be, or NULL. */
};

static bool evaluate(struct evaluator self, const struct literal *literal, const char *subject,
                     struct number *result);

static uint64_t bits_of(struct number number)
{
    return number.is_negative ? 0 - number.magnitude : number.magnitude;
}

static double real_of(struct number number)
{
    return !number.is_real      ? (double)(int64_t)bits_of(number)
           : number.is_negative ? -number.real
                                : number.real;
}

static struct number number_of_real(double real)
{
    return (struct number){.is_real = true, .is_negative = signbit(real), .real = fabs(real)};
}

static struct number apply(char operation, struct number left, struct number right)
{
    if (operation == '/' || left.is_real || right.is_real) {
        double a = real_of(left);
        double b = real_of(right);
        return number_of_real(operation == '+'   ? a + b
                              : operation == '-' ? a - b
                              : operation == '*' ? a * b
                                                 : a / b);
    }
    uint64_t a = bits_of(left);
    uint64_t b = bits_of(right);
    struct number result = number_of_integer((int64_t)(operation == '+'   ? a + b
                                                       : operation == '-' ? a - b
                                                                          : a * b));
    result.names_family = operation != '*' && (left.names_family || right.names_family);
    return result;
}

static struct number negate(struct number number)
{
    return number.is_real ? number_of_real(-real_of(number))
                          : number_of_integer((int64_t)(0 - bits_of(number)));
}

static bool check_number(struct checker *checker, const struct literal *literal,
                         enum type_kind kind, const char *subject, struct number *result)
{
    const struct value *value =
        check_value(checker, literal, schema_simple_type(checker->schema, kind), subject);
    return value && number_of_value(value, result);
}

static const struct enum_member *find_bare_member(struct evaluator self, const struct literal *name)
{
    const struct enum_member *member = self.enumeration && name->kind == LITERAL_NAME
                                           ? enum_find_member(self.enumeration, name->text)
                                           : NULL;
    return member && is_visible_at(&member->declaration, name->span) ? member : NULL;
}

/* Each is read as a type that holds it exactly. */
static bool evaluate_name(struct evaluator self, struct literal name, const char *subject,
                          struct number *result)
{
    struct checker *checker = self.checker;
    const struct enum_member *member = find_bare_member(self, &name);
    if (member) {
        note_use(checker, name.span, &member->declaration);
        *result = number_of_integer(member->value);
        return true;
    }
    struct symbol *symbol = map_get(&checker->symbols_by_name, name.text);
    bool is_family =
        starts_with(name.text, "Family.") || schema_find_family(checker->schema, name.text);
    enum type_kind kind = is_family ? TYPE_UINT64 : TYPE_INT64;
    if (symbol && as_constant(symbol->declaration) &&
        is_visible_at(symbol->declaration, name.span)) {
        if (!resolve(checker, symbol, name.span)) {
            return false;
        }
        enum type_kind own = symbol->constant->value->type->kind;
        kind = own == TYPE_FLOAT || own == TYPE_DOUBLE || own == TYPE_UINT64 ? own : TYPE_INT64;
    }
    name.is_negated = false;
    return check_number(checker, &name, kind, subject, result);
}

/* In Lua a decimal numeral that passes 63 bits is a float, and a hexadecimal one wraps. */
static bool is_huge_numeral(const struct literal *literal)
{
    const char *text = literal->span.source->text;
    size_t length = literal->span.end - literal->span.start;
    return literal->kind == LITERAL_INTEGER &&
           literal->magnitude > (uint64_t)INT64_MAX + literal->is_negated &&
           !memchr(text + literal->span.start, 'x', length) &&
           !memchr(text + literal->span.start, 'X', length);
}

static bool evaluate_chain(struct evaluator self, const struct literal *chain,
                           struct number *result)
{
    bool is_valid = true;
    for (size_t i = 0; i < chain->elements.count; i++) {
        const struct literal *element = chain->elements.items[i];
        char operation = chain->elements.items[i ? i : 1]->operation;
        const char *subject = operation == '+'   ? "an operand of '+'"
                              : operation == '-' ? "an operand of '-'"
                              : operation == '*' ? "an operand of '*'"
                                                 : "an operand of '/'";
        struct number operand = {0};
        is_valid &= evaluate(self, element, subject, &operand);
        *result = i ? apply(operation, *result, operand) : operand;
    }
    if (is_valid && result->is_real && isnan(result->real)) {
        REPORT(self.checker, OUT_OF_RANGE, chain->span, "%s is NaN, which no declaration can hold",
               span_quote(self.checker->arena, chain->span));
        return false;
    }
    return is_valid;
}

/* Here a bare name is a family before it is a constant. */
static bool evaluate_flag(struct evaluator self, const struct literal *term, const char *subject,
                          struct number *flag)
{
    struct checker *checker = self.checker;
    if (term->kind == LITERAL_NAME && !term->is_negated && !strchr(term->text, '.') &&
        !find_bare_member(self, term)) {
        const struct family *family = schema_find_family(checker->schema, term->text);
        if ((family && is_visible_at(&family->declaration, term->span)) ||
            !as_constant(schema_find(checker->schema, term->text))) {
            *flag = (struct number){.magnitude = find_family(checker, term->text, term->span),
                                    .names_family = true};
            return flag->magnitude != 0;
        }
    }
    if (term->kind == LITERAL_INTEGER) {
        *flag = number_of_literal(term);
    } else if (!evaluate(self, term, subject, flag)) {
        return false;
    }
    const struct type *type =
        schema_simple_type(checker->schema, flag->is_negative ? TYPE_INT64 : TYPE_UINT64);
    const struct value *value = fit_number(checker, *flag, type, subject, term->span);
    return value && number_of_value(value, flag);
}

/* Adds the terms to `flags`, which stays unsigned unless one of them is negative. */
static bool join_flags(struct evaluator self, literal_list terms, const char *subject,
                       struct number *flags)
{
    bool is_valid = true;
    for (size_t i = 0; i < terms.count; i++) {
        struct span span = terms.items[i]->span;
        struct number flag = {0};
        if (!evaluate_flag(self, terms.items[i], subject, &flag)) {
            is_valid = false;
            continue;
        }
        uint64_t bits = bits_of(*flags) | bits_of(flag);
        if (flag.magnitude != 0 && bits == bits_of(*flags)) {
            REPORT(self.checker, REPEATED_ITEM, span, "%s is already among the flags",
                   span_quote(self.checker->arena, span));
        }
        flags->is_negative |= flag.is_negative;
        flags->magnitude = flags->is_negative ? 0 - bits : bits;
        flags->names_family |= flag.names_family;
    }
    return is_valid;
}

static bool evaluate(struct evaluator self, const struct literal *literal, const char *subject,
                     struct number *result)
{
    bool is_valid;
    switch (literal->kind) {
    case LITERAL_INTEGER:
    case LITERAL_REAL:
        *result = number_of_literal(literal);
        if (is_huge_numeral(literal)) {
            result->is_real = true;
            result->real = (double)literal->magnitude;
        }
        return true;
    case LITERAL_NAME:
        is_valid = evaluate_name(self, *literal, subject, result);
        break;
    case LITERAL_GROUP:
        is_valid = evaluate(self, literal->elements.items[0], subject, result);
        break;
    case LITERAL_CHAIN:
        return evaluate_chain(self, literal, result);
    case LITERAL_FLAGS:
        *result = (struct number){0};
        return join_flags(self, literal->elements, "an operand of '|'", result);
    default:
        return check_number(self.checker, literal, TYPE_DOUBLE, subject, result);
    }
    if (is_valid && literal->is_negated) {
        *result = negate(*result);
    }
    return is_valid;
}

bool evaluate_expression(struct checker *checker, const struct literal *literal,
                         const struct enumeration *enumeration, struct target target,
                         struct number *result)
{
    if (!evaluate((struct evaluator){checker, enumeration}, literal, target.subject, result)) {
        return false;
    }
    /* As in a store, a uint64 takes the bits of any integer, and for all else they have a sign. */
    if (!result->is_real && literal->kind != LITERAL_FLAGS) {
        struct number read = target.type->kind == TYPE_UINT64
                                 ? (struct number){.magnitude = bits_of(*result)}
                                 : number_of_integer((int64_t)bits_of(*result));
        read.names_family = result->names_family;
        *result = read;
    }
    return true;
}

uint64_t check_flags(struct checker *checker, const struct directive_block *block)
{
    const struct type *type = schema_simple_type(checker->schema, TYPE_UINT64);
    struct number flags = {0};
    for (size_t i = 0; i < block->directives.count; i++) {
        const struct directive *directive = block->directives.items[i];
        if (directive->kind == DIRECTIVE_FLAGS) {
            join_flags((struct evaluator){checker, NULL}, directive->value->elements, "'.flags'",
                       &flags);
            if (!fit_number(checker, flags, type, "'.flags'", directive->value->span)) {
                flags = (struct number){0};
            }
        }
    }
    return flags.magnitude;
}
