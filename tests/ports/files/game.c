/* The small game that the tests of portable files play, in C and with a script. */
#include "game.h"

static void pilot(tk_self *self, void *unused) {
    (void)unused;
    tk_world *world = tk_world_of(self);
    tk_entity ship = tk_appear(self, &(tk_entity_def){.drag = TK_FIXED(2)});
    while (tk_next(self)) {
        if (tk_input_pressed(world, 0) >> 31) {
            tk_angle heading = (tk_angle)(tk_input(world, 7) + tk_random(world));
            tk_entity_set_velocity(world, ship, tk_vec_polar(heading, TK_FIXED(90)));
        }
    }
}

static void drop_rock(tk_world *world, intptr_t speed) {
    tk_entity_create(world, &(tk_entity_def){.position.x = tk_random_between(world, -9999999, 0),
                                             .velocity.y = (tk_fixed)speed,
                                             .lifetime = TK_MS(444)});
}

tk_world *open_game(uint32_t seed) {
    return open_world((tk_world_def){
        .frame = TK_HZ_RATIO(60000, 1001), .start = 0xFFFFFF00U, .seed = seed, .max_entities = 8});
}

void start_game(tk_world *world) {
    TK_SPAWN(world, pilot);
    TK_START_REPEAT_EVENT(world, 2, 7, Hz, drop_rock, -1234567);
}

void start_scripted_game(tk_world *world, tk_script *script) {
    tk_group slow = tk_group_create(world, NULL);
    tk_group_set_speed(world, slow, 2, 3);
    tk_timer_start(world, &(tk_timer_def){.period = TK_HZ(7),
                                          .handler = drop_rock,
                                          .data = -1234567,
                                          .group = slow,
                                          .once_per_step = true});
    tk_script_spawn(script, "Main", NULL, 0);
}

static const tk_save_name names[] = {TK_SAVE_HANDLER(drop_rock)};

const tk_save_def game_save_def = {.game = "ports",
                                   .names = names,
                                   .name_count = COUNT_OF(names),
                                   .scratch = scratch,
                                   .scratch_size = sizeof scratch};

void play_game(tk_world *world, int steps) {
    while (steps--) {
        tk_set_input(world, 0, tk_hash_mix(0, tk_frame(world) / 3));
        tk_set_input(world, 7, tk_frame(world) * 1000);
        run_steps(world, 1);
    }
}
