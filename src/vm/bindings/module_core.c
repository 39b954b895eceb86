/* Time, tasks, mail, signals, random numbers, input and effects, for scripts. */
#include "intercept_errors.h"

#define TK_F_STARTED_RECEIVE                                                                       \
    "Receive cannot be started or raced; for a time limit, write wait Receive(2 sec)"

static void script_now(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_now(tk_host_world(call)));
}

static void script_clock(tk_host_call *call) {
    tk_return_long(call, tk_clock(tk_host_world(call)));
}

static void script_frame_count(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_frame(tk_host_world(call)));
}

static void script_jiffies_in(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_duration_jiffies(tk_arg_duration(call, 0)));
}

static void script_this_task(tk_host_call *call) {
    tk_return_task(call, tk_host_task(call));
}

static void script_task_is_alive(tk_host_call *call) {
    tk_return_bool(call, tk_task_alive(tk_host_world(call), tk_arg_task(call, 0)));
}

static void script_task_name(tk_host_call *call) {
    tk_return_string(call, tk_task_name(tk_host_world(call), tk_arg_task(call, 0)));
}

static void script_task_limit(tk_host_call *call) {
    tk_world *world = tk_host_world(call);
    tk_task task = tk_arg_task(call, 0);
    tk_duration limit = tk_arg_duration(call, 1);
    if (tk_task_alive(world, task)) {
        (void)tk_task_set_time_limit(tk_intercept_begin(call), task, limit);
        tk_intercept_end(world);
    }
}

static void script_new_signal(tk_host_call *call) {
    tk_signal signal = tk_signal_create(tk_intercept_begin(call));
    tk_intercept_end(tk_host_world(call));
    tk_return_signal(call, signal);
}

static void script_signal_emit(tk_host_call *call) {
    tk_signal_emit(tk_host_world(call), tk_arg_signal(call, 0), tk_arg_long(call, 1));
}

static void script_signal_destroy(tk_host_call *call) {
    tk_signal_destroy(tk_host_world(call), tk_arg_signal(call, 0));
}

static void script_signal_is_alive(tk_host_call *call) {
    tk_return_bool(call, tk_signal_alive(tk_host_world(call), tk_arg_signal(call, 0)));
}

static void script_send(tk_host_call *call) {
    bool sent = tk_send(tk_intercept_begin(call), tk_arg_task(call, 0), tk_arg_long(call, 1));
    tk_intercept_end(tk_host_world(call));
    tk_return_bool(call, sent);
}

static void return_next_message(tk_host_call *call, intptr_t otherwise) {
    if (call->vm->self) {
        (void)tk_try_receive(call->vm->self, &otherwise);
    }
    tk_return_long(call, (int32_t)otherwise);
}

static void script_try_receive(tk_host_call *call) {
    return_next_message(call, tk_arg_long(call, 0));
}

enum { MAIL_READER, MAIL_IS_TIMED, MAIL_LIMIT_NUM, MAIL_LIMIT_DEN };

static void begin_script_receive(tk_host_call *call, uint32_t *state) {
    state[MAIL_READER] = call->vm->self ? tk_host_task(call).slot + 1 : 0;
    if (tk_arg_count(call)) {
        state[MAIL_IS_TIMED] = true;
        state[MAIL_LIMIT_NUM] = tk_arg_duration(call, 0).num;
        state[MAIL_LIMIT_DEN] = tk_arg_duration(call, 0).den;
    }
}

static void resume_script_receive(tk_host_call *call, uint32_t *state) {
    tk_task_record *task = NULL;
    if (tk_host_woken(call)) {
        return_next_message(call, 0);
    } else if (state[MAIL_READER] != tk_host_task(call).slot + 1) {
        tk_host_fail(call, TK_F_STARTED_RECEIVE);
    } else if ((task = tk_host_suspend(call)) != NULL) {
        if (state[MAIL_IS_TIMED]) {
            (void)tk_within(task->self,
                            (tk_duration){state[MAIL_LIMIT_NUM], state[MAIL_LIMIT_DEN]});
        }
        tk_begin_receive(task);
    }
}

static const tk_host_wait script_receive = {begin_script_receive, resume_script_receive, NULL};

static void script_random(tk_host_call *call) {
    int32_t low = tk_arg_long(call, 0);
    int32_t high = 0;
    if (tk_arg_within(call, 1, "high", low, INT32_MAX, &high)) {
        tk_return_long(call, tk_random_between(tk_host_world(call), low, high));
    }
}

static void script_random_fraction(tk_host_call *call) {
    tk_return_fixed(call, (int32_t)(tk_random(tk_host_world(call)) >> 16));
}

enum { BUTTONS_HELD, BUTTONS_PRESSED, BUTTONS_RELEASED };

static uint32_t buttons_of_player(tk_host_call *call, size_t index) {
    const tk_world *world = tk_host_world(call);
    int32_t player = 0;
    if (!tk_arg_within(call, index, "player", 0, TK_PLAYER_COUNT - 1, &player)) {
        return 0;
    }
    return tk_host_tag(call) == BUTTONS_HELD      ? tk_input(world, (int)player)
           : tk_host_tag(call) == BUTTONS_PRESSED ? tk_input_pressed(world, (int)player)
                                                  : tk_input_released(world, (int)player);
}

static void script_input(tk_host_call *call) {
    tk_return_long(call, (int32_t)buttons_of_player(call, 0));
}

static void script_button(tk_host_call *call) {
    tk_return_bool(call, (buttons_of_player(call, 1) & (uint32_t)tk_arg_long(call, 0)) != 0);
}

static void script_input_word(tk_host_call *call) {
    int32_t word = 0;
    int32_t player = 0;
    if (tk_arg_within(call, 0, "word", 0, TK_MAX_INPUT_WORDS - 1, &word) &&
        tk_arg_within(call, 1, "player", 0, TK_PLAYER_COUNT - 1, &player)) {
        uint32_t value = tk_input_word(tk_intercept_begin(call), (int)player, (size_t)word);
        tk_intercept_end(tk_host_world(call));
        tk_return_long(call, (int32_t)value);
    }
}

static void script_axis(tk_host_call *call) {
    int32_t axis = 0;
    int32_t player = 0;
    if (tk_arg_within(call, 0, "axis", 0, 2 * (TK_MAX_INPUT_WORDS - 1) - 1, &axis) &&
        tk_arg_within(call, 1, "player", 0, TK_PLAYER_COUNT - 1, &player)) {
        tk_fixed value = tk_input_axis(tk_intercept_begin(call), (int)player, (size_t)axis);
        tk_intercept_end(tk_host_world(call));
        tk_return_fixed(call, value);
    }
}

static void script_request_save(tk_host_call *call) {
    tk_request_save(tk_host_world(call), tk_arg_long(call, 0));
}

static void script_effect(tk_host_call *call) {
    int32_t kind = 0;
    if (tk_arg_within(call, 0, "kind", 0, INT32_MAX, &kind)) {
        tk_effect_emit(tk_host_world(call), kind, tk_arg_long(call, 1));
    }
}

static void script_assert(tk_host_call *call) {
    if (!tk_arg_bool(call, 0)) {
        tk_host_fail(call, tk_arg_string(call, 1, NULL));
    }
}

static const tk_binding core_bindings[] = {
    TK_BIND_PROPERTY("Now as long", script_now, NULL),
    TK_BIND_PROPERTY("Clock as long", script_clock, NULL),
    TK_BIND_PROPERTY("FrameCount as long", script_frame_count, NULL),
    TK_BIND_FUNCTION("JiffiesIn(time as duration) as long", script_jiffies_in),
    TK_BIND_PROPERTY("ThisTask as task", script_this_task, NULL),
    TK_BIND_PROPERTY("task.IsAlive as bool", script_task_is_alive, NULL),
    TK_BIND_PROPERTY("task.Name as string", script_task_name, NULL),
    TK_BIND_FUNCTION("task.DismissAfter(limit as duration)", script_task_limit),
    TK_BIND_FUNCTION("task.Send(message as long) as bool", script_send),
    TK_BIND_WAIT("Receive() as long", &script_receive),
    TK_BIND_WAIT("Receive(limit as duration) as long", &script_receive),
    TK_BIND_FUNCTION("TryReceive(otherwise as long = 0) as long", script_try_receive),
    TK_BIND_FUNCTION("NewSignal() as signal", script_new_signal),
    TK_BIND_FUNCTION("signal.Emit(value as long = 0)", script_signal_emit),
    TK_BIND_FUNCTION("signal.Destroy()", script_signal_destroy),
    TK_BIND_PROPERTY("signal.IsAlive as bool", script_signal_is_alive, NULL),
    TK_BIND_FUNCTION("Random(low as long, high as long) as long", script_random),
    TK_BIND_FUNCTION("Random() as fixed", script_random_fraction),
    TK_BIND_FUNCTION_WITH("Input(player as long = 0) as long", script_input, BUTTONS_HELD),
    TK_BIND_FUNCTION_WITH("Held(buttons as long, player as long = 0) as bool", script_button,
                          BUTTONS_HELD),
    TK_BIND_FUNCTION_WITH("Pressed(buttons as long, player as long = 0) as bool", script_button,
                          BUTTONS_PRESSED),
    TK_BIND_FUNCTION_WITH("Released(buttons as long, player as long = 0) as bool", script_button,
                          BUTTONS_RELEASED),
    TK_BIND_FUNCTION("InputWord(word as long, player as long = 0) as long", script_input_word),
    TK_BIND_FUNCTION("Axis(axis as long, player as long = 0) as fixed", script_axis),
    TK_BIND_FUNCTION("Effect(kind as long, value as long = 0)", script_effect),
    TK_BIND_FUNCTION("RequestSave(slot as long = 0)", script_request_save),
    TK_BIND_FUNCTION("Assert(holds as bool, message as string = \"assertion failed\")",
                     script_assert),
};

const tk_module tk_core_module = TK_MODULE(core_bindings);
