/* Loads the input as bytecode, with its size and checksum put right, and runs it if it verifies. */
#include "core/base/crc32.h"
#include "scripts.h"
#include "vm/bytecode_reader.h"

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

static void write_word(uint8_t *at, uint32_t word) {
    for (int i = 0; i < 4; i++) {
        at[i] = (uint8_t)(word >> 8 * i);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_copy(data, size);
    if (size >= TK_HEADER_SIZE) {
        write_word(bytes + TK_HEADER_FILE_SIZE, (uint32_t)size);
        write_word(bytes + TK_HEADER_CHECKSUM,
                   tk_crc32(0, bytes + TK_HEADER_GLOBAL_WORDS, size - TK_HEADER_GLOBAL_WORDS));
    }
    (void)fuzz_run_bytecode(bytes, size);
    free(bytes);
    return 0;
}
