/* A task is a function that waits. This one is a door: it blinks a warning, opens, and closes. */
#include <stdio.h>
#include <ticklet/ticklet.h>

typedef struct {
    tk_signal lever;
    int blinks;
} door_args;

static void show(const tk_world *world, const char *what) {
    printf("jiffy %3u: %s\n", (unsigned)tk_now(world), what);
}

TK_TASK(door, door_args) {
    tk_world *world = tk_world_of(self);
    while (tk_await(self, args->lever, NULL)) {
        for (int i = 0; i < args->blinks; i++) {
            show(world, "lamp on");
            tk_wait(self, TK_MS(100));
            show(world, "lamp off");
            tk_wait(self, TK_MS(150));
        }
        show(world, "the door opens");
        tk_wait(self, TK_SEC(2));
        show(world, "the door closes");
    }
}

int main(void) {
    tk_world *world = tk_world_create(NULL); /* 60 steps a second; a jiffy is 1/300 s */
    if (!world) {
        return 1;
    }
    tk_signal lever = tk_signal_create(world);
    TK_SPAWN(world, door, .lever = lever, .blinks = 2);

    for (int frame = 0; frame < 240; frame++) {
        if (frame == 30) {
            tk_signal_emit(world, lever, 0);
        }
        tk_step(world);
    }
    tk_world_destroy(world);
    return 0;
}

/* It prints:
 *     jiffy 150: lamp on
 *     jiffy 180: lamp off
 *     jiffy 225: lamp on
 *     jiffy 255: lamp off
 *     jiffy 300: the door opens
 *     jiffy 900: the door closes
 */
