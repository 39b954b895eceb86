/* Every release must open the committed files. If one fails, mend the library and not the file.
 * With --write it makes those that the present versions of the formats lack. */
#include <stdio.h>

#include "core/state/rules.h"
#include "support/script.h"
#include "unit/record/duel.h"
#include "unit/record/files.h"
#include "unit/record/melee.h"
#include "unit/record/workshop.h"

#define DUEL_FRAMES 240
#define SIEGE_FRAMES 600
#define WORKSHOP_FRAME 270

static void play_to_the_end(tk_replay *replay, tk_world *world) {
    while (!tk_replay_over(replay, world)) {
        assert_int_equal(tk_replay_step(replay, world), TK_OK);
    }
    assert_true(tk_replay_get(replay).checked);
    tk_replay_close(replay);
}

static void the_replays_play(void **state) {
    (void)state;
    static const char *const paths[] = {FIXTURES "duel-1.replay", FIXTURES "duel-2.replay"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        tk_replay *replay = tk_replay_open(&(tk_replay_def){.path = paths[i], .game = "duel"});
        assert_non_null(replay);
        tk_world_def def = duel_def(tk_replay_get(replay).seed);
        tk_world *world = start_duel(open_world(&def));
        play_to_the_end(replay, world);
        assert_int_equal(tk_frame(world), DUEL_FRAMES);
        assert_int_equal(((duel_state *)tk_state(world))->bursts, 32);
        close_world(world);
    }
}

static void note_line(tk_world *world, const char *line, size_t length) {
    uint32_t *trace = tk_state(world);
    for (size_t i = 0; i < length; i++) {
        *trace = tk_hash_mix(*trace, (uint8_t)line[i]);
    }
}

static tk_world *start_siege(tk_replay_info info) {
    static const tk_module *const modules[] = {
        &tk_core_module,   &tk_timer_module,  &tk_scene_module, &tk_string_module, &tk_math_module,
        &tk_entity_module, &tk_bullet_module, &tk_stage_module, &tk_room_module};
    static uint8_t bytecode[1 << 15];
    size_t size = read_beside(FIXTURES, "siege-2.tkb", bytecode, sizeof bytecode);
    tk_world *world = open_world(&(tk_world_def){.seed = info.seed,
                                                 .frame = info.frame,
                                                 .settle_every = info.settle_every,
                                                 .input_words = info.input_words,
                                                 .state_size = sizeof(uint32_t)});
    tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = bytecode,
                                                               .bytecode_size = size,
                                                               .modules = modules,
                                                               .module_count = COUNT_OF(modules),
                                                               .on_print = note_line});
    assert_non_null(script);
    assert_false(TK_IS_NONE(tk_script_spawn(script, "Main", NULL, 0)));
    return world;
}

static void the_replay_of_a_script_with_analog_input_keeps_its_result(void **state) {
    (void)state;
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.path = FIXTURES "siege-2.replay"});
    assert_non_null(replay);
    tk_world *world = start_siege(tk_replay_get(replay));
    play_to_the_end(replay, world);
    assert_int_equal(tk_frame(world), SIEGE_FRAMES);
    assert_int_equal(*(uint32_t *)tk_state(world), 0x9161537CU);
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

static void the_saves_go_on(void **state) {
    (void)state;
    static const struct {
        const char *path;
        uint8_t rules; /* under which its future was recorded */
        uint32_t trail;
    } saves[] = {{FIXTURES "workshop-1.save", 1, 0x3699B8B2U},
                 {FIXTURES "workshop-2.save", 2, 0x03492324U}};
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        tk_world_def def = workshop_def();
        tk_world *world = open_world(&def);
        assert_int_equal(tk_load_file(world, &workshop_save, saves[i].path), TK_OK);
        assert_int_equal(tk_frame(world), WORKSHOP_FRAME);
        world->rules_behind = (uint8_t)(TK_RULES_VERSION - saves[i].rules);
        for (int frame = 0; frame < 300; frame++) {
            assert_int_equal(step_workshop(world), TK_OK);
        }
        assert_int_equal(((workshop *)tk_state(world))->trail, saves[i].trail);
        close_world(world);
    }
}

/* Null if that fixture exists, as none is ever written again. */
static const char *new_fixture(const char *name, int version, const char *extension) {
    static char path[sizeof FIXTURES + 32];
    snprintf(path, sizeof path, "%s%s-%d.%s", FIXTURES, name, version, extension);
    FILE *file = fopen(path, "rb");
    if (file) {
        fclose(file);
    }
    return file ? NULL : path;
}

static void finish_replay(tk_recorder *recorder, const char *name) {
    const char *path = new_fixture(name, TK_REPLAY_VERSION, "replay");
    assert_true(!path || tk_recorder_write(recorder, path) == TK_OK);
    tk_recorder_destroy(recorder);
}

static void write_duel(void **state) {
    (void)state;
    tk_world_def def = duel_def(2);
    tk_world *world = start_duel(open_world(&def));
    tk_recorder *recorder =
        tk_recorder_create(world, &(tk_recorder_def){.game = "duel", .check_every = 4});
    while (tk_frame(world) < DUEL_FRAMES) {
        step_duel(world);
    }
    finish_replay(recorder, "duel");
    printf("bursts %u\n", (unsigned)((duel_state *)tk_state(world))->bursts);
    close_world(world);
}

static void write_siege(void **state) {
    (void)state;
    tk_world *world = start_siege((tk_replay_info){
        .seed = 3, .frame = TK_HZ(90), .settle_every = TK_HZ(60), .input_words = 2});
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    for (uint32_t frame = 0; frame < SIEGE_FRAMES; frame++) {
        const uint32_t words[] = {frame / 50 % 2, tk_hash_mix(1, frame / 9)};
        tk_set_input_words(world, 0, words, COUNT_OF(words));
        run_steps(world, 1);
    }
    finish_replay(recorder, "siege");
    printf("trace %#XU\n", (unsigned)*(uint32_t *)tk_state(world));
    close_world(world);
}

static void write_workshop(void **state) {
    (void)state;
    tk_world_def def = workshop_def();
    tk_world *world = open_world(&def);
    const char *path = new_fixture("workshop", TK_SAVE_VERSION, "save");
    start_workshop(world);
    while (tk_frame(world) < WORKSHOP_FRAME + 300) {
        if (path && tk_frame(world) == WORKSHOP_FRAME) {
            assert_int_equal(tk_save_file(world, &workshop_save, path), TK_OK);
        }
        step_workshop(world);
    }
    printf("trail %#XU\n", (unsigned)((workshop *)tk_state(world))->trail);
    close_world(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_replays_play),
        cmocka_unit_test(the_replay_of_a_script_with_analog_input_keeps_its_result),
        cmocka_unit_test(the_replay_with_contacts_keeps_its_result),
        cmocka_unit_test(the_saves_go_on)};
    const struct CMUnitTest writers[] = {cmocka_unit_test(write_duel),
                                         cmocka_unit_test(write_siege),
                                         cmocka_unit_test(write_workshop)};
    if (argc == 2 && strcmp(argv[1], "--write") == 0) {
        return cmocka_run_group_tests(writers, NULL, NULL);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
