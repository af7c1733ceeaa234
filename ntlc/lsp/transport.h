/* JSON messages on stdin and stdout, each after a header that gives its length. */
#ifndef NTLC_TRANSPORT_H
#define NTLC_TRANSPORT_H

#include <jansson.h>
#include <stdbool.h>

enum {
    /* Holds the largest source file, unless most of its bytes need an escape. */
    MAX_MESSAGE_BYTES = 64 * 1024 * 1024,
};

/* A zeroed one is ready. */
struct transport {
    char buffer[16 * 1024];
    size_t next;
    size_t end;
    bool is_closed;       /* The input has ended, or the output has failed. */
    json_error_t problem; /* Its text says why the last message was refused. */
};

/* Waits for a message, which the caller releases. Returns NULL if the transport has closed, or
 * after skipping what is no message. */
json_t *transport_receive(struct transport *transport);

bool transport_has_input(const struct transport *transport);

/* Takes over the reference. Does nothing for NULL. */
void transport_send(struct transport *transport, json_t *message);

#endif
