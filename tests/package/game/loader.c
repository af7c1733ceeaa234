/* usage: loader LIBRARY
 * Finds everything by name, as another language does, and prints each schema's first prototype. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_PROTOTYPE = 0x3000000
};

/* ISO C has no cast from an object pointer to a function pointer. */
static void *find(void *library, const char *name, void *function)
{
    void *symbol = library ? dlsym(library, name) : NULL;
    memcpy(function, &symbol, sizeof symbol);
    return symbol;
}

int main(int argument_count, char **arguments)
{
    const void *(*schema_at)(size_t index);
    const char *(*name_of)(const void *schema, uint32_t id);
    void *library = argument_count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (!find(library, "ntl_library_schema", &schema_at) ||
        !find(library, "ntl_name_of", &name_of)) {
        fprintf(stderr, "%s\n", argument_count == 2 ? dlerror() : "usage: loader LIBRARY");
        return 1;
    }
    for (size_t i = 0; schema_at(i); i++) {
        printf("%zu: %s\n", i, name_of(schema_at(i), FIRST_PROTOTYPE));
    }
    return 0;
}
