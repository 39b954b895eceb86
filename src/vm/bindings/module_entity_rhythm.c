/* Waves and beats, for scripts. */
#include "entity/entity_action.h"
#include "module_entity.h"
#include "vm/script_task.h"

/* A wave's wait holds its arguments until its task first runs. Then the count becomes zero, and
 * the last word names that task. */
enum { WAVE_ROUTINE, WAVE_COUNT_PLUS_ONE, WAVE_GAP_NUM, WAVE_GAP_DEN, WAVE_WAITER = WAVE_GAP_DEN };

static void begin_script_wave(tk_host_call *call, uint32_t *state) {
    int32_t count = 0;
    state[WAVE_ROUTINE] = (uint32_t)tk_arg_routine(call, 0);
    (void)tk_arg_within(call, 1, "the count", 0, INT32_MAX, &count);
    state[WAVE_COUNT_PLUS_ONE] = (uint32_t)count + 1;
    state[WAVE_GAP_NUM] = tk_arg_duration(call, 2).num;
    state[WAVE_GAP_DEN] = tk_arg_duration(call, 2).den;
}

static void resume_script_wave(tk_host_call *call, uint32_t *state) {
    tk_world *world = tk_host_world(call);
    if (tk_host_woken(call)) {
        tk_entity_wait_result result = {0};
        tk_close_script_entity_wait(world, state[WAVE_WAITER], &result);
        tk_return_long(call, (int32_t)result.destroyed);
        return;
    }
    tk_task_record *task = tk_host_suspend(call);
    if (task) {
        tk_wave_def def = {.task = tk_def_of_routine_number((intptr_t)state[WAVE_ROUTINE]),
                           .count = state[WAVE_COUNT_PLUS_ONE] - 1,
                           .gap = {state[WAVE_GAP_NUM], state[WAVE_GAP_DEN]}};
        state[WAVE_COUNT_PLUS_ONE] = 0;
        state[WAVE_WAITER] = tk_visit_task_id(world, task);
        tk_begin_wave(task, &def);
    }
}

static void cancel_script_wave(tk_host_call *call, uint32_t *state) {
    if (!state[WAVE_COUNT_PLUS_ONE]) {
        tk_close_script_entity_wait(tk_host_world(call), state[WAVE_WAITER], NULL);
    }
}

const tk_host_wait tk_wave_wait = {begin_script_wave, resume_script_wave, cancel_script_wave};

void tk_script_wave_index(tk_host_call *call) {
    tk_return_long(call, call->vm->self ? (int32_t)tk_wave_index(call->vm->self) : 0);
}

void tk_script_bpm(tk_host_call *call) {
    tk_fixed tempo = tk_arg_fixed(call, 0);
    if (tempo < TK_FIXED_ONE) {
        tk_host_fail(call, "the tempo must be 1 or more");
        return;
    }
    uint32_t thousandths = (uint32_t)(((uint64_t)tempo * 1000 + TK_FIXED_ONE / 2) >> 16);
    tk_return_duration(call, tk_duration_of_ratio(thousandths, 60000));
}

void tk_script_start_beat(tk_host_call *call) {
    int32_t per_bar = 0;
    if (tk_arg_within(call, 1, "the count of beats in a bar", 1, INT32_MAX, &per_bar)) {
        tk_world *world = tk_intercept_begin(call);
        (void)tk_beat_start(world, tk_arg_duration(call, 0), (uint32_t)per_bar);
        tk_intercept_end(world);
    }
}

void tk_script_stop_beat(tk_host_call *call) {
    tk_beat_stop(tk_host_world(call));
}

void tk_script_beat_count(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_beat_count(tk_host_world(call)));
}

/* The binding's tag is true for a bar. */
static void resume_script_beat(tk_host_call *call, uint32_t *state) {
    (void)state;
    tk_task_record *task = tk_host_woken(call) ? NULL : tk_host_suspend(call);
    if (task) {
        tk_begin_await_beat(task, tk_host_tag(call) != 0);
    }
}

const tk_host_wait tk_beat_wait = {NULL, resume_script_beat, NULL};
