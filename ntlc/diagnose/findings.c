/* The order in which libraries, handlers and tests are analyzed and checked. */
#include "findings.h"

#include "functions.h"
#include "guards.h"
#include "instances.h"
#include "mod_names.h"
#include "names.h"
#include "stored_fields.h"

/* A chunk, with the instances that its checks start from. */
struct root {
    const struct lua_function *chunk;
    const struct handler *handler;
    const struct library *library;
    struct function_instance *compiled; /* Or NULL. */
    struct function_instance *lenient;  /* NULL if the compiled one leaves nothing out. */
    instance_list exports;
};

typedef ARRAY(struct root) root_list;

static void check_loading(struct checker *checker, const struct library *library)
{
    const struct frozen_library *run = &checker->libraries[library->declaration.index];
    /* A declaration with an error may have given it a wrong constant. */
    if (run->stops_world && !checker->schema->has_errors) {
        diagnose(checker->diagnostics, DIAGNOSTIC_FAILING_LIBRARY, run->place,
                 "%s '%s' fails as it loads: %.500s", library->is_module ? "module" : "library",
                 library->declaration.name, run->failure);
    }
}

/* A library that ends without a `return` has most likely lost it. */
static void check_result(struct checker *checker, const struct library *library)
{
    const lua_statement_list *statements = &library->chunk->body->statements;
    if (checker->libraries[library->declaration.index].value.kind == FROZEN_NIL &&
        (!statements->count ||
         statements->items[statements->count - 1]->kind != LUA_STATEMENT_RETURN)) {
        diagnose(checker->diagnostics, DIAGNOSTIC_TYPE_MISMATCH, library->declaration.span,
                 "library '%s' returns nothing", library->declaration.name)
            ->hint = "end it with a line such as 'return { roll = roll }'";
    }
}

static void check_from(struct checker *checker, struct function_instance *instance,
                       uint8_t exemptions)
{
    if (instance) {
        check_instance(checker, (struct entry){instance, .exemptions = exemptions});
        check_postponed(checker);
    }
}

static void check_root(struct checker *checker, const struct root *root)
{
    uint8_t exemptions = root->library ? IN_LIBRARY : 0;
    size_t errors = checker->diagnostics->error_count;
    checker->is_in_test = !root->handler && !root->library;
    check_from(checker, root->compiled, exemptions);
    check_from(checker, root->lenient, exemptions);
    if (!root->chunk->is_mended) {
        checker->frame = (struct frame){.entry.exemptions = exemptions};
        check_names(checker, root->chunk, root->handler);
    }
    if (root->library && checker->diagnostics->error_count == errors) {
        check_loading(checker, root->library);
    }
    if (root->library) {
        check_result(checker, root->library);
    }
    /* In its chunk a library's table is unknown. Its functions see it as it was left. */
    for (size_t i = 0; i < root->exports.count; i++) {
        check_from(checker, root->exports.items[i], exemptions);
    }
}

static void analyze_handlers(struct checker *checker)
{
    struct findings *findings = checker->findings;
    const handler_list *handlers = &checker->schema->handlers;
    findings->compiled = begin_analysis(checker->arena, checker->schema, checker->libraries);
    for (size_t i = 0; i < handlers->count; i++) {
        if (handlers->items[i]->chunk) {
            findings->handlers[i] = add_handler(findings->compiled, handlers->items[i], false);
        }
    }
    finish_analysis(findings->compiled);
    for (size_t i = 0; i < handlers->count; i++) {
        gather_instances(checker, findings->handlers[i], true);
    }
    gather_instances(checker, error_describer(findings->compiled), true);
    mark_stored_fields(checker);
}

static void add_root(struct checker *checker, root_list *roots, struct root root)
{
    if (!root.chunk) {
        return;
    }
    if (!root.compiled || root.compiled->checked->is_incomplete) {
        root.lenient = add_lenient_chunk(checker->findings->lenient, root.chunk, root.handler);
    }
    if (root.library) {
        root.exports = add_lenient_exports(checker->findings->lenient, root.library);
    }
    ARRAY_PUSH(checker->arena, roots, root);
}

static root_list analyze_rest(struct checker *checker)
{
    const struct schema *schema = checker->schema;
    root_list roots = {0};
    for (size_t i = schema->module_count; i < schema->libraries.count; i++) {
        const struct library *library = schema->libraries.items[i];
        add_root(checker, &roots, (struct root){library->chunk, .library = library});
    }
    for (size_t i = 0; i < schema->handlers.count; i++) {
        const struct handler *handler = schema->handlers.items[i];
        add_root(
            checker, &roots,
            (struct root){handler->chunk, handler, .compiled = checker->findings->handlers[i]});
    }
    for (size_t i = 0; i < schema->stray_handlers.count; i++) {
        const struct handler *handler = schema->stray_handlers.items[i];
        add_root(checker, &roots, (struct root){handler->chunk, .handler = handler});
    }
    for (size_t i = 0; i < schema->tests.count; i++) {
        add_root(checker, &roots, (struct root){.chunk = schema->tests.items[i]->chunk});
    }
    finish_lenient_analysis(checker->findings->lenient);
    /* Libraries come last, so that an instance that a handler or a test also reaches counts as
     * used. */
    for (size_t i = roots.count; i-- > 0;) {
        gather_instances(checker, roots.items[i].lenient, !roots.items[i].library);
        for (size_t j = 0; j < roots.items[i].exports.count; j++) {
            gather_instances(checker, roots.items[i].exports.items[j], false);
        }
    }
    return roots;
}

static struct findings *find_all(const struct schema *schema,
                                 const struct frozen_library *libraries,
                                 struct diagnostics *diagnostics, bool is_checked)
{
    struct arena *arena = diagnostics->arena;
    struct findings *findings = ARENA_NEW(arena, struct findings);
    findings->schema = schema;
    findings->handlers = ARENA_NEW_ARRAY(arena, struct function_instance *, schema->handlers.count);
    struct checker checker = {findings,
                              schema,
                              libraries,
                              arena,
                              diagnostics,
                              .discarded = {.arena = arena},
                              .held = {.arena = arena}};
    check_mod_names(diagnostics, schema);
    bool has_bodies = false;
    for (size_t i = 0; i < schema->handlers.count; i++) {
        has_bodies |= schema->handlers.items[i]->chunk != NULL;
    }
    if (!has_bodies &&
        schema->libraries.count + schema->stray_handlers.count + schema->tests.count == 0) {
        return findings;
    }
    if (has_bodies && diagnostics->error_count == 0) {
        analyze_handlers(&checker);
    }
    findings->lenient = begin_lenient_analysis(arena, schema, libraries, findings->compiled);
    root_list roots = analyze_rest(&checker);
    if (is_checked) {
        return findings;
    }
    for (size_t i = 0; i < schema->module_count; i++) {
        check_loading(&checker, schema->libraries.items[i]);
    }
    for (size_t i = 0; i < roots.count; i++) {
        check_root(&checker, &roots.items[i]);
    }
    report_deferred(&checker);
    return findings;
}

struct findings *diagnose_lua(const struct schema *schema, const struct frozen_library *libraries,
                              struct diagnostics *diagnostics)
{
    return find_all(schema, libraries, diagnostics, false);
}

struct findings *analyze_lua(const struct schema *schema, const struct frozen_library *libraries,
                             struct diagnostics *diagnostics)
{
    return find_all(schema, libraries, diagnostics, true);
}
