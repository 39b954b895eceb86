/* Each program does the same as native code as it does in the interpreter, at every frame. */
#include <stdlib.h>
#include <string.h>

#include "player.h"
#include "vm/frame.h"

#define MOST_FRAMES 3000
#define MOST_ROUTINES 256

static void for_each_program(void (*test)(const program *source)) {
    const program *lists[] = {plain_programs, optimized_programs};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const program *source = lists[i]; source->name; source++, count++) {
            test(source);
        }
    }
    assert_true(count > 100);
}

static void compare(const player *expected, const player *found, bool with_work) {
    const char *difference =
        expected->told != found->told                       ? "output"
        : tk_hash(expected->world) != tk_hash(found->world) ? "hash"
        : with_work && expected->world->script_work.left != found->world->script_work.left ? "work"
                                                                                           : NULL;
    if (difference) {
        fail_msg("%s: the %s differs at jiffy %u, after\n  %s\n  %s", found->program->name,
                 difference, (unsigned)tk_now(found->world), expected->latest, found->latest);
    }
}

/* An entity may still wake a task. */
static bool is_over(const player *p) {
    return tk_world_at_rest(p->world) && !tk_choice_count(p->world) &&
           !(tk_world_usage(p->world).entities && tk_world_usage(p->world).tasks);
}

/* Returns the number of run-time errors. */
static int run_both(const program *source, player_limits limits, int frames) {
    player both[2];
    for (int i = 0; i < 2; i++) {
        open_player(&both[i], source, i, limits);
        start_player(&both[i]);
    }
    compare(&both[0], &both[1], true);
    for (; frames > 0 && !is_over(&both[0]); frames--) {
        step_player(&both[0]);
        step_player(&both[1]);
        compare(&both[0], &both[1], true);
    }
    close_player(&both[0]);
    close_player(&both[1]);
    return both[1].faults;
}

static const tk_native *watched;
static int entries, handovers;

static int32_t watch_routine(tk_private_vm *vm, tk_private_register *r, int32_t fuel, int32_t at) {
    int32_t reason = watched->routines[tk_frame_routine(&r->v)](vm, r, fuel, at);
    entries++;
    handovers += reason == TK_PRIVATE_INTERPRET && tk_frame_routine(vm->frame) != 0;
    return reason;
}

/* Native code that left everything to the interpreter would pass the comparison too. Routine 0 sets
 * up the globals, and usually stays bytecode. */
static void run_watched(const program *source) {
    tk_private_routine *routines[MOST_ROUTINES];
    for (size_t i = 0; i < MOST_ROUTINES; i++) {
        routines[i] = watch_routine;
    }
    tk_native native = *(watched = source->native);
    program copy = *source;
    native.routines = routines;
    copy.native = &native;
    entries = handovers = 0;
    int faults = run_both(&copy, (player_limits){0}, MOST_FRAMES);
    bool loads = strcmp(source->name, "unbound.tks") != 0;
    int long_runs = strcmp(source->name, "long.tks") ? 0 : 2;
    if ((loads && !entries) || handovers > faults + long_runs || handovers < long_runs) {
        fail_msg("%s: %d of %d runs were interpreted", source->name, handovers, entries);
    }
}

TEST(programs_do_the_same_and_are_interpreted_only_for_an_error) {
    for_each_program(run_watched);
}

static int faults_at_limits;

static void run_at_limits(const program *source) {
    static const player_limits limits[] = {{.instructions = 9},   {.instructions = 40},
                                           {.instructions = 101}, {.instructions = 333},
                                           {.instructions = 999}, {.stack = 44},
                                           {.stack = 600},        {.stack = 600, .heap = 6000}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        faults_at_limits += run_both(source, limits[i], 30);
    }
}

TEST(programs_meet_their_limits_at_the_same_instruction) {
    for_each_program(run_at_limits);
    assert_true(faults_at_limits > 500);
}

TEST(every_limit_stops_the_corner_cases_at_the_same_instruction) {
    for (uint32_t limit = 1; limit <= 300; limit++) {
        assert_true(run_both(&optimized_programs[1], (player_limits){.instructions = limit}, 3) >
                    0);
    }
}

static const tk_save_def save_def = {.game = "native"};
static int crossings;

static size_t save_player(const player *p, unsigned char *bytes, size_t capacity) {
    size_t size = 0;
    assert_int_equal(tk_save(p->world, &save_def, bytes, capacity, &size), TK_OK);
    return size;
}

/* Each one's save goes into a new world that runs the script the other way. */
static void cross_over(player pair[2]) {
    static unsigned char bytes[2][1 << 20];
    size_t size = save_player(&pair[0], bytes[0], sizeof *bytes);
    assert_int_equal(save_player(&pair[1], bytes[1], sizeof *bytes), size);
    assert_memory_equal(bytes[0], bytes[1], size);
    for (int i = 0; i < 2; i++) {
        player old = pair[i];
        close_player(&pair[i]);
        open_player(&pair[i], old.program, i, (player_limits){0});
        assert_int_equal(tk_load(pair[i].world, &save_def, bytes[!i], size), TK_OK);
        assert_true(tk_script_is_native(pair[i].script) == i);
        pair[i].told = old.told;
    }
    crossings++;
}

/* The third player is never saved. */
static void run_with_saves(const program *source) {
    player all[3];
    for (int i = 0; i < 3; i++) {
        open_player(&all[i], source, i == 1, (player_limits){0});
        start_player(&all[i]);
    }
    for (int frame = 0, next_save = 1; frame < 300 && all[2].script && !is_over(&all[2]); frame++) {
        if (frame == next_save) {
            cross_over(all);
            next_save += 1 + frame / 2;
        }
        for (int i = 3; i-- > 0;) {
            step_player(&all[i]);
            compare(&all[2], &all[i], false);
        }
    }
    for (int i = 0; i < 3; i++) {
        close_player(&all[i]);
    }
}

TEST(saves_cross_both_ways) {
    for_each_program(run_with_saves);
    assert_true(crossings > 500);
}
