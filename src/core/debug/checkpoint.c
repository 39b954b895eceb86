/* Takes and undoes checkpoints. */
#include "checkpoint.h"

#include "core/state/error.h"
#include "port/port.h"

#define TK_E_SCRATCH TK_ERR_CAPACITY, "%s: it needs %zu bytes of scratch; raise scratch_size"
#define TK_E_NO_SCRATCH TK_ERR_CAPACITY, "%s: the system has no %zu bytes of memory for scratch"

static tk_status find_checkpoint_memory(const tk_world *world, tk_checkpoint *checkpoint,
                                        size_t scratch_size, const char *call) {
#if !TK_BARE_METAL
    if (!checkpoint->bytes) {
        checkpoint->bytes = tk_port_map(checkpoint->size, false);
        checkpoint->mapped = checkpoint->bytes != NULL;
        return checkpoint->mapped ? TK_OK
                                  : tk_refuse(world, TK_E_NO_SCRATCH, call, checkpoint->size);
    }
#endif
    return checkpoint->bytes && scratch_size >= checkpoint->size
               ? TK_OK
               : tk_refuse(world, TK_E_SCRATCH, call, checkpoint->size);
}

/* A snapshot leaves out the effects already shown, so none counts as shown while it is taken. */
tk_status tk_checkpoint_take(tk_world *world, tk_checkpoint *checkpoint, void *scratch,
                             size_t scratch_size, const char *call) {
    TK_ASSERT(!world->busy);
    size_t size = tk_snapshot_size(world) + world->effects_shown * sizeof(tk_effect);
    checkpoint->bytes = scratch;
    checkpoint->size = size;
    checkpoint->mapped = false;
    checkpoint->effects_shown = world->effects_shown;
    tk_status status = find_checkpoint_memory(world, checkpoint, scratch_size, call);
    if (status != TK_OK) {
        return status;
    }
    world->effects_shown = 0;
#if !TK_BARE_METAL
    /* No task runs before the undo, so even one that cannot rewind is as the checkpoint has it. */
    checkpoint->pinned = world->cpp.pinned;
    checkpoint->pinned_ends = world->cpp.pinned_ends;
    world->cpp.pinned = 0;
#endif
    status = tk_snapshot(world, checkpoint->bytes, size);
#if !TK_BARE_METAL
    world->cpp.pinned = checkpoint->pinned;
#endif
    world->effects_shown = checkpoint->effects_shown;
    if (status != TK_OK) {
        tk_checkpoint_free(checkpoint);
    }
    return status;
}

void tk_checkpoint_undo(tk_world *world, const tk_checkpoint *checkpoint) {
#if !TK_BARE_METAL
    if (checkpoint->pinned && world->cpp.pinned_ends != checkpoint->pinned_ends) {
        tk_port_panic("a reload failed after a script's first value had ended a C++ task or timer");
    }
    world->cpp.pinned = 0;
#endif
    tk_status status = tk_restore(world, checkpoint->bytes, checkpoint->size);
#if !TK_BARE_METAL
    world->cpp.pinned = checkpoint->pinned;
#endif
    TK_ASSERT(status == TK_OK);
    world->restores--;
    world->effects_shown = checkpoint->effects_shown;
}

void tk_checkpoint_free(const tk_checkpoint *checkpoint) {
#if TK_BARE_METAL
    (void)checkpoint;
#else
    if (checkpoint->mapped) {
        tk_port_unmap(checkpoint->bytes, checkpoint->size);
    }
#endif
}
