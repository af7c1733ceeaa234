/* Whether a test may keep a function's code from the arguments that it would fail on.
 *
 * A helper is analyzed for each call's types, but may have a branch for each of several types.
 * What fails behind a branch is therefore only a doubt, until all of the calls are known. */
#include "analysis.h"

/* A statement or a condition. */
struct site {
    size_t visits; /* One for each set of arguments that has reached it. */
};

struct doubt {
    const struct site *site;
    struct diagnostic *complaint; /* From the first visit that failed. */
    enum guard guard;             /* The weakest of those visits'. */
    bool is_sure;                 /* No other arguments would have made it right. */
    size_t failures;
    size_t last_visit;
};

static bool follows_type_test(const struct frame *frame)
{
    return frame->asks_types && frame->has_branched;
}

static bool is_sure(const struct frame *frame)
{
    return frame->is_speculating && !frame->is_loose && !follows_type_test(frame);
}

enum guard guard_of(const struct frame *frame)
{
    if (follows_type_test(frame)) {
        return GUARD_TAG;
    }
    enum guard guard = frame->is_speculating ? frame->guard : GUARD_NONE;
    return frame->is_chosen && guard < GUARD_CHOICE ? GUARD_CHOICE : guard;
}

bool may_blame(const struct frame *frame)
{
    enum guard guard = guard_of(frame);
    return guard <= GUARD_STATE || is_sure(frame) || (guard == GUARD_CHOICE && !frame->is_loose) ||
           (frame->lacks_name && !follows_type_test(frame));
}

void enter_branch(struct frame *frame)
{
    enum guard guard = frame->reads_tag ? GUARD_TAG : GUARD_STATE;
    frame->guard = guard > frame->guard ? guard : frame->guard;
}

static struct site *visit_site(struct analysis *analysis)
{
    struct frame *frame = &analysis->frame;
    if (!frame->site && analysis->is_reporting) {
        const char *key = arena_format(analysis->arena, "%p", frame->step);
        frame->site = map_get(&analysis->sites, key);
        if (!frame->site) {
            frame->site = ARENA_NEW(analysis->arena, struct site);
            map_put(analysis->arena, &analysis->sites, key, frame->site);
        }
        frame->site->visits++;
    }
    return frame->site;
}

void begin_step(struct analysis *analysis, const void *step)
{
    struct frame *frame = &analysis->frame;
    frame->step = step;
    frame->site = NULL;
    frame->is_speculating = frame->is_loose = frame->reads_tag = false;
    /* Unknown arguments may be what a branch is for, if a game really passes them. */
    if (frame->call.source && !analysis->is_in_library) {
        visit_site(analysis);
    }
}

void speculate(struct analysis *analysis, struct inferred value, bool is_loose)
{
    const uint32_t subjects = KIND_NIL | KINDS_NUMBER | KINDS_VECTOR | KIND_ENTITY | KIND_REFERENCE;
    analysis->frame.is_speculating = true;
    analysis->frame.is_loose |= is_loose;
    analysis->frame.reads_tag |= is_loose && (value.kinds & ~subjects);
    visit_site(analysis);
}

void anchor(struct analysis *analysis, struct inferred object, const char *name)
{
    uint32_t kinds = inferred_substance(object);
    const struct record *record = kinds == KIND_REFERENCE ? object.type->record : NULL;
    if (kinds == KIND_ENTITY) {
        const struct declaration *declaration = schema_find(analysis->schema, name);
        analysis->frame.is_loose &= !(declaration && declaration->kind == DECLARATION_COMPONENT) &&
                                    !builtin_find(SCOPE_ENTITY, name);
    } else if (analysis->frame.is_loose && record && record_find_field(record, name)) {
        analysis->frame.is_loose = names_several_types(analysis, name);
    }
}

static bool is_empty(const struct lua_expression *expression)
{
    return expression->kind == LUA_EXPRESSION_NIL ||
           (expression->kind == LUA_EXPRESSION_INTEGER && expression->as.integer == 0);
}

void note_comparison(struct analysis *analysis, const struct lua_expression *side,
                     const struct lua_expression *other)
{
    const struct lua_expression *root = indexed_root(without_parentheses(side));
    if (root->kind != LUA_EXPRESSION_NAME || !root->as.name.local || is_empty(other)) {
        return;
    }
    const struct known *frozen;
    const struct lua_local *local = root->as.name.local;
    const struct instance *owner = instance_owning(analysis->frame.instance, local, &frozen);
    const struct variable *variable = owner ? &owner->variables[local->index] : NULL;
    analysis->frame.reads_tag |=
        !variable || (variable->is_loose && !(variable->type.kinds & KIND_ENTITY));
}

void keep_doubt(struct analysis *analysis, struct diagnostic *complaint)
{
    enum guard guard = guard_of(&analysis->frame);
    const struct site *site = visit_site(analysis);
    const char *key = arena_format(analysis->arena, "%p:%u:%u", (const void *)site,
                                   (unsigned)complaint->span.start, (unsigned)complaint->code);
    struct doubt *doubt = map_get(&analysis->sites, key);
    if (!doubt) {
        doubt = ARENA_NEW(analysis->arena, struct doubt);
        *doubt = (struct doubt){.site = site, .complaint = complaint, .guard = guard};
        map_put(analysis->arena, &analysis->sites, key, doubt);
        ARRAY_PUSH(analysis->arena, &analysis->doubts, doubt);
    }
    if (guard < doubt->guard) {
        doubt->complaint = complaint;
        doubt->guard = guard;
    }
    doubt->is_sure |= is_sure(&analysis->frame);
    doubt->failures += doubt->last_visit != site->visits;
    doubt->last_visit = site->visits;
}

void settle_doubts(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->doubts.count; i++) {
        const struct doubt *doubt = analysis->doubts.items[i];
        const struct diagnostic *complaint = doubt->complaint;
        bool always_fails = doubt->failures == doubt->site->visits;
        /* An unguarded one has been heard already. */
        if (doubt->guard == GUARD_NONE || (doubt->guard > GUARD_STATE && !always_fails)) {
            continue;
        }
        bool stands = (always_fails && doubt->is_sure) || diagnostic_is_warning(complaint->code);
        struct diagnostic *verdict = diagnose(
            analysis->diagnostics, stands ? complaint->code : DIAGNOSTIC_DOUBTFUL_CALL,
            complaint->span, "%s%s", complaint->message, stands ? "" : ", if this call gets here");
        verdict->hint = complaint->hint;
        verdict->notes = complaint->notes;
    }
}
