ntl_add_runtime_layer(ntl_trace
    abridge.c
    calls.c
    changes.c
    chrome.c
    log.c
    phrases.c
    printer.c
    records.c
    senders.c
    times.c
    tracer.c)
target_link_libraries(ntl_trace PRIVATE ntl_xxhash)
