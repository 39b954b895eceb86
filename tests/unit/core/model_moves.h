/* The random moves that the library and the naive model both play, and the trace that each leaves.
 * All moves come from one sequence, so the first difference in order changes all that follows. */
#ifndef TESTS_CORE_MODEL_MOVES_H
#define TESTS_CORE_MODEL_MOVES_H

#include "support/cases.h"

enum { TASKS = 20, TIMERS = 10, SIGNALS = 3, GROUPS = 3, JOBS = 64 };
enum { ROUNDS = 12, ROUND_JIFFIES = 150, HOST_MOVES = 30 };
enum { GRAIN = 70 }; /* parts of a jiffy in which every duration here is whole */

/* In the order of who may make them: the host and handlers, then tasks, and last the waits. */
typedef enum move_kind {
    SPAWN_TASK,
    START_TIMER,
    CANCEL_TIMER,
    PAUSE_TIMER,
    RESUME_TIMER,
    POST_JOB,
    EMIT,
    RENEW_SIGNAL,
    DISMISS,
    KILL,
    SEND,
    PAUSE_GROUP,
    RESUME_GROUP,
    SET_SPEED,
    ACCEPT,
    RETURN,
    ABORT,
    SLEEP,
    JOIN,
    AWAIT,
    RECEIVE
} move_kind;

typedef struct move {
    move_kind kind;
    int task, relative, timer, signal, group, priority, value;
    bool related, repeats, limited;
    uint32_t length, other_length; /* in grains */
    uint32_t speed_num, speed_den;
} move;

typedef struct trace_entry {
    uint32_t at;
    int32_t what, who, detail;
} trace_entry;

typedef struct trace {
    uint32_t dice;
    size_t length;
    trace_entry entries[1 << 17];
} trace;

static inline void add_entry(trace *to, uint32_t at, int what, int who, int detail) {
    assert_true(to->length < COUNT_OF(to->entries));
    to->entries[to->length++] = (trace_entry){at, what, who, detail};
}

/* Whole jiffies, milliseconds, or the period of 700 Hz. */
static inline uint32_t draw_length(uint32_t *dice) {
    uint32_t kind = roll(dice, 8);
    return kind < 3    ? GRAIN * roll(dice, 6)
           : kind == 3 ? GRAIN * roll(dice, 200)
           : kind == 4 ? GRAIN * 3 / 7
                       : GRAIN * 3 / 10 * roll(dice, 60);
}

static inline move draw_move(uint32_t *dice, bool by_task) {
    static const move_kind kinds[] = {
        SPAWN_TASK,   SPAWN_TASK,   SPAWN_TASK,   SPAWN_TASK, START_TIMER, START_TIMER,
        CANCEL_TIMER, PAUSE_TIMER,  RESUME_TIMER, POST_JOB,   EMIT,        EMIT,
        RENEW_SIGNAL, DISMISS,      KILL,         SEND,       SEND,        PAUSE_GROUP,
        RESUME_GROUP, RESUME_GROUP, RESUME_GROUP, SET_SPEED,  ACCEPT,      RETURN,
        ABORT,        SLEEP,        SLEEP,        SLEEP,      SLEEP,       SLEEP,
        SLEEP,        SLEEP,        SLEEP,        JOIN,       JOIN,        AWAIT,
        AWAIT,        RECEIVE};
    static const uint32_t speeds[][2] = {{1, 1}, {1, 2}, {2, 3}, {2, 1}, {5, 2}};
    move next = {0};
    do {
        next.kind = kinds[roll(dice, COUNT_OF(kinds))];
    } while (!by_task && next.kind >= ACCEPT);
    next.task = (int)roll(dice, TASKS);
    next.relative = (int)roll(dice, TASKS);
    next.timer = (int)roll(dice, TIMERS);
    next.signal = (int)roll(dice, SIGNALS);
    next.group = (int)roll(dice, GROUPS);
    next.priority = roll(dice, 2) ? 0 : (int)roll(dice, 5) - 2;
    next.value = 1 + (int)roll(dice, 99);
    next.related = roll(dice, 2);
    next.repeats = roll(dice, 2);
    next.limited = roll(dice, 3) == 0;
    next.length = draw_length(dice);
    next.other_length = draw_length(dice);
    const uint32_t *speed = speeds[roll(dice, COUNT_OF(speeds))];
    next.speed_num = speed[0];
    next.speed_den = speed[1];
    if (next.kind == PAUSE_GROUP && next.group == 0) {
        next.group = 1; /* one group always runs, and can resume the others */
    }
    return next;
}

#endif
