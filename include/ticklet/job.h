/* Jobs: handlers that run once, as soon as their turn in the ready queue comes. */
#ifndef TICKLET_JOB_H
#define TICKLET_JOB_H

#include "base.h"

TK_BEGIN_DECLS

/* Higher priorities run first, and 0 is normal. Within one, first come is first served. The job
 * never runs inside this call. It joins the caller's group, and ends with it. */
TK_API tk_status tk_post(tk_world *world, int priority, tk_handler *handler, intptr_t data);

TK_END_DECLS

#endif
