/* Waits combine: all of several tasks, the first of them, or any one with a time-out. */
#include <stdio.h>
#include <ticklet/ticklet.h>

typedef struct {
    const char *what;
    int seconds;
} chore_args;

static void show(tk_self *self, const char *what) {
    printf("%2u s: %s\n", (unsigned)tk_now(tk_world_of(self)) / TK_JIFFIES_PER_SECOND, what);
}

TK_TASK(chore, chore_args) {
    tk_wait(self, TK_SEC(args->seconds));
    show(self, args->what);
}

static void heist(tk_self *self, void *args) {
    (void)args;
    tk_task_def preparations[] = {{TK_WITH(chore, "the alarm is cut", 3)},
                                  {TK_WITH(chore, "the van is parked", 2)}};
    tk_all(self, preparations, 2);

    tk_task_def rivals[] = {{TK_WITH(chore, "the safe is open", 5)},
                            {TK_WITH(chore, "the guard is back", 6)}};
    size_t winner = 0;
    if (tk_race(self, rivals, 2, &winner) && winner == 1) {
        show(self, "caught");
        return;
    }

    tk_task driver = TK_SPAWN_CHILD(self, chore, "the driver wakes up", 60);
    if (!tk_join(tk_within(self, TK_SEC(4)), driver) && tk_why(self) == TK_TIMED_OUT) {
        show(self, "no sign of the driver, so we walk");
        tk_kill(tk_world_of(self), driver);
    }
}

int main(void) {
    tk_world *world = tk_world_create(NULL);
    if (!world) {
        return 1;
    }
    tk_task job = TK_SPAWN(world, heist);
    while (tk_task_alive(world, job)) {
        tk_step(world);
    }
    tk_world_destroy(world);
    return 0;
}

/* It prints:
 *      2 s: the van is parked
 *      3 s: the alarm is cut
 *      8 s: the safe is open
 *     12 s: no sign of the driver, so we walk
 */
