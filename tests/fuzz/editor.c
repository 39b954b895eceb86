/* Gives the input to the formatter, and types it into the language server, which is asked every
 * question at places that the input picks. */
#include <string.h>

#include "lsp/lsp.h"
#include "protocol/framing.h"
#include "scripts.h"

static void add_seed(const uint8_t *source, size_t size) {
    fuzz_add_seed(source, size);
}

void fuzz_make_seeds(void) {
    fuzz_each_test_script(add_seed);
}

static void ignore_diagnostic(const tk_diagnostic *diagnostic, void *user) {
    (void)diagnostic, (void)user;
}

static char *format(const char *source) {
    return tk_source_format(
        &(tk_compile_def){.source = source, .on_diagnostic = ignore_diagnostic});
}

/* The code is what lies between the header's checksum and the tagged sections. */
static size_t end_of_code(tk_bytecode bytecode) {
    size_t end = 48;
    for (size_t i = 24; i < 48; i++) {
        end += (size_t)bytecode.bytes[i] << 8 * (i % 4);
    }
    return end;
}

static void check_formatter(const char *source) {
    char *once = format(source);
    if (!once) {
        return;
    }
    char *twice = format(once);
    REQUIRE(twice && !strcmp(once, twice));
    tk_bytecode before = fuzz_compile((const uint8_t *)source, strlen(source));
    tk_bytecode after = fuzz_compile((const uint8_t *)once, strlen(once));
    REQUIRE(!before.bytes == !after.bytes);
    REQUIRE(!before.bytes ||
            (end_of_code(before) <= after.size &&
             !memcmp(before.bytes + 16, after.bytes + 16, end_of_code(before) - 16)));
    tk_bytecode_free(before);
    tk_bytecode_free(after);
    tk_source_free(once);
    tk_source_free(twice);
}

static void count_answer(json_t *message, void *count) {
    REQUIRE(message);
    *(int *)count += json_object_get(message, "id") != NULL;
    json_decref(message);
}

static json_t *random_position(uint32_t *state, uint32_t lines) {
    *state = *state * 1664525U + 1013904223U;
    return json_pack("{si si}", "line", (int)((*state >> 8) % lines), "character",
                     (int)(*state >> 27));
}

/* Every message has every field, and the server takes those that it needs. */
static void send_at_random(tk_lsp *server, const char *method, json_t *text, uint32_t *state,
                           uint32_t lines) {
    json_t *at = random_position(state, lines);
    json_t *range = json_pack("{sO so}", "start", at, "end",
                              *state & 0x100 ? json_incref(at) : random_position(state, lines));
    json_t *params =
        json_pack("{s{ss sO} so so ss s[{sO ss}]}", "textDocument", "uri", "file:///game.tks",
                  "text", text, "position", at, "range", range, "newName", "n", "contentChanges",
                  "range", range, "text", *state & 0x200 ? ".\xF0\x9F\x98\x80(" : "\r");
    REQUIRE(tk_lsp_handle(server, json_pack("{ss so so*}", "method", method, "params", params, "id",
                                            strstr(method, "/did") ? NULL : json_integer(1))));
}

static void check_server(const uint8_t *data, size_t size) {
    static const char *const questions[] = {
        "textDocument/codeAction", "textDocument/completion",     "textDocument/definition",
        "textDocument/hover",      "textDocument/documentSymbol", "textDocument/formatting",
        "textDocument/references", "textDocument/rename",         "textDocument/signatureHelp",
        "workspace/symbol"};
    uint32_t state = 0;
    uint32_t lines = 2;
    for (size_t i = 0; i < size; i++) {
        state = state * 31 + data[i];
        lines += data[i] == '\n';
    }
    int answers = 0;
    tk_lsp *server =
        tk_lsp_create(&(tk_lsp_def){fuzz_modules, FUZZ_MODULE_COUNT, count_answer, &answers, true});
    json_t *text = tk_json_bytes((const char *)data, size);
    REQUIRE(
        tk_lsp_handle(server, json_pack("{ss si s{s{s{s{sb}}}}}", "method", "initialize", "id", 0,
                                        "params", "capabilities", "textDocument", "documentSymbol",
                                        "hierarchicalDocumentSymbolSupport", (int)(size & 1))));
    for (int round = 0; round < 2; round++) {
        send_at_random(server, round ? "textDocument/didChange" : "textDocument/didOpen", text,
                       &state, lines);
        tk_lsp_publish(server);
        for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
            answers = 0;
            send_at_random(server, questions[i], text, &state, lines);
            REQUIRE(answers == 1);
        }
    }
    json_decref(text);
    (void)tk_lsp_destroy(server);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *source = calloc(1, size + 1);
    REQUIRE(source);
    check_formatter(size ? memcpy(source, data, size) : source);
    check_server(data, size);
    free(source);
    return 0;
}
