/* Shows each task as a thread, with what it waits for and its stack of calls. */
#include <string.h>

#include "session.h"

/* A task's number is its slot plus one. The number after the last slot is for all else. */
json_int_t tk_dbg_thread_id(const tk_debugger *d, tk_task task) {
    return 1 + (json_int_t)(TK_IS_NONE(task) ? TK_TASKS(d->world)->capacity : task.slot);
}

static const tk_task_record *task_in_slot(const tk_world *world, json_int_t slot) {
    const tk_task_record *task = slot >= 0 && slot < (json_int_t)TK_TASKS(world)->used
                                     ? tk_pool_at(world, TK_TASKS(world), (tk_ref)slot)
                                     : NULL;
    return task && tk_record_live(&task->node.record) && tk_is_alive(task) ? task : NULL;
}

tk_task tk_dbg_task_of_thread(const tk_debugger *d, const json_t *arguments) {
    json_int_t id = tk_dbg_number_field(arguments, "threadId");
    const tk_task_record *task = id > 0 ? task_in_slot(d->world, id - 1) : NULL;
    return task ? tk_task_handle(d->world, task) : (tk_task){0};
}

/* Between steps no task is running, so it is the one that ran last, or else any script's. */
static tk_task stopped_task(const tk_debugger *d) {
    if (d->event.call.frame) {
        return d->event.call.task;
    }
    if (tk_find_task(d->world, d->last_call.task)) {
        return d->last_call.task;
    }
    for (json_int_t slot = 0; slot < (json_int_t)TK_TASKS(d->world)->used; slot++) {
        const tk_task_record *task = task_in_slot(d->world, slot);
        if (task && tk_is_script_task(task)) {
            return tk_task_handle(d->world, task);
        }
    }
    return (tk_task){0};
}

json_int_t tk_dbg_stopped_thread(const tk_debugger *d) {
    return tk_dbg_thread_id(d, stopped_task(d));
}

/* A saved position is just after the call or the wait, unless the frame has yet to start. */
static void place_in_frame(tk_dbg_call *call, uint32_t *frame) {
    const uint8_t *entry = tk_routine_at(&call->program->bytecode, tk_frame_routine(frame));
    uint32_t position = frame[TK_FRAME_POSITION];
    call->frame = frame;
    call->routine = tk_frame_routine(frame);
    call->position = position - (position > tk_read32(entry + TK_ROUTINE_CODE));
}

/* The running task has not saved its position, but its last event shows where it is. */
static bool find_saved_call(tk_debugger *d, tk_task handle, tk_dbg_call *call) {
    const tk_task_record *task = tk_find_task(d->world, handle);
    if (!task || !tk_is_script_task(task)) {
        return false;
    }
    uint32_t *frame = tk_top_frame(d->world, tk_stackless_state(task->self));
    *call = (tk_dbg_call){.program = tk_dbg_program_of(d, tk_script_of(d->world, frame)),
                          .task = handle,
                          .has_registers = true};
    if (!call->program) {
        return false;
    }
    place_in_frame(call, frame);
    if (task->self == d->world->running_stackless && d->last_call.frame == frame &&
        d->last_call.routine == call->routine) {
        call->position = d->last_call.position;
    }
    return true;
}

bool tk_dbg_top_call(tk_debugger *d, tk_task task, tk_dbg_call *call) {
    *call = d->event.call;
    return (call->frame && TK_IS_SAME(call->task, task)) || find_saved_call(d, task, call);
}

bool tk_dbg_go_to_caller(tk_debugger *d, tk_dbg_call *call) {
    uint32_t *caller = tk_frame_caller(call->frame);
    if (caller) {
        place_in_frame(call, caller);
    }
    return caller || (call->is_nested && find_saved_call(d, call->task, call));
}

bool tk_dbg_call_of_request(tk_debugger *d, const json_t *arguments, tk_dbg_call *call) {
    json_int_t id = tk_dbg_number_field(arguments, "frameId");
    if (id > 0 && d->is_stopped) {
        bool exists = id <= (json_int_t)TK_ITEM_COUNT(tk_dbg_call, d->calls);
        *call = exists ? TK_ITEMS(tk_dbg_call, d->calls)[id - 1] : (tk_dbg_call){0};
        return call->program != NULL;
    }
    if (d->is_stopped && tk_dbg_top_call(d, stopped_task(d), call)) {
        return true;
    }
    *call = (tk_dbg_call){.program = &d->programs[d->sources.script_index]};
    return call->program->script != NULL;
}

tk_source_place tk_dbg_place_of(const tk_dbg_call *call) {
    tk_source_place place =
        tk_source_place_of(&call->program->bytecode, call->routine, call->position + 1);
    place.file = call->program->file_of[call->routine]->path;
    return place;
}

json_t *tk_dbg_source_json(const char *path) {
    const char *name = path + tk_dbg_folder_length(path);
    return json_pack("{so so}", "name", tk_json_text(name), "path", tk_json_text(path));
}

static void write_wait(tk_dbg_text *out, const tk_world *world, const tk_task_info *info) {
    static const char *const waits[TK_ACTIVITY_ENDING] = {
        [TK_ACTIVITY_RUNNING] = "running",
        [TK_ACTIVITY_READY] = "ready",
        [TK_ACTIVITY_NEXT] = "waits for the next frame",
        [TK_ACTIVITY_SLEEP] = "sleeps",
        [TK_ACTIVITY_CONDITION] = "waits for a condition",
        [TK_ACTIVITY_JOIN] = "waits for ",
        [TK_ACTIVITY_SIGNAL] = "waits for signal",
        [TK_ACTIVITY_RECEIVE] = "waits for a message",
        [TK_ACTIVITY_ALL] = "waits for all its members",
        [TK_ACTIVITY_RACE] = "waits for a race",
        [TK_ACTIVITY_OTHER] = "waits in "};
    tk_dbg_append(out, "%s", waits[info->activity]);
    if (info->activity == TK_ACTIVITY_JOIN) {
        tk_dbg_append(out, "%s #%lu", tk_task_get(world, info->joined).name,
                      (unsigned long)info->joined.slot);
    } else if (info->activity == TK_ACTIVITY_SIGNAL) {
        tk_dbg_append(out, " #%lu", (unsigned long)info->signal.slot);
    } else if (info->activity == TK_ACTIVITY_OTHER) {
        tk_dbg_append(out, "%.*s", (int)strcspn(info->call, "("), info->call);
    }
    if (info->timed) {
        tk_dbg_append(out, ", %lu jiffies left",
                      (unsigned long)(info->until - tk_group_now(world, info->group)));
    }
    tk_dbg_append(out, "%s", info->paused ? ", paused" : "");
}

typedef struct thread_list {
    const tk_debugger *d;
    json_t *threads;
} thread_list;

static void add_thread(const thread_list *list, tk_task task, const char *name) {
    (void)json_array_append_new(
        list->threads,
        json_pack("{sI so}", "id", tk_dbg_thread_id(list->d, task), "name", tk_json_text(name)));
}

static void list_task(const tk_task_info *info, uint32_t depth, void *user) {
    const thread_list *list = user;
    tk_dbg_text name = TK_DBG_TEXT((size_t)2 * TK_MESSAGE_SIZE);
    tk_task_info shown = *info;
    (void)depth;
    if (info->activity == TK_ACTIVITY_ENDING) {
        return;
    }
    if (list->d->event.call.frame && TK_IS_SAME(info->task, list->d->event.call.task)) {
        shown.activity = TK_ACTIVITY_RUNNING;
    }
    tk_dbg_append(&name, "%s #%lu: ", info->name, (unsigned long)info->task.slot);
    write_wait(&name, list->d->world, &shown);
    add_thread(list, info->task, name.bytes);
}

/* An editor can pause only a thread, so there is always at least one. */
const char *tk_dbg_threads(tk_debugger *d, json_t *arguments, json_t *body) {
    thread_list list = {d, json_array()};
    (void)arguments;
    if (d->is_attached) {
        (void)tk_tasks_visit(d->world, list_task, &list);
        if (!json_array_size(list.threads) || (d->is_stopped && TK_IS_NONE(stopped_task(d)))) {
            add_thread(&list, (tk_task){0}, "(outside any task)");
        }
    }
    tk_dbg_set(body, "threads", list.threads);
    return NULL;
}

static void add_frame(tk_debugger *d, json_t *frames, const tk_dbg_call *call,
                      tk_source_place place) {
    json_int_t id = (json_int_t)TK_ITEM_COUNT(tk_dbg_call, d->calls) + 1;
    json_int_t line = place.file ? (json_int_t)place.line - 1 + d->first_line : 0;
    json_int_t column = place.file ? (json_int_t)place.column - 1 + d->first_column : 0;
    json_t *frame = json_pack("{sI so sI sI}", "id", id, "name", tk_json_text(place.routine),
                              "line", line, "column", column);
    if (place.file) {
        tk_dbg_set(frame, "source", tk_dbg_source_json(place.file));
    }
    if (tk_buffer_append(&d->calls, call, sizeof *call)) {
        (void)json_array_append(frames, frame);
    }
    json_decref(frame);
}

/* A C task has one frame, in which the script's globals can be seen. */
static void add_frame_of_c_task(tk_debugger *d, json_t *frames, tk_task task) {
    tk_task_info info = tk_task_get(d->world, task);
    tk_dbg_call call = {.program = &d->programs[d->sources.script_index]};
    call.program = call.program->script ? call.program : NULL;
    add_frame(d, frames, &call,
              (tk_source_place){*info.name ? info.name : "(no script is running)", info.file,
                                info.line, 1});
}

const char *tk_dbg_stack_trace(tk_debugger *d, json_t *arguments, json_t *body) {
    json_int_t first = tk_dbg_number_field(arguments, "startFrame");
    json_int_t levels = tk_dbg_number_field(arguments, "levels");
    tk_task task = tk_dbg_task_of_thread(d, arguments);
    if (tk_dbg_thread_id(d, task) != tk_dbg_number_field(arguments, "threadId")) {
        return "there is no such thread";
    }
    json_t *frames = json_array();
    json_int_t count = 0;
    tk_dbg_call call;
    for (bool more = tk_dbg_top_call(d, task, &call); more; more = tk_dbg_go_to_caller(d, &call)) {
        if (count && tk_dbg_is_hidden(call.program, call.routine)) {
            continue;
        }
        if (count++ >= first && (levels <= 0 || (json_int_t)json_array_size(frames) < levels)) {
            add_frame(d, frames, &call, tk_dbg_place_of(&call));
        }
    }
    if (count == 0 && count++ >= first) {
        add_frame_of_c_task(d, frames, task);
    }
    tk_dbg_set(body, "stackFrames", frames);
    tk_dbg_set(body, "totalFrames", json_integer(count));
    return NULL;
}
