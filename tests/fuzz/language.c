/* Opens the input as a .mo file, and translates and checks some lines with it. The input is also
 * tried as a packed line. */
#include <string.h>

#include "seeds.h"
#include "support/mo_builder.h"

static const char *const lines[][2] = {{"a", "{n} {n|pie|pies} and {m|one {who}|{m} more}"},
                                       {"b", "{{{who}}} has {m:2}"},
                                       {"", "rope"}};

void fuzz_make_seeds(void) {
    static const mo_message messages[] = {
        MO_POLISH,
        MO_MESSAGE("a\4{n} pie\0{n} pies", "{n} {m|{who}|b|{m:1}}\0{n:0} {{\0}} {who} {m}"),
        MO_MESSAGE("b\4{{{who}}} has {m:2}", "{m:5} {who}"), MO_MESSAGE("rope", "lin\xC4\x99")};
    static const char packed[] = "\xFF"
                                 "a\xFF{n|{m:2}|{{{n}} }}\xFFn=3\xFFm=-9.995";
    uint8_t file[1024];
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        fuzz_add_seed(file,
                      build_mo(file, messages, sizeof messages / sizeof *messages, big_endian));
    }
    fuzz_add_seed(packed, sizeof packed - 1);
}

/* A short buffer gets the start of what a long one does. */
static void translate_twice(const tk_language *language, const char *message) {
    size_t length = tk_translate(language, message, NULL, 0);
    char *whole = malloc(length + 1);
    char part[7];
    REQUIRE(tk_translate(language, message, whole, length + 1) == length &&
            strlen(whole) == length);
    REQUIRE(tk_translate(language, message, part, sizeof part) == length);
    REQUIRE(strncmp(whole, part, strlen(part)) == 0);
    free(whole);
}

static void try_lines(const tk_language *language) {
    static const char *const counts[] = {"1", "22", "0", "-1.5", "99999999999999999999999"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        char text[160];
        tk_script_line line = {.kind = *lines[i][0] ? TK_LINE_SPEECH : TK_LINE_STRING,
                               .id = lines[i][0],
                               .pattern = lines[i][1]};
        bool is_good =
            tk_translation_check(language, &line, text, sizeof text) == TK_TRANSLATION_GOOD;
        REQUIRE(is_good == !*text);
        for (size_t n = 0; n < sizeof counts / sizeof *counts; n++) {
            const tk_line_value values[] = {{"n", counts[n]}, {"m", counts[n]}, {"who", "rope"}};
            REQUIRE(tk_line_pack(line.id, line.pattern, values, 3, text, sizeof text) <
                    sizeof text);
            translate_twice(language, text);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_copy(data, size);
    char *message = calloc(size + 1, 1);
    tk_language language = {0};
    if (!tk_language_init(&language, bytes, size)) {
        try_lines(&language);
    }
    translate_twice(&language, memcpy(message, data, size));
    free(message);
    free(bytes);
    return 0;
}
