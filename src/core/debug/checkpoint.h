/* A snapshot that the library takes for itself, so that a call which fails half-way can put the
 * world back as it was. The host sees neither the snapshot nor the restore. */
#ifndef TICKLET_CORE_DEBUG_CHECKPOINT_H
#define TICKLET_CORE_DEBUG_CHECKPOINT_H

#include "core/state/world_state.h"

typedef struct tk_checkpoint {
    void *bytes;
    size_t size;
    bool mapped; /* the bytes are from the system, and not the caller's scratch */
    tk_ref effects_shown;
#if !TK_BARE_METAL
    tk_list pinned; /* these two are the world's */
    uint32_t pinned_ends;
#endif
} tk_checkpoint;

/* The world must be idle. It uses the first `size` bytes of the scratch or, if that is null, memory
 * from the system. It refuses in the name of `call`. */
tk_status tk_checkpoint_take(tk_world *world, tk_checkpoint *checkpoint, void *scratch,
                             size_t scratch_size, const char *call);

void tk_checkpoint_undo(tk_world *world, const tk_checkpoint *checkpoint);
void tk_checkpoint_free(const tk_checkpoint *checkpoint);

#endif
