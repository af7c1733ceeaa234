/* Runs the topic that is named on the command line, in the working folder. */
#include "rig.h"

#include <stdio.h>

int main(int argument_count, char **arguments)
{
    const struct {
        const char *name;
        int (*run)(void);
    } topics[] = {
        {"app", test_app},         {"assets", test_assets},   {"bindings", test_bindings},
        {"content", test_content}, {"drawing", test_drawing}, {"input", test_input},
        {"options", test_options}, {"picture", test_picture}, {"reloading", test_reloading},
        {"text", test_text},
    };
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    /* A real controller must not join in. */
    SDL_setenv("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x1209/0x0001", 1);

    size_t index = 0;
    while (index < SDL_arraysize(topics) &&
           (argument_count != 2 || strcmp(arguments[1], topics[index].name) != 0)) {
        index++;
    }
    if (index == SDL_arraysize(topics)) {
        fprintf(stderr, "usage: %s TOPIC, for a TOPIC_test.c\n", arguments[0]);
        return 2;
    }
    return topics[index].run() != 0;
}
