/* Scenes and save requests in a world that is full, and the cost of many priorities and groups. */
#include <stdlib.h>

#include "support/cases.h"
#include "support/script.h"

TASK(idle) {
    tk_wait(self, TK_SEC(99));
}

TASK(menu) {
    log_word("menu");
    tk_scene_pop(world);
}

HANDLER(spawn_two) {
    SPAWN(.fn = idle);
    SPAWN(.fn = idle);
}

HANDLER(push_then_fill) {
    assert_int_equal(tk_scene_push(world, &(tk_scene_def){.name = "menu", .main = menu}), TK_OK);
    assert_int_equal(tk_scene_pop(world), TK_OK);
    spawn_two(world, 0);
}

TEST_IN(a_push_is_refused_if_its_room_has_gone_by_the_end_of_the_step, .max_tasks = 2) {
    tk_post(world, 0, push_then_fill, 0);
    run_steps(world, 1);
    assert_refused(TK_ERR_CAPACITY, "scene menu: no room for its task; raise max_tasks");
    assert_int_equal(tk_scene_depth(world), 1);
}

static void assert_enter_leaves_room(tk_world *world, const char *field) {
    assert_int_equal(tk_scene_push(world, &(tk_scene_def){.enter = spawn_two, .main = menu}),
                     TK_OK);
    assert_refused(TK_ERR_CAPACITY, field);
    run_steps(world, 1);
    assert_log("menu");
}

TEST_IN(enter_cannot_take_the_last_task, .max_tasks = 2) {
    assert_enter_leaves_room(world, "max_tasks");
}

TEST_IN(enter_cannot_take_the_last_stack, .packed_stacks = true, .stack_size = 32768,
        .stack_memory = 70000) {
    assert_enter_leaves_room(world, "stack_memory");
}

TEST_IN(a_change_counts_on_the_old_scenes_tasks, .max_tasks = 1) {
    SPAWN(.fn = idle);
    assert_int_equal(tk_scene_change(world, &(tk_scene_def){.main = idle}), TK_OK);
    assert_int_equal(tk_world_usage(world).tasks, 1);
    assert_int_equal(tk_scene_change(world, &(tk_scene_def){0}), TK_OK);
    SPAWN(.fn = idle, .persistent = true);
    assert_harmless_refusal(tk_scene_change(world, &(tk_scene_def){.main = idle}) ==
                                TK_ERR_CAPACITY,
                            TK_ERR_CAPACITY, "raise max_tasks");
}

TEST_IN(a_scripts_scene_needs_a_task_and_heap, .max_tasks = 2, .heap_size = 200000,
        .on_error = ignore_refusal) {
    static tk_bytecode bytecode; /* the world reads it until it is destroyed */
    bytecode = compile_source("SUB WAIT Menu()\n delay 1 sec\nEND SUB\n"
                              "SUB WAIT Play()\n delay 10 jiffy\n PushScene(Menu)\nEND SUB\n",
                              NULL);
    tk_script *script = load_bytecode(world, bytecode, NULL);
    tk_task filler = SPAWN(.fn = idle);
    tk_script_spawn(script, "Play", NULL, 0);
    run_steps(world, 3);
    assert_int_equal(tk_scene_depth(world), 1);
    tk_kill(world, filler);
    tk_script_spawn(script, "Play", NULL, 0);
    saved_world roomy = save_world(world);
    while (tk_alloc(world, 1)) {
    }
    run_steps(world, 3);
    assert_int_equal(tk_scene_depth(world), 1);
    restore_world(world, roomy);
    run_steps(world, 3);
    assert_int_equal(tk_scene_depth(world), 2);
}

TEST_IN(a_full_queue_keeps_the_latest_save_request, .max_effects = 2) {
    for (int step = 0; step < 3; step++) {
        tk_effect_emit(world, 1, 1);
        tk_effect_emit(world, 1, 2);
        tk_request_save(world, 3);
        tk_request_save(world, 4);
        tk_effect_emit(world, 1, 5);
        assert_refused(TK_ERR_CAPACITY, "raise max_effects");
        char bytes[512];
        size_t size = 0;
        assert_int_equal(tk_save(world, NULL, bytes, sizeof bytes, &size), TK_OK);
        assert_int_equal(step == 2 ? tk_load(world, NULL, bytes, size) : TK_OK, TK_OK);
        run_steps(world, 1);
        int32_t slot = 0;
        assert_true(tk_save_requested(world, &slot));
        assert_int_equal(slot, 4);
        assert_int_equal(tk_effects(world, &size)[1].value, 2);
    }
}

TEST_IN(a_very_fast_timer_is_a_runaway, .max_runs = 1000) {
    uint32_t firings = 0;
    START(.period = TK_KHZ(1000000), .handler = count_call, .data = (intptr_t)&firings);
    assert_int_equal(tk_step(world), TK_ERR_RUNAWAY);
    assert_refused(TK_ERR_RUNAWAY, "the last was a timer");
    assert_int_equal(firings, 1001);
    tk_timers_reset(world);
}

HANDLER(add_firings) {
    *(uint32_t *)data += tk_timer_firings(world);
}

TEST(a_very_fast_timer_may_be_once_per_step) {
    uint32_t firings = 0;
    START(.period = TK_KHZ(1000000), .handler = add_firings, .data = (intptr_t)&firings,
          .once_per_step = true);
    run_steps(world, 60);
    assert_int_equal(firings, 1000000001);
}

#define MANY 600

static struct {
    tk_timer timer;
    int priority;
    uint32_t turn; /* of its start */
    bool waiting;
} timers[MANY];
static uint32_t dice, turns, fired;

static tk_handler fire_in_order;

static void start_timer(tk_world *world, size_t index, tk_group group, uint32_t delay) {
    timers[index].priority = (int)roll(&dice, 400);
    timers[index].turn = turns++;
    timers[index].waiting = true;
    timers[index].timer =
        START(.delay = TK_JIFFIES(delay), .handler = fire_in_order, .data = (intptr_t)index,
              .priority = timers[index].priority, .group = group);
}

/* Checks that no waiting timer should have come first, then cancels and starts others. */
static void fire_in_order(tk_world *world, intptr_t own) {
    timers[own].waiting = false;
    for (size_t i = 0; i < MANY; i++) {
        int lead = timers[own].priority - timers[i].priority;
        assert_true(!timers[i].waiting || lead > 0 ||
                    (lead == 0 && timers[own].turn < timers[i].turn));
    }
    for (int i = 0; i < 2 && ++fired < 3000; i++) {
        size_t other = roll(&dice, MANY);
        tk_timer_cancel(world, timers[other].timer);
        start_timer(world, other, (tk_group){0}, 0);
    }
}

TEST_IN(many_priorities_and_groups_run_in_order, .max_groups = 37) {
    tk_group groups[37];
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        groups[i] = tk_group_create(world, NULL);
    }
    for (dice = 1, turns = 0; turns < 9000;) {
        fired = 0;
        for (size_t i = 0; i < MANY; i++) {
            start_timer(world, i, groups[roll(&dice, COUNT_OF(groups))], 2);
        }
        run_steps(world, 1);
        assert_int_equal(tk_world_usage(world).timers, 0);
    }
}
