/* All that the language server asks of the operating system, besides the text of files. */
#ifndef NTLC_SYSTEM_H
#define NTLC_SYSTEM_H

#include "arena.h"

/* Sets the process up for a long life: a write to a client that has gone then merely fails. */
void system_start(void);

/* Waits for some of stdin. Returns zero at its end. */
size_t system_read(char *bytes, size_t capacity);
bool system_has_input(void);
bool system_write(const char *bytes, size_t size);

/* The absolute path without links, dots or doubled slashes. The file need not exist. */
const char *system_real_path(struct arena *arena, const char *path);

/* An odd number that changes when the file does, or zero if there is no file. */
uint64_t system_stamp(const char *path);

/* The names in a folder that do not start with a dot, in order. A folder's ends in a slash. */
string_list system_list(struct arena *arena, const char *folder);

#endif
