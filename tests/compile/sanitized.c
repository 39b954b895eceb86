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

/* The second block keeps the first from going back to the top of the heap. */
static volatile char *free_a_block(tk_world *world) {
    char *block = tk_alloc(world, 100);
    (void)tk_alloc(world, 100);
    tk_free(world, block);
    return block;
}

static void use_after_free(void) {
    free_a_block(tk_world_create(NULL))[0] = 1;
}

TEST(a_block_that_is_used_after_tk_free_is_caught) {
    assert_child_ends(use_after_free, 1, "use-after-poison");
}

static bool is_poisoned(const volatile char *block) {
    return __asan_address_is_poisoned(block) && __asan_address_is_poisoned(block + 99);
}

TEST(a_restore_brings_back_the_poison_of_its_time) {
    char *block = tk_alloc(world, 100);
    (void)tk_alloc(world, 100);
    saved_world in_use = save_world(world);
    tk_free(world, block);
    saved_world freed = save_world(world);
    char *later = tk_alloc(world, 200);
    restore_world(world, in_use);
    assert_null(__asan_region_is_poisoned(block, 100));
    assert_true(is_poisoned(later));
    restore_world(world, freed);
    assert_true(is_poisoned(block));
    assert_ptr_equal(tk_alloc(world, 100), block);
    assert_null(__asan_region_is_poisoned(block, 100));
    free(in_use.bytes);
    free(freed.bytes);
}

TEST(a_load_poisons_the_blocks_that_it_drops) {
    static char save[4096];
    size_t size = 0;
    assert_int_equal(tk_save(world, NULL, save, sizeof save, &size), TK_OK);
    char *block = tk_alloc(world, 100);
    assert_int_equal(tk_load(world, NULL, save, size), TK_OK);
    assert_true(is_poisoned(block));
}

TEST(a_destroyed_world_leaves_no_poison_in_the_hosts_memory) {
    tk_world_def def = {.max_tasks = 1, .packed_stacks = true};
    def.memory_size = tk_world_memory_size(&def);
    def.memory = malloc(def.memory_size);
    tk_world *guest = tk_world_create(&def);
    assert_true(is_poisoned(free_a_block(guest)));
    tk_world_destroy(guest);
    assert_null(__asan_region_is_poisoned(def.memory, def.memory_size));
    free(def.memory);
}
