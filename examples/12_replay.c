/* A replay holds a game's input, and checks on the resulting state. It plays back on any platform,
 * and names the first frame and field that a change to the game has altered. */
#include <stdio.h>
#include <ticklet/ticklet.h>

enum { THRUST = 1 };

typedef struct {
    int thrust;
} lander_args;

TK_TASK(lander, lander_args) {
    tk_world *world = tk_world_of(self);
    tk_entity me = tk_appear(self, &(tk_entity_def){.name = "lander", .size = {8, 8}});
    while (tk_next(self)) {
        int pull = tk_input(world, 0) & THRUST ? 20 - args->thrust : 20;
        tk_entity_set_acceleration(world, me, TK_VEC(0, pull));
    }
}

static void ignore_error(tk_world *world, tk_status status, const char *message) {
    (void)world, (void)status, (void)message;
}

static void report(const tk_world *world, const char *what) {
    tk_vec at = tk_entity_position(world, tk_entity_named(world, "lander"));
    printf("%s: frame %u, %d pixels down\n", what, (unsigned)tk_frame(world),
           (int)tk_fixed_round(at.y));
}

static bool play_back(const void *bytes, size_t size, int thrust) {
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.bytes = bytes, .size = size});
    if (!replay) {
        return false;
    }
    tk_replay_info info = tk_replay_get(replay);
    tk_world *world = tk_world_create(
        &(tk_world_def){.frame = info.frame, .seed = info.seed, .on_error = ignore_error});
    if (world) {
        TK_SPAWN(world, lander, thrust);
        while (!tk_replay_over(replay, world) && tk_replay_step(replay, world) == TK_OK) {
        }
        report(world, "played back");
        const tk_difference *found = tk_replay_difference(replay);
        if (found) {
            printf("  %s %s differs in %s\n", found->kind, found->name, found->field);
        }
    }
    tk_replay_close(replay);
    tk_world_destroy(world);
    return world != NULL;
}

int main(void) {
    tk_world *world = tk_world_create(NULL);
    if (!world) {
        return 1;
    }
    TK_SPAWN(world, lander, .thrust = 50);
    tk_recorder *recorder = tk_recorder_create(world, &(tk_recorder_def){.game = "lander"});
    if (!recorder) {
        return 1;
    }
    for (int frame = 0; frame < 300; frame++) {
        tk_set_input(world, 0, frame >= 180 ? THRUST : 0);
        tk_step(world);
    }
    report(world, "recorded");

    size_t size = 0;
    const void *bytes = tk_recorder_bytes(recorder, &size); /* or tk_recorder_write, to a file */
    bool played = bytes && play_back(bytes, size, 50) && play_back(bytes, size, 55);
    tk_recorder_destroy(recorder);
    tk_world_destroy(world);
    return played ? 0 : 1;
}

/* It prints:
 *     recorded: frame 300, 148 pixels down
 *     played back: frame 300, 148 pixels down
 *     played back: frame 181, 90 pixels down
 *       entity lander differs in y
 */
