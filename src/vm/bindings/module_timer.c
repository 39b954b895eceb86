/* Timers, for scripts. */
#include "intercept_errors.h"

enum { TIMER_ONCE, TIMER_REPEATING };
enum { TIMER_CANCEL, TIMER_PAUSE, TIMER_RESUME };

/* The arguments are the time, the routine and, for a repeating timer, perhaps its first delay. */
static void script_start_timer(tk_host_call *call) {
    tk_timer_def def = {.delay = tk_arg_duration(call, tk_arg_count(call) > 2 ? 2 : 0),
                        .handler = tk_run_routine,
                        .data = tk_arg_routine(call, 1)};
    if (tk_host_tag(call) == TIMER_REPEATING) {
        def.period = tk_arg_duration(call, 0);
        if (def.period.num == 0) {
            tk_host_failf(call, TK_F_DURATION, "a repeating timer's period is zero");
        }
    }
    tk_timer timer = call->failed ? (tk_timer){0} : tk_timer_start(tk_intercept_begin(call), &def);
    tk_intercept_end(tk_host_world(call));
    tk_return_timer(call, timer);
}

static void script_control_timer(tk_host_call *call) {
    int32_t action = tk_host_tag(call);
    (void)(action == TIMER_CANCEL  ? tk_timer_cancel
           : action == TIMER_PAUSE ? tk_timer_pause
                                   : tk_timer_resume)(tk_host_world(call), tk_arg_timer(call, 0));
}

static void script_timer_is_active(tk_host_call *call) {
    tk_return_bool(call, tk_timer_active(tk_host_world(call), tk_arg_timer(call, 0)));
}

static void script_timer_is_paused(tk_host_call *call) {
    tk_return_bool(call, tk_timer_paused(tk_host_world(call), tk_arg_timer(call, 0)));
}

static void script_timer_left(tk_host_call *call) {
    tk_duration left = tk_timer_time_left(tk_host_world(call), tk_arg_timer(call, 0));
    tk_return_long(call, (int32_t)tk_duration_jiffies(left));
}

static void script_reset_timers(tk_host_call *call) {
    tk_timers_reset(tk_host_world(call));
}

static const tk_binding timer_bindings[] = {
    TK_BIND_TYPE("timer"),
    TK_BIND_FUNCTION_WITH("After(time as duration, action as routine) as timer", script_start_timer,
                          TIMER_ONCE),
    TK_BIND_FUNCTION_WITH("Every(period as duration, action as routine) as timer",
                          script_start_timer, TIMER_REPEATING),
    TK_BIND_FUNCTION_WITH(
        "Every(period as duration, action as routine, first as duration) as timer",
        script_start_timer, TIMER_REPEATING),
    TK_BIND_FUNCTION_WITH("timer.Cancel()", script_control_timer, TIMER_CANCEL),
    TK_BIND_FUNCTION_WITH("timer.Pause()", script_control_timer, TIMER_PAUSE),
    TK_BIND_FUNCTION_WITH("timer.Resume()", script_control_timer, TIMER_RESUME),
    TK_BIND_PROPERTY("timer.IsActive as bool", script_timer_is_active, NULL),
    TK_BIND_PROPERTY("timer.IsPaused as bool", script_timer_is_paused, NULL),
    TK_BIND_PROPERTY("timer.JiffiesLeft as long", script_timer_left, NULL),
    TK_BIND_FUNCTION("ResetTimers()", script_reset_timers),
};

const tk_module tk_timer_module = TK_MODULE(timer_bindings);
