/* usage: fuzz_TARGET FILE...
 *
 * Stands in for libFuzzer in the other builds: gives the target each file once. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

static void try_file(const char *path)
{
    printf("%s\n", path);
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    long length = ftell(file);
    REQUIRE(length >= 0 && fseek(file, 0, SEEK_SET) == 0);
    size_t size = (size_t)length;
    uint8_t *data = malloc(size > 0 ? size : 1);
    REQUIRE(data && fread(data, 1, size, file) == size);
    fclose(file);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        try_file(arguments[i]);
    }
    return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
