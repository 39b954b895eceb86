/* Migrates one script task: plans each of its calls, builds the new frames, and frees the old. */
#include "core/state/heap.h"
#include "patch_apply.h"
#include "vm/opcodes.h"
#include "vm/script_task.h"

#define TK_P_ROUTINE_GONE "a task is in %s, and the script has no such routine now"
#define TK_P_NO_PLACE "a task in %s has no sound place to go on: %s"

#define WAIT_FLAGS (TK_INFO_PENDING | TK_INFO_WOKEN)
#define ROOT_PREFIX (TK_STACKLESS_STATE_OFFSET + sizeof(tk_script_state))

typedef struct task_migration {
    tk_patch *patch;
    tk_task_record *task;
    tk_call_plan *calls; /* outermost first */
    size_t count;
    bool cancels; /* its wait does not go on */
    bool is_lost;
    bool ends; /* it has nothing left to run */
} task_migration;

static tk_slots slots_of_frame(uint32_t *frame) {
    return (tk_slots){frame, tk_frame_ref(frame, 0), -1};
}

static void give_first_value(tk_patch *patch, const tk_task_record *task, uint32_t *frame,
                             const tk_sym_local *local) {
    uint32_t *slot = tk_slot_of(slots_of_frame(frame), &local->variable);
    if (local->role == TK_LOCAL_STEP && !tk_is_reference(&local->variable.type)) {
        *slot = local->variable.type.kind == TK_VALUE_FIXED ? (uint32_t)TK_FIXED_ONE : 1;
    } else if (local->first_kind == TK_FIRST_WORDS) {
        tk_copy(slot, local->first_value, tk_words_of(&local->variable.type) * sizeof *slot);
    } else if (local->first_kind == TK_FIRST_STRING && !*slot) {
        *slot = local->first_value[0] << 1 | 1;
    } else if (local->first_kind == TK_FIRST_STATEMENT) {
        tk_fixup *fixup = tk_add_fixup(patch, task, TK_FIXUP_FIRST_VALUE);
        if (fixup) {
            fixup->frame = frame;
            fixup->local = local;
        }
    }
}

uint32_t *tk_build_frame(tk_patch *patch, const tk_task_record *task,
                         const tk_routine_plan *routine, const tk_frame_plan *plan, uint32_t *old,
                         size_t prefix, uint32_t flags) {
    const tk_script *script = patch->script;
    uint32_t index = plan ? routine->to->index : 0;
    size_t words = tk_frame_words(tk_routine_at(&script->bytecode, index));
    char *block =
        tk_job_ok(patch->job) ? tk_heap_take(script->world, prefix + words * sizeof *old) : NULL;
    if (!block) {
        tk_fail_for_heap(patch);
        return NULL;
    }
    uint32_t *frame = tk_frame_init(script, block + prefix, index, flags);
    for (uint32_t i = 0; plan && i < plan->move_count; i++) {
        const tk_register_move *move = &plan->moves[i];
        uint32_t *slot = tk_slot_of(slots_of_frame(frame), move->to);
        if (move->from) {
            tk_convert_variable(patch, move->from, tk_slot_of(slots_of_frame(old), move->from),
                                move->to, slot);
        } else if (move->local) {
            give_first_value(patch, task, frame, move->local);
        }
        tk_make_default_object(patch, move->to, slot);
    }
    frame[TK_FRAME_POSITION] += plan ? plan->place.offset : 0;
    return tk_job_ok(patch->job) ? frame : NULL;
}

/* A frame stands at a wait that resumes in its own instruction, and just after any other. */
static bool stands_at(const tk_sym_wait *wait, const uint32_t *frame, uint32_t offset) {
    bool pending = (frame[TK_FRAME_INFO] & TK_INFO_PENDING) != 0;
    return offset == wait->at && wait->op == (pending ? TK_OP_RESUME_WAIT : TK_OP_MORE_FRAMES);
}

static uint32_t old_offset_of(const tk_patch *patch, const uint32_t *frame) {
    return frame[TK_FRAME_POSITION] - tk_code_start_of(&patch->from, tk_frame_routine(frame));
}

static const tk_sym_wait *find_old_wait(const tk_patch *patch, const tk_call_plan *call) {
    const tk_sym_routine *routine = call->routine->from;
    uint32_t offset = old_offset_of(patch, call->old);
    uint32_t low = 0;
    for (uint32_t high = routine->wait_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (routine->waits[middle].at < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < routine->wait_count && stands_at(&routine->waits[low], call->old, offset)) {
        return &routine->waits[low];
    }
    bool pending = (call->old[TK_FRAME_INFO] & TK_INFO_PENDING) != 0;
    return low && !pending && routine->waits[low - 1].after == offset ? &routine->waits[low - 1]
                                                                      : NULL;
}

/* The root that a jump left is dropped, and the routine that the task jumped to takes its place. */
static uint32_t *caller_to_keep(const tk_patch *patch, uint32_t *frame) {
    uint32_t *caller = tk_frame_caller(frame);
    return caller && !tk_frame_caller(caller) &&
                   tk_is_jump_root(&patch->from.routines[tk_frame_routine(caller)]) &&
                   !tk_frame_refs(caller)
               ? NULL
               : caller;
}

static bool list_calls(task_migration *m) {
    tk_patch *patch = m->patch;
    uint32_t *top = tk_top_frame(patch->script->world, tk_stackless_state(m->task->self));
    for (uint32_t *frame = top; frame; frame = caller_to_keep(patch, frame)) {
        m->count++;
    }
    m->calls = TK_JOB_ARRAY(patch->job, tk_call_plan, m->count, TK_FOR_NOW);
    size_t place = m->count;
    for (uint32_t *frame = top; frame && tk_job_ok(patch->job);
         frame = caller_to_keep(patch, frame)) {
        tk_call_plan *call = &m->calls[--place];
        call->old = frame;
        call->routine = &patch->routines[tk_frame_routine(frame)];
        call->old_wait = tk_plan_routine(patch, call->routine) ? find_old_wait(patch, call) : NULL;
    }
    return tk_job_ok(patch->job);
}

/* Only a dismissed task stands anywhere but at a wait or a start. It will abort when it next runs.
 */
static bool positions_are_sound(task_migration *m) {
    for (size_t i = 0; i + 1 < m->count; i++) {
        const tk_sym_wait *wait = m->calls[i].old_wait;
        uint32_t callee = tk_whole_index_of(&m->patch->from, tk_frame_routine(m->calls[i + 1].old));
        bool has_jumped = m->calls[i + 1].routine->from->flags & TK_SYMBOL_ROUTINE_IS_JUMP_TARGET;
        bool by_value = wait && wait->op == TK_OP_WAIT_VALUE;
        if (!by_value &&
            (!wait || wait->op != TK_OP_WAIT_CALL || (wait->operand != callee && !has_jumped))) {
            return false;
        }
    }
    const tk_call_plan *top = &m->calls[m->count - 1];
    if (top->old_wait ||
        (!old_offset_of(m->patch, top->old) && !(top->old[TK_FRAME_INFO] & WAIT_FLAGS))) {
        return true;
    }
    m->ends = true;
    return m->task->self->dismissal != TK_DISMISSAL_NONE;
}

static void lose_task(task_migration *m, const tk_routine_plan *routine, const char *cause) {
    const char *name = routine->from->names.texts[0];
    m->is_lost = true;
    if (m->patch->script->lost_tasks != TK_LOST_REFUSE) {
        return;
    }
    if (cause) {
        tk_job_fail(m->patch->job, TK_ERR_FORMAT, TK_P_NO_PLACE, name, cause);
    } else {
        tk_job_fail(m->patch->job, TK_ERR_FORMAT, TK_P_ROUTINE_GONE, name);
    }
}

/* A thunk is gone with its statement, and a plain SUB that has not begun holds nothing. */
static void find_gone_routines(task_migration *m) {
    for (size_t i = 0; i < m->count && !m->is_lost && !m->ends; i++) {
        tk_routine_plan *routine = m->calls[i].routine;
        bool hidden = (routine->from->flags & TK_SYMBOL_ROUTINE_HIDDEN) != 0;
        if (!routine->to &&
            (hidden || !tk_routine_can_wait(&m->patch->from, routine->from->index))) {
            routine->ended_tasks++;
            m->ends = true;
        } else if (!routine->to) {
            routine->lost_tasks++;
            lose_task(m, routine, NULL);
        }
    }
}

/* Stops at the first call whose wait does not go on. The calls inside it are unwound. */
static void plan_calls(task_migration *m) {
    for (size_t i = 0; i < m->count && !m->cancels && !m->is_lost && !m->ends; i++) {
        tk_call_plan *call = &m->calls[i];
        call->plan = tk_plan_frame(m->patch, call->routine, call->old_wait);
        if (!call->plan) {
            return;
        }
        call->plan->tasks++;
        m->cancels = call->plan->outcome != TK_WAIT_KEPT;
        if (call->plan->outcome == TK_WAIT_LOST) {
            lose_task(m, call->routine, call->plan->cause);
        }
    }
}

static void restart_or_end(task_migration *m) {
    tk_call_plan *root = &m->calls[0];
    bool restarts =
        !m->ends && m->patch->script->lost_tasks == TK_LOST_RESTART && root->routine->to;
    for (size_t i = 0; i < m->count; i++) {
        m->calls[i].plan = NULL;
    }
    root->plan = restarts ? tk_plan_frame(m->patch, root->routine, NULL) : NULL;
    root->restarts = restarts;
    m->ends = !restarts;
    m->cancels = true;
}

/* Puts a new frame at its wait as the old one stood, with the wait's own state. */
static void keep_wait(const tk_patch *patch, const tk_call_plan *call) {
    const tk_sym_wait *old = call->old_wait;
    const tk_sym_wait *new = call->plan->wait;
    TK_ASSERT(old);
    if (old_offset_of(patch, call->old) != old->at) {
        call->new[TK_FRAME_POSITION] += new->after - new->at;
        return;
    }
    size_t words = new->op == TK_OP_RESUME_WAIT ? TK_WAIT_WORDS : 1;
    tk_copy(&call->new[new->operand], &call->old[old->operand], words * sizeof *call->new);
    call->new[TK_FRAME_INFO] |= call->old[TK_FRAME_INFO] & WAIT_FLAGS;
}

static void link_to_caller(const tk_script *script, uint32_t *frame, uint32_t *caller) {
    size_t words = sizeof(tk_frame_prefix) / sizeof *frame +
                   tk_frame_words(tk_routine_at(&script->bytecode, tk_frame_routine(frame)));
    *tk_prefix_of(frame) =
        (tk_frame_prefix){tk_frame_depth(caller) + (uint32_t)words, (uint32_t)(frame - caller)};
}

/* A task that is to end gets an empty root, since every task has one. Returns the top frame. */
static uint32_t *build_frames(const task_migration *m) {
    uint32_t *top = NULL;
    for (size_t i = 0; i < m->count && (!i || m->calls[i].plan); i++) {
        tk_call_plan *call = &m->calls[i];
        uint32_t flags = (call->old[TK_FRAME_INFO] & TK_INFO_START_FAILED) | (i ? 0 : TK_INFO_ROOT);
        call->new = tk_build_frame(m->patch, m->task, call->routine, call->plan, call->old,
                                   i ? sizeof(tk_frame_prefix) : ROOT_PREFIX, flags);
        if (!call->new) {
            return NULL;
        }
        if (top) {
            link_to_caller(m->patch->script, call->new, top);
        }
        if (call->plan && call->plan->wait) {
            keep_wait(m->patch, call);
        }
        top = call->new;
    }
    return top;
}

static void add_cancellation(const task_migration *m) {
    const tk_call_plan *top = &m->calls[m->count - 1];
    tk_fixup *fixup = tk_add_fixup(m->patch, m->task, m->ends ? TK_FIXUP_KILL : TK_FIXUP_CANCEL);
    if (fixup && top->old_wait && (top->old[TK_FRAME_INFO] & TK_INFO_PENDING)) {
        fixup->signature = top->old_wait->signature;
        tk_copy(fixup->words, &top->old[top->old_wait->operand], sizeof fixup->words);
    }
}

/* The root frame lies in one block with the task's self, so that moves too. */
static void replace_frames(const task_migration *m, const uint32_t *top) {
    tk_world *world = m->patch->script->world;
    uint32_t *root = m->calls[0].new;
    tk_self *old_self = m->task->self;
    char *block = (char *)(root - TK_FRAME_HEADER - tk_frame_refs(root)) - ROOT_PREFIX;
    tk_copy(block, old_self, ROOT_PREFIX);
    m->task->self = (tk_self *)(void *)block;
    ((tk_script_state *)tk_stackless_state(m->task->self))->top = tk_ref_of(world, top);
    tk_migrate_deferred_calls(m->patch, m->task, m->calls, m->count);
    for (size_t i = m->count; i-- > 0 && tk_job_ok(m->patch->job);) {
        (void)tk_frame_pop(&m->patch->old, m->calls[i].old);
    }
    tk_heap_give(world, old_self);
}

void tk_migrate_task(tk_patch *patch, tk_task_record *task) {
    tk_job_mark mark = tk_job_mark_now(patch->job);
    task_migration m = {.patch = patch, .task = task};
    if (list_calls(&m) && tk_job_check(patch->job, positions_are_sound(&m), "position")) {
        find_gone_routines(&m);
        plan_calls(&m);
        if (m.is_lost || m.ends) {
            restart_or_end(&m);
        }
        if (m.cancels) {
            add_cancellation(&m);
        }
        const uint32_t *top = build_frames(&m);
        if (top) {
            replace_frames(&m, top);
        }
    }
    tk_job_rewind(patch->job, mark);
}
