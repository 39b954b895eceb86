/* Plays Skyraid from its title to its end under the sync test. Then shows that the test can fail.
 */
#include <stdio.h>
#include <string.h>

#include "skyraid/skyraid.h"

#define MOST_FRAMES 40000

static void stray(tk_self *self, void *args) {
    static int32_t bonus;
    (void)args;
    tk_add_score(tk_world_of(self), 0, ++bonus);
}

static void print_message(tk_world *world, tk_status status, const char *message) {
    (void)world, (void)status;
    puts(message);
}

static bool wins_every_stage(tk_world *world) {
    static sky_frame frame;
    bool won = false;
    while (!won || strcmp(tk_scene_name(world), "title") != 0) {
        size_t count = 0;
        sky_describe(world, &frame);
        sky_set_input(world, &frame, sky_autopilot(world, &frame));
        if (tk_step(world) != TK_OK || tk_frame(world) == MOST_FRAMES) {
            return false;
        }
        for (const tk_effect *effect = tk_effects(world, &count); count--; effect++) {
            won |= effect->kind == SKY_EFFECT_CLEAR && effect->value == SKY_STAGES;
        }
    }
    return true;
}

int main(void) {
    tk_world_def def = sky_world_def();
    def.seed = 1;
    def.on_error = print_message;
    tk_world *world = tk_world_create(&def);
    tk_sync_test *test = tk_sync_test_create(world, NULL);
    sky_start_at_title(world);
    bool passed = test && wins_every_stage(world);
    printf("frames=%u hash=%08x\n", (unsigned)tk_frame(world), (unsigned)tk_hash(world));
    tk_spawn(world, &(tk_task_def){.fn = stray});
    bool caught = tk_step(world) == TK_ERR_DESYNC;
    tk_sync_test_destroy(test);
    tk_world_destroy(world);
    return !(passed && caught);
}
