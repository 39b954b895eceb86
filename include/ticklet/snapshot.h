/* Snapshots of a whole world, running tasks included. They are taken between steps. */
#ifndef TICKLET_SNAPSHOT_H
#define TICKLET_SNAPSHOT_H

#include "base.h"

TK_BEGIN_DECLS

/* The bytes that a snapshot needs now. The size depends on what is in use, not on what is
 * reserved. */
TK_API size_t tk_snapshot_size(const tk_world *world);

/* Writes a snapshot into the host's buffer, which may have any alignment. */
TK_API tk_status tk_snapshot(tk_world *world, void *buffer, size_t capacity);

/* Restores the world from a snapshot. No deferred handler runs, and only the world's own memory
 * and its outside state change. `size` may be more than the snapshot's. Stacks hold addresses, so a
 * snapshot from any other world or process gives TK_ERR_FORMAT, as a truncated or damaged one does.
 *
 * Drop the handles that were issued after the snapshot: the world will issue them again. */
TK_API tk_status tk_restore(tk_world *world, const void *buffer, size_t size);

/* How many restores have taken place. The count does not rewind. */
TK_API uint32_t tk_restore_count(const tk_world *world);

/* Like tk_step, but for a frame that has been run before. Scripts print nothing, the speech
 * listener is not called, and what interrupts have queued waits for the next tk_step. */
TK_API tk_status tk_step_again(tk_world *world);

/* True inside tk_step_again, so that a game's own logging can keep quiet. Game logic must not
 * depend on it. */
TK_API bool tk_stepping_again(const tk_world *world);

TK_END_DECLS

#endif
