/* A patch job's working memory and its failures. */
#include "patch_job.h"

#include "core/base/c_string.h"
#include "core/base/format.h"
#include "port/port.h"

#define SMALLEST_REGION ((size_t)1 << 18)

/* The header of a region from the system. */
struct tk_patch_region {
    struct tk_patch_region *older;
    size_t size;
};

static void use_region(tk_patch_job *job, char *start, size_t size) {
    size_t skipped = -(uintptr_t)start & (TK_ALIGN - 1);
    size_t usable = size > skipped ? (size - skipped) & ~(TK_ALIGN - 1) : 0;
    job->low = usable ? start + skipped : NULL;
    job->high = usable ? job->low + usable : NULL;
}

void tk_job_begin(tk_patch_job *job, void *scratch, size_t size, size_t used) {
    *job = (tk_patch_job){0};
    if (scratch) {
        use_region(job, (char *)scratch + used, size - used);
    }
}

void tk_job_end(tk_patch_job *job) {
#if !TK_BARE_METAL
    while (job->regions) {
        struct tk_patch_region region = *job->regions;
        tk_port_unmap(job->regions, region.size);
        job->regions = region.older;
    }
#endif
    job->low = job->high = NULL;
}

void tk_job_fail(tk_patch_job *job, tk_status status, const char *format, ...) {
    if (tk_job_ok(job)) {
        va_list arguments;
        va_start(arguments, format);
        tk_format_list(job->fault, sizeof job->fault, format, &arguments);
        va_end(arguments);
        job->status = status;
    }
}

bool tk_job_check(tk_patch_job *job, bool sound, const char *what) {
    if (!sound) {
        tk_job_fail(job, TK_ERR_FORMAT, "the script's symbols are damaged: bad %s", what);
    }
    return sound && tk_job_ok(job);
}

/* The cause goes in two parts, because one %s of a message may be too short for it. */
tk_status tk_refuse_at_length(const tk_world *world, tk_status status, const char *call,
                              const char *cause) {
    char first[TK_MESSAGE_SIZE];
    tk_format(first, sizeof first, "%s", cause);
    return tk_refuse(world, status, "%s: %s%s", call, first, cause + tk_text_length(first));
}

/* Each is twice the last, so there are few. */
static bool add_region(tk_patch_job *job, size_t needed) {
#if TK_BARE_METAL
    (void)needed;
    tk_job_fail(job, TK_ERR_CAPACITY, "the patch needs more scratch; raise scratch_size");
    return false;
#else
    size_t size = job->regions ? 2 * job->regions->size : SMALLEST_REGION;
    size = size > needed + SMALLEST_REGION ? size : needed + SMALLEST_REGION;
    struct tk_patch_region *region = tk_port_map(size, false);
    if (!region) {
        tk_job_fail(job, TK_ERR_CAPACITY, "the system has no %zu bytes for the patch", size);
        return false;
    }
    *region = (struct tk_patch_region){job->regions, size};
    job->regions = region;
    use_region(job, (char *)(region + 1), size - sizeof *region);
    return true;
#endif
}

void *tk_job_take(tk_patch_job *job, size_t count, size_t size, tk_lifetime lifetime) {
    if (!tk_job_check(job, count < SIZE_MAX / 4 / size, "count")) {
        return NULL;
    }
    size_t bytes = tk_round_up(count ? count * size : 1, TK_ALIGN);
    if ((!job->low || bytes > (size_t)(job->high - job->low)) && !add_region(job, bytes)) {
        return NULL;
    }
    TK_ASSERT(job->low && job->high);
    char *memory = lifetime == TK_FOR_JOB ? job->low : job->high - bytes;
    if (lifetime == TK_FOR_JOB) {
        job->low += bytes;
    } else {
        job->high -= bytes;
    }
    tk_fill(memory, 0, bytes);
    return memory;
}

uint32_t *tk_job_indexes(tk_patch_job *job, size_t count, tk_lifetime lifetime) {
    uint32_t *indexes = TK_JOB_ARRAY(job, uint32_t, count, lifetime);
    if (indexes) {
        tk_fill(indexes, 0xFF, count * sizeof *indexes);
    }
    return indexes;
}

tk_job_mark tk_job_mark_now(const tk_patch_job *job) {
    return (tk_job_mark){job->high, job->regions};
}

/* What a newer region has given out stays taken, which wastes no more than the regions grow. */
void tk_job_rewind(tk_patch_job *job, tk_job_mark mark) {
    if (job->regions == mark.region) {
        job->high = mark.high;
    }
}
