/* The stage's actions: a walk, a line of speech and a choice. The owner starts the action, waits
 * for it, and closes it. The action keeps its outcome until it is closed. */
#ifndef TICKLET_STAGE_STAGE_ACTION_H
#define TICKLET_STAGE_STAGE_ACTION_H

#include "core/task/action.h"

typedef enum tk_stage_action_kind {
    TK_ACTION_WALK,
    TK_ACTION_LINE,
    TK_ACTION_CHOICE
} tk_stage_action_kind;

/* The first member of a walk, a line or a choice. */
typedef struct tk_stage_action {
    /* The alarm fires when a walk or a line is over. With a ticket, the owner is the stage. */
    TK_HASHED_SAVED tk_action base;
    TK_HASHED_SAVED tk_ref actor;   /* the actor's slot; a choice has no actor */
    TK_DERIVED tk_ref branches[2];  /* in the tree of tickets */
    TK_HASHED_SAVED uint8_t kind;   /* a tk_stage_action_kind */
    TK_HASHED_SAVED uint8_t result; /* a tk_stage_abort, or the index picked */
    TK_HASHED_SAVED bool over;
    TK_HASHED_SAVED bool aborted;
} tk_stage_action;

/* Who owns a new action. A C task holds it as a resource. A script starts the action before the
 * task that will wait exists, so it gets a ticket instead: a plain number that can be saved. If
 * both are null, the action is freed when it ends. */
typedef struct tk_stage_owner {
    tk_task_record *task;
    uint32_t *ticket;
} tk_stage_owner;

/* TK_START_OK, TK_START_REFUSED after an error message, or else the tk_stage_abort that says why
 * the action did not start. */
typedef int tk_start_result;
enum { TK_START_REFUSED = -1, TK_START_OK = 0 };

tk_start_result tk_start_walk(tk_world *world, tk_stage_owner owner, tk_actor actor, tk_goal goal,
                              const char *call);
tk_start_result tk_start_line(tk_world *world, tk_stage_owner owner, tk_actor actor,
                              const char *text, const char *call);
tk_start_result tk_start_choice(tk_world *world, tk_stage_owner owner, const char *const *options,
                                size_t count, const char *call);

/* These begin a wait, like the tk_begin functions of core/task/wait.h. */
void tk_begin_aborted(tk_task_record *task, int32_t code, const char *call);
void tk_begin_await_walk(tk_task_record *task, tk_actor actor, const char *call);

/* The abort code that tells a script of a tk_stage_abort, or zero for the plain code. */
int32_t tk_stage_code_for_script(const tk_world *world, int32_t why);

/* Null if no action has that ticket. */
tk_stage_action *tk_find_stage_action(const tk_world *world, uint32_t ticket);

/* An action can be found by its ticket from the first call to the second. */
void tk_file_ticket(tk_world *world, tk_stage_action *action);
void tk_unfile_ticket(tk_world *world, tk_stage_action *action);

/* Stops the action if it is under way, and frees it. */
void tk_stage_action_close(tk_world *world, tk_stage_action *action);

/* In a goal, box 0 means "no box". So 0 becomes -1, which no box can have either. */
static inline tk_goal tk_goal_of_box(int32_t box) {
    return (tk_goal){.box = box ? box : -1};
}

/* For a choice, `actor` is none. */
void tk_stage_action_init(tk_world *world, tk_stage_action *action, tk_stage_action_kind kind,
                          tk_stage_owner owner, tk_actor actor);

/* The action finishes after this long on its actor's clock. */
void tk_stage_action_set_alarm(tk_world *world, tk_stage_action *action, uint64_t jiffies);

/* Each ends the action and wakes its waiters. The action is freed unless an owner has yet to close
 * it. The second does nothing for a zero ref. */
void tk_stage_action_finish(tk_world *world, tk_stage_action *action, size_t result);
void tk_stage_action_abort(tk_world *world, tk_ref action, tk_stage_abort why);

/* A task with a stack calls the first before it starts an action, and the second after. If the
 * first returns null, the wait has already failed, and nothing is to be started. `result` may be
 * null. */
tk_task_record *tk_stage_waiter(tk_self *self, const char *call);
bool tk_stage_wait(tk_task_record *task, tk_start_result started, size_t *result, const char *call);

void tk_visit_stage_action(const tk_world *world, const tk_stage_action *action,
                           tk_state_visitor *out);

#endif
