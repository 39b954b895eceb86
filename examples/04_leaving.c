/* A dismissed task leaves in its own way, and a killed one never runs again. Either way its
 * children go too, and its deferred clean-up runs. */
#include <stdio.h>
#include <ticklet/ticklet.h>

typedef struct {
    const char *name;
} guard_args;

static void hand_in_keys(tk_world *world, intptr_t name) {
    printf("jiffy %3u: %s's keys are back\n", (unsigned)tk_now(world), (const char *)name);
}

TK_TASK(dog, guard_args) {
    while (tk_next(self)) {
    }
    printf("jiffy %3u: %s's dog trots off\n", (unsigned)tk_now(tk_world_of(self)), args->name);
}

TK_TASK(guard, guard_args) {
    tk_world *world = tk_world_of(self);
    tk_defer(self, hand_in_keys, (intptr_t)args->name);
    TK_SPAWN_CHILD(self, dog, args->name);

    /* Once the task is dismissed every wait gives false, so the loop ends. */
    while (tk_wait(self, TK_SEC(1))) {
        printf("jiffy %3u: %s walks a round\n", (unsigned)tk_now(world), args->name);
    }
    tk_accept_dismissal(self);
    printf("jiffy %3u: %s yawns\n", (unsigned)tk_now(world), args->name);
    tk_wait(self, TK_MS(500));
}

static void run_seconds(tk_world *world, int seconds) {
    for (int frame = 0; frame < 60 * seconds; frame++) {
        tk_step(world);
    }
}

int main(void) {
    tk_world *world = tk_world_create(NULL);
    if (!world) {
        return 1;
    }
    tk_task ada = TK_SPAWN(world, guard, "Ada");
    tk_task ben = TK_SPAWN(world, guard, "Ben");
    run_seconds(world, 1);
    tk_dismiss(world, ada);
    run_seconds(world, 1);
    tk_kill(world, ben);
    printf("%u tasks are left\n", (unsigned)tk_world_usage(world).tasks);
    tk_world_destroy(world);
    return 0;
}

/* It prints:
 *     jiffy 300: Ada walks a round
 *     jiffy 300: Ben walks a round
 *     jiffy 300: Ada yawns
 *     jiffy 450: Ada's keys are back
 *     jiffy 450: Ada's dog trots off
 *     jiffy 600: Ben walks a round
 *     jiffy 600: Ben's keys are back
 *     0 tasks are left
 */
