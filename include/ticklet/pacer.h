/* The pacer turns measured wall time into a number of steps. It belongs to the host, not to a
 * world. */
#ifndef TICKLET_PACER_H
#define TICKLET_PACER_H

#include "duration.h"

typedef struct tk_pacer_def {
    tk_duration frame;  /* the same as the world's frame. Default: TK_NTSC */
    uint32_t max_steps; /* the most steps that one call asks for, up to 100. Default: 5 */
    bool no_snap;       /* use each measurement as it is; see tk_pacer_advance */
} tk_pacer_def;

typedef struct tk_pacer {
    int64_t private_[6];
} tk_pacer;

TK_BEGIN_DECLS

/* A null def picks all defaults. After TK_ERR_ARGUMENT the pacer never asks for a step. */
TK_API tk_status tk_pacer_init(tk_pacer *pacer, const tk_pacer_def *def);

/* Takes the time since the last call and returns how many steps to run now.
 *
 * A measurement near a whole number of frames, or near a half, third or quarter of a frame, snaps
 * to exactly that. The differences accumulate, and are made up once they come to a frame, so no
 * time is lost. Only time beyond max_steps is dropped. */
TK_API uint32_t tk_pacer_advance(tk_pacer *pacer, uint64_t elapsed_ns);

/* How far the wall clock is into the next frame, from 0 to 65535, for interpolation. */
TK_API uint32_t tk_pacer_fraction(const tk_pacer *pacer);

TK_END_DECLS

#endif
