/* The VM's messages, as format strings. */
#ifndef TICKLET_VM_VM_MESSAGES_H
#define TICKLET_VM_VM_MESSAGES_H

/* Refusals, with their statuses. */
#define TK_E_BYTECODE TK_ERR_FORMAT, "%s: %s"
#define TK_E_UNBOUND                                                                               \
    TK_ERR_FORMAT, "%s: the script needs the %s %s, which is not bound; add the "                  \
                   "module that has it to the def"
#define TK_E_ARRAY_IN_TASK                                                                         \
    TK_ERR_FORMAT, "%s: a TK_BIND_TASK cannot take or return an array, as %s does"
#define TK_E_LOST_TASKS TK_ERR_ARGUMENT, "%s: lost_tasks is not a tk_lost_policy"
#define TK_E_TOO_MANY_SCRIPTS TK_ERR_CAPACITY, "tk_script_load: a world holds at most %d scripts"
#define TK_E_NO_SUCH_ROUTINE TK_ERR_ARGUMENT, "%s: the script has no routine %s"
#define TK_E_ARGUMENT_COUNT TK_ERR_ARGUMENT, "%s: %s takes %u argument%s, not %zu"
#define TK_E_ARGUMENT_TYPE TK_ERR_ARGUMENT, "%s: argument %zu of %s must be %s"
#define TK_E_ROUTINE_WAITS TK_ERR_ARGUMENT, "tk_script_call: %s waits; use tk_script_spawn"
#define TK_E_NOT_A_ROUTINE                                                                         \
    TK_ERR_ARGUMENT, "tk_run_routine: the data is not from tk_arg_routine, or its routine is gone"
#define TK_E_ROUTINE_GONE TK_ERR_ARGUMENT, "cannot spawn %s: its routine is gone"
#define TK_E_SCRIPT_FAULT TK_ERR_SCRIPT, "%s:%u:%u: error: %s"

/* Run-time errors. */
#define TK_F_DIVISION "division by zero"
#define TK_F_INDEX "index %d is out of range: the array has 0 to %d"
#define TK_F_INDEX_OF_EMPTY "index %d is out of range: the array is empty"
#define TK_F_BOUND "an array cannot end at index %d; use -1 for an empty one"
#define TK_F_BEFORE_DIM "this array or record is used before its dim has run"
#define TK_F_BROKEN_MAP "this map was left broken by a lack of memory or a bad file; Clear it"
#define TK_F_NOT_A_ROUTINE "this value is not a SUB with no parameters"
#define TK_F_RECURSION "recursion too deep: the calls need more than %zu bytes (stack_size)"
#define TK_F_REENTRY "recursion too deep: scripts and the host call each other over %d times"
#define TK_F_ENDLESS "this loop never waits: it ran %u instructions (max_instructions); add a delay"
#define TK_F_MEMORY "out of memory; raise heap_size"
#define TK_F_TASKS "cannot start %s: all %u tasks are in use; raise max_tasks"
#define TK_F_START "cannot start %s"
#define TK_F_ZERO_STEP "the step of this for is zero"
#define TK_F_FIXED_RANGE "%d is too big for a fixed, which holds -32768 to 32767"
#define TK_F_DURATION "invalid duration: %s"
#define TK_F_FRAMES "cannot delay for %d frames"
#define TK_F_NONE "the %s is none"
#define TK_F_SELF_JOIN "a task cannot wait for itself"
#define TK_F_ENDED "the %s has ended"
#define TK_F_SCENE_GROUP "a scene's own group cannot be destroyed; change or pop the scene"
#define TK_F_REFUSED "this was refused"
#define TK_F_HOST_ARGUMENT "the host asked for argument %zu as %s, but it is %s"
#define TK_F_HOST_NO_ARGUMENT                                                                      \
    "the host asked for argument %zu, but they count from 0 and the call has %u"
#define TK_F_HOST_LATE_ARGUMENT                                                                    \
    "the host asked for an argument after begin; keep it in the wait's state"
#define TK_F_HOST_ITEM "the host asked for item %zu, but they count from 0 and the array has %u"
#define TK_F_HOST_RESULT "the host returned %s, but its binding declares %s"
#define TK_F_HOST_WAIT "the host tried to wait outside a resume hook, or twice in one"
#define TK_F_RANGE "%s is %d; it must be %d to %d"

/* Run-time warnings. */
#define TK_W_PLACE "%s:%u:%u: warning: %s"

#endif
