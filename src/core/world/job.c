/* Jobs: handlers that are posted to run once from the ready queue. */
#include "core/sched/ready_queue.h"
#include "core/state/error.h"
#include "group.h"

tk_status tk_post(tk_world *world, int priority, tk_handler *handler, intptr_t data) {
    tk_pool *jobs = TK_JOBS(world);
    if (!handler) {
        return tk_refuse(world, TK_E_NULL, "tk_post", "handler");
    }
    if (tk_pool_full(jobs)) {
        return tk_refuse(world, TK_E_POOL_FULL, "tk_post", (unsigned)jobs->capacity, "max_jobs");
    }
    tk_job_record *job = tk_pool_take(world, jobs);
    job->node.record.generation = 1; /* jobs have no handles, so their slots never wear out */
    tk_node_init(&job->node, TK_NODE_JOB, tk_callers_group(world, NULL), priority);
    job->handler = handler;
    job->data = data;
    tk_ready_push(world, &job->node);
    return TK_OK;
}
