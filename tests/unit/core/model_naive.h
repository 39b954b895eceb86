/* The scheduling rules at their plainest: flat arrays, searched from end to end. */
#ifndef TESTS_CORE_MODEL_NAIVE_H
#define TESTS_CORE_MODEL_NAIVE_H

#include <string.h>

#include "model_moves.h"

enum { FIRST_LIMIT = TASKS, FIRST_TIMER = 2 * TASKS, FIRST_JOB = FIRST_TIMER + TIMERS };
enum { THINGS = FIRST_JOB + JOBS, NOBODY = -1, NOT_WAITING = -1, MAILBOX = 8, PHASES = 6 };

typedef enum place { IDLE, ARMED, READY, HELD } place;

/* A task, a task's time limit, a timer or a job. */
typedef struct thing {
    bool alive, paused, started;
    place place;
    int group, priority, value, owner;
    uint32_t ticket, due, born, waiting_since;
    uint32_t exact, period, paused_at; /* of a timer; the first two in grains */
    int waiting, target;
    tk_outcome outcome;
    bool dismissed, cuts_next_wait, marks_waits;
    uint32_t early; /* by how many grains the last timed wait's exact end came before its jiffy */
    int mail[MAILBOX], mail_count;
} thing;

static struct {
    trace *trace;
    uint32_t now, tickets;
    thing things[THINGS];
    struct {
        uint32_t now, phase, pace, ticks; /* phase and pace count in PHASES to a tick */
        bool paused;
    } groups[GROUPS];
} naive;

static uint32_t whole_jiffies(uint32_t grains) {
    return (grains + GRAIN - 1) / GRAIN;
}

static uint32_t clock_of(const thing *it) {
    return naive.groups[it->group].now;
}

static void put(thing *it, place where) {
    it->place = where;
    it->ticket = naive.tickets++;
}

static void arm(thing *it, uint32_t due) {
    it->due = due;
    put(it, due <= clock_of(it) ? READY : ARMED);
}

/* Sets `best` to the index of the thing that passes the test and has the least key, or NOBODY. */
#define FIND_LEAST(best, test, key)                                                                \
    do {                                                                                           \
        int64_t least = INT64_MAX;                                                                 \
        (best) = NOBODY;                                                                           \
        for (const thing *it = naive.things; it < naive.things + THINGS; it++) {                   \
            if (it->alive && (test) && (key) < least) {                                            \
                least = (key);                                                                     \
                (best) = (int)(it - naive.things);                                                 \
            }                                                                                      \
        }                                                                                          \
    } while (0)

static void wake(thing *task, tk_outcome outcome, int value) {
    task->waiting = NOT_WAITING;
    task->outcome = outcome;
    task->value = value;
    task->early = 0;
    if (task->place < READY) {
        put(task, READY);
    }
}

static void wake_waiters(int kind, int target, tk_outcome outcome, int value) {
    for (int first = 0; first != NOBODY;) {
        FIND_LEAST(first, it->waiting == kind && it->target == target, it->waiting_since);
        if (first != NOBODY) {
            wake(&naive.things[first], outcome, value);
        }
    }
}

static void dismiss(thing *task) {
    if (task->alive && !task->dismissed) {
        task->dismissed = true;
        task->cuts_next_wait = task->waiting == NOT_WAITING;
        task->marks_waits = !task->cuts_next_wait;
        if (task->marks_waits) {
            wake(task, TK_DISMISSED, 0);
        }
    }
}

static void clean_up(int task, tk_outcome outcome, int code) {
    if (naive.things[task].started) {
        add_entry(naive.trace, naive.now, '~', task, 0);
    }
    for (int i = FIRST_LIMIT; i < FIRST_JOB; i++) {
        naive.things[i].alive &= naive.things[i].owner != task;
    }
    for (int child = 0; child != NOBODY;) {
        FIND_LEAST(child, it->owner == task, it->born);
        if (child != NOBODY) {
            naive.things[child].owner = NOBODY;
            dismiss(&naive.things[child]);
        }
    }
    wake_waiters(JOIN, task, outcome, code);
}

static int list_victims(int task, int *victims, int count) {
    naive.things[task].alive = false;
    for (int child = 0; child != NOBODY;) {
        FIND_LEAST(child, it < naive.things + TASKS && it->owner == task, -(int64_t)it->born);
        count = child == NOBODY ? count : list_victims(child, victims, count);
    }
    victims[count] = task;
    return count + 1;
}

static thing *create(int index, int group, int priority, int owner) {
    naive.things[index] = (thing){.alive = true,
                                  .group = group,
                                  .priority = priority,
                                  .owner = owner,
                                  .born = naive.tickets,
                                  .waiting = NOT_WAITING};
    put(&naive.things[index], READY);
    return &naive.things[index];
}

static void resume_group(int group) {
    naive.groups[group].paused = false;
    for (int first = 0; first != NOBODY;) {
        FIND_LEAST(first, it->place == HELD && it->group == group, it->ticket);
        if (first != NOBODY) {
            put(&naive.things[first], READY);
        }
    }
}

static void naive_timer_move(const move *next, int relative) {
    thing *timer = &naive.things[FIRST_TIMER + next->timer];
    if (next->kind == START_TIMER) {
        create(FIRST_TIMER + next->timer, next->group, next->priority, relative);
        timer->exact = clock_of(timer) * GRAIN + next->length;
        timer->period = next->repeats ? next->other_length : 0;
        arm(timer, whole_jiffies(timer->exact));
    } else if (next->kind == CANCEL_TIMER) {
        add_entry(naive.trace, naive.now, 'c', next->timer, timer->alive);
        timer->alive = false;
    } else if (next->kind == PAUSE_TIMER && !timer->paused) {
        timer->paused = true;
        timer->paused_at = clock_of(timer);
        timer->place = IDLE;
    } else if (next->kind == RESUME_TIMER && timer->paused) {
        timer->paused = false;
        timer->exact += (clock_of(timer) - timer->paused_at) * GRAIN;
        arm(timer, whole_jiffies(timer->exact));
    }
}

static void naive_move(const move *next, int own_group) {
    thing *task = &naive.things[next->task];
    int relative = next->related && naive.things[next->relative].alive ? next->relative : NOBODY;
    int victims[TASKS];
    if (next->kind == SPAWN_TASK && !task->alive) {
        create(next->task, next->group, next->priority, relative);
        if (next->limited && next->length) {
            thing *limit =
                create(FIRST_LIMIT + next->task, next->group, next->priority, next->task);
            arm(limit, clock_of(limit) + whole_jiffies(next->length));
        }
    } else if (next->kind >= START_TIMER && next->kind <= RESUME_TIMER) {
        naive_timer_move(next, relative);
    } else if (next->kind == POST_JOB) {
        int job = FIRST_JOB;
        while (job < THINGS && naive.things[job].alive) {
            job++;
        }
        if (job < THINGS) {
            create(job, own_group, next->priority, NOBODY)->value = next->value;
        }
    } else if (next->kind == EMIT) {
        wake_waiters(AWAIT, next->signal, TK_DONE, next->value);
    } else if (next->kind == RENEW_SIGNAL) {
        wake_waiters(AWAIT, next->signal, TK_GONE, 0);
    } else if (next->kind == DISMISS) {
        dismiss(task);
    } else if (next->kind == KILL && task->alive) {
        for (int i = 0, count = list_victims(next->task, victims, 0); i < count; i++) {
            clean_up(victims[i], TK_KILLED, 0);
        }
    } else if (next->kind == SEND && task->alive && task->mail_count < MAILBOX) {
        task->mail[task->mail_count++] = next->value;
        if (task->waiting == RECEIVE) {
            wake(task, TK_DONE, 0);
        }
    } else if (next->kind == PAUSE_GROUP) {
        naive.groups[next->group].paused = true;
    } else if (next->kind == RESUME_GROUP) {
        resume_group(next->group);
    } else if (next->kind == SET_SPEED) {
        naive.groups[next->group].pace = PHASES * next->speed_num / next->speed_den;
        naive.groups[next->group].phase -=
            naive.groups[next->group].phase % (PHASES / next->speed_den);
    }
}

static uint32_t jiffies_after(uint32_t early, uint32_t length) {
    return length > early ? whole_jiffies(length - early) : 0;
}

static void arm_timed_wait(thing *task, uint32_t early, uint32_t length) {
    task->early = jiffies_after(early, length) * GRAIN + early - length;
    arm(task, clock_of(task) + jiffies_after(early, length));
}

static void begin_sleep(thing *task, const move *next, uint32_t early) {
    if (!next->limited ||
        jiffies_after(early, next->length) <= jiffies_after(early, next->other_length)) {
        task->outcome = TK_DONE;
        arm_timed_wait(task, early, next->length);
    }
}

static void begin_wait(thing *task, const move *next) {
    task->waiting = (int)next->kind;
    task->waiting_since = naive.tickets++;
    task->target = next->kind == JOIN ? next->task : next->signal;
    task->outcome = TK_TIMED_OUT;
    task->value = 0;
    if (next->kind == JOIN && task == &naive.things[next->task]) {
        wake(task, TK_REFUSED, 0);
        return;
    }
    if (task->cuts_next_wait) {
        task->cuts_next_wait = false;
        task->marks_waits = true;
        wake(task, TK_DISMISSED, 0);
        return;
    }
    uint32_t early = task->early;
    if (next->limited) {
        arm_timed_wait(task, early, next->other_length);
    }
    if (next->kind == SLEEP) {
        begin_sleep(task, next, early);
    } else if (next->kind == JOIN && !naive.things[next->task].alive) {
        wake(task, TK_GONE, 0);
    } else if (next->kind == RECEIVE && task->mail_count) {
        wake(task, TK_DONE, 0);
    }
}

static void finish_wait(thing *task, int index, bool for_mail) {
    bool marked = task->marks_waits && task->outcome != TK_REFUSED;
    tk_outcome outcome = marked ? TK_DISMISSED : task->outcome;
    int value = marked ? 0 : task->value;
    if (for_mail && outcome == TK_DONE) {
        value = task->mail[0];
        memmove(task->mail, task->mail + 1, (size_t)--task->mail_count * sizeof *task->mail);
    }
    task->waiting = NOT_WAITING;
    add_entry(naive.trace, naive.now, '0' + (int)outcome, index, value);
}

static void run_task(int index) {
    static move_kind last_waits[TASKS];
    thing *task = &naive.things[index];
    if (task->started) {
        finish_wait(task, index, last_waits[index] == RECEIVE);
    } else {
        task->started = true;
        add_entry(naive.trace, naive.now, '+', index, 0);
    }
    while (task->alive) {
        move next = draw_move(&naive.trace->dice, true);
        if (next.kind >= SLEEP) {
            last_waits[index] = next.kind;
            begin_wait(task, &next);
            return;
        }
        if (next.kind == ACCEPT) {
            task->cuts_next_wait = task->marks_waits = false;
        } else if (next.kind == RETURN || next.kind == ABORT) {
            task->alive = false;
            clean_up(index, next.kind == ABORT ? TK_ABORTED : TK_DONE,
                     next.kind == ABORT ? next.value : 0);
        } else {
            naive_move(&next, task->group);
        }
    }
}

static void run_thing(int index) {
    thing *it = &naive.things[index];
    it->place = IDLE;
    if (index < TASKS) {
        run_task(index);
        return;
    }
    it->alive = it->period != 0;
    if (index < FIRST_TIMER) {
        dismiss(&naive.things[it->owner]);
        return;
    }
    if (index < FIRST_JOB) {
        it->exact += it->period;
        arm(it, whole_jiffies(it->exact));
    }
    add_entry(naive.trace, naive.now, 'h',
              index < FIRST_JOB ? -1 - (index - FIRST_TIMER) : it->value, 0);
    move next = draw_move(&naive.trace->dice, false);
    naive_move(&next, it->group);
}

static void empty_queue(void) {
    for (int first = 0; first != NOBODY;) {
        FIND_LEAST(first, it->place == READY, it->ticket - it->priority * (1LL << 32));
        if (first != NOBODY && naive.groups[naive.things[first].group].paused) {
            put(&naive.things[first], HELD);
        } else if (first != NOBODY) {
            run_thing(first);
        }
    }
}

static void run_what_is_due(uint32_t least_ticks) {
    for (int first = 0; first != NOBODY;) {
        FIND_LEAST(first,
                   it->place == ARMED && it->due <= clock_of(it) &&
                       naive.groups[it->group].ticks >= least_ticks,
                   it->ticket);
        if (first != NOBODY) {
            put(&naive.things[first], READY);
        }
    }
    empty_queue();
}

/* A fast group's earlier ticks run first, and its last one with everybody else's. */
static void pass_jiffy(void) {
    naive.now++;
    for (int i = 0; i < GROUPS; i++) {
        naive.groups[i].phase += naive.groups[i].paused ? 0 : naive.groups[i].pace;
        naive.groups[i].ticks = naive.groups[i].phase / PHASES;
        naive.groups[i].phase %= PHASES;
        naive.groups[i].now += naive.groups[i].ticks > 0;
    }
    for (int extra = 0; extra < 2; extra++) {
        run_what_is_due(2);
        for (int i = 0; i < GROUPS; i++) {
            bool again = naive.groups[i].ticks > 1 && !naive.groups[i].paused;
            naive.groups[i].now += again;
            naive.groups[i].ticks = again ? naive.groups[i].ticks - 1 : 0;
        }
    }
    run_what_is_due(0);
}

static void play_naively(trace *out) {
    memset(&naive, 0, sizeof naive);
    naive.trace = out;
    for (int i = 0; i < GROUPS; i++) {
        naive.groups[i].pace = PHASES;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < HOST_MOVES; i++) {
            move next = draw_move(&out->dice, false);
            naive_move(&next, 0);
        }
        empty_queue();
        for (int i = 0; i < ROUND_JIFFIES; i++) {
            pass_jiffy();
        }
    }
}

#endif
