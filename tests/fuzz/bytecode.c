/* Loads the input as bytecode, with its size and checksum put right, and runs it if it verifies. */
#include "scripts.h"

static void add_compiled(const uint8_t *source, size_t size) {
    tk_bytecode bytecode = fuzz_compile(source, size);
    if (bytecode.bytes) {
        fuzz_add_seed(bytecode.bytes, bytecode.size);
    }
    tk_bytecode_free(bytecode);
}

void fuzz_make_seeds(void) {
    fuzz_each_test_script(add_compiled);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_sealed_bytecode(data, size);
    (void)fuzz_run_bytecode(bytes, size);
    free(bytes);
    return 0;
}
