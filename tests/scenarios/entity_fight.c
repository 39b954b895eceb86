/* A small world has no grid and has arithmetic of its own, yet must come to the same hashes. */
#include "scenarios.h"

enum { ENEMY = 1, BULLET = 2, STANDING_TARGETS = 30 };

static const tk_entity_def target = {.size = {14, 14}, .kind = ENEMY, .power = 2, .score = 10};

static void raider(tk_self *self, void *unused) {
    static const tk_vec points[] = {TK_VEC_INIT(40, 25), TK_VEC_INIT(-33, 70)};
    static const tk_animation flap = {.count = 3, .rate = TK_FPS_INIT(7), .play = TK_PLAY_BOUNCE};
    (void)unused;
    tk_world *world = tk_world_of(self);
    uint32_t index = tk_wave_index(self);
    tk_entity me = tk_appear_at(self, &target, TK_VEC(30 * index, -60));
    tk_animate(world, me, &flap);
    tk_move_to(self, me, TK_VEC(99, -31), TK_MS(333), (tk_ease)(TK_EASE_IN_OUT_BOUNCE - 4 * index));
    tk_follow(self, me, &(tk_path){points, 2, TK_FIXED(211), .relative = true, .smooth = true});
    trace(world, "raider %u ends with cause %d", (unsigned)index, (int)tk_dismissal_cause(self));
}

static void raid(tk_self *self, void *unused) {
    (void)unused;
    tk_beat_start(tk_world_of(self), TK_BPM(430), 2);
    tk_await_bar(self);
    tk_wave(self, &(tk_wave_def){{TK_WITH(raider)}, 4, TK_HZ(7)}, NULL);
}

static void fire(tk_world *world, int round) {
    tk_entity_def shot = {.size = {3, 3},
                          .kind = BULLET,
                          .hits = ENEMY,
                          .damage = 1,
                          .flags = TK_FLAG_SHOT,
                          .acceleration.x = -round * 99999,
                          .drag = round * 999,
                          .lifetime = TK_MS(150)};
    tk_vec from = TK_VEC(round, 150);
    tk_vec velocity = tk_vec_aim(from, TK_VEC(90, 0), TK_FIXED(900 + 70 * round));
    tk_entity_launch(world, &shot, from, velocity);
}

static void run_fight(tk_duration settle_every) {
    tk_world *world = open_world((tk_world_def){.frame = TK_HZ(144),
                                                .settle_every = settle_every,
                                                .max_entities = 44,
                                                .max_tasks = 5,
                                                .heap_size = 4096});
    tk_set_field(world, (tk_box){-50, -100, 400, 300});
    for (int i = 0; i < STANDING_TARGETS; i++) {
        tk_entity_launch(world, &target, TK_VEC(i % 10 * 21, i / 10 * 23), TK_VEC(i - 15, 7));
    }
    TK_SPAWN(world, raid);
    for (int round = 0; round < 60; round++) {
        fire(world, round);
        run_steps(world, 4);
        if (round % 15 == 14) {
            trace(world, "score %d", (int)tk_score(world, 0));
            trace_hash(world);
        }
    }
    close_world(world);
}

void entities_in_a_fight(void) {
    run_fight((tk_duration){0});
    run_fight(TK_HZ(100));
}
