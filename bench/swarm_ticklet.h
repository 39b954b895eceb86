/* The entity workload as Ticklet tasks, which the snapshot benchmark also uses. */
#ifndef BENCH_SWARM_TICKLET_H
#define BENCH_SWARM_TICKLET_H

#include <ticklet/ticklet.h>

#include "swarm.h"

/* What swarm_guarded and swarm_packed open. */
typedef struct ticklet_swarm {
    swarm all;
    tk_world *world;
} ticklet_swarm;

/* A def with zero max_tasks gets just enough. */
ticklet_swarm *ticklet_swarm_open(const bench_params *params, tk_world_def def);

#endif
