/* Under any churn, each step resumes exactly those in tk_next, by priority and then by age. */
#include "support/cases.h"

enum { SEATS = 120, GROUPS = 3 };

typedef struct player {
    tk_task task;
    int priority, group;
    uint32_t age;
    bool in_next;
    uint32_t called_in; /* the step in which it called tk_next */
} player;

static player players[SEATS];
static tk_group groups[GROUPS];
static bool sits_out[GROUPS]; /* paused at some time in this step */
static uint32_t dice, ages, turns_taken;
static player last_turn; /* whose turn came last in this step, if it has a task */

static bool comes_before(const player *a, const player *b) {
    return a->priority != b->priority ? a->priority > b->priority : a->age < b->age;
}

static bool is_owed_a_turn(const tk_world *world, const player *it) {
    return it->in_next && it->called_in != tk_frame(world) && tk_task_alive(world, it->task) &&
           !sits_out[it->group];
}

/* The first who is owed a turn, of those whose place has not yet gone by. */
static const player *whose_turn(const tk_world *world) {
    const player *first = NULL;
    for (const player *it = players; it < players + SEATS; it++) {
        bool ahead = TK_IS_NONE(last_turn.task) || comes_before(&last_turn, it);
        if (ahead && is_owed_a_turn(world, it) && (!first || comes_before(it, first))) {
            first = it;
        }
    }
    return first;
}

static void play(tk_self *self, void *args);

static void stir(tk_world *world) {
    player *other = &players[roll(&dice, SEATS)];
    uint32_t choice = roll(&dice, 200);
    if (choice < 30 && !tk_task_alive(world, other->task)) {
        *other = (player){.age = ages++, .group = (int)roll(&dice, GROUPS)};
        other->priority = (int)roll(&dice, 3);
        other->task = SPAWN(.fn = play, .pointer = other, .priority = other->priority,
                            .group = groups[other->group]);
    } else if (choice >= 30 && choice < 36) {
        (choice % 2 ? tk_kill : tk_dismiss)(world, other->task);
    } else if (choice == 40) {
        uint32_t group = 1 + roll(&dice, GROUPS - 1);
        tk_group_pause(world, groups[group]);
        sits_out[group] = true;
    } else if (choice > 40 && choice < 44) {
        tk_group_resume(world, groups[roll(&dice, GROUPS)]);
    }
}

HANDLER(stir_on_host) {
    stir(world);
}

static void play(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    player *own = args;
    for (uint32_t choice = 1; choice != 0; choice = roll(&dice, 60)) {
        if (choice > 55) {
            tk_wait(self, TK_JIFFIES(roll(&dice, 9)));
            continue;
        }
        own->in_next = true;
        own->called_in = tk_frame(world);
        bool stays = choice % 2 ? tk_next(self) : (tk_next)(self);
        assert_int_equal(stays, !tk_dismissed(self));
        assert_ptr_equal(whose_turn(world), own);
        own->in_next = false;
        last_turn = *own;
        turns_taken++;
        if (choice < 5) {
            tk_call_on_host(world, stir_on_host, 0);
        } else {
            stir(world);
        }
    }
}

TEST(turns_keep_their_order_under_churn) {
    for (int i = 0; i < GROUPS; i++) {
        groups[i] = tk_group_create(world, NULL);
    }
    for (int step = 0; step < 4000; step++) {
        for (int i = 0; i < (step % 100 ? 10 : 1000); i++) {
            stir(world);
        }
        for (int i = 0; i < GROUPS; i++) {
            sits_out[i] = tk_group_paused(world, groups[i]);
        }
        last_turn = (player){0};
        run_steps(world, 1);
        assert_null(whose_turn(world));
    }
    assert_in_range(turns_taken, 100000, UINT32_MAX);
}
