/* A history puts the whole world back, with each task in the middle of its function and its locals
 * as they were. The same input then gives the same future, and other input another. */
#include <stdio.h>
#include <ticklet/ticklet.h>

enum { STOP = 1 };

static void gambler(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    int total = 0;
    while (tk_wait(self, TK_SEC(1)) && !(tk_input(world, 0) & STOP)) {
        int roll = (int)tk_random_between(world, 1, 6);
        total += roll;

        /* A seek runs some frames again, and what was printed cannot be taken back. */
        if (!tk_stepping_again(world)) {
            printf("frame %3u: rolls %d, for %d%s\n", (unsigned)tk_frame(world), roll, total,
                   total > 12 ? ": bust" : "");
        }
        if (total > 12) {
            return;
        }
    }
    printf("frame %3u: stops at %d\n", (unsigned)tk_frame(world), total);
}

static void play_out(tk_world *world, tk_task task) {
    while (tk_task_alive(world, task)) {
        tk_step(world);
    }
}

int main(void) {
    tk_world *world = tk_world_create(&(tk_world_def){.seed = 7});
    if (!world) {
        return 1;
    }
    tk_task task = TK_SPAWN(world, gambler);
    tk_history *history = tk_history_create(world, NULL);
    if (!history) {
        return 1;
    }
    play_out(world, task);

    printf("Back by %u frames:\n", (unsigned)tk_history_rewind(history, 100));
    play_out(world, task);

    printf("Back by %u frames, and wiser:\n", (unsigned)tk_history_rewind(history, 10));
    tk_set_input(world, 0, STOP);
    play_out(world, task);

    tk_history_destroy(history);
    tk_world_destroy(world);
    return 0;
}

/* It prints:
 *     frame  60: rolls 4, for 4
 *     frame 120: rolls 5, for 9
 *     frame 180: rolls 3, for 12
 *     frame 240: rolls 1, for 13: bust
 *     Back by 100 frames:
 *     frame 180: rolls 3, for 12
 *     frame 240: rolls 1, for 13: bust
 *     Back by 10 frames, and wiser:
 *     frame 240: stops at 12
 */
