/* Messages whose type only the run tells, such as stored ones, and `typeof`. */
#ifndef NTLC_LOWER_MESSAGES_H
#define NTLC_LOWER_MESSAGES_H

#include "world.h"

/* The declared message that a value is or names, as a borrowed ntl_message. Its id is zero for any
 * other value. */
const char *borrowed_message(struct writer *writer, struct operand value);

/* Makes an argument fit for the next two, and adds to the condition on which it is no message. */
struct operand take_message(struct writer *writer, struct operand argument, struct text *misfit);
const char *message_id(struct writer *writer, struct operand message);
const char *message_address(struct writer *writer, struct operand message);

/* `send` of such a message. Returns the status. */
const char *send_any_message(struct writer *writer, const struct native_call *call,
                             struct operand *answer);

/* Likewise `forward`, also of a stored message whose type is known. */
const char *forward_any_message(struct writer *writer, const struct native_call *call);

/* `message.Name`. The first is for a field on which all messages agree, and gives the value. */
void get_common_field(struct writer *writer, struct operand message, struct operand name);
struct operand read_any_message(struct writer *writer, struct operand message, struct operand name);

/* The value once `typeof` has told which message it is. */
struct operand as_known_message(struct writer *writer, struct operand message,
                                struct value_type type);

struct operand write_typeof(struct writer *writer, struct operand value, struct value_type type);

#endif
