/* One key typed into a long game, until the language server has sent its errors, against a
 * compilation of that game. */
#include <stdio.h>
#include <stdlib.h>

#include <ticklet/ticklet.h>

#include "bench.h"

#ifdef TICKLET_HAS_LSP
#include <jansson.h>

#include "lsp/lsp.h"

enum { LINES = 20000, LINES_PER_ROOM = 20 };

static const tk_module *const story_modules[] = {&tk_core_module, &tk_stage_module};

typedef struct editor {
    char *source;
    tk_lsp *server;
    int edits;
    uint64_t clean_results;
} editor;

static char *write_game(void) {
    char *text = bench_alloc((size_t)LINES * 60);
    char *at = text + sprintf(text, "dim cook as actor\nSUB Main\nEND SUB\n");
    for (int i = 0; i < LINES / LINES_PER_ROOM; i++) {
        at += sprintf(at, "dim total%d as long\nSUB WAIT Room%d(post as long)\n", i, i);
        at += sprintf(at, "    cook: Room %d has {total%d} pies.\n    for n = 1 to 9\n", i, i);
        for (int step = 0; step < 3; step++) {
            at += sprintf(at,
                          "        if (post + n) mod 3 = %d\n            total%d += post * n\n"
                          "            wait cook.WalkToXY cook.X + n, post\n        end if\n",
                          step, i);
        }
        at += sprintf(at, "    next\n    delay 1 sec\n    start Room%d post\nEND SUB\n", i / 2);
    }
    return text;
}

static void count_clean_result(json_t *message, void *user) {
    const json_t *list = json_object_get(json_object_get(message, "params"), "diagnostics");
    ((editor *)user)->clean_results += list && !json_array_size(list);
    json_decref(message);
}

static void *open_editor(const bench_params *params) {
    (void)params;
    editor *side = bench_alloc(sizeof *side);
    side->source = write_game();
    side->server = tk_lsp_create(
        &(tk_lsp_def){story_modules, COUNT_OF(story_modules), count_clean_result, side, false});
    (void)tk_lsp_handle(side->server, json_pack("{ss si}", "method", "initialize", "id", 1));
    (void)tk_lsp_handle(side->server,
                        json_pack("{ss s{s{ss ss}}}", "method", "textDocument/didOpen", "params",
                                  "textDocument", "uri", "file:///game.tks", "text", side->source));
    tk_lsp_publish(side->server);
    side->clean_results = 0;
    return side;
}

/* Changes the digit in the last room's `delay 1 sec`. */
static void run_edit(void *state) {
    editor *side = state;
    json_t *change =
        json_pack("{s{s{si si} s{si si}} ss}", "range", "start", "line", LINES, "character", 10,
                  "end", "line", LINES, "character", 11, "text", side->edits++ % 2 ? "1" : "2");
    (void)tk_lsp_handle(side->server,
                        json_pack("{ss s{s{ss} s[o]}}", "method", "textDocument/didChange",
                                  "params", "textDocument", "uri", "file:///game.tks",
                                  "contentChanges", change));
    tk_lsp_publish(side->server);
}

static void run_compile(void *state) {
    editor *side = state;
    tk_bytecode code = tk_compile(&(tk_compile_def){
        .source = side->source, .modules = story_modules, .module_count = COUNT_OF(story_modules)});
    side->edits++;
    side->clean_results += code.bytes != NULL;
    tk_bytecode_free(code);
}

static uint64_t close_editor(void *state) {
    editor *side = state;
    bench_require(side->clean_results == (uint64_t)side->edits, "a clean result for each edit");
    (void)tk_lsp_destroy(side->server);
    free(side->source);
    free(side);
    return LINES;
}

void bench_edits(void) {
    static const bench_side edit = {"Ticklet", open_editor, NULL, run_edit, close_editor};
    static const bench_side compile = {"its compile", open_editor, NULL, run_compile, close_editor};
    bench_compare(&(bench_row){"Editor, errors after an edit of 20k lines",
                               "line",
                               {LINES, 1, 0},
                               LINES,
                               {&edit, &compile},
                               0.5,
                               false});
}

#else

void bench_edits(void) {
    (void)puts("Skipping the editor's row: this build has no language server");
}

#endif
