/* Tests of scenes: changing, pushing and popping, and what outlives a scene. */
#include "support/cases.h"

HANDLER(on_enter) {
    log_word("enter-%s", (const char *)data);
}

HANDLER(on_leave) {
    log_word("exit-%s", (const char *)data);
}

HANDLER(on_pause) {
    log_word("pause-%s", (const char *)data);
}

HANDLER(on_resume) {
    log_word("resume-%s", (const char *)data);
}

TASK(scene_main) {
    log_at(world, "main-%s", (const char *)args);
}

#define SCENE(name)                                                                                \
    (&(tk_scene_def){name, on_enter, on_leave, on_pause, on_resume, (intptr_t)(name), scene_main})

HANDLER(change_twice) {
    tk_scene_change(world, SCENE("skipped"));
    tk_scene_change(world, SCENE("play"));
}

TEST(a_change_comes_at_the_end_of_the_step_and_ends_the_old_scene) {
    tk_scene_change(world, SCENE("title"));
    assert_log("enter-title");
    TK_SPAWN(world, sleeper, .word = "s", .jiffies = 7);
    tk_group group = tk_group_create(world, NULL);
    START(.delay = TK_JIFFIES(1), .handler = change_twice);
    START(.delay = TK_JIFFIES(4), .period = TK_JIFFIES(4), .group = group, SAYING("t"));
    run_steps(world, 1);
    assert_log("main-title@0 t@4 exit-title ~s@5 enter-play main-play@5");
    assert_string_equal(tk_scene_name(world), "play");
    assert_int_equal(tk_clock(world), 0);
    assert_false(tk_group_alive(world, group));
    tk_post(world, 0, SAY("job"));
    tk_scene_change(world, &(tk_scene_def){0});
    run_steps(world, 3);
    assert_log("exit-play");
    assert_string_equal(tk_scene_name(world), "");
}

TASK(make_both_kinds) {
    START(.delay = TK_JIFFIES(8), SAYING("inherited"));
    START(.delay = TK_JIFFIES(8), .group = tk_scene_group(world), SAYING("mortal"));
}

TASK(hero) {
    tk_defer(self, change_twice, 0);
    tk_wait(self, TK_SEC(1));
}

TEST(a_handler_that_runs_between_steps_changes_the_scene_when_it_is_done) {
    tk_task task = SPAWN(.fn = hero);
    run_steps(world, 1);
    tk_kill(world, task);
    assert_log("enter-play");
    tk_call_on_host(world, change_twice, 0);
    assert_log("exit-play enter-play");
}

TEST(what_is_persistent_goes_on) {
    tk_group group = tk_group_create(world, &(tk_group_def){.persistent = true});
    SPAWN(TK_WITH(sleeper, .word = "s", .jiffies = 9), .persistent = true);
    SPAWN(TK_WITH(make_both_kinds), .persistent = true);
    START(.delay = TK_JIFFIES(7), .group = group, SAYING("grouped"));
    START(.delay = TK_JIFFIES(6), .persistent = true, SAYING("t"));
    run_steps(world, 1);
    tk_scene_change(world, &(tk_scene_def){0});
    tk_scene_push(world, &(tk_scene_def){0});
    run_steps(world, 1);
    assert_log("t@6 grouped@7 inherited@8 s:done@9 ~s@9");
}

TEST(a_pushed_scene_pauses_the_one_under_it_and_has_its_own_numbers) {
    tk_scene_change(world, SCENE("play"));
    TK_SPAWN(world, ticker, "tick");
    TK_SET_DELAY_EVENT(world, 0, 7, Jiffy, log_handler, (intptr_t) "under");
    run_steps(world, 1);
    tk_scene_push(world, SCENE("menu"));
    assert_int_equal(tk_scene_depth(world), 2);
    TK_SET_REPEAT_EVENT(world, 0, 7, 7, Jiffy, log_handler, (intptr_t) "over");
    run_steps(world, 2);
    assert_log("enter-play main-play@0 pause-play enter-menu main-menu@5 over@12");
    tk_scene_pop(world);
    run_steps(world, 1);
    assert_log("exit-menu resume-play under@17 tick");
    assert_int_equal(tk_clock(world), 20);
}

TEST(a_pop_does_not_resume_a_group_that_was_paused) {
    tk_group group = tk_group_create(world, &(tk_group_def){.paused = true});
    START(.group = group, SAYING("t"));
    tk_scene_push(world, &(tk_scene_def){0});
    tk_scene_pop(world);
    run_steps(world, 1);
    assert_log("");
}

HANDLER(leave_a_mess) {
    TK_SPAWN(world, ticker, "mess");
    tk_group_create(world, NULL);
    START(SAYING("mess"));
    TK_START_REPEAT_EVENT(world, 0, 1, Jiffy, log_handler, (intptr_t) "mess");
    tk_post(world, 0, SAY("mess"));
}

TASK(messy) {
    tk_defer(self, leave_a_mess, 0);
    tk_wait(self, TK_SEC(1));
}

TEST(what_clean_up_creates_ends_with_the_scene) {
    tk_scene_change(world, &(tk_scene_def){.exit = leave_a_mess, .main = messy});
    SPAWN(TK_WITH(scene_main), .pointer = "joinable", .joinable = true);
    run_steps(world, 1);
    tk_scene_change(world, &(tk_scene_def){0});
    tk_usage usage = tk_world_usage(world);
    assert_int_equal(usage.tasks + usage.timers + usage.jobs + usage.groups + usage.heap_bytes, 0);
    run_steps(world, 2);
    assert_log("main-joinable@0");
}

TEST(destroying_a_world_leaves_every_scene_and_kills_every_task) {
    tk_world *doomed = open_world(NULL);
    tk_scene_change(doomed, SCENE("a"));
    tk_spawn(doomed, &(tk_task_def){TK_WITH(sleeper, "kept", 99, 0), .persistent = true});
    TK_SPAWN(doomed, messy);
    run_steps(doomed, 1);
    tk_scene_push(doomed, SCENE("b"));
    close_world(doomed);
    assert_log("enter-a main-a@0 pause-a enter-b exit-b exit-a ~kept@5");
    tk_world_destroy(NULL);
}

TASK(change_for_ever) {
    tk_scene_change(world, &(tk_scene_def){.name = "loop", .main = change_for_ever});
}

TEST(scenes_that_lead_to_each_other_for_ever_are_a_runaway) {
    TK_SPAWN(world, change_for_ever);
    assert_int_equal(tk_step(world), TK_ERR_RUNAWAY);
    assert_refused(TK_ERR_RUNAWAY, "changes of scene at once; the last was to loop");
}
