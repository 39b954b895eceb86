/* Compiles the input. Whatever compiles must pass the verifier, and is run. */
#include "scripts.h"

static void add_source(const uint8_t *source, size_t size) {
    fuzz_add_seed(source, size);
}

void fuzz_make_seeds(void) {
    fuzz_each_test_script(add_source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tk_bytecode bytecode = fuzz_compile(data, size);
    if (bytecode.bytes) {
        REQUIRE(fuzz_run_bytecode(bytecode.bytes, bytecode.size));
    }
    tk_bytecode_free(bytecode);
    return 0;
}
