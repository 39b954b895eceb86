/* The pacer turns elapsed real time into a number of steps. Time is counted in units that make both
 * a nanosecond and a frame whole numbers. */
#include "core/base/duration.h"

#define DEFAULT_MAX_STEPS 5
#define MOST_STEPS 100
#define FASTEST_DISPLAY 4 /* times the frame rate */
#define SNAP_SHARE 8      /* a measurement snaps to an interval within an eighth of it */

typedef struct pacing {
    int64_t frame, nanosecond; /* their lengths, in those units */
    int64_t max_steps;
    int64_t snaps;       /* nonzero to round measurements to display intervals */
    int64_t accumulated; /* towards the next step */
    int64_t drift;       /* what snapping has added or taken away */
} pacing;

_Static_assert(sizeof(pacing) == sizeof(tk_pacer), "tk_pacer holds a pacing");

tk_status tk_pacer_init(tk_pacer *pacer, const tk_pacer_def *def) {
    tk_pacer_def chosen = def ? *def : (tk_pacer_def){0};
    *pacer = (tk_pacer){0};
    if (!tk_duration_valid(chosen.frame) || chosen.max_steps > MOST_STEPS) {
        return TK_ERR_ARGUMENT;
    }
    tk_duration frame = chosen.frame.num ? chosen.frame : TK_NTSC;
    pacing state = {.frame = (int64_t)frame.num * 10000000,
                    .nanosecond = (int64_t)frame.den * 3,
                    .max_steps = chosen.max_steps ? chosen.max_steps : DEFAULT_MAX_STEPS,
                    .snaps = !chosen.no_snap};
    tk_copy(pacer, &state, sizeof state);
    return TK_OK;
}

static bool is_near(int64_t elapsed, int64_t interval, int64_t tolerance) {
    return elapsed >= interval - tolerance && elapsed <= interval + tolerance;
}

/* The display interval that this measurement is probably of, or zero. */
static int64_t likely_interval(const pacing *state, int64_t elapsed) {
    int64_t frames = (elapsed + state->frame / 2) / state->frame * state->frame;
    if (frames && is_near(elapsed, frames, state->frame / SNAP_SHARE)) {
        return frames;
    }
    for (int64_t parts = 2; parts <= FASTEST_DISPLAY; parts++) {
        int64_t interval = (state->frame + parts - 1) / parts;
        if (is_near(elapsed, interval, interval / SNAP_SHARE)) {
            return interval;
        }
    }
    return 0;
}

static int64_t snap(pacing *state, int64_t elapsed) {
    int64_t interval = likely_interval(state, elapsed);
    if (!interval) {
        return elapsed;
    }
    /* Drift is corrected in whole intervals, so that the rhythm breaks once and not for a while. */
    int64_t correction = interval < state->frame ? interval : state->frame;
    state->drift += elapsed - interval;
    if (state->drift > -correction && state->drift < correction) {
        return interval;
    }
    correction = state->drift < 0 ? -correction : correction;
    state->drift -= correction;
    return interval + correction;
}

uint32_t tk_pacer_advance(tk_pacer *pacer, uint64_t elapsed_ns) {
    pacing state;
    tk_copy(&state, pacer, sizeof state);
    if (!state.frame) {
        return 0;
    }
    uint64_t hitch_ns = (uint64_t)((state.max_steps + 1) * state.frame / state.nanosecond) + 1;
    if (elapsed_ns >= hitch_ns) {
        return (uint32_t)state.max_steps;
    }
    int64_t elapsed = (int64_t)elapsed_ns * state.nanosecond;
    state.accumulated += state.snaps ? snap(&state, elapsed) : elapsed;
    int64_t steps = state.accumulated / state.frame;
    state.accumulated %= state.frame;
    tk_copy(pacer, &state, sizeof state);
    return (uint32_t)(steps < state.max_steps ? steps : state.max_steps);
}

uint32_t tk_pacer_fraction(const tk_pacer *pacer) {
    pacing state;
    tk_copy(&state, pacer, sizeof state);
    if (!state.frame) {
        return 0;
    }
    /* Eight bits at a time, because a frame can take 56. */
    uint64_t frame = (uint64_t)state.frame;
    uint64_t scaled = (uint64_t)state.accumulated << 8;
    return (uint32_t)((scaled / frame << 8) + (scaled % frame << 8) / frame);
}
