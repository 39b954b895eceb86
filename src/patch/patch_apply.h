/* Applies a patch to a world, in three steps.
 *
 * 1. Migration turns the script's data and frames into the new code's, in place. It runs no code of
 *    the game's, and lists what must be done later as fixups.
 * 2. Finishing runs those: first values, cancelled waits, deferred calls.
 * 3. Announcing gives the host its report, and calls the script's AfterPatch.
 *
 * If either of the first two fails, the world is in pieces, and the caller undoes a checkpoint. */
#ifndef TICKLET_PATCH_PATCH_APPLY_H
#define TICKLET_PATCH_PATCH_APPLY_H

#include "patch_plan.h"
#include "vm/object.h"

typedef enum tk_fixup_kind {
    TK_FIXUP_CANCEL,       /* takes the task out of its wait, and runs its unwound deferred calls */
    TK_FIXUP_KILL,         /* the same, and then ends it */
    TK_FIXUP_END_CUTSCENE, /* words[0] is what BeginCutscene gave */
    TK_FIXUP_BEGIN_CUTSCENE, /* in `frame`; words[0] is the thunk that will end it */
    TK_FIXUP_FIRST_VALUE     /* runs the `dim` of `local`, in `frame` */
} tk_fixup_kind;

typedef struct tk_fixup {
    struct tk_fixup *next;
    tk_task task;
    uint32_t *frame;
    const tk_sym_local *local;
    const char *signature; /* of the host's wait to cancel, whose state is `words`; or null */
    uint32_t words[TK_WAIT_WORDS];
    uint8_t kind; /* a tk_fixup_kind */
} tk_fixup;

/* Adds a patch of this script to the job. `old` says what the world's data is laid out for, and
 * `new` is the code that it will run. Null if the job has failed. */
tk_patch *tk_begin_patch(tk_patch_job *job, tk_script *script, const tk_script *old,
                         const uint8_t *whole_indexes, const tk_bytecode_reader *new);

/* Step 1. The script must have its new code by now, with its globals zero. */
void tk_migrate_script(tk_patch *patch);

/* Steps 2 and 3, for every patch of the job. */
void tk_finish_patches(tk_patch_job *job, tk_world *world);
void tk_announce_patches(const tk_patch_job *job, tk_world *world);

/* A string of the old bytecode, as a reference in the new, which the caller owns. `offset` is its
 * place in the old data section. */
uint32_t tk_convert_literal(tk_patch *patch, uint32_t offset, tk_text text);

/* The rest is for the files of this folder. */

/* Where a variable lies: references run backward in a frame, and forward elsewhere. */
typedef struct tk_slots {
    uint32_t *words, *refs;
    int ref_step;
} tk_slots;

static inline uint32_t *tk_slot_of(tk_slots slots, const tk_sym_variable *variable) {
    return tk_is_reference(&variable->type)
               ? slots.refs + (ptrdiff_t)variable->slot * slots.ref_step
               : slots.words + variable->slot;
}

/* Gives a new variable an old one's value. The old reference is still the caller's to release. */
void tk_convert_variable(tk_patch *patch, const tk_sym_variable *from, const uint32_t *old,
                         const tk_sym_variable *to, uint32_t *new);

/* Gives a variable an empty array or a zeroed record, if it is of such a type and has none. */
void tk_make_default_object(tk_patch *patch, const tk_sym_variable *variable, uint32_t *slot);

/* Releases the strings that conversion kept. */
void tk_end_conversion(tk_patch *patch);

void tk_fail_for_heap(const tk_patch *patch);

/* Zeroed, and last in the list. Null if the job has failed. */
tk_fixup *tk_add_fixup(tk_patch *patch, const tk_task_record *task, tk_fixup_kind kind);

/* Makes the new frame for an old one, `prefix` bytes into a new block of the heap. Null if the job
 * has failed. */
uint32_t *tk_build_frame(tk_patch *patch, const tk_task_record *task,
                         const tk_routine_plan *routine, const tk_frame_plan *plan, uint32_t *old,
                         size_t prefix, uint32_t flags);

/* One frame of a task that is being migrated. */
typedef struct tk_call_plan {
    uint32_t *old, *new; /* `new` is null if the frame is unwound */
    tk_routine_plan *routine;
    const tk_sym_wait *old_wait; /* null if it has not begun */
    tk_frame_plan *plan;         /* null if it is unwound, or the task is to end */
    bool restarts;               /* it begins again, so its deferred calls are run and not kept */
} tk_call_plan;

void tk_migrate_task(tk_patch *patch, tk_task_record *task);
void tk_migrate_deferred_calls(tk_patch *patch, tk_task_record *task, const tk_call_plan *calls,
                               size_t count);

#endif
