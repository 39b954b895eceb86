/* Tests of outside state, with a list of numbers that lives in memory from malloc. */
#include <stdlib.h>
#include <string.h>

#include "support/cases.h"

enum { MOST_ITEMS = 40, FRAMES = 120 };

typedef struct pile {
    uint32_t *items;
    size_t count;
    size_t slack;     /* added to the size that it asks for; may be negative */
    uint32_t strayed; /* is not saved */
    bool strays;
    tk_world *meddles_with;
} pile;

static pile heap;

static size_t save_pile(void *buffer, size_t capacity, void *user) {
    const pile *own = user;
    size_t size = own->count * sizeof *own->items;
    if (own->meddles_with) {
        tk_step(own->meddles_with);
    }
    if (buffer && size && size <= capacity) {
        memcpy(buffer, own->items, size);
    }
    return buffer ? size : size + own->slack;
}

static void resize(pile *own, size_t count) {
    uint32_t *items = realloc(own->items, count * sizeof *items + 1);
    if (!items) {
        abort();
    }
    own->items = items;
    own->count = count;
}

static void restore_pile(const void *bytes, size_t size, void *user) {
    pile *own = user;
    resize(own, size / sizeof *own->items);
    memcpy(own->items, bytes, size);
}

static void hash_pile(tk_hasher *hasher, void *user) {
    const pile *own = user;
    for (uint32_t i = 0; i < own->count; i++) {
        tk_hasher_object(hasher, "crate", i);
        tk_hasher_field(hasher, "weight", own->items[i]);
    }
}

static tk_outside_def def_of(const char *name, pile *own) {
    return (tk_outside_def){name, own, save_pile, restore_pile, hash_pile};
}

static tk_status attach(tk_world *world, const char *name, pile *own) {
    tk_outside_def def = def_of(name, own);
    return tk_outside_attach(world, &def);
}

/* Each item follows from the one before, so all input has a lasting effect. */
HANDLER(stack_up) {
    uint32_t last = heap.count ? heap.items[heap.count - 1] : 0;
    resize(&heap, heap.count % MOST_ITEMS + 1);
    heap.items[heap.count - 1] = tk_hash_mix(last, tk_input(world, 0) + 9 * tk_input(world, 1));
    heap.items[heap.count - 1] += heap.strays ? heap.strayed++ : 0;
}

static tk_world *start_game(tk_world *world) {
    free(heap.items);
    heap = (pile){0};
    assert_int_equal(attach(world, "yard", &heap), TK_OK);
    START(.delay = TK_NTSC, .period = TK_NTSC, .handler = stack_up);
    return world;
}

static uint32_t buttons_for(int player, uint32_t frame) {
    return tk_hash_mix((uint32_t)player, frame / 4) & 3;
}

static void play(tk_world *world, uint32_t frames) {
    while (frames--) {
        tk_set_input(world, 0, buttons_for(0, tk_frame(world) + 1));
        tk_set_input(world, 1, buttons_for(1, tk_frame(world) + 1));
        run_steps(world, 1);
    }
}

TEST(a_snapshot_holds_each_state_at_any_size) {
    pile spare = {.slack = 100};
    attach(world, "spare", &spare);
    start_game(world);
    saved_world empty = save_world(world);
    play(world, 30);
    resize(&spare, 1);
    spare.items[0] = 77;
    saved_world full = save_world(world);
    uint32_t hash = tk_hash(world);
    restore_world(world, empty);
    assert_true(heap.count == 0 && spare.count == 0);
    restore_world(world, full);
    assert_true(heap.count == 30 && spare.count == 1 && spare.items[0] == 77);
    assert_int_equal(tk_hash(world), hash);
    heap.items[3]++;
    assert_int_not_equal(tk_hash(world), hash);

    ((uint8_t *)full.bytes)[full.size - spare.slack - 1] ^= 1;
    assert_harmless_refusal(tk_restore(world, full.bytes, full.size), TK_ERR_FORMAT, "damaged");
    free(spare.items);
    free(empty.bytes);
    free(full.bytes);
}

TEST(state_with_no_hash_leaves_the_hash_alone) {
    uint32_t bare = tk_hash(world);
    tk_outside_def def = def_of("sparks", &heap);
    def.hash = NULL;
    assert_int_equal(tk_outside_attach(world, &def), TK_OK);
    assert_int_equal(tk_hash(world), bare);
}

TEST(a_history_rewinds_it) {
    uint32_t hashes[FRAMES + 1];
    tk_history *history = tk_history_create(start_game(world), NULL);
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        play(world, 1);
        hashes[frame] = tk_hash(world);
    }
    for (uint32_t frame = FRAMES; frame > 0; frame--) {
        assert_int_equal(tk_history_seek(history, frame), TK_OK);
        assert_int_equal(heap.count, (frame - 1) % MOST_ITEMS + 1);
        assert_int_equal(tk_hash(world), hashes[frame]);
    }
    tk_history_destroy(history);
}

TEST(rollback_corrects_it) {
    enum { LAG = 6 };
    tk_world *plain = start_game(open_world(NULL));
    play(plain, FRAMES);
    uint32_t hash = tk_hash(plain);
    close_world(plain);

    tk_rollback *rollback = tk_rollback_create(start_game(world), NULL);
    for (uint32_t frame = 1; frame <= FRAMES + LAG; frame++) {
        if (frame > LAG) {
            tk_rollback_set_input(rollback, 1, frame - LAG, buttons_for(1, frame - LAG));
        }
        if (frame <= FRAMES) {
            tk_rollback_set_input(rollback, 0, frame, buttons_for(0, frame));
            assert_int_equal(tk_rollback_step(rollback), TK_OK);
        }
    }
    tk_rollback_settle(rollback);
    assert_true(tk_rollback_get(rollback).rollbacks > 10);
    assert_int_equal(tk_hash(world), hash);
    tk_rollback_destroy(rollback);
}

static void assert_names_a_crate(const tk_difference *difference, uint32_t frame) {
    assert_refused(TK_ERR_DESYNC, "(yard): weight is");
    assert_int_equal(difference->frame, frame);
    assert_string_equal(difference->kind, "crate");
    assert_int_equal(difference->slot, frame - 1);
}

TEST(the_sync_test_names_what_it_fails_to_save) {
    tk_sync_test *test = tk_sync_test_create(start_game(world), &(tk_sync_test_def){.depth = 1});
    play(world, 20);
    heap.strays = true;
    assert_int_equal(tk_step(world), TK_ERR_DESYNC);
    assert_names_a_crate(tk_sync_test_difference(test), 21);
    tk_sync_test_destroy(test);
}

TEST(a_replay_names_a_difference_in_it) {
    tk_world *first = start_game(open_world(NULL));
    tk_recorder *recorder = tk_recorder_create(first, NULL);
    tk_replay_def def = {0};
    play(first, 30);
    def.bytes = tk_recorder_bytes(recorder, &def.size);
    tk_replay *replay = tk_replay_open(&def);
    tk_recorder_destroy(recorder);
    close_world(first);

    start_game(world);
    heap.strayed = 1;
    while (tk_replay_step(replay, world) == TK_OK) {
        heap.strays = tk_frame(world) == 12;
    }
    assert_names_a_crate(tk_replay_difference(replay), 13);
    tk_replay_close(replay);
}

static bool load_fails;

static void archive_pile(tk_archive *archive, void *state) {
    (void)state;
    uint32_t count = (uint32_t)heap.count;
    tk_archive_u32(archive, &count);
    resize(&heap, count);
    for (uint32_t i = 0; i < count; i++) {
        tk_archive_u32(archive, &heap.items[i]);
    }
    if (load_fails) {
        tk_archive_fail(archive, "a bad crate");
    }
}

TEST(a_save_must_archive_it_and_a_failed_load_puts_it_back) {
    static const tk_save_name names[] = {TK_SAVE_HANDLER(stack_up)};
    static uint8_t bytes[4096];
    tk_save_def def = {.names = names, .name_count = 1};
    play(start_game(world), 10);
    uint32_t saved_hash = tk_hash(world);
    assert_harmless_refusal(tk_save(world, &def, bytes, sizeof bytes, NULL), TK_ERR_STATE, "yard");
    def.state = archive_pile;
    assert_int_equal(tk_save(world, &def, bytes, sizeof bytes, NULL), TK_OK);
    play(world, 10);
    load_fails = true;
    assert_harmless_refusal(tk_load(world, &def, bytes, sizeof bytes), TK_ERR_FORMAT, "bad crate");
    load_fails = false;
    assert_int_equal(tk_load(world, &def, bytes, sizeof bytes), TK_OK);
    assert_int_equal(tk_hash(world), saved_hash);
}

TEST(a_snapshot_from_before_a_change_of_states_is_refused) {
    pile other = {0};
    saved_world bare = save_world(world);
    attach(world, "other", &other);
    play(start_game(world), 3);
    assert_harmless_refusal(tk_restore(world, bare.bytes, bare.size), TK_ERR_FORMAT, "attached");
    saved_world both = save_world(world);
    assert_int_equal(tk_outside_detach(world, "other"), TK_OK);
    assert_harmless_refusal(tk_restore(world, both.bytes, both.size), TK_ERR_FORMAT, "detached");
    saved_world one = save_world(world);
    play(world, 3);
    restore_world(world, one);
    assert_int_equal(heap.count, 3);
    free(bare.bytes);
    free(both.bytes);
    free(one.bytes);
}

TEST(a_history_and_a_sync_test_start_again_when_state_is_attached) {
    tk_history *history = tk_history_create(world, NULL);
    tk_sync_test *test = tk_sync_test_create(world, &(tk_sync_test_def){.depth = 4});
    run_steps(world, 10);
    play(start_game(world), 10);
    assert_int_equal(tk_history_rewind(history, 15), 10);
    assert_int_equal(heap.count, 0);
    tk_sync_test_destroy(test);
    tk_history_destroy(history);
}

TEST(mistakes_are_refused) {
    static const char *const names[TK_MAX_OUTSIDE_STATES] = {"a", "b", "c", "d",
                                                             "e", "f", "g", "h"};
    static uint8_t buffer[1 << 16];
    play(start_game(world), 5);
    assert_harmless_refusal(tk_outside_attach(world, NULL), TK_ERR_ARGUMENT, "def is null");
    assert_harmless_refusal(tk_outside_attach(world, &(tk_outside_def){"x", .save = save_pile}),
                            TK_ERR_ARGUMENT, "restore is null");
    assert_harmless_refusal(attach(world, "yard", &heap), TK_ERR_ARGUMENT, "in use");
    assert_harmless_refusal(tk_outside_detach(world, "x"), TK_ERR_ARGUMENT, "nothing is attached");

    heap.slack = (size_t)-4;
    assert_harmless_refusal(tk_snapshot(world, buffer, tk_snapshot_size(world)), TK_ERR_CAPACITY,
                            "yard needs 20 bytes");
    heap.slack = (size_t)-21; /* so it asks for the largest size that there is */
    assert_harmless_refusal(tk_snapshot(world, buffer, sizeof buffer), TK_ERR_CAPACITY, "needs");
    heap.slack = 0;
    heap.meddles_with = world;
    assert_harmless_refusal(tk_snapshot_size(world), TK_ERR_STATE, "tk_step is not allowed");
    heap.meddles_with = NULL;

    for (size_t i = 1; i < TK_MAX_OUTSIDE_STATES; i++) {
        assert_int_equal(attach(world, names[i], &heap), TK_OK);
    }
    assert_harmless_refusal(attach(world, names[0], &heap), TK_ERR_CAPACITY, "limit is 8");
}
