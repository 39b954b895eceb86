/* Saves: a world with its script tasks in mid-wait, for a new process on any platform. */
#ifndef TICKLET_SAVE_H
#define TICKLET_SAVE_H

#include "collision.h"
#include "task.h"

#define TK_SAVE_VERSION 2

/* A save that is being written or read. It lasts for the call that receives it. */
typedef struct tk_archive tk_archive;

/* Passes each field of the game's data to a tk_archive call, the same way for saving and loading.
 * It must not change the world otherwise. Check the values that it loads, as you would any
 * input. */
typedef void tk_archive_fn(tk_archive *archive, void *data);

/* Gives a function or an object a name, which a save stores in place of its address. Fill it with
 * the macros below. */
typedef struct tk_save_name {
    const char *name;
    tk_handler *handler;
    tk_contact_handler *contact_handler;
    const void *pointer;
    tk_task_fn *task;
    tk_archive_fn *args; /* archives the task's args */
    size_t args_size;
    size_t stack_size;  /* the least that a load gives the task. Default: the world's */
    bool finishes_wait; /* set by TK_SAVE_LOOP */
} tk_save_name;

/* TK_SAVE_HANDLER names the handler of a timer, a job, a scene or a deferred call. */
#define TK_SAVE_HANDLER(handler)                                                                   \
    { #handler, handler, NULL, NULL, NULL, NULL, 0, 0, false }
#define TK_SAVE_CONTACT_HANDLER(handler)                                                           \
    { #handler, NULL, handler, NULL, NULL, NULL, 0, 0, false }

/* Names an object, so that its address can be saved. Handlers' data, messages and tasks' pointers
 * are saved as 32-bit numbers, unless they are the address of an object named with this macro. */
#define TK_SAVE_OBJECT(object)                                                                     \
    { #object, NULL, NULL, &(object), NULL, NULL, 0, 0, false }

/* Names a C task that may start again from the top, in the first step after a load. It may be saved
 * in any wait. The load ends that wait, with the tween, line or member tasks that it started. The
 * task's locals are lost. It keeps its handle, its stack's size, its other children, what it owns,
 * and its args as they were at the save, which `args` archives. For a task with no args, give zero
 * and null. See also tk_restarted and tk_appear. */
#define TK_SAVE_TASK(task, args_size, args)                                                        \
    { #task, NULL, NULL, NULL, task, args, args_size, 0, false }

/* Like TK_SAVE_TASK, but the task starts again only when the wait that it was in has ended. So a
 * loop whose only wait is its last statement continues exactly as if there had been no load. The
 * exceptions end at the load: tk_wait_until, tk_await_press, tk_tween_value, and a wait for member
 * tasks that are not all named. */
#define TK_SAVE_LOOP(task, args_size, args)                                                        \
    { #task, NULL, NULL, NULL, task, args, args_size, 0, true }

/* Give the same def to saving and loading. Every field may be zero, and the def null. */
typedef struct tk_save_def {
    const char *game;          /* the game's name; a save with any other name is refused */
    uint32_t version;          /* of the game's own data; a save with a higher one is refused */
    const tk_save_name *names; /* the functions and objects that the save may refer to */
    size_t name_count;

    /* Archives the game's state. It receives tk_state, which may be null. A world with a state_size
     * cannot be saved without this function. */
    tk_archive_fn *state;

    /* Memory for the snapshot that a load takes, to restore the world if the load is refused.
     * Default: memory from the system, if there is one. */
    void *scratch;
    size_t scratch_size;
} tk_save_def;

/* The kind of the effect that tk_request_save emits. Its value is the slot. */
#define TK_EFFECT_SAVE (-1)

TK_BEGIN_DECLS

/* Saves the world into the buffer. Call it between steps. `size` gets the bytes needed, even if
 * they did not fit, so a null buffer with zero capacity only measures. If the world holds anything
 * that a load could not restore, the call is refused with TK_ERR_STATE, and the message names that
 * thing. */
TK_API tk_status tk_save(tk_world *world, const tk_save_def *def, void *buffer, size_t capacity,
                         size_t *size);

/* Replaces all that the world holds with the save. The world must have loaded its scripts, which
 * may have been edited since, and have pools that are large enough. No exit or deferred handler of
 * the old contents runs, and blocks from tk_alloc are gone. If the load is refused the world stays
 * as it was. It counts in tk_restore_count. */
TK_API tk_status tk_load(tk_world *world, const tk_save_def *def, const void *bytes, size_t size);

/* These save to a file and load from one, and need libc. However saving ends, the path holds a
 * complete save, either the old one or the new one. */
TK_API tk_status tk_save_file(tk_world *world, const tk_save_def *def, const char *path);
TK_API tk_status tk_load_file(tk_world *world, const tk_save_def *def, const char *path);

/* Asks the host to save after this step. Unlike other effects, it is dropped neither by a skipped
 * cutscene nor by a full queue. The game decides what `slot` means. */
TK_API void tk_request_save(tk_world *world, int32_t slot);

/* True if the last step requested a save. `slot` gets the last slot requested, and may be null. */
TK_API bool tk_save_requested(const tk_world *world, int32_t *slot);

/* Each writes the value when saving, and reads into it when loading. After a failure they read
 * zeroes. */
TK_API void tk_archive_bool(tk_archive *archive, bool *value);
TK_API void tk_archive_u8(tk_archive *archive, uint8_t *value);
TK_API void tk_archive_u16(tk_archive *archive, uint16_t *value);
TK_API void tk_archive_u32(tk_archive *archive, uint32_t *value);
TK_API void tk_archive_u64(tk_archive *archive, uint64_t *value);
TK_API void tk_archive_i8(tk_archive *archive, int8_t *value);
TK_API void tk_archive_i16(tk_archive *archive, int16_t *value);
TK_API void tk_archive_i32(tk_archive *archive, int32_t *value);
TK_API void tk_archive_i64(tk_archive *archive, int64_t *value);
TK_API void tk_archive_bytes(tk_archive *archive, void *bytes, size_t size);

/* Archives any kind of handle, which it evaluates twice. */
#define TK_ARCHIVE_HANDLE(archive, handle)                                                         \
    (tk_archive_u32(archive, &(handle).slot), tk_archive_u32(archive, &(handle).generation))

/* Archives a block from tk_alloc, which may be null. A load allocates the block anew. Store the
 * result in place of `block` and, unless it is null, archive its contents. */
TK_API void *tk_archive_block(tk_archive *archive, void *block, size_t size);

/* Returns the world, so that you can reach tk_user. During a load, the world is complete only
 * inside the def's `state` function. */
TK_API tk_world *tk_archive_world(const tk_archive *archive);

TK_API bool tk_archive_loading(const tk_archive *archive);

/* The def's version when the save was made. */
TK_API uint32_t tk_archive_version(const tk_archive *archive);

/* Refuses the save or the load, with this cause. */
TK_API void tk_archive_fail(tk_archive *archive, const char *cause);

TK_END_DECLS

#endif
