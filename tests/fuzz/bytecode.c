/* Loads the input as bytecode, with its size and checksum put right, and runs and translates it
 * if it verifies. */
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

static void read_line(const tk_script_line *line, void *unused) {
    char msgid[64];
    (void)unused;
    (void)tk_line_msgid(line, true, msgid, sizeof msgid);
    REQUIRE(tk_translation_check(NULL, line, NULL, 0) == TK_TRANSLATION_MISSING);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_sealed_bytecode(data, size);
    (void)tk_bytecode_lines(bytes, size, read_line, NULL);
    if (fuzz_run_bytecode(bytes, size) && !tk_bytecode_error(bytes, size)) {
        char *native = tk_native_source(&(tk_native_source_def){bytes, size, "fuzzed", false});
        REQUIRE(native != NULL);
        tk_source_free(native);
    }
    free(bytes);
    return 0;
}
