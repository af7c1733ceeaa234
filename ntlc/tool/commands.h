/* The commands of the ntl program. Each is called as `main` is, with "ntl NAME" as its first
 * argument, and returns the exit status. */
#ifndef NTL_TOOL_COMMANDS_H
#define NTL_TOOL_COMMANDS_H

enum {
    EXIT_WRONG_CALL = 2
};

int command_new(int count, char **arguments);

#endif
