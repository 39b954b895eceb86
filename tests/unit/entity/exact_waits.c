/* Chains of timed waits of every kind, against exact fractions. */
#include "core/state/rules.h"
#include "rig.h"

enum {
    SLEEP,
    TIME_OUT,
    POLL,
    CUT_SLEEP,
    MOVE,
    VALUE,
    AWAITED,
    BOUNCE,
    PATH,
    PLAY,
    VANISH,
    LINE,
    KINDS
};

/* The unit of the exact sum. Every denominator below divides it. */
#define UNIT (UINT64_C(10) * 9 * 7 * 11 * 13 * 17 * 19 * 23)

typedef struct {
    uint32_t seed;
    bool fine; /* with denominators that are too many for an animation */
    int *finished;
} chain_args;

static bool never(UNUSED tk_world *world, UNUSED void *data) {
    return false;
}

/* Waits for a multiple of the duration, and returns that multiple. */
static uint32_t wait_by(tk_self *self, uint32_t kind, tk_duration time, tk_actor actor) {
    tk_world *world = tk_world_of(self);
    tk_entity it = tk_entity_create(world, NULL);
    int32_t value = 0;
    uint32_t times = 1;
    if (kind == SLEEP) {
        tk_wait(tk_within(self, TK_SEC(9)), time);
    } else if (kind == TIME_OUT) {
        tk_await_hit(tk_within(self, time), it, 0, NULL);
    } else if (kind == POLL) {
        tk_wait_until(tk_within(self, time), never, NULL);
    } else if (kind == CUT_SLEEP) {
        tk_wait(tk_within(self, time), TK_SEC(9));
    } else if (kind == MOVE) {
        tk_move_to(self, it, TK_VEC(5, 5), time, TK_EASE_IN_QUAD);
    } else if (kind == VALUE) {
        tk_tween_value(self, &value, 9, time, TK_EASE_LINEAR);
        assert_int_equal(value, 9);
    } else if (kind == AWAITED || kind == BOUNCE) {
        bool bounce = kind == BOUNCE && time.num >= time.den;
        tk_tween_start(world, it, &(tk_tween_def){.duration = time, .bounce = bounce});
        times = bounce ? 3 : 1;
        for (uint32_t i = 0; i < times; i++) {
            tk_await_tween(self, it, TK_PROPERTY_POSITION);
        }
    } else if (kind == PATH) {
        tk_vec points[] = {{(tk_fixed)time.num * 1024, 0}, {0, 0}};
        tk_follow(self, it, &(tk_path){points, 2, .speed = (tk_fixed)time.den * 300 * 1024});
        times = 2;
    } else if (kind == LINE) {
        tk_set_speech_pace(world, time, time);
        tk_say(self, actor, "abc");
        times = 4;
    } else {
        tk_play play = kind == PLAY ? TK_PLAY_ONCE : TK_PLAY_VANISH;
        tk_animate(world, it, &(tk_animation){.count = 2, .rate = time, .play = play});
        tk_await_animation(self, it);
        times = 2;
    }
    tk_entity_remove(world, it);
    return times;
}

TK_TASK(chain, chain_args) {
    static const uint32_t dens[] = {1, 2, 10, 3, 9, 7, 11, 13, 17, 19, 23};
    tk_world *world = tk_world_of(self);
    tk_actor actor = tk_actor_create(world, &(tk_actor_def){0});
    uint64_t sum = 0;
    for (int i = 0; i < 300; i++) {
        uint32_t kind = roll(&args->seed, KINDS);
        uint32_t den = dens[roll(&args->seed, args->fine ? COUNT_OF(dens) : 7)];
        tk_duration time = {1 + roll(&args->seed, roll(&args->seed, 3) ? 6 * den : 2), den};
        kind = args->fine && (kind == PLAY || kind == VANISH) ? MOVE : kind;
        sum += wait_by(self, kind, time, actor) * (UNIT / den) * time.num;
        if (tk_now(world) != (sum + UNIT - 1) / UNIT) {
            fail_msg("wait %d, of kind %u, ended at %u", i, (unsigned)kind,
                     (unsigned)tk_now(world));
        }
    }
    ++*args->finished;
}

TEST(any_mix_of_timed_waits_adds_up) {
    for (uint32_t seed = 1; seed <= 24; seed++) {
        int finished = 0;
        tk_world *other = open_at(rates[seed % COUNT_OF(rates)]);
        tk_spawn(other, &(tk_task_def){TK_WITH(chain, seed, seed > 12, &finished)});
        run_until(other, 3000);
        assert_int_equal(finished, 1);
        close_world(other);
    }
}

/* Each pair is one jiffy in all, but the first halves together need a denominator of 80 bits. */
TASK(pass_the_limit) {
    static const uint32_t primes[] = {65521, 65519, 65497, 65479, 65449};
    for (int round = 0; round < 100; round++) {
        for (uint32_t i = 0; i < 10; i++) {
            uint32_t den = primes[i % 5];
            tk_wait(self, (tk_duration){i < 5 ? 12345 : den - 12345, den});
        }
    }
    log_at(world, "done");
}

TEST(past_the_limit_a_whole_sum_keeps_its_jiffy) {
    assert_story(pass_the_limit, "done@500");
}

TASK(chain_of_tenths) {
    tk_actor actor = tk_actor_create(world, &(tk_actor_def){0});
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        wait_by(self, kind, (tk_duration){11, 10}, actor);
    }
    tk_wait(self, (tk_duration){1, 3});
    tk_wait(self, (tk_duration){1, 7});
    log_at(world, "done");
}

TEST(the_first_rules_round_each_wait_up) {
    world->rules_behind = TK_RULES_VERSION - 1;
    SPAWN(.fn = chain_of_tenths);
    run_until(world, 100);
    assert_log("done@35");
}
