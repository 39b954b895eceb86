/* What the patches of one load, reload or diff share: working memory, and the first failure. */
#ifndef TICKLET_PATCH_PATCH_JOB_H
#define TICKLET_PATCH_PATCH_JOB_H

#include "core/state/error.h"

/* An index that leads nowhere. */
#define TK_NO_INDEX 0xFFFFFFFFU

typedef struct tk_patch tk_patch;

/* Working memory is taken from both ends of a region: from the low end what lasts as long as the
 * job, and from the high end what is soon given back. It is never the world's heap, which a game
 * sizes for play. */
typedef struct tk_patch_job {
    char *low, *high;
    struct tk_patch_region *regions; /* those from the system, newest first */
    tk_patch *patches;               /* one for each script that has changed */
    tk_status status;
    char fault[TK_MESSAGE_SIZE];
} tk_patch_job;

typedef enum tk_lifetime { TK_FOR_JOB, TK_FOR_NOW } tk_lifetime;

/* The job has the scratch after its first `used` bytes. When that runs out, the job goes on in
 * memory from the system, if there is one. */
void tk_job_begin(tk_patch_job *job, void *scratch, size_t size, size_t used);
void tk_job_end(tk_patch_job *job);

static inline bool tk_job_ok(const tk_patch_job *job) {
    return job->status == TK_OK;
}

/* Only the first failure counts. */
TK_COLD void tk_job_fail(tk_patch_job *job, tk_status status, const char *format, ...)
    TK_FORMAT(3, 4);

/* Fails the job unless the symbols or the save are sound. Returns whether the job goes on. */
bool tk_job_check(tk_patch_job *job, bool sound, const char *what);

/* As tk_refuse with "CALL: CAUSE", for a cause that is as long as a whole message. */
tk_status tk_refuse_at_length(const tk_world *world, tk_status status, const char *call,
                              const char *cause);

/* A zeroed array. Null if the job has failed, now or before. */
void *tk_job_take(tk_patch_job *job, size_t count, size_t size, tk_lifetime lifetime);
#define TK_JOB_ARRAY(job, type, count, lifetime)                                                   \
    ((type *)tk_job_take(job, count, sizeof(type), lifetime))

/* The same, with each item TK_NO_INDEX. */
uint32_t *tk_job_indexes(tk_patch_job *job, size_t count, tk_lifetime lifetime);

/* The second gives back all that was taken TK_FOR_NOW since the first. */
typedef struct tk_job_mark {
    char *high;
    struct tk_patch_region *region;
} tk_job_mark;
tk_job_mark tk_job_mark_now(const tk_patch_job *job);
void tk_job_rewind(tk_patch_job *job, tk_job_mark mark);

#endif
