/* Timers call a function on the clock. They do the same things at the same jiffies at every frame
 * rate, and never drift. */
#include <stdio.h>
#include <ticklet/ticklet.h>

enum { FUSE, DRIP }; /* numbered timers, which need no handle */

typedef struct {
    long drips, exploded_at;
} cave;

static void drip(tk_world *world, intptr_t drops) {
    cave *state = tk_state(world);
    state->drips += drops;
}

static void explode(tk_world *world, intptr_t unused) {
    (void)unused;
    cave *state = tk_state(world);
    state->exploded_at = (long)tk_now(world);
    TK_CANCEL_EVENT(world, DRIP);
}

static void chime(tk_world *world, intptr_t unused) {
    (void)unused;
    printf(" %u", (unsigned)tk_now(world));
}

static bool run_a_minute(int frames_a_second) {
    tk_world *world = tk_world_create(
        &(tk_world_def){.frame = TK_HZ(frames_a_second), .state_size = sizeof(cave)});
    if (!world) {
        return false;
    }
    TK_START_REPEAT_EVENT(world, DRIP, 7, mSec, drip, 1); /* more often than any of these frames */
    TK_SET_DELAY_EVENT(world, FUSE, 45, Sec, explode, 0);
    tk_timer_start(world,
                   &(tk_timer_def){.delay = TK_MS(10), .period = TK_SEC(20), .handler = chime});

    printf("%3d Hz: chimes at", frames_a_second);
    for (int frame = 0; frame < 60 * frames_a_second; frame++) {
        tk_step(world);
    }
    const cave *state = tk_state(world);
    printf("; %ld drips before the bang at %ld\n", state->drips, state->exploded_at);
    tk_world_destroy(world);
    return true;
}

int main(void) {
    return run_a_minute(50) && run_a_minute(60) && run_a_minute(144) ? 0 : 1;
}

/* It prints:
 *      50 Hz: chimes at 3 6003 12003; 6429 drips before the bang at 13500
 *      60 Hz: chimes at 3 6003 12003; 6429 drips before the bang at 13500
 *     144 Hz: chimes at 3 6003 12003; 6429 drips before the bang at 13500
 */
