/* Scenarios of group clocks and scenes. */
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

typedef struct meddling {
    tk_group groups[3];
    tk_timer timers[8];
    uint32_t firings;
} meddling;

static void meddle(tk_world *world, intptr_t fired) {
    meddling *state = tk_state(world);
    uint32_t dice = tk_random(world);
    tk_group group = state->groups[(dice >> 4 & 0xFF) % COUNT_OF(state->groups)];
    tk_timer *timer = &state->timers[dice >> 12 & 7];
    state->firings += (uint32_t)fired;
    tk_hash_note(world, tk_now(world));
    if ((dice & 15) == 0) {
        tk_group_pause(world, group);
    } else if ((dice & 15) < 4) {
        tk_group_resume(world, group);
        tk_group_set_speed(world, group, dice >> 29 ? 2 : 1 + (dice >> 16 & 3), 2);
    } else if ((dice & 15) < 13) {
        tk_timer_cancel(world, *timer);
        *timer = tk_timer_start(
            world, &(tk_timer_def){.delay = TK_JIFFIES((dice >> 20 & 511) >> (dice >> 15 & 7)),
                                   .handler = meddle,
                                   .data = 1,
                                   .group = group});
    }
}

/* Bare metal leaps over quiet jiffies, where other ports visit each one. */
void clocks_meddled_with_at_random(void) {
    tk_world *world = open_world(
        (tk_world_def){.seed = 5, .frame = TK_JIFFIES(13), .state_size = sizeof(meddling)});
    meddling *state = tk_state(world);
    for (size_t i = 0; i < COUNT_OF(state->groups); i++) {
        state->groups[i] = tk_group_create(world, NULL);
        run_steps(world, 1);
    }
    for (int round = 1; round <= 600; round++) {
        meddle(world, 0);
        run_steps(world, 1 + (round & 3));
        if (round % 200 == 0) {
            trace(world, "%u firings", (unsigned)state->firings);
            trace_hash(world);
        }
    }
    tk_world_destroy(world);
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
