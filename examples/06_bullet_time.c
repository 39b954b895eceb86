/* A group is a clock of its own. Slow it or pause it, and its members need not know. */
#include <stdio.h>
#include <ticklet/ticklet.h>

static void show(const tk_world *world, const char *what) {
    printf("%4u ms: %s\n", (unsigned)tk_now(world) * 1000 / TK_JIFFIES_PER_SECOND, what);
}

static void turret(tk_self *self, void *args) {
    (void)args;
    while (tk_wait(self, TK_MS(500))) {
        show(tk_world_of(self), "  the turret fires");
    }
}

/* This task is outside the group, so its seconds are real ones. */
TK_TASK(hero, tk_group) {
    tk_world *world = tk_world_of(self);
    tk_group enemies = *args;
    tk_wait(self, TK_MS(1100));

    show(world, "quarter speed");
    tk_group_set_speed(world, enemies, 1, 4);
    tk_wait(self, TK_SEC(4));

    show(world, "frozen");
    tk_group_pause(world, enemies);
    tk_wait(self, TK_SEC(2));

    show(world, "full speed");
    tk_group_set_speed(world, enemies, 1, 1);
    tk_group_resume(world, enemies);
    tk_wait(self, TK_SEC(1));
}

int main(void) {
    tk_world *world = tk_world_create(NULL);
    if (!world) {
        return 1;
    }
    tk_group enemies = tk_group_create(world, NULL);
    tk_spawn(world, &(tk_task_def){TK_WITH(turret), .group = enemies});
    tk_task_def def = TK_TASK_DEF(hero, &enemies);
    for (tk_task task = tk_spawn(world, &def); tk_task_alive(world, task);) {
        tk_step(world);
    }
    tk_world_destroy(world);
    return 0;
}

/* It prints:
 *      500 ms:   the turret fires
 *     1000 ms:   the turret fires
 *     1100 ms: quarter speed
 *     2700 ms:   the turret fires
 *     4700 ms:   the turret fires
 *     5100 ms: frozen
 *     7100 ms: full speed
 *     7500 ms:   the turret fires
 *     8000 ms:   the turret fires
 */
