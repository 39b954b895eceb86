/* What a match needs of a rollback session, beyond the public calls. A refusal names `call`. */
#ifndef TICKLET_REPLAY_ROLLBACK_DRIVER_H
#define TICKLET_REPLAY_ROLLBACK_DRIVER_H

#include <ticklet/rollback.h>

/* Makes a session that can return to any checkpoint up to `kept` frames ago, even a confirmed one.
 * `kept` is above max_frames, or zero for an ordinary session. */
tk_rollback *tk_rollback_create_keeping(tk_world *world, const tk_rollback_def *def, uint32_t kept,
                                        const char *call);

/* tk_rollback_step if `advance` is set, and otherwise tk_rollback_settle. */
tk_status tk_rollback_drive(tk_rollback *rollback, bool advance, const char *call);

/* The frame at which the session last left its world. */
uint32_t tk_rollback_frame(const tk_rollback *rollback);

/* The hash of a checkpoint that the last drive confirmed. */
uint32_t tk_rollback_hash_at(tk_rollback *rollback, uint32_t frame);

/* Promises not to return to any earlier checkpoint. */
void tk_rollback_forget_before(tk_rollback *rollback, uint32_t frame);

/* Puts the world back to the last confirmed frame, or to a kept checkpoint. The session is then
 * finished, and must not be driven again. */
tk_status tk_rollback_return_to(tk_rollback *rollback, uint32_t frame);

#endif
