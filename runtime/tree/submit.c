/* The host's side of spawning a tree. */
#include "gateway/adapt.h"
#include "gateway/refusals.h"
#include "gateway/requests.h"
#include "tree/action.h"
#include "tree/encoding.h"
#include "tree/targets.h"

static bool check_messages(void *user, const ntl_type *type, void *value)
{
    ntl_gateway *gateway = user;
    return ntl_check_value(gateway->schema, type, value, "", "an initializer",
                           gateway->world->context.error) &&
           ntl_check_stored_messages(gateway, type, value);
}

/* An id that the host does not know is found out later. */
bool ntl_tree_fits_world(ntl_context *context, const ntl_tree_action *given)
{
    const ntl_host_schema *host = given->gateway->host;
    ntl_tree_reader reader = ntl_tree_begin(given->bytes.data, given->bytes.size);
    for (ntl_tree_record record; host->differs && ntl_tree_read(&reader, &record);) {
        ntl_initializer part = record.initializer;
        if (record.kind == NTL_RECORD_REFERENCE) {
            part = (ntl_initializer){record.reference.component, record.reference.offset,
                                     sizeof(ntl_entity), NULL};
        } else if (record.kind != NTL_RECORD_INITIALIZER || !part.size) {
            continue;
        }
        const ntl_type *owner =
            part.component ? ntl_type_of(host->schema, part.component) : host->schema->globals;
        if (owner &&
            (!ntl_check_kept(host, context, part.component, (size_t)part.offset + part.size) ||
             !ntl_visit_growing(ntl_given_slice(owner, &part), check_messages, given->gateway))) {
            return false;
        }
    }
    return true;
}

static ntl_status carry_out(ntl_context *context, void *data)
{
    const ntl_tree_action *given = data;
    if (!ntl_tree_fits_world(context, given)) {
        return NTL_MISMATCH;
    }
    return ntl_tree_spawn(context, given->tree->parent, given->bytes.data, given->bytes.size,
                          given->entities);
}

static ntl_status submit(ntl_gateway *gateway, const char *call, const ntl_tree *tree,
                         ntl_entity *entities)
{
    ntl_tree_action given = {tree, ntl_gateway_buffer(gateway), entities, gateway};
    ntl_buffer unwanted = ntl_gateway_buffer(gateway);
    ntl_status status = ntl_tree_encode(tree, &given.bytes, gateway->error);
    if (status == NTL_OK && !entities) {
        given.entities = ntl_buffer_extend(&unwanted, tree->node_count * sizeof *entities);
        if (!given.entities) {
            status = ntl_note(gateway->error, NTL_NO_MEMORY, "%s", ntl_status_text(NTL_NO_MEMORY));
        }
    }
    status = status == NTL_OK ? ntl_request_as(gateway, call, NTL_ACTION_TREE, carry_out, &given)
                              : ntl_refuse_as_noted(gateway, call, status);
    ntl_buffer_free(&unwanted);
    ntl_buffer_free(&given.bytes);
    return status;
}

ntl_status ntl_spawn_tree(ntl_gateway *gateway, const ntl_tree *tree, ntl_entity *entities)
{
    for (size_t i = 0; tree && entities && i < tree->node_count; i++) {
        entities[i] = 0;
    }
    ntl_status status = ntl_admit(gateway, __func__);
    if (status != NTL_OK) {
        return status;
    }
    return tree ? submit(gateway, __func__, tree, entities)
                : ntl_reject(gateway, __func__, "the tree is NULL");
}
