/* Plans one frame: where it will stand in the new routine, and what fills each of its registers. */
#include "name_match.h"
#include "patch_plan.h"
#include "vm/opcodes.h"

/* A frame has only so many registers. */
#define MOST_LIVE_LOCALS (4 * TK_MAX_REGISTERS)

#define TK_P_NEW_LOOP "it is now inside a `for` that it had not begun"
#define TK_P_OTHER_LOOP "the `for` around it counts in another way now"

/* The locals that are live at one place, outermost first. */
typedef struct live_locals {
    tk_sym_local *all;
    uint32_t *picks;
    uint32_t count;
} live_locals;

typedef struct frame_planner {
    tk_patch *patch;
    tk_routine_plan *routine;
    const tk_sym_wait *old_wait; /* null at the routine's start */
    tk_frame_plan *plan;
    live_locals old, new;
} frame_planner;

static uint32_t last_local_begun(const tk_sym_routine *routine, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = routine->local_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (routine->locals[middle].start <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low - 1;
}

static live_locals locals_live_at(tk_patch_job *job, const tk_sym_routine *routine,
                                  uint32_t offset) {
    live_locals live = {.all = routine->locals};
    uint32_t last = last_local_begun(routine, offset);
    uint32_t most = 0;
    for (uint32_t i = last; i != TK_NO_INDEX && most <= MOST_LIVE_LOCALS; i = live.all[i].outer) {
        most++;
    }
    uint32_t *picks = tk_job_check(job, most <= MOST_LIVE_LOCALS, "locals")
                          ? tk_job_indexes(job, most, TK_FOR_NOW)
                          : NULL;
    for (uint32_t i = last; picks && i != TK_NO_INDEX; i = live.all[i].outer) {
        if (offset < live.all[i].end) {
            picks[most - ++live.count] = i;
        }
    }
    live.picks = picks ? picks + most - live.count : NULL;
    return live;
}

static tk_named_list names_of_locals(const live_locals *live) {
    return (tk_named_list){live->all, sizeof *live->all, live->count, live->picks};
}

/* The old local that had the same role in the same loop, or null. */
static tk_sym_local *same_part_of_loop(const frame_planner *p, uint32_t new_loop, uint8_t role) {
    uint32_t loop = p->old_wait ? p->routine->alignment.backward[new_loop] : TK_NO_INDEX;
    for (uint32_t i = 0; i < p->old.count && loop != TK_NO_INDEX; i++) {
        tk_sym_local *local = &p->old.all[p->old.picks[i]];
        if (local->role == role && local->loop == loop) {
            return local;
        }
    }
    return NULL;
}

static bool loop_has_step(const frame_planner *p, uint32_t loop) {
    for (uint32_t i = 0; i < p->new.count; i++) {
        const tk_sym_local *local = &p->new.all[p->new.picks[i]];
        if (local->role == TK_LOCAL_STEP && local->loop == loop) {
            return true;
        }
    }
    return false;
}

/* A loop that is under way keeps its bounds. Null if this local can be filled, or else why not. */
static const char *fault_in_loop_state(const frame_planner *p, const tk_sym_local *local,
                                       const tk_sym_local *old, bool converts) {
    if (local->role == TK_LOCAL_VARIABLE || (local->role == TK_LOCAL_STEP && !old)) {
        return NULL; /* a loop that kept no step counted by one */
    }
    if (!old) {
        return local->role == TK_LOCAL_LOOP_VARIABLE ? NULL : TK_P_NEW_LOOP;
    }
    bool loses_step = local->role == TK_LOCAL_LIMIT && !loop_has_step(p, local->loop) &&
                      same_part_of_loop(p, local->loop, TK_LOCAL_STEP);
    return converts && !loses_step ? NULL : TK_P_OTHER_LOOP;
}

static void add_move(const frame_planner *p, const tk_sym_variable *from, const tk_sym_variable *to,
                     const tk_sym_local *local) {
    p->plan->moves[p->plan->move_count++] = (tk_register_move){from, to, local};
}

/* `kept` gets a flag for each old local, by its place among the live ones. */
static void plan_local(const frame_planner *p, tk_sym_local *local, uint32_t namesake, bool *kept) {
    const tk_sym_local *old = local->role ? same_part_of_loop(p, local->loop, local->role) : NULL;
    if (!old && namesake != TK_NO_INDEX) {
        old = &p->old.all[p->old.picks[namesake]];
    }
    bool converts = old && tk_can_convert(p->patch, &old->variable.type, &local->variable.type);
    if (!p->plan->cause) {
        p->plan->cause = fault_in_loop_state(p, local, old, converts);
    }
    if (converts && namesake != TK_NO_INDEX) {
        kept[namesake] = true;
    }
    local->variable.unmatched |= !converts && local->role == TK_LOCAL_VARIABLE;
    add_move(p, converts ? &old->variable : NULL, &local->variable, local);
}

static void plan_locals(const frame_planner *p) {
    tk_patch_job *job = p->patch->job;
    const uint32_t *namesakes =
        tk_match_names(job, names_of_locals(&p->old), names_of_locals(&p->new), TK_FOR_NOW);
    bool *kept = TK_JOB_ARRAY(job, bool, p->old.count, TK_FOR_NOW);
    for (uint32_t i = 0; kept && i < p->new.count; i++) {
        plan_local(p, &p->new.all[p->new.picks[i]], namesakes[i], kept);
    }
    for (uint32_t i = 0; kept && i < p->old.count; i++) {
        tk_sym_local *old = &p->old.all[p->old.picks[i]];
        old->variable.unmatched |= !kept[i] && old->role == TK_LOCAL_VARIABLE;
    }
}

static const tk_sym_variable *old_pending_for(const frame_planner *p,
                                              const tk_sym_pending *pending) {
    TK_ASSERT(p->old_wait);
    for (uint32_t i = 0; i < p->old_wait->pending_count; i++) {
        const tk_sym_pending *old = &p->old_wait->pendings[i];
        if (old->hash == pending->hash &&
            tk_can_convert(p->patch, &old->variable.type, &pending->variable.type)) {
            return &old->variable;
        }
    }
    return NULL;
}

/* Whether the task could be in this new wait, given that its statement has or has not changed. */
static bool can_keep_wait(const frame_planner *p, const tk_sym_wait *wait, bool same_statement) {
    const tk_sym_wait *old = p->old_wait;
    bool same =
        wait->op == old->op && same_statement && tk_same_name(wait->signature, old->signature);
    if (wait->op == TK_OP_WAIT_CALL && old->op == TK_OP_WAIT_CALL) {
        const tk_routine_plan *callee = tk_plan_of_whole_index(p->patch, old->operand);
        same = callee && callee->to && callee->to->index == wait->operand &&
               /* the task may have jumped on from there to a SUB, which gives no value */
               !(callee->from->flags & TK_SYMBOL_ROUTINE_JUMPS && wait->result.type.kind);
    }
    for (uint32_t i = 0; same && i < wait->pending_count; i++) {
        same = old_pending_for(p, &wait->pendings[i]) != NULL;
    }
    return same;
}

/* A statement's waits are not always side by side: a loop may wait at its top and at its bottom. */
static const tk_sym_wait *next_wait_of_statement(const tk_sym_routine *routine,
                                                 const tk_sym_wait *wait) {
    uint32_t statement = wait->statement;
    uint32_t end = routine->statements[statement].end;
    while (++wait < routine->waits + routine->wait_count && wait->at < end) {
        if (wait->statement == statement) {
            return wait;
        }
    }
    return NULL;
}

static const tk_sym_wait *first_wait_of_statement(const tk_sym_routine *routine,
                                                  uint32_t statement) {
    uint32_t index = routine->statements[statement].first_wait;
    return index == TK_NO_INDEX ? NULL : &routine->waits[index];
}

/* The new statement's wait that has the same place among its waits, or null. */
static const tk_sym_wait *corresponding_wait(const frame_planner *p, uint32_t statement) {
    const tk_sym_wait *old = first_wait_of_statement(p->routine->from, p->old_wait->statement);
    const tk_sym_wait *new = first_wait_of_statement(p->routine->to, statement);
    while (old && new &&old != p->old_wait) {
        old = next_wait_of_statement(p->routine->from, old);
        new = next_wait_of_statement(p->routine->to, new);
    }
    return new;
}

static void place_in_statement(const frame_planner *p, uint32_t statement) {
    const tk_sym_routine *to = p->routine->to;
    const tk_sym_statement *new = &to->statements[statement];
    const tk_sym_wait *first = first_wait_of_statement(to, statement);
    const tk_sym_wait *twin = corresponding_wait(p, statement);
    bool same = (p->routine->alignment.flags[p->old_wait->statement] & TK_MATCH_SAME) != 0;
    const tk_sym_wait *kept = twin && can_keep_wait(p, twin, same) ? twin : NULL;
    for (const tk_sym_wait *wait = first; wait && !kept; wait = next_wait_of_statement(to, wait)) {
        kept = can_keep_wait(p, wait, false) ? wait : NULL;
    }
    /* An arm cannot always be entered by itself, since a `case` needs its subject. */
    bool is_arm = new->kind == TK_STATEMENT_ARM &&new->parent != TK_NO_INDEX;
    uint32_t offset = kept     ? kept->at
                      : twin   ? twin->restart
                      : first  ? first->restart
                      : is_arm ? to->statements[new->parent].start
                               : new->start;
    p->plan->wait = kept;
    p->plan->outcome = kept ? TK_WAIT_KEPT : TK_WAIT_RERUN;
    p->plan->place = (tk_resume_point){offset, statement};
}

static void find_place(const frame_planner *p) {
    if (!p->old_wait) {
        p->plan->place = (tk_resume_point){0, TK_NO_INDEX};
        return;
    }
    const tk_alignment *alignment = &p->routine->alignment;
    uint32_t statement = alignment->forward[p->old_wait->statement];
    if (statement != TK_NO_INDEX) {
        place_in_statement(p, statement);
    } else {
        p->plan->outcome = TK_WAIT_SKIPPED;
        p->plan->place = tk_place_of_removed(alignment, p->old_wait->statement);
    }
}

static void plan_temporaries(const frame_planner *p) {
    const tk_sym_wait *wait = p->plan->wait;
    for (uint32_t i = 0; i < wait->pending_count; i++) {
        add_move(p, old_pending_for(p, &wait->pendings[i]), &wait->pendings[i].variable, NULL);
    }
    /* A host's wait may have left its result there already. */
    const tk_sym_variable *old = &p->old_wait->result;
    bool converts =
        wait->op != TK_OP_WAIT_CALL && tk_can_convert(p->patch, &old->type, &wait->result.type);
    if (wait->result.type.kind) {
        add_move(p, converts ? old : NULL, &wait->result, NULL);
    }
}

/* A cutscene's code begins it, and then defers a thunk that ends it, with one word as argument. */
static uint32_t thunk_that_ends(const frame_planner *p, const tk_sym_statement *cutscene) {
    const tk_sym_program *to = &p->patch->to;
    uint32_t index = p->routine->to->index;
    uint32_t offset = cutscene->body - 6;
    if (!tk_job_check(to->job, tk_is_instruction_at(to, index, offset), "cutscene")) {
        return 0;
    }
    const uint8_t *pc =
        to->bytecode->sections[TK_SECTION_CODE] + tk_code_start_of(to, index) + offset;
    uint32_t thunk = *pc == TK_OP_DEFER ? tk_read16(pc + 2) : 0;
    (void)tk_job_check(to->job, tk_routine_at(to->bytecode, thunk)[TK_ROUTINE_WORD_PARAMS] == 1,
                       "cutscene");
    return thunk;
}

static bool is_open_cutscene(const tk_sym_statement *statement, uint32_t offset) {
    return statement->kind == TK_STATEMENT_CUTSCENE && statement->body <= offset &&
           offset < statement->end;
}

static void plan_cutscenes(const frame_planner *p) {
    const tk_sym_statement *statements = p->routine->to->statements;
    tk_frame_plan *plan = p->plan;
    uint32_t count = 0;
    for (uint32_t i = plan->place.statement; i != TK_NO_INDEX; i = statements[i].parent) {
        count += is_open_cutscene(&statements[i], plan->place.offset);
    }
    plan->cutscenes = count ? tk_job_indexes(p->patch->job, count, TK_FOR_JOB) : NULL;
    plan->cutscene_count = plan->cutscenes ? count : 0;
    for (uint32_t i = plan->place.statement; plan->cutscenes && count; i = statements[i].parent) {
        if (is_open_cutscene(&statements[i], plan->place.offset)) {
            plan->cutscenes[--count] = thunk_that_ends(p, &statements[i]);
        }
    }
}

static void make_frame_plan(frame_planner *p) {
    tk_patch_job *job = p->patch->job;
    tk_frame_plan *plan = p->plan;
    find_place(p);
    p->old = locals_live_at(job, p->routine->from, p->old_wait ? p->old_wait->at : 0);
    p->new = locals_live_at(job, p->routine->to, plan->place.offset);
    size_t temporaries = plan->wait ? plan->wait->pending_count + (size_t)1 : 0;
    plan->moves = TK_JOB_ARRAY(job, tk_register_move, p->new.count + temporaries, TK_FOR_JOB);
    if (!tk_job_check(
            job, tk_is_instruction_at(&p->patch->to, p->routine->to->index, plan->place.offset),
            "statement")) {
        return;
    }
    plan_locals(p);
    if (plan->wait) {
        plan_temporaries(p);
    }
    plan_cutscenes(p);
    plan->outcome = plan->cause ? TK_WAIT_LOST : plan->outcome;
}

tk_frame_plan *tk_plan_frame(tk_patch *patch, tk_routine_plan *routine, const tk_sym_wait *wait) {
    TK_ASSERT(routine->to && routine->frames);
    tk_frame_plan *plan = &routine->frames[wait ? wait - routine->from->waits + 1 : 0];
    if (!plan->made) {
        tk_job_mark mark = tk_job_mark_now(patch->job);
        make_frame_plan(
            &(frame_planner){.patch = patch, .routine = routine, .old_wait = wait, .plan = plan});
        tk_job_rewind(patch->job, mark);
        plan->made = true;
    }
    return tk_job_ok(patch->job) ? plan : NULL;
}
