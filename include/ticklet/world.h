/* The world: its memory, its clock and its step. */
#ifndef TICKLET_WORLD_H
#define TICKLET_WORLD_H

#include "duration.h"

/* A zero field picks its default. TK_OFF leaves a pool out. No pool grows: a step never asks the
 * system for more than it reserved. */
typedef struct tk_world_def {
    tk_duration frame;    /* the time that one step covers. Default: TK_NTSC */
    tk_time start;        /* the first value of tk_now */
    uint32_t max_tasks;   /* Default: 1024, or 16 on bare metal */
    uint32_t max_timers;  /* besides numbered timers. Default: 1024, or 8 on bare metal */
    uint32_t max_jobs;    /* Default: 1024, or 8 on bare metal */
    uint32_t max_signals; /* Default: 1024, or 4 on bare metal */
    size_t state_size;    /* the size of tk_state: zeroed bytes, part of every snapshot */
    uint32_t seed;        /* for tk_random */
    void *memory; /* a block that the host lends until tk_world_destroy. Default: ask the system */
    size_t memory_size; /* the size of that block; see tk_world_memory_size */
    void *user;         /* the host's pointer, for tk_user; not part of snapshots */

    /* Called for every refusal, on the host's stack. The message lasts for the call. The world is
     * null if it could not be created. By default the message is logged. */
    void (*on_error)(tk_world *world, tk_status status, const char *message);

    /* Mixes the game's state into tk_hash, with tk_hash_mix. */
    uint32_t (*hash_state)(const void *state, uint32_t hash);

    uint32_t max_entities;       /* Default: 4096, or none on bare metal */
    uint32_t max_groups;         /* Default: 32, or 1 on bare metal */
    uint32_t max_scenes;         /* scene stack depth, up to 64. Default: 8, or 2 on bare metal */
    uint32_t max_effects;        /* in one step. Default: 1024, or 16 on bare metal */
    uint32_t max_interrupt_jobs; /* between steps, up to 255. Default: 64, or 4 on bare metal */

    /* Serves tk_alloc, deferred handlers, mailboxes, time limits and script tasks. Default: 1 MiB
     * plus 256 bytes a task, or 1 KiB on bare metal. */
    size_t heap_size;

    /* The stack size of a task whose def gives none. It includes the task's args and a small
     * header. Default: 64 KiB when guarded, 4 KiB when packed, 16 KiB on WebAssembly, or 512 bytes
     * on bare metal. */
    size_t stack_size;

    /* The memory for all stacks together. The default holds max_tasks stacks of the default size.
     * Guarded stacks in memory from the system also get ample address space for larger stacks. */
    size_t stack_memory;

    /* Packs stacks side by side with a canary, instead of giving each whole pages and a guard.
     * Stacks are always packed on bare metal and WebAssembly. */
    bool packed_stacks;

    /* Fills the whole stack at each spawn, for an exact tk_task_stack_peak. This commits the memory
     * of guarded stacks. */
    bool measure_stacks;

    /* How many things may run in one jiffy before the step gives TK_ERR_RUNAWAY. Default: 100,000,
     * plus 256 for each task, timer and job that the pools hold. */
    uint32_t max_runs;

    /* Settles contacts, the field's edges and changes of scene on this period, so that they come at
     * the same jiffies at every frame rate. Less than a jiffy means every jiffy. Default: at the
     * end of each step. */
    tk_duration settle_every;

    /* Each takes 62 bytes, which on bare metal come out of the heap when the first type of bullet
     * is defined. Default: 16384, or none if the host supplies `memory`. */
    uint32_t max_bullets;

    /* For slow CPUs: sweeps each entity along one line, from the last settling to this one. What
     * happens in between is not seen, so a hit can be lost or invented. */
    bool coarse_sweeps;

    /* 32-bit words of input for each player, up to TK_MAX_INPUT_WORDS. The first is the buttons,
     * and each of the others can hold two axes. Default: 1 */
    uint32_t input_words;
} tk_world_def;

/* What is alive, to size pools and to find leaks. */
typedef struct tk_usage {
    uint32_t tasks; /* including ended tasks that wait to be joined */
    uint32_t timers, jobs, signals, groups, entities;
    size_t heap_bytes;
} tk_usage;

TK_BEGIN_DECLS

/* The size of the block that def->memory needs, at any alignment. Zero for a bad def. */
TK_API size_t tk_world_memory_size(const tk_world_def *def);

/* A null def picks all defaults. On failure, tells on_error why and returns null. */
TK_API tk_world *tk_world_create(const tk_world_def *def);

/* Leaves every scene and kills every task, so exit and deferred handlers run. Not allowed inside a
 * step or a handler. Null is ignored. */
TK_API void tk_world_destroy(tk_world *world);

/* Runs one frame:
 *   1. what the host queued, at the old tk_now;
 *   2. each jiffy of the frame in turn, with what falls due in it;
 *   3. each task that called tk_next in an earlier step;
 *   4. entities; then any change of scene. With `settle_every`, these come on that period instead.
 * After TK_ERR_RUNAWAY the world is intact, and the next step makes up the time that was left. */
TK_API tk_status tk_step(tk_world *world);

/* Returns the current time. In a handler or a woken task, that is the jiffy at which it was due.
 * Elsewhere it is the end of the frame. */
TK_API tk_time tk_now(const tk_world *world);

/* The System Clock: jiffies since the world began, the scene changed or tk_timers_reset ran. */
TK_API uint16_t tk_clock(const tk_world *world);

/* The number of steps begun. */
TK_API uint32_t tk_frame(const tk_world *world);

/* The def's frame, in lowest terms. */
TK_API tk_duration tk_frame_length(const tk_world *world);

/* The def's settle_every, in lowest terms. Its `num` is zero if the world settles at each step. */
TK_API tk_duration tk_settle_period(const tk_world *world);

/* The def's state_size bytes, aligned for any type and never moved. Null if there are none. */
TK_API void *tk_state(const tk_world *world);

TK_API void *tk_user(const tk_world *world);
TK_API tk_usage tk_world_usage(const tk_world *world);

/* Calls a handler now, on the host's big stack, and returns when it does. For a deep library call
 * from a task with a small stack. */
TK_API void tk_call_on_host(tk_world *world, tk_handler *handler, intptr_t data);

TK_END_DECLS

#endif
