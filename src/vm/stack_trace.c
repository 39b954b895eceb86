/* Stack traces: the source locations of a chain of frames, and of a waiting task. */
#include "frame.h"

size_t tk_frame_trace(const tk_script *script, uint32_t *frame, tk_source_place *places,
                      size_t capacity) {
    size_t depth = 0;
    for (; frame; frame = tk_visible_caller(script, frame), depth++) {
        if (depth < capacity) {
            places[depth] = tk_source_place_of(&script->bytecode, tk_frame_routine(frame),
                                               frame[TK_FRAME_POSITION]);
        }
    }
    return depth;
}

static size_t trace_task(const tk_world *world, const tk_task_record *task, tk_source_place *places,
                         size_t capacity) {
    if (!task || !tk_is_script_task(task) || task->self == world->running_stackless) {
        return 0;
    }
    uint32_t *frame = tk_top_frame(world, tk_stackless_state(task->self));
    return tk_frame_trace(tk_script_of(world, frame), frame, places, places ? capacity : 0);
}

size_t tk_script_where(const tk_world *world, tk_task task, tk_source_place *places,
                       size_t capacity) {
    return trace_task(world, tk_find_task(world, task), places, capacity);
}
