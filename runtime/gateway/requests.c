#include "gateway/requests.h"

#include "gateway/enqueue.h"
#include "gateway/refusals.h"

/* Runs `function` on a copy of `size` bytes of `copied`, or else on `shared`. */
static ntl_status submit_function(ntl_gateway *gateway, const char *call, ntl_action_kind kind,
                                  ntl_host_function *function, const void *copied, size_t size,
                                  void *shared)
{
    ntl_status status = ntl_admit(gateway, call);
    if (status != NTL_OK) {
        return status;
    }
    if (!function || (size && !copied) || size > SIZE_MAX / 2) {
        return ntl_reject(gateway, call, "the function or its data is NULL");
    }
    ntl_run_payload *payload =
        ntl_queue_begin(gateway, (ntl_action){.kind = (uint8_t)kind}, sizeof *payload + size);
    if (!payload) {
        return ntl_refuse_call(gateway, call, NTL_NO_MEMORY);
    }
    payload->function = function;
    payload->data = size ? memcpy(payload->copy, copied, size) : shared;
    return ntl_queue_commit(gateway);
}

ntl_status ntl_run(ntl_gateway *gateway, ntl_host_function *function, const void *data, size_t size)
{
    return submit_function(gateway, __func__, NTL_ACTION_RUN, function, data, size, NULL);
}

ntl_status ntl_observe(ntl_gateway *gateway, ntl_host_function *function, const void *data,
                       size_t size)
{
    return submit_function(gateway, __func__, NTL_ACTION_ASK, function, data, size, NULL);
}

static void publish_frame(ntl_context *context, void *data)
{
    (void)data;
    ntl_frames_publish(&ntl_world_of(context)->frames, context);
}

ntl_status ntl_publish_frame(ntl_gateway *gateway)
{
    return submit_function(gateway, __func__, NTL_ACTION_ASK, publish_frame, NULL, 0, NULL);
}

ntl_status ntl_call(ntl_gateway *gateway, ntl_host_function *function, void *data)
{
    ntl_status status = submit_function(gateway, __func__, NTL_ACTION_RUN, function, NULL, 0, data);
    return status == NTL_OK ? ntl_flush(gateway) : status;
}

ntl_status ntl_ask(ntl_gateway *gateway, const char *call, ntl_host_function *function, void *data)
{
    ntl_status status = submit_function(gateway, call, NTL_ACTION_ASK, function, NULL, 0, data);
    return status == NTL_OK ? ntl_flush(gateway) : status;
}

ntl_status ntl_inspect(ntl_gateway *gateway, ntl_host_function *function, void *data)
{
    return ntl_ask(gateway, __func__, function, data);
}

static void run_request(ntl_context *context, void *data)
{
    ntl_request_call *own = data;
    context->dispatch.budget.caller = NTL_CALLER_RUNTIME;
    own->status = own->function(context, own->data);
    if (own->status != NTL_OK) {
        memcpy(own->error, context->error, NTL_ERROR_BYTES);
    }
}

ntl_status ntl_request_as(ntl_gateway *gateway, const char *call, ntl_action_kind kind,
                          ntl_request_function *function, void *data)
{
    ntl_request_call own = {function, data, gateway ? gateway->error : NULL, NTL_OK};
    ntl_status status = submit_function(gateway, call, kind, run_request, NULL, 0, &own);
    status = status == NTL_OK ? ntl_flush(gateway) : status;
    return own.status == NTL_OK ? status : ntl_refuse_as_noted(gateway, call, own.status);
}

ntl_status ntl_request(ntl_gateway *gateway, const char *call, ntl_request_function *function,
                       void *data)
{
    return ntl_request_as(gateway, call, NTL_ACTION_ASK, function, data);
}
