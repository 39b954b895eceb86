/* What the fingerprint and the identity of bytecode depend on, and its tagged sections. */
#include "core/base/byte_stream.h"
#include "core/base/crc32.h"
#include "support/script.h"
#include "vm/bytecode_reader.h"

/* Only the numbers in the result can be used, since the bytecode is freed. */
static tk_bytecode_reader summary_of(const char *path, const char *source) {
    static const tk_module *const modules[] = {&tk_core_module,   &tk_timer_module,
                                               &tk_string_module, &tk_math_module,
                                               &tk_entity_module, &tk_stage_module};
    tk_bytecode_reader reader;
    tk_bytecode bytecode = tk_compile(&(tk_compile_def){
        .path = path, .source = source, .modules = modules, .module_count = COUNT_OF(modules)});
    assert_null(tk_verify_bytecode(&reader, bytecode.bytes, bytecode.size));
    tk_bytecode_free(bytecode);
    return reader;
}

static uint32_t fingerprint_of_file(const char *name) {
    static char source[8192];
    source[read_beside(__FILE__, name, source, sizeof source)] = '\0';
    return summary_of(name, source).fingerprint;
}

/* A version 1 save loads only against the same fingerprint. */
static void the_code_is_what_release_1_0_0_generated(void **state) {
    (void)state;
    assert_int_equal(fingerprint_of_file("every_form.tks"), 0x60DC1943U);
    assert_int_equal(fingerprint_of_file("../vm/version1.tks"), 0x1DDD6958U);
}

static const char plain[] = "dim a, b as long\n"
                            "sub wait Go(n as long)\n"
                            "a = 1\nb = 1\nstart Sin(1)\nwait Go(2)\n"
                            "end sub";

static void the_identity_ignores_how_a_script_is_written(void **state) {
    static const char respelled[] = "' A comment.\r\n\r\nDIM a AS LONG\nDIM b AS LONG\n"
                                    "SUB WAIT Go (n AS LONG)\n"
                                    "  CONST TWO = 2\n  A = 1 ' one\n\n  B=1\n  START SIN 1\n"
                                    "  WAIT GO TWO\n"
                                    "END SUB\n";
    (void)state;
    assert_int_equal(summary_of("a.tks", plain).identity,
                     summary_of("rooms/b.tks", respelled).identity);
}

static void names_and_marks_change_only_the_identity(void **state) {
    static const char *const edits[][2] = {
        {"dim a, c as long\nsub wait Go(n as long)\n", "a = 1\nc = 1\nstart Sin(1)\nwait Go(2)"},
        {"dim b, a as long\nsub wait Go(n as long)\n", "b = 1\na = 1\nstart Sin(1)\nwait Go(2)"},
        {"dim a, b as long\nsub wait Go(m as long)\n", "a = 1\nb = 1\nstart Sin(1)\nwait Go(2)"},
        {"dim a, b as long\nsub wait Do(n as long)\n", "a = 1\nb = 1\nstart Sin(1)\nwait Do(2)"},
        {"dim a, b as long was c\nsub wait Go(n as long)\n", "a=1\nb=1\nstart Sin(1)\nwait Go(2)"},
        {"dim a, b as long\nsub wait Go(n as long)\n", "a=1\nb=1\nstart Sin(1)\nwait Go(2) #m"}};
    (void)state;
    tk_bytecode_reader before = summary_of("a.tks", plain);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        char source[200];
        (void)snprintf(source, sizeof source, "%s%s\nend sub", edits[i][0], edits[i][1]);
        tk_bytecode_reader after = summary_of("a.tks", source);
        assert_int_equal(after.fingerprint, before.fingerprint);
        assert_int_not_equal(after.identity, before.identity);
    }
}

static void keep_code(const tk_diagnostic *diagnostic, void *user) {
    (void)snprintf(user, 32, "%s", diagnostic->code);
}

static size_t repeat(char *out, size_t at, const char *text, int times) {
    for (; times > 0; times--, at += strlen(text)) {
        memcpy(out + at, text, strlen(text) + 1);
    }
    return at;
}

/* Each of 31,000 waits interrupts the same 190 temporaries. */
static void symbols_that_are_too_big_are_left_out(void **state) {
    static char source[1 << 18];
    char code[32] = "";
    tk_bytecode_reader reader;
    (void)state;
    size_t at = repeat(source, 0, "dim g as long\nfunction wait F() as long\nreturn ", 1);
    at = repeat(source, at, "F2(g, g, g, g, g, g, g, g, g, g, ", 19);
    at = repeat(source, at, "[", 1);
    at = repeat(source, at, "wait F,", 31000);
    at = repeat(source, at, "].Length", 1);
    at = repeat(source, at, ")", 19);
    (void)repeat(source, at,
                 "\nend function\nfunction F2(a, b, c, d, e, f, g, h, i, j, k as long) as long\n"
                 "return 0\nend function",
                 1);
    tk_bytecode bytecode =
        tk_compile(&(tk_compile_def){.source = source, .on_diagnostic = keep_code, .user = code});
    assert_string_equal(code, "too-big");
    assert_null(tk_verify_bytecode(&reader, bytecode.bytes, bytecode.size));
    assert_null(reader.symbols);
    assert_int_equal(reader.identity, reader.fingerprint);
    tk_bytecode_free(bytecode);
}

/* Verifies the bytecode with other tagged sections: one for each tag, which holds the debug section
 * or else the symbols. `change` is added to the word of the symbols at `offset`. */
static const char *fault_with(const char *tags, size_t offset, uint32_t change) {
    static uint8_t file[2048];
    tk_bytecode_reader reader;
    tk_bytecode bytecode = compile_source(plain, NULL);
    tk_writer out = {file, sizeof file, 0};
    assert_null(tk_verify_bytecode(&reader, bytecode.bytes, bytecode.size));
    tk_emit_bytes(&out, bytecode.bytes,
                  (size_t)(reader.sections[TK_SECTION_STARTS] - reader.header) +
                      tk_section_size(&reader, TK_SECTION_STARTS));
    for (; *tags; tags += TK_TAG_SIZE) {
        size_t start = tk_begin_section(&out, tags);
        if (*tags == 'D') {
            tk_emit_bytes(&out, reader.sections[TK_SECTION_DEBUG],
                          tk_section_size(&reader, TK_SECTION_DEBUG));
        } else {
            tk_emit_bytes(&out, reader.symbols, reader.symbols_size);
            tk_patch_word(&out, start + offset, tk_read32(reader.symbols + offset) + change);
        }
        tk_end_section(&out, start);
    }
    tk_bytecode_free(bytecode);
    assert_true(out.size <= out.capacity);
    tk_patch_word(&out, TK_HEADER_FILE_SIZE, (uint32_t)out.size);
    tk_patch_word(&out, TK_HEADER_CHECKSUM,
                  tk_crc32(0, file + TK_HEADER_GLOBAL_WORDS, out.size - TK_HEADER_GLOBAL_WORDS));
    const char *fault = tk_bytecode_error(file, out.size);
    return fault ? fault : "";
}

static void tagged_sections_may_be_added_but_not_damaged(void **state) {
    (void)state;
    assert_string_equal(fault_with("DBUG", 0, 0), "");
    assert_string_equal(fault_with("notesymbDBUGmore", 0, 0), "");
    assert_non_null(strstr(fault_with("DBUGNOTE", 0, 0), "newer release"));
    assert_non_null(strstr(fault_with("symb", 0, 0), "missing"));
    assert_non_null(strstr(fault_with("DBUGsymbsymb", 0, 0), "repeated"));
    assert_non_null(strstr(fault_with("DBUGsymb", 0, 1000), "symbols"));
    assert_non_null(strstr(fault_with("DBUGsymb", 12, 1), "symbols")); /* the last offset */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_is_what_release_1_0_0_generated),
        cmocka_unit_test(the_identity_ignores_how_a_script_is_written),
        cmocka_unit_test(names_and_marks_change_only_the_identity),
        cmocka_unit_test(symbols_that_are_too_big_are_left_out),
        cmocka_unit_test(tagged_sections_may_be_added_but_not_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
