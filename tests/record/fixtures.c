/* Every release must open the committed files. If one fails, mend the library and not the file.
 * With --write it makes them, under the names of the present versions of the formats. */
#include <stdio.h>

#include "core/state/rules.h"
#include "unit/record/duel.h"
#include "unit/record/files.h"
#include "unit/record/melee.h"
#include "unit/record/workshop.h"

#define DUEL_FRAMES 240
#define WORKSHOP_FRAME 270

static void the_replay_plays(void **state) {
    (void)state;
    tk_replay *replay =
        tk_replay_open(&(tk_replay_def){.path = FIXTURES "duel-1.replay", .game = "duel"});
    assert_non_null(replay);
    tk_world_def def = duel_def(tk_replay_get(replay).seed);
    tk_world *world = start_duel(open_world(&def));
    while (!tk_replay_over(replay, world)) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
    }
    assert_true(tk_replay_get(replay).checked);
    assert_int_equal(tk_frame(world), DUEL_FRAMES);
    assert_int_equal(((duel_state *)tk_state(world))->bursts, 32);
    tk_replay_close(replay);
    close_world(world);
}

/* Release 1.0 recorded this with seed 5 at 50 Hz. Its contacts differ under later rules. */
static void the_replay_with_contacts_keeps_its_result(void **state) {
    (void)state;
    const uint32_t trace = 0xFFC6D818U;
    tk_replay *replay =
        tk_replay_open(&(tk_replay_def){.path = FIXTURES "melee-1.replay", .game = "melee"});
    assert_non_null(replay);
    tk_world_def def = melee_def(tk_replay_get(replay).seed, tk_replay_get(replay).frame);
    tk_world *world = start_melee(open_world(&def));
    tk_world *present = start_melee(open_world(&def));
    while (!tk_replay_over(replay, world)) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
        run_steps(present, 1);
    }
    assert_true(tk_replay_get(replay).checked);
    assert_int_equal(((melee *)tk_state(world))->trace, trace);
    assert_int_not_equal(((melee *)tk_state(present))->trace, trace);
    tk_replay_close(replay);
    close_world(present);
    close_world(world);
}

static void the_save_goes_on(void **state) {
    (void)state;
    tk_world_def def = workshop_def();
    tk_world *world = open_world(&def);
    assert_int_equal(tk_load_file(world, &workshop_save, FIXTURES "workshop-1.save"), TK_OK);
    assert_int_equal(tk_frame(world), WORKSHOP_FRAME);
    world->rules_behind = TK_RULES_VERSION - 1; /* as when its future was recorded */
    for (int i = 0; i < 300; i++) {
        assert_int_equal(step_workshop(world), TK_OK);
    }
    assert_int_equal(((workshop *)tk_state(world))->trail, 0x3699B8B2U);
    close_world(world);
}

static bool write_fixtures(void) {
    char path[sizeof FIXTURES + 32];
    tk_world_def def = duel_def(2);
    tk_world *world = start_duel(tk_world_create(&def));
    tk_recorder *recorder =
        tk_recorder_create(world, &(tk_recorder_def){.game = "duel", .check_every = 4});
    while (tk_frame(world) < DUEL_FRAMES) {
        step_duel(world);
    }
    snprintf(path, sizeof path, "%sduel-%d.replay", FIXTURES, TK_REPLAY_VERSION);
    bool written = tk_recorder_write(recorder, path) == TK_OK;
    printf("bursts %u\n", (unsigned)((duel_state *)tk_state(world))->bursts);
    tk_recorder_destroy(recorder);
    tk_world_destroy(world);

    def = workshop_def();
    world = tk_world_create(&def);
    start_workshop(world);
    snprintf(path, sizeof path, "%sworkshop-%d.save", FIXTURES, TK_SAVE_VERSION);
    while (tk_frame(world) < WORKSHOP_FRAME + 300) {
        written &=
            tk_frame(world) != WORKSHOP_FRAME || tk_save_file(world, &workshop_save, path) == TK_OK;
        step_workshop(world);
    }
    printf("trail %#xU\n", (unsigned)((workshop *)tk_state(world))->trail);
    tk_world_destroy(world);
    return written;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_replay_plays),
                                       cmocka_unit_test(the_replay_with_contacts_keeps_its_result),
                                       cmocka_unit_test(the_save_goes_on)};
    if (argc == 2 && strcmp(argv[1], "--write") == 0) {
        return !write_fixtures();
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
