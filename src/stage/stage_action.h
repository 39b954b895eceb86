/* Cues are the things that a task can wait for on the stage: a walk, a line, a choice.
 *
 * Its owner orders one, waits for it, and closes it. The cue keeps its outcome until then. */
#ifndef TICKLET_STAGE_STAGE_ACTION_H
#define TICKLET_STAGE_STAGE_ACTION_H

#include "core/task/action.h"

typedef enum tk_stage_action_kind {
    TK_ACTION_WALK,
    TK_ACTION_LINE,
    TK_ACTION_CHOICE
} tk_stage_action_kind;

/* The start of a walk, a line or a choice, each of which is one block in the heap. */
typedef struct tk_stage_action {
    /* The alarm fires when a walk or a line is over. With a ticket, the owner is the stage. */
    tk_action base;
    tk_ref actor; /* its slot */
    uint8_t kind;
    uint8_t result; /* a tk_stage_abort, or the index picked */
    bool over, aborted;
} tk_stage_action;

/* A C task owns its cue by a tie. A script orders one before the task that will wait exists, so it
 * gets a ticket: a plain number that can be saved. With neither, the cue frees itself. */
typedef struct tk_stage_owner {
    tk_task_record *task;
    uint32_t *ticket;
} tk_stage_owner;

/* How an order went: begun, refused with a message, or else the tk_stage_abort that says why not.
 */
typedef int tk_start_result;
enum { TK_START_REFUSED = -1, TK_START_OK = 0 };

tk_start_result tk_start_walk(tk_world *world, tk_stage_owner owner, tk_actor actor, tk_goal goal,
                              const char *call);
tk_start_result tk_start_line(tk_world *world, tk_stage_owner owner, tk_actor actor,
                              const char *text, const char *call);
tk_start_result tk_start_choice(tk_world *world, tk_stage_owner owner, const char *const *options,
                                size_t count, const char *call);

/* As the tk_begin functions of the core. */
void tk_begin_aborted(tk_task_record *task, int32_t code, const char *call);
void tk_begin_await_walk(tk_task_record *task, tk_actor actor, const char *call);

/* Null if no cue has that ticket. */
tk_stage_action *tk_find_stage_action(const tk_world *world, uint32_t ticket);

/* Stops it if it is still going, and frees it. */
void tk_stage_action_close(tk_world *world, tk_stage_action *action);

/* A goal reads box 0 as none, so that becomes another number that no box can have. */
static inline tk_goal tk_goal_of_box(int32_t box) {
    return (tk_goal){.box = box ? box : -1};
}

/* A choice has no actor. */
void tk_stage_action_init(tk_world *world, tk_stage_action *action, tk_stage_action_kind kind,
                          tk_stage_owner owner, tk_actor actor);

/* The cue finishes after this long on its actor's clock. */
void tk_stage_action_set_alarm(tk_world *world, tk_stage_action *action, uint64_t jiffies);

/* Each takes a cue off the stage and wakes its waiters. It is freed unless a task has yet to close
 * it. The second does nothing for a zero ref. */
void tk_stage_action_finish(tk_world *world, tk_stage_action *action, size_t result);
void tk_stage_action_abort(tk_world *world, tk_ref action, tk_stage_abort why);

/* A task with a stack calls the first before its order, and the second after it. If the first gives
 * null, the wait has already failed, and nothing is to be ordered. `result` may be null. */
tk_task_record *tk_stage_waiter(tk_self *self, const char *call);
bool tk_stage_wait(tk_task_record *task, tk_start_result started, size_t *result, const char *call);

void tk_visit_stage_action(const tk_world *world, const tk_stage_action *action,
                           tk_state_visitor *out);

#endif
