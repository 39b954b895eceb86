/* Jobs: handlers that run once, as soon as their turn in the ready queue comes. */
#ifndef TICKLET_JOB_H
#define TICKLET_JOB_H

#include "base.h"

TK_BEGIN_DECLS

/* Queues a job, which never runs inside this call. Higher priorities run first, and 0 is normal.
 * Jobs of equal priority run in the order posted. The job joins the caller's group, and ends with
 * that group. */
TK_API tk_status tk_post(tk_world *world, int priority, tk_handler *handler, intptr_t data);

TK_END_DECLS

#endif
