/* Replays: a world's input, and checks on the resulting state, in a file that any platform can
 * play. */
#ifndef TICKLET_REPLAY_H
#define TICKLET_REPLAY_H

#include "duration.h"
#include "sync_test.h"

#define TK_REPLAY_VERSION 2

/* A recorder records its world's steps automatically. It grows with malloc just before and after a
 * step. If the world is rewound, so is the recording. A load breaks it, and so does a step from a
 * snapshot that the recorded input does not lead to. Its bytes are then refused. */
typedef struct tk_recorder tk_recorder;

/* A zero field picks its default. The recorder copies what the def points to. */
typedef struct tk_recorder_def {
    const char *game; /* the game's name, and its version if need be */

    /* Whatever else the game needs to build the same world, such as the level or a save. */
    const void *setup;
    size_t setup_size;

    /* Frames between checks, or TK_OFF for none. By default a world of up to about 50 entities is
     * checked in full at every frame, and a larger one by its hash at every 120th. */
    uint32_t check_every;

    /* Stores only a hash for each check. A check then takes a few bytes, but can tell only that its
     * frame differs, and not where. With this, check_every defaults to 1. */
    bool hashes_only;

    /* For recording a good playback again, after a bad one has differed at this frame. Each frame
     * from the check before it, and at least 120, is checked in full. The bad playback of the new
     * replay then names the first frame and field that differ. */
    uint32_t focus_frame;
} tk_recorder_def;

typedef struct tk_replay tk_replay;

typedef struct tk_replay_def {
    const char *path;
    const void *bytes; /* instead of a path; they are copied */
    size_t size;
    const char *game; /* if set, a recording that names any other is refused */

    /* Called, with a null world, if the replay cannot be opened. By default the message is
     * logged. */
    void (*on_error)(tk_world *world, tk_status status, const char *message);
} tk_replay_def;

/* What to build the world from. The pointers last as long as the replay. */
typedef struct tk_replay_info {
    const char *game;
    const void *setup; /* at any alignment */
    size_t setup_size;
    tk_duration frame;
    uint32_t seed;
    tk_time start;                    /* tk_now when the recording began */
    uint32_t first_frame, last_frame; /* tk_frame before its first step, and after its last */
    bool checked;             /* false if it has no checks, or none that this release can make */
    tk_duration settle_every; /* for the def of the world that plays it */
    uint32_t input_words;     /* likewise */
} tk_replay_info;

TK_BEGIN_DECLS

/* The recording begins with the next step. A null def picks all defaults. Null if refused. */
TK_API tk_recorder *tk_recorder_create(tk_world *world, const tk_recorder_def *def);

/* May be called before or after the world is destroyed. Null is ignored. */
TK_API void tk_recorder_destroy(tk_recorder *recorder);

/* Returns the replay up to the world's current frame, or null if refused. A match's frames are left
 * out until they are confirmed. Recording continues. The bytes last until the next call, or until
 * the recorder is destroyed. */
TK_API const void *tk_recorder_bytes(tk_recorder *recorder, size_t *size);

/* Writes the same bytes to a file. If that fails, an existing file is left intact. */
TK_API tk_status tk_recorder_write(tk_recorder *recorder, const char *path);

/* Opens a replay, or returns null if refused. A truncated, damaged, foreign or newer file gives
 * TK_ERR_FORMAT. */
TK_API tk_replay *tk_replay_open(const tk_replay_def *def);

/* Frees the replay. Null is ignored. */
TK_API void tk_replay_close(tk_replay *replay);

TK_API tk_replay_info tk_replay_get(const tk_replay *replay);

/* Makes a new world follow the rules of the release that made the replay. tk_replay_step does the
 * same, so call this only so that the game's set-up, and any steps before the replay's first frame,
 * follow those rules too. */
TK_API tk_status tk_replay_prepare(const tk_replay *replay, tk_world *world);

/* Use in place of tk_step. It sets the input of the world's next frame, steps and checks. The world
 * may have been rewound since the last call. The first check that fails tells on_error what differs
 * and gives TK_ERR_DESYNC; later frames play unchecked.
 *
 * The world follows the rules of the release that made the replay, until the game loads a save or
 * calls tk_step itself. */
TK_API tk_status tk_replay_step(tk_replay *replay, tk_world *world);

/* True once the world has reached the last frame. */
TK_API bool tk_replay_over(const tk_replay *replay, const tk_world *world);

/* Returns the first difference found, or null while every check has passed. */
TK_API const tk_difference *tk_replay_difference(const tk_replay *replay);

TK_END_DECLS

#endif
