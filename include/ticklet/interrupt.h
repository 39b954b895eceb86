/* Driving a world from a vertical-blank interrupt. */
#ifndef TICKLET_INTERRUPT_H
#define TICKLET_INTERRUPT_H

#include "base.h"

TK_BEGIN_DECLS

/* Counts one frame for tk_take_counted_frames.
 *
 * This call and tk_post_from_interrupt are safe in an interrupt, a signal handler or another
 * thread, even during a step. Each may have one such caller at a time. Neither is part of a
 * snapshot or a replay. */
TK_API void tk_count_frame_from_interrupt(tk_world *world);

/* Queues a job, which is posted when the next step begins. A refusal is returned to the caller. If
 * the queue was full, that step also reports it to on_error. */
TK_API tk_status tk_post_from_interrupt(tk_world *world, int priority, tk_handler *handler,
                                        intptr_t data);

/* For the main loop. Returns the frames counted since the last call, which is the number of steps
 * to run. Frames beyond `most` are dropped. */
TK_API uint32_t tk_take_counted_frames(tk_world *world, uint32_t most);

TK_END_DECLS

#endif
