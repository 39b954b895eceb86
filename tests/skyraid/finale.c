/* The last stage, played through its pad, and edited while it plays. */
#include "support/fixture.h"

#include <stdio.h>
#include <string.h>

#include "skyraid/finale/finale.h"
#include "skyraid/soft/playthrough.h"

#define SECOND 60 /* frames */
#define LONGEST_GAME (5 * 60 * TK_JIFFIES_PER_SECOND)
#define PHASES 3

static sky_playthrough game;
static sky_finale finale;
static tk_watcher *watcher;

/* What the last stage has shown so far. */
static struct progress {
    int32_t phase;
    tk_time began[PHASES + 1];
    uint32_t most_bullets[PHASES + 1];
    bool won;
} seen;

static void open_game(tk_duration rate, int stage) {
    tk_world_def def = sky_finale_world_def(&finale);
    def.frame = rate;
    def.seed = 1;
    memset(&game, 0, sizeof game);
    memset(&seen, 0, sizeof seen);
    game.world = open_world(&def);
    assert_true(sky_finale_load(game.world));
    assert_true(tk_script_is_native(finale.script));
    sky_start_at_stage(game.world, stage);
}

static void close_game(void) {
    tk_history_destroy(game.history);
    close_world(game.world);
}

static void note_progress(void) {
    size_t count = 0;
    for (const tk_effect *effect = tk_effects(game.world, &count); count--; effect++) {
        if (effect->kind == SKY_EFFECT_BOSS) {
            assert_in_range(effect->value, 1, PHASES);
            seen.phase = effect->value;
            seen.began[seen.phase] = effect->at;
        }
        seen.won |= effect->kind == SKY_EFFECT_CLEAR && effect->value == SKY_FINALE_STAGE;
    }
    uint32_t bullets = tk_bullets_count(game.world, NULL);
    if (bullets > seen.most_bullets[seen.phase]) {
        seen.most_bullets[seen.phase] = bullets;
    }
}

/* The autopilot flies, with only these buttons. */
static void fly(uint32_t allowed) {
    uint32_t pad = sky_finale_autopilot(game.world, &game.frame, 0) & allowed;
    assert_int_equal(sky_playthrough_step(&game, pad), TK_OK);
    assert_true(tk_now(game.world) < LONGEST_GAME);
    if (sky_in_finale(game.world)) {
        note_progress();
    }
}

static void autoplay(int frames) {
    while (frames-- > 0) {
        fly(UINT32_MAX);
    }
}

static void fly_to_phase(int32_t phase) {
    while (seen.phase < phase) {
        autoplay(1);
    }
}

static void fly_to_result(uint32_t allowed, const char *words) {
    while (strcmp(tk_scene_name(game.world), "result") != 0) {
        fly(allowed);
    }
    autoplay(2);
    assert_string_equal(game.frame.video.texts[0].characters, words);
    assert_int_equal(tk_bullets_count(game.world, NULL), 0);
}

static void the_autopilot_beats_the_moth_among_thousands_of_bullets(void **state) {
    (void)state;
    open_game(TK_NTSC, SKY_FINALE_STAGE);
    fly_to_result(UINT32_MAX, "THE SKY IS YOURS");
    for (int phase = 1; phase <= PHASES; phase++) {
        print_message("phase %d: %u bullets\n", phase, (unsigned)seen.most_bullets[phase]);
        assert_true(seen.most_bullets[phase] > 3000);
    }
    assert_true(seen.won);
    close_game();
}

/* With no shot fired, all that is scored in the first phase is for grazing. */
static void phases_time_out_and_grazes_score(void **state) {
    (void)state;
    enum { PHASE = 63 * TK_JIFFIES_PER_SECOND / 2 };
    open_game(TK_PAL, SKY_FINALE_STAGE);
    while (tk_now(game.world) < 30 * TK_JIFFIES_PER_SECOND) {
        fly(~(uint32_t)SKY_FIRE);
    }
    assert_true(tk_score(game.world, 0) > 0);
    fly_to_result(~(uint32_t)SKY_FIRE, "THE SKY IS YOURS");
    assert_int_equal(seen.began[2] - seen.began[1], PHASE);
    assert_int_equal(seen.began[3] - seen.began[2], PHASE);
    close_game();
}

static void a_ship_that_stands_still_is_lost(void **state) {
    (void)state;
    open_game(TK_NTSC, SKY_FINALE_STAGE);
    fly_to_result(0, "GAME  OVER");
    assert_false(seen.won);
    close_game();
}

static void it_follows_a_third_stage_that_is_the_roms(void **state) {
    (void)state;
    static sky_playthrough rom;
    tk_world_def def = sky_world_def();
    def.seed = 1;
    rom.world = tk_world_create(&def);
    sky_start_at_stage(rom.world, SKY_STAGES);
    open_game(TK_NTSC, SKY_STAGES);
    while (strcmp(tk_scene_name(rom.world), "result") != 0) {
        assert_int_equal(tk_score(game.world, 0), tk_score(rom.world, 0));
        assert_int_equal(memcmp(game.frame.video.sprites, rom.frame.video.sprites,
                                sizeof rom.frame.video.sprites),
                         0);
        assert_int_equal(sky_playthrough_step(&rom, sky_autopilot(rom.world, &rom.frame)), TK_OK);
        autoplay(1);
    }
    fly_to_phase(1);
    tk_world_destroy(rom.world);
    close_game();
}

static void it_rewinds_to_the_same_picture_and_the_same_future(void **state) {
    (void)state;
    enum { FRAMES = 5 * SECOND };
    static host_color before[SKY_WIDTH * SKY_HEIGHT], after[SKY_WIDTH * SKY_HEIGHT];
    open_game(TK_NTSC, SKY_FINALE_STAGE);
    fly_to_phase(2);
    autoplay(8 * SECOND);
    game.history = tk_history_create(game.world, NULL);
    assert_int_equal(tk_history_mark(game.history), TK_OK);
    uint32_t hashes[FRAMES];
    sky_playthrough_draw(&game, &(host_canvas){SKY_WIDTH, SKY_HEIGHT, before});
    for (int i = 0; i < FRAMES; i++) {
        hashes[i] = tk_hash(game.world);
        autoplay(1);
    }
    uint32_t end = tk_hash(game.world);

    for (int i = FRAMES; i-- > 0;) {
        sky_playthrough_rewind(&game);
        assert_int_equal(tk_hash(game.world), hashes[i]);
    }
    game.rewinding = false;
    sky_playthrough_draw(&game, &(host_canvas){SKY_WIDTH, SKY_HEIGHT, after});
    assert_memory_equal(before, after, sizeof before);
    autoplay(FRAMES);
    assert_int_equal(tk_hash(game.world), end);
    close_game();
}

/* Five seconds of each phase hold a round of all its attacks. */
static void it_passes_the_sync_test(void **state) {
    (void)state;
    open_game(TK_NTSC, SKY_FINALE_STAGE);
    for (int32_t phase = 1; phase <= PHASES; phase++) {
        fly_to_phase(phase);
        tk_sync_test *test = tk_sync_test_create(game.world, NULL);
        assert_non_null(test);
        autoplay(5 * SECOND);
        tk_sync_test_destroy(test);
    }
    close_game();
}

/* Copies a script to the scratch folder, with one piece of text replaced. */
static void save_script(const char *name, const char *old, const char *replacement) {
    static char text[32768];
    char path[1024];
    (void)snprintf(path, sizeof path, SCRIPTS "%s", name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    assert_int_equal(fclose(file), 0);
    const char *found = strstr(text, old);
    assert_non_null(found);
    (void)snprintf(path, sizeof path, SCRATCH "%s", name);
    file = fopen(path, "wb");
    assert_non_null(file);
    assert_true(
        fprintf(file, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old)) > 0);
    assert_int_equal(fclose(file), 0);
}

static void reload_if_edited(tk_world *world) {
    tk_script_def def = sky_finale_script_def();
    uint32_t bullets = tk_bullets_count(world, NULL);
    if (tk_frame(world) % 10 == 9 && tk_watcher_reload(watcher, finale.script, &def)) {
        log_word(tk_bullets_count(world, NULL) == bullets ? "reloaded" : "changed");
    }
}

static uint32_t jade_dots(void) {
    tk_bullet_type type = tk_bullet_type_named(game.world, "shot 5");
    return type ? tk_bullets_count(game.world, &(tk_bullet_filter){.type = type}) : 0;
}

static void an_edit_shows_in_mid_phase_and_survives_a_rewind(void **state) {
    (void)state;
    tk_script_def def = sky_finale_script_def();
    save_script("skyraid.tks", "", "");
    save_script("moth.tks", "", "");
    watcher = tk_watcher_create(&(tk_compile_def){
        .path = SCRATCH "moth.tks", .modules = def.modules, .module_count = def.module_count});
    open_game(TK_NTSC, SKY_FINALE_STAGE);
    game.before_step = reload_if_edited;
    game.history = tk_history_create(game.world, NULL);
    autoplay(10 * SECOND);
    assert_log("reloaded");
    assert_int_equal(jade_dots(), 0);

    save_script("moth.tks", "DOT + bloom mod 4", "DOT + JADE");
    autoplay(2 * SECOND);
    assert_log("reloaded");
    assert_true(jade_dots() > 0);

    for (int i = 0; i < 2 * SECOND; i++) {
        sky_playthrough_rewind(&game);
    }
    assert_int_equal(jade_dots(), 0);
    autoplay(2 * SECOND);
    assert_true(jade_dots() > 0);
    fly_to_result(UINT32_MAX, "THE SKY IS YOURS");
    tk_watcher_destroy(watcher);
    close_game();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_autopilot_beats_the_moth_among_thousands_of_bullets),
        cmocka_unit_test(phases_time_out_and_grazes_score),
        cmocka_unit_test(a_ship_that_stands_still_is_lost),
        cmocka_unit_test(it_follows_a_third_stage_that_is_the_roms),
        cmocka_unit_test(it_rewinds_to_the_same_picture_and_the_same_future),
        cmocka_unit_test(it_passes_the_sync_test),
        cmocka_unit_test(an_edit_shows_in_mid_phase_and_survives_a_rewind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
