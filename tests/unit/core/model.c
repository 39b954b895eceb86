/* Random tasks and timers must leave the naive model's trace, at every frame rate. */
#include "model_naive.h"

static struct {
    trace *trace;
    tk_time start;
    tk_task tasks[TASKS];
    tk_timer timers[TIMERS];
    tk_signal signals[SIGNALS];
    tk_group groups[GROUPS];
} real;

static void note(const tk_world *world, int what, int who, int detail) {
    add_entry(real.trace, tk_now(world) - real.start, what, who, detail);
}

static tk_duration in_grains(uint32_t grains) {
    return (tk_duration){grains, GRAIN};
}

static void make_move(tk_world *world, const move *next);

HANDLER(note_end) {
    note(world, '~', (int)data, 0);
}

HANDLER(move_once) {
    note(world, 'h', (int)data, 0);
    move next = draw_move(&real.trace->dice, false);
    make_move(world, &next);
}

static void make_wait(tk_self *self, const move *next, int index) {
    intptr_t value = 0;
    if (next->limited) {
        tk_within(self, in_grains(next->other_length));
    }
    bool done = next->kind == SLEEP   ? tk_wait(self, in_grains(next->length))
                : next->kind == JOIN  ? tk_join(self, real.tasks[next->task])
                : next->kind == AWAIT ? tk_await(self, real.signals[next->signal], &value)
                                      : tk_receive(self, &value);
    assert_int_equal(done, tk_why(self) == TK_DONE);
    note(tk_world_of(self), '0' + (int)tk_why(self), index, (int)value + tk_abort_code(self));
}

TK_TASK(mover, int) {
    tk_world *world = tk_world_of(self);
    note(world, '+', *args, 0);
    tk_defer(self, note_end, *args);
    for (;;) {
        move next = draw_move(&real.trace->dice, true);
        if (next.kind >= SLEEP) {
            make_wait(self, &next, *args);
        } else if (next.kind == ACCEPT) {
            tk_accept_dismissal(self);
        } else if (next.kind == RETURN) {
            return;
        } else if (next.kind == ABORT) {
            tk_abort(self, next.value);
        } else {
            make_move(world, &next);
        }
    }
}

static void make_move(tk_world *world, const move *next) {
    tk_task *task = &real.tasks[next->task];
    tk_timer *timer = &real.timers[next->timer];
    tk_group group = real.groups[next->group];
    tk_task relative = real.tasks[next->relative];
    relative = next->related && tk_task_alive(world, relative) ? relative : (tk_task){0};
    switch (next->kind) {
    case SPAWN_TASK:
        if (!tk_task_alive(world, *task)) {
            *task = SPAWN(TK_WITH(mover, next->task), .parent = relative, .group = group,
                          .priority = next->priority,
                          .time_limit = in_grains(next->limited ? next->length : 0));
        }
        break;
    case START_TIMER:
        tk_timer_cancel(world, *timer);
        *timer = START(.delay = in_grains(next->length),
                       .period = in_grains(next->repeats ? next->other_length : 0),
                       .handler = move_once, .data = -1 - next->timer, .priority = next->priority,
                       .owner = relative, .group = group);
        break;
    case CANCEL_TIMER:
        note(world, 'c', next->timer, tk_timer_cancel(world, *timer));
        break;
    case PAUSE_TIMER:
        tk_timer_pause(world, *timer);
        break;
    case RESUME_TIMER:
        tk_timer_resume(world, *timer);
        break;
    case POST_JOB:
        tk_post(world, next->priority, move_once, next->value);
        break;
    case EMIT:
        tk_signal_emit(world, real.signals[next->signal], next->value);
        break;
    case RENEW_SIGNAL:
        tk_signal_destroy(world, real.signals[next->signal]);
        real.signals[next->signal] = tk_signal_create(world);
        break;
    case DISMISS:
        tk_dismiss(world, *task);
        break;
    case KILL:
        tk_kill(world, *task);
        break;
    case SEND:
        tk_send(world, *task, next->value);
        break;
    case PAUSE_GROUP:
        tk_group_pause(world, group);
        break;
    case RESUME_GROUP:
        tk_group_resume(world, group);
        break;
    default:
        tk_group_set_speed(world, group, next->speed_num, next->speed_den);
    }
}

static void play_for_real(trace *out, uint32_t rate, tk_time start) {
    tk_world *world = open_world(&(tk_world_def){
        .frame = TK_HZ(rate), .start = start, .max_jobs = JOBS, .on_error = ignore_refusal});
    memset(&real, 0, sizeof real);
    real.trace = out;
    real.start = start;
    for (int i = 0; i < TASKS; i++) {
        real.tasks[i] = TK_SPAWN(world, mover, i);
        tk_kill(world, real.tasks[i]);
    }
    for (int i = 0; i < SIGNALS; i++) {
        real.signals[i] = tk_signal_create(world);
    }
    for (int i = 0; i < GROUPS; i++) {
        real.groups[i] = i ? tk_group_create(world, NULL) : tk_scene_group(world);
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < HOST_MOVES; i++) {
            move next = draw_move(&out->dice, false);
            make_move(world, &next);
        }
        run_steps(world, rate * ROUND_JIFFIES / TK_JIFFIES_PER_SECOND);
    }
    size_t length = out->length;
    close_world(world);
    out->length = length;
}

static void compare(const trace *expected, const trace *actual, uint32_t seed, uint32_t rate) {
    for (size_t i = 0; i < expected->length && i < actual->length; i++) {
        const trace_entry *a = &expected->entries[i];
        const trace_entry *b = &actual->entries[i];
        if (memcmp(a, b, sizeof *a) != 0) {
            fail_msg("seed %u, %u Hz, entry %zu: expected %c %d %d at %u, got %c %d %d at %u", seed,
                     rate, i, a->what, a->who, a->detail, a->at, b->what, b->who, b->detail, b->at);
        }
    }
    assert_int_equal(actual->length, expected->length);
}

TEST(random_play_follows_the_rules_at_every_frame_rate) {
    static trace expected, actual;
    static const uint32_t rates[] = {50, 60, 144};
    size_t total = 0;
    for (uint32_t seed = 1; seed <= 150; seed++) {
        expected.dice = seed;
        expected.length = 0;
        play_naively(&expected);
        total += expected.length;
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            actual.dice = seed;
            actual.length = 0;
            play_for_real(&actual, rates[i], seed % 2 ? 0 : 0 - seed * 7);
            compare(&expected, &actual, seed, rates[i]);
        }
    }
    assert_in_range(total, 100000, SIZE_MAX);
}
