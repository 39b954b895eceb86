/* Every refusal of the core: its status, and its message as a format. */
#ifndef TICKLET_CORE_STATE_ERROR_MESSAGES_H
#define TICKLET_CORE_STATE_ERROR_MESSAGES_H

/* The world. */
#define TK_E_BUSY TK_ERR_STATE, "%s is not allowed inside a step or a handler"
#define TK_E_NULL TK_ERR_ARGUMENT, "%s: %s is null"
#define TK_E_DURATION TK_ERR_ARGUMENT, "%s: invalid %s: %s"
#define TK_E_OVER_LIMIT TK_ERR_ARGUMENT, "%s: %s is %zu, over the limit of %zu"
#define TK_E_WORLD_TOO_BIG TK_ERR_ARGUMENT, "tk_world_create: the world is too big; lower %s"
#define TK_E_MEMORY_SMALL TK_ERR_CAPACITY, "tk_world_create: memory_size is %zu, but %zu is needed"
#define TK_E_NO_MEMORY                                                                             \
    TK_ERR_CAPACITY, "tk_world_create: the system has no %zu bytes; lower max_tasks or stack_size"
#define TK_E_SHADOW_STACK                                                                          \
    TK_ERR_STATE, "tk_world_create: tasks cannot run while a CET shadow stack is on"
#define TK_E_POOL_FULL TK_ERR_CAPACITY, "%s: all %u are in use; raise %s"
#define TK_E_STALE TK_ERR_ARGUMENT, "%s: the %s has ended"
#define TK_E_RUNAWAY TK_ERR_RUNAWAY, "runaway: %u runs in one jiffy (max_runs); the last was %s"
#define TK_E_SCENE_RUNAWAY                                                                         \
    TK_ERR_RUNAWAY, "runaway: %d changes of scene at once; the last was to %s"
#define TK_E_PLAYER TK_ERR_ARGUMENT, "invalid player %d: must be 0 to %d"
#define TK_E_INPUT_WORDS                                                                           \
    TK_ERR_ARGUMENT, "%s: it needs %zu words of input a player, and the world's input_words is "   \
                     "%zu"
#define TK_E_NO_INPUT_WORD                                                                         \
    TK_ERR_ARGUMENT, "%s: there is no word %zu of input, as the world's input_words is %zu"
#define TK_E_EMPTY_RANGE TK_ERR_ARGUMENT, "tk_random_between: low %d is above high %d"
#define TK_E_HEAP_FULL TK_ERR_CAPACITY, "%s: no room for %zu bytes; raise heap_size"
#define TK_E_NOT_A_BLOCK TK_ERR_ARGUMENT, "%s: the block is already free, or not from tk_alloc"

/* Timers, groups and scenes. */
#define TK_E_TIMER_NUMBER TK_ERR_ARGUMENT, "invalid timer %d: must be 0 to %d"
#define TK_E_ZERO_RATE TK_ERR_ARGUMENT, "%s: a repeating timer's rate is zero"
#define TK_E_NOT_PERSISTENT TK_ERR_ARGUMENT, "%s: persistent is set, but its group is not"
#define TK_E_SPEED                                                                                 \
    TK_ERR_ARGUMENT, "invalid speed %u/%u: each must be 1 to 65535, and the speed at most %d"
#define TK_E_SPEED_FINE TK_ERR_ARGUMENT, "invalid speed %u/%u: too fine for this frame length"
#define TK_E_BUILT_IN_GROUP                                                                        \
    TK_ERR_ARGUMENT, "tk_group_destroy: this group is a scene's or the world's"
#define TK_E_LAST_SCENE TK_ERR_STATE, "tk_scene_pop: no scene was pushed"
#define TK_E_SCENE_REQUESTS TK_ERR_CAPACITY, "%s: more than %d scene requests in one step"
#define TK_E_SCENE_ROOM TK_ERR_CAPACITY, "cannot enter scene %s: no room for its task; raise %s"

/* Tasks. */
#define TK_E_SPAWN TK_ERR_ARGUMENT, "cannot spawn %s: %s"
#define TK_E_TASKS_FULL TK_ERR_CAPACITY, "cannot spawn %s: all %u tasks are in use; raise max_tasks"
#define TK_E_STACK_SIZE TK_ERR_ARGUMENT, "%s: stack_size is %zu; it must be %zu to %zu"
#define TK_E_ARGS_SIZE                                                                             \
    TK_ERR_ARGUMENT, "cannot spawn %s: args_size %zu is over half its stack; raise stack_size"
#define TK_E_STACKS_FULL                                                                           \
    TK_ERR_CAPACITY, "cannot spawn %s: no room for a stack of %zu bytes; raise stack_memory"
#define TK_E_NO_GUARD                                                                              \
    TK_ERR_CAPACITY, "cannot spawn %s: the system refused a guard page; raise vm.max_map_count, "  \
                     "or set packed_stacks"
#define TK_E_NOT_RUNNING TK_ERR_STATE, "%s: only the running task can do this, with its own self"
#define TK_E_MAILBOX_FULL                                                                          \
    TK_ERR_CAPACITY, "tk_send: the mailbox of %s holds %u messages; raise mailbox_size"
#define TK_E_WAIT TK_ERR_ARGUMENT, "%s in %s: %s"
#define TK_E_WAIT_DURATION TK_ERR_ARGUMENT, "%s in %s: invalid %s: %s"
#define TK_E_NO_ROOM_FOR_MEMBERS                                                                   \
    TK_ERR_CAPACITY, "%s in %s: no room for %zu more tasks; raise max_tasks"
#define TK_E_JOIN_GONE                                                                             \
    TK_ERR_STATE, "tk_join in %s: the task has already ended; spawn it as joinable"
#define TK_OVERFLOW_TEXT "task %s overflowed its stack of %zu bytes; raise stack_size"

/* C++. */
#define TK_E_EXCEPTION TK_ERR_EXCEPTION, "%s%s%s threw %s"
#define TK_E_ABANDONED TK_ERR_STATE, "the locals of task %s were not destroyed: %s"
#define TK_E_PINNED TK_ERR_STATE, "%s: the C++ %s %s %s"

/* Profilers. */
#define TK_E_NO_DEBUG_TOOLS TK_ERR_STATE, "tk_profiler_add: this build has TK_DEBUG_TOOLS off"
#define TK_E_PROFILERS TK_ERR_CAPACITY, "tk_profiler_add: a world can have %d profilers"

/* Snapshots. */
#define TK_E_SNAPSHOT_ROOM TK_ERR_CAPACITY, "tk_snapshot: the buffer has %zu bytes, but needs %zu"
#define TK_E_SNAPSHOT TK_ERR_FORMAT, "tk_restore: %s"
#define TK_E_FAKE_STACK                                                                            \
    TK_ERR_STATE, "%s: ASan's fake stacks cannot be copied; set "                                  \
                  "ASAN_OPTIONS=detect_stack_use_after_return=0"

#endif
