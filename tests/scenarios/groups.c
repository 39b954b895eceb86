#include "scenarios.h"

static void tick(tk_self *self, void *name) {
    tk_world *world = tk_world_of(self);
    while (tk_wait(self, TK_JIFFIES(20))) {
        tk_duration dt = tk_dt(self);
        trace(world, "%s at its own %u, with dt %u/%u", (const char *)name,
              (unsigned)tk_group_now(world, tk_group_current(world)), (unsigned)dt.num,
              (unsigned)dt.den);
    }
}

static tk_group add_ticking_group(tk_world *world, char *name, uint32_t num, uint32_t den) {
    tk_group group = tk_group_create(world, NULL);
    CHECK(tk_group_set_speed(world, group, num, den) == TK_OK);
    tk_spawn(world, &(tk_task_def){.fn = tick, .pointer = name, .group = group});
    return group;
}

void groups_at_their_own_speeds(void) {
    static char names[][8] = {"slow", "normal", "fast"};
    tk_world *world = open_world((tk_world_def){0});
    add_ticking_group(world, names[0], 40000, 60001);
    tk_group normal = add_ticking_group(world, names[1], 1, 1);
    tk_group fast = add_ticking_group(world, names[2], 5, 2);
    run_steps(world, 5);
    tk_group_pause(world, normal);
    trace_hash(world);
    run_steps(world, 3);
    tk_group_destroy(world, fast);
    tk_group_resume(world, normal);
    run_steps(world, 8);
    close_world(world);
}

static void trace_scene(tk_world *world, intptr_t unused) {
    (void)unused;
    trace(world, "%s at depth %u and clock %u", tk_scene_name(world),
          (unsigned)tk_scene_depth(world), (unsigned)tk_clock(world));
}

static void menu_main(tk_self *self, void *unused) {
    (void)unused;
    tk_wait(self, TK_MS(50));
    tk_scene_pop(tk_world_of(self));
}

static void play_main(tk_self *self, void *unused) {
    (void)unused;
    tk_world *world = tk_world_of(self);
    TK_SET_REPEAT_EVENT(world, 0, 8, 8, Jiffy, trace_text, TEXT("play's timer"));
    tk_wait(self, TK_JIFFIES(9));
    tk_scene_push(world, &(tk_scene_def){.name = "menu", .enter = trace_scene, .main = menu_main});
    tk_wait(self, TK_JIFFIES(9));
    tk_scene_change(world, &(tk_scene_def){.name = "over", .enter = trace_scene});
}

void scenes_pushed_and_changed(void) {
    tk_world *world = open_world((tk_world_def){0});
    tk_timer_start(world, &(tk_timer_def){.period = TK_JIFFIES(18),
                                          .handler = trace_text,
                                          .data = TEXT("persistent timer"),
                                          .persistent = true});
    tk_scene_change(
        world, &(tk_scene_def){
                   .name = "play", .exit = trace_scene, .resume = trace_scene, .main = play_main});
    run_steps(world, 4);
    trace_hash(world);
    run_steps(world, 7);
    close_world(world);
}
