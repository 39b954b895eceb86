/* Scenes are game states. Each owns what it starts, and one that is pushed pauses the one below. */
#include <stdio.h>
#include <ticklet/ticklet.h>

enum { START = 1 };

static void announce(tk_world *world, intptr_t unused) {
    (void)unused;
    printf("frame %3u: %s\n", (unsigned)tk_frame(world), tk_scene_name(world));
}

static void pause_menu(tk_self *self, void *args) {
    (void)args;
    tk_await_press(self, 0, START);
    tk_scene_pop(tk_world_of(self));
}

static const tk_scene_def paused = {.name = "paused", .enter = announce, .main = pause_menu};
static const tk_scene_def game_over = {.name = "game over", .enter = announce};

static void watch_for_pause(tk_self *self, void *args) {
    (void)args;
    while (tk_await_press(self, 0, START)) {
        tk_scene_push(tk_world_of(self), &paused);
    }
}

static void count_down(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    TK_SPAWN(world, watch_for_pause); /* it ends with this scene */
    for (int left = 3; left > 0; left--) {
        printf("frame %3u:   %d to go\n", (unsigned)tk_frame(world), left);
        tk_wait(self, TK_SEC(1));
    }
    tk_scene_change(world, &game_over);
}

static const tk_scene_def playing = {
    .name = "playing", .enter = announce, .resume = announce, .main = count_down};

static void title_screen(tk_self *self, void *args) {
    (void)args;
    tk_await_press(self, 0, START);
    tk_scene_change(tk_world_of(self), &playing);
}

int main(void) {
    tk_world *world = tk_world_create(NULL);
    if (!world) {
        return 1;
    }
    tk_scene_change(world,
                    &(tk_scene_def){.name = "title", .enter = announce, .main = title_screen});
    for (int frame = 1; frame <= 600; frame++) {
        tk_set_input(world, 0, frame == 10 || frame == 100 || frame == 400 ? START : 0);
        tk_step(world);
    }
    tk_world_destroy(world);
    return 0;
}

/* It prints:
 *     frame   0: title
 *     frame  10: playing
 *     frame  10:   3 to go
 *     frame  70:   2 to go
 *     frame 100: paused
 *     frame 400: playing
 *     frame 430:   1 to go
 *     frame 490: game over
 */
