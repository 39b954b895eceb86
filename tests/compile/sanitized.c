/* A game built with ASan, over a library that need not be. Run with fake stacks off and on. */
#define _DEFAULT_SOURCE
#include <sanitizer/asan_interface.h>
#include <stdlib.h>

#include "support/cases.h"
#include "support/child.h"

/* Killed in mid-wait, it leaves the margins of its arrays poisoned. */
static void nest(tk_self *self, size_t depth) {
    char small[3][9];
    memset(small, (int)depth, sizeof small);
    if (depth) {
        nest(self, depth - 1);
    }
    while (tk_next(self)) {
        log_word("%.0s", small[1]);
    }
}

TASK(nester) {
    nest(self, 20);
}

TASK(filler) {
    char large[8000];
    volatile size_t size = sizeof large + (args != NULL);
    tk_next(self);
    memset(large, 0, size);
    log_word("filled%s", large);
    tk_abort(self, 1);
}

static void reuse_a_stack(tk_world *world, bool overrun) {
    tk_task task = TK_SPAWN(world, nester);
    run_steps(world, 1);
    tk_kill(world, task);
    SPAWN(.fn = filler, .pointer = overrun ? world : NULL);
    run_steps(world, 2);
}

TEST(a_reused_stack_gives_no_false_report) {
    reuse_a_stack(world, false);
    reuse_a_stack(world, false);
    assert_log("filled filled");
}

static void overrun(void) {
    reuse_a_stack(tk_world_create(NULL), true);
}

TEST(a_real_overrun_is_still_caught) {
    assert_child_ends(overrun, 1, "stack-buffer-overflow");
}

TEST(a_restore_works_or_is_refused_for_fake_stacks) {
    tk_task task = TK_SPAWN(world, filler);
    run_steps(world, 1);
    if (__asan_get_current_fake_stack()) {
        char buffer[8];
        assert_harmless_refusal(tk_snapshot(world, buffer, sizeof buffer) == TK_ERR_STATE,
                                TK_ERR_STATE, "set ASAN_OPTIONS=detect_stack_use_after_return=0");
        return;
    }
    saved_world saved = save_world(world);
    tk_kill(world, task);
    TK_SPAWN(world, nester);
    run_steps(world, 1);
    restore_world(world, saved);
    run_steps(world, 1);
    assert_log("filled");
    free(saved.bytes);
}
