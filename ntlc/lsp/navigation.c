/* From a name to its definition, and to every other place that has it. */
#include "server.h"

enum {
    HIGHLIGHT_READ = 2,
    HIGHLIGHT_WRITE = 3,
};

/* Unlike other locals, a handler's `self` and `msg` are declared nowhere but by their types. */
static struct span definition_of(const struct index *index, const struct meaning *meaning)
{
    if (!meaning->local || !meaning->local->is_implicit) {
        return meaning->definition;
    }
    struct possibilities types = possibilities_of_local(index->typing, meaning->local);
    const struct record *record = types.types.count ? record_of(types.types.items[0]) : NULL;
    return record ? record->declaration.span : (struct span){0};
}

/* A script that two handlers share, or a file that two roots do, is indexed twice. */
static void add_location(struct request *request, json_t *locations, struct map *seen,
                         struct span span)
{
    if (span.source && !map_add(request->arena, seen, place_key(request->arena, span), request)) {
        json_array_append_new(locations, encode_location(request->server, span));
    }
}

json_t *on_definition(struct request *request)
{
    struct cursor cursor;
    if (!request_cursor(request, &cursor)) {
        return NULL;
    }
    json_t *locations = json_array();
    struct map seen = {0};
    const struct project *project = cursor.build->compilation.project;
    for (size_t i = 0; i < project->links.count; i++) {
        if (span_touches(project->links.items[i].path, cursor.source, cursor.offset)) {
            add_location(request, locations, &seen,
                         (struct span){project->links.items[i].target, 0, 0});
        }
    }
    const struct index *index = build_index(cursor.build);
    for (size_t i = 0; i < index->mentions.count; i++) {
        const struct mention *mention = index->mentions.items[i];
        if (mention->site != SITE_SENDING &&
            span_touches(mention->span, cursor.source, cursor.offset)) {
            add_location(request, locations, &seen, definition_of(index, &mention->meaning));
        }
    }
    return locations;
}

const struct mention *request_mention(struct request *request, struct cursor *cursor)
{
    const struct mention *mention =
        request_cursor(request, cursor)
            ? mention_at(build_index(cursor->build), cursor->source, cursor->offset)
            : NULL;
    return mention && has_meaning(&mention->meaning) ? mention : NULL;
}

json_t *on_references(struct request *request)
{
    struct cursor cursor;
    const struct mention *asked = request_mention(request, &cursor);
    if (!asked) {
        return NULL;
    }
    bool wants_definition =
        json_is_true(member_at(request->parameters, "context.includeDeclaration"));
    const struct source *home = asked->meaning.definition.source;
    build_list builds = builds_reaching(request->server, (home ? home : cursor.source)->identity);
    json_t *locations = json_array();
    struct map seen = {0};
    for (size_t i = 0; i < builds.count; i++) {
        const struct index *index = build_index(builds.items[i]);
        for (size_t j = 0; j < index->mentions.count; j++) {
            const struct mention *mention = index->mentions.items[j];
            if (is_same_meaning(&mention->meaning, &asked->meaning) &&
                (wants_definition || mention->site != SITE_DEFINITION)) {
                add_location(request, locations, &seen, mention->span);
            }
        }
    }
    return locations;
}

json_t *on_highlight(struct request *request)
{
    struct cursor cursor;
    const struct mention *asked = request_mention(request, &cursor);
    if (!asked) {
        return NULL;
    }
    const struct index *index = build_index(cursor.build);
    json_t *highlights = json_array();
    struct span last = {0};
    for (size_t i = 0; i < index->mentions.count; i++) {
        const struct mention *mention = index->mentions.items[i];
        if (mention->span.source == cursor.source && mention->site != SITE_SENDING &&
            is_same_meaning(&mention->meaning, &asked->meaning) &&
            !is_same_place(last, mention->span)) {
            last = mention->span;
            json_array_append_new(
                highlights,
                json_pack("{so si}", "range", encode_range(last), "kind",
                          mention->site == SITE_DEFINITION ? HIGHLIGHT_WRITE : HIGHLIGHT_READ));
        }
    }
    return highlights;
}
