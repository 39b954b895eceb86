/* The refusals of files, history, replays and rollback: each is a status and a message format. */
#ifndef TICKLET_IO_IO_MESSAGES_H
#define TICKLET_IO_IO_MESSAGES_H

#define TK_E_MALLOC TK_ERR_CAPACITY, "%s: the system is out of memory"
#define TK_E_FILE TK_ERR_FILE, "%s: cannot %s %s: %s"

#define TK_E_BUDGET TK_ERR_CAPACITY, "the history needs %zu bytes for one keyframe; raise budget"
#define TK_E_NOT_HELD TK_ERR_ARGUMENT, "tk_history_seek: frame %u is not held, only %u to %u"

#define TK_E_DESYNC TK_ERR_DESYNC, "%s: frame %u differs: %s%s%s"
#define TK_E_BAD_REPLAY TK_ERR_FORMAT, "tk_replay_open: %s"
#define TK_E_OTHER_GAME TK_ERR_FORMAT, "tk_replay_open: the replay is of \"%s\", not \"%s\""
#define TK_E_OUTSIDE_REPLAY                                                                        \
    TK_ERR_STATE, "tk_replay_step: the world is at frame %u, and the replay runs from %u to %u"
#define TK_E_RECORDING TK_ERR_STATE, "%s: the recording is broken: %s"

#define TK_E_ROLLBACK_PLAYERS                                                                      \
    TK_ERR_ARGUMENT, "tk_rollback_create: players is %d; it must be 1 to %d"
#define TK_E_INPUT_LEAD                                                                            \
    TK_ERR_ARGUMENT,                                                                               \
        "tk_rollback_set_input: frame %u is more than %d ahead of the confirmed frame %u"
#define TK_E_INPUT_CHANGED                                                                         \
    TK_ERR_ARGUMENT, "tk_rollback_set_input: player %d already has other input for frame %u"
#define TK_E_STALLED                                                                               \
    TK_ERR_STATE, "tk_rollback_step: input for frame %u is missing; wait for tk_rollback_ready, "  \
                  "or raise max_frames"
#define TK_E_LATE_OUTSIDE                                                                          \
    TK_ERR_STATE, "%s: outside state was attached or detached after the rollback was created"
#define TK_E_WORLD_MOVED                                                                           \
    TK_ERR_STATE, "%s: something else has stepped, restored or loaded the world"

#endif
