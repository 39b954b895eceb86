/* A game outside the tree. */
#include <stdio.h>

#ifdef TWO_FILES
#include "ticklet.h"
#else
#include <ticklet/ticklet.h>
#endif

#if defined(EXPECTED_TIMERS) && TK_TIMER_COUNT != EXPECTED_TIMERS
#error "the library's options did not reach the game"
#endif

static void ring(tk_world *world, intptr_t turns) {
    printf("rang at %u after %d turns\n", (unsigned)tk_now(world), (int)turns);
}

TK_TASK(bell, int) {
    int turns = 0;
    while (turns < *args && tk_next(self)) {
        turns++;
    }
    TK_SET_DELAY_EVENT(tk_world_of(self), TK_TIMER_COUNT - 1, 12, Jiffy, ring, turns);
}

int main(void) {
    tk_world *world = tk_world_create(NULL);
    TK_SPAWN(world, bell, 3);
    TK_SPAWN(world, bell, 4);
    for (int i = 0; i < 60; i++) {
        tk_step(world);
    }
    tk_world_destroy(world);
    return 0;
}
