/* Cues are the things that a task can wait for on the stage: a walk, a line, a choice.
 *
 * A task orders one, begins its wait, and closes it once resumed. Ordering may come earlier than
 * the wait, even inside the task's spawn: the cue keeps its outcome until it is closed. */
#ifndef TICKLET_STAGE_CUE_H
#define TICKLET_STAGE_CUE_H

#include "core/alarm.h"

typedef enum tk_cue_kind { TK_CUE_WALK, TK_CUE_LINE, TK_CUE_CHOICE } tk_cue_kind;

/* The start of a walk, a line or a choice, each of which is one block in the heap. */
typedef struct tk_cue {
    tk_alarm alarm; /* rings when a walk or a line is over */
    tk_tie tie;     /* to the task that ordered it, if any; ending that task stops the cue */
    tk_ring waiters;
    tk_ref actor; /* its slot */
    uint8_t kind;
    uint8_t result; /* a tk_stage_abort, or the index picked */
    bool over, aborted;
} tk_cue;

/* How an order went: begun, refused with a message, or else the tk_stage_abort that says why not.
 * The owner may be null, and may hold one cue at a time. */
typedef int tk_order;
enum { TK_ORDER_REFUSED = -1, TK_ORDER_BEGUN = 0 };

tk_order tk_order_walk(tk_world *world, tk_task_record *owner, tk_actor actor, tk_goal goal,
                       const char *call);
tk_order tk_order_line(tk_world *world, tk_task_record *owner, tk_actor actor, const char *text,
                       const char *call);
tk_order tk_order_choice(tk_world *world, tk_task_record *owner, const char *const *options,
                         size_t count, const char *call);

/* As the tk_begin functions of the core. The first takes what the task's order gave. */
void tk_begin_cue(tk_task_record *task, tk_order order, const char *call);
void tk_begin_await_walk(tk_task_record *task, tk_actor actor, const char *call);

/* After the wait: stops the task's cue if it is still going, and frees it. Gives its result. */
size_t tk_close_cue(tk_world *world, tk_task_record *task);

/* Null if refused. The caller ties it with tk_cue_own once nothing else can fail. */
void *tk_cue_create(tk_world *world, tk_cue_kind kind, size_t size, const char *call);
void tk_cue_own(tk_world *world, tk_cue *cue, tk_task_record *owner);

/* Takes it off the stage and wakes its waiters. It is freed unless a task has yet to close it. */
void tk_cue_finish(tk_world *world, tk_cue *cue, size_t result);
void tk_cue_abort(tk_world *world, tk_cue *cue, tk_stage_abort why);

/* What a task with a stack does after its order: all of the wait. `result` may be null. */
bool tk_cue_wait(tk_task_record *task, tk_order order, size_t *result, const char *call);

void tk_cue_describe(const tk_world *world, const tk_cue *cue, tk_describer *out);

#endif
