/* Sets up a fuzz target's first inputs, and holds helpers for the targets that read a format. */
#include "seeds.h"

#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    if (getenv("FUZZ_SEEDS")) {
        fuzz_make_seeds();
    }
    return 0;
}

void fuzz_add_seed(const void *bytes, size_t size) {
    static int count;
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%d", getenv("FUZZ_SEEDS"), count++);
    FILE *file = fopen(path, "wb");
    REQUIRE(bytes && file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

uint8_t *fuzz_copy(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + !size);
    REQUIRE(bytes);
    return memcpy(bytes, data, size);
}

void fuzz_on_error(tk_world *world, tk_status status, const char *message) {
    (void)world;
    REQUIRE(status != TK_OK && strlen(message) > 0);
}
