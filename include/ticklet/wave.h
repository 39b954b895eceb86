/* A wave: one task spawned several times, with a gap between them. */
#ifndef TICKLET_WAVE_H
#define TICKLET_WAVE_H

#include "task.h"

typedef struct tk_wave_def {
    tk_task_def task; /* copied, with its args: .task = {TK_WITH(drone, .x = 40)} */
    uint32_t count;
    tk_duration gap; /* member k starts k gaps from now, exactly */
} tk_wave_def;

TK_BEGIN_DECLS

/* Spawns the members as children, and returns true when all have ended, in whatever way. If the
 * wait ends early, no more are spawned and the live members are dismissed. A member that cannot be
 * spawned is reported and skipped. `destroyed` gets how many members ended after
 * TK_CAUSE_DESTROYED, and may be null. */
TK_API bool tk_wave(tk_self *self, const tk_wave_def *def, uint32_t *destroyed);

/* A member's place in its wave, from 0. Zero for any other task. */
TK_API uint32_t tk_wave_index(tk_self *self);

TK_END_DECLS

#endif
