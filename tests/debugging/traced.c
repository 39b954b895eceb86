/* Writes traces for check_trace.py, and tests what tracing refuses. */
#define _DEFAULT_SOURCE
#define TK_WAIT_LINES
#include <stdlib.h>

#include "proofs/random_game.h"
#include "support/cases.h"
#include "support/child.h"

static tk_signal bell;

TASK(waiter) {
    tk_wait(self, TK_SEC(1));
    tk_await(self, bell, NULL);
}

TASK(ringer) {
    tk_wait(self, TK_SEC(2));
    tk_signal_emit(world, bell, 7);
    tk_abort(self, 1);
}

HANDLER(do_nothing) {
}

TEST(a_known_game_is_traced) {
    bell = tk_signal_create(world);
    tk_trace *trace = tk_trace_start(world, "known.json");
    tk_scene_change(world, &(tk_scene_def){.name = "play"});
    SPAWN(.fn = waiter, .name = "\"a\\b\"\n\xC3\xA9\xF0\x9F\x8E\xAE \xFF\xED\xA0\x80\xE2\x82");
    TK_SPAWN(world, ringer);
    START(.delay = TK_MS(500), .handler = do_nothing, .data = 9);
    run_steps(world, 150);
    assert_int_equal(tk_trace_finish(trace), TK_OK);
}

TEST(a_random_game_is_traced_across_restores_and_to_its_end) {
    random_game game = {.input = {NULL, 5}, .moves = 40};
    random_game_begin(&game, (tk_world_def){.start = UINT32_MAX - 500});
    saved_world saved = {0};
    tk_trace *trace = NULL;
    for (int i = 0; i < 400; i++) {
        random_game_step(&game);
        trace = i == 20 ? tk_trace_start(game.world, "random.json") : trace;
        saved = i == 50 ? save_world(game.world) : saved;
        if (i % 100 == 99) {
            restore_world(game.world, saved);
        }
    }
    random_game_end(&game);
    assert_int_equal(tk_trace_finish(trace), TK_OK);
    free(saved.bytes);
}

TASK(doomed) {
    tk_wait(self, TK_SEC(1));
    (void)raise(SIGKILL);
}

static void crash_while_traced(void) {
    tk_world *world = tk_world_create(NULL);
    (void)tk_trace_start(world, "crashed.json");
    TK_SPAWN(world, doomed);
    run_steps(world, 100);
}

TEST(a_game_is_traced_up_to_its_crash) {
    assert_child_ends(crash_while_traced, -SIGKILL, "");
}

TEST(a_pipe_gets_one_closing_bracket) {
    int ends[2];
    char path[32];
    char text[4096] = "";
    assert_int_equal(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    tk_trace *trace = tk_trace_start(world, path);
    run_steps(world, 2);
    assert_int_equal(tk_trace_finish(trace), TK_OK);
    assert_true(read(ends[0], text, sizeof text - 1) > 0);
    assert_string_equal(strchr(text, ']'), "]\n");
    close(ends[0]);
    close(ends[1]);
}

HANDLER(finish_trace) {
    log_word("%d", tk_trace_finish((tk_trace *)data) != TK_ERR_STATE);
}

TEST(a_trace_that_cannot_be_written_says_so) {
    assert_harmless_refusal(!tk_trace_start(world, NULL), TK_ERR_ARGUMENT, "path is null");
    assert_harmless_refusal(!tk_trace_start(world, "missing/a.json"), TK_ERR_FILE,
                            "cannot write missing/a.json: No such file or directory");
    tk_trace *trace = tk_trace_start(world, "/dev/full");
    tk_call_on_host(world, finish_trace, (intptr_t)trace);
    assert_refused(TK_ERR_STATE, "tk_trace_finish is not allowed inside");
    assert_log("0");
    run_steps(world, 1);
    assert_int_equal(tk_trace_finish(trace), TK_ERR_FILE);
    assert_int_equal(tk_trace_finish(NULL), TK_OK);
}
