/* The host's side of spawning a tree. */
#include "gateway/queue.h"
#include "tree/encoding.h"

typedef struct order {
    ntl_entity parent;
    ntl_buffer bytes;
    ntl_entity *entities;
    ntl_status status;
    char *error;
} order;

static void carry_out(ntl_context *context, void *data)
{
    order *given = data;
    given->status = ntl_tree_spawn(context, given->parent, given->bytes.data, given->bytes.size,
                                   given->entities);
    if (given->status != NTL_OK) {
        memcpy(given->error, context->error, NTL_ERROR_BYTES);
    }
}

static ntl_status submit(ntl_gateway *gateway, const ntl_tree *tree, ntl_entity *entities)
{
    order given = {tree->parent, ntl_gateway_buffer(gateway), entities, .error = gateway->error};
    ntl_buffer unwanted = ntl_gateway_buffer(gateway);
    ntl_status status = ntl_tree_encode(tree, &given.bytes, gateway->error);
    if (status == NTL_OK && !entities) {
        given.entities = ntl_buffer_extend(&unwanted, tree->node_count * sizeof *entities);
        if (!given.entities) {
            status = ntl_note(gateway->error, NTL_NO_MEMORY, "%s", ntl_status_text(NTL_NO_MEMORY));
        }
    }
    if (status == NTL_OK) {
        status = ntl_call(gateway, carry_out, &given);
    }
    ntl_buffer_free(&unwanted);
    ntl_buffer_free(&given.bytes);
    return status == NTL_OK ? given.status : status;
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
    status = tree ? submit(gateway, tree, entities)
                  : ntl_note(gateway->error, NTL_INVALID, "the tree is NULL");
    return status == NTL_OK ? NTL_OK : ntl_refuse_as_noted(gateway, __func__, status);
}
