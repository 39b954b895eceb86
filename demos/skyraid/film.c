/* Writes the frames of the README's animation into the working directory: the end of the game's
 * last fight, and then the same rewound, so that it loops. */
#include <stdio.h>
#include <stdlib.h>

#include "host/desktop/png.h"
#include "soft/playthrough.h"

enum {
    BEFORE_THE_WIN = 330, /* frames */
    LENGTH = 216,
    FORWARD_STRIDE = 3, /* 20 pictures a second */
    BACKWARD_STRIDE = 6,
    LONGEST_GAME = 36000
};

static bool play_a_frame(sky_playthrough *playthrough) {
    return sky_playthrough_step(playthrough,
                                sky_autopilot(playthrough->world, &playthrough->frame)) == TK_OK;
}

static bool play_until_won(sky_playthrough *playthrough) {
    while (tk_frame(playthrough->world) < LONGEST_GAME && play_a_frame(playthrough)) {
        size_t count = 0;
        const tk_effect *effects = tk_effects(playthrough->world, &count);
        for (size_t i = 0; i < count; i++) {
            if (effects[i].kind == SKY_EFFECT_CLEAR) {
                return true;
            }
        }
    }
    (void)fputs("The autopilot did not win.\n", stderr);
    return false;
}

static bool write_picture(sky_playthrough *playthrough, int number) {
    static host_color pixels[SKY_WIDTH * SKY_HEIGHT];
    host_canvas canvas = {SKY_WIDTH, SKY_HEIGHT, pixels};
    char path[32];
    (void)snprintf(path, sizeof path, "%03d.png", number);
    sky_playthrough_draw(playthrough, &canvas);
    return host_write_png(&canvas, 1, path);
}

static bool film(sky_playthrough *playthrough) {
    for (int frame = 0; frame < BEFORE_THE_WIN; frame++) {
        sky_playthrough_rewind(playthrough);
    }
    /* With a new history, the rewind bar spans just the film. */
    tk_history_destroy(playthrough->history);
    playthrough->history = tk_history_create(playthrough->world, NULL);
    int pictures = 0;
    bool ok = playthrough->history != NULL;
    for (int frame = 1; frame <= LENGTH && ok; frame++) {
        ok = play_a_frame(playthrough) &&
             (frame % FORWARD_STRIDE || write_picture(playthrough, pictures++));
    }
    for (int frame = 1; frame <= LENGTH && ok; frame++) {
        sky_playthrough_rewind(playthrough);
        ok = frame % BACKWARD_STRIDE || write_picture(playthrough, pictures++);
    }
    return ok;
}

int main(void) {
    static sky_playthrough playthrough;
    tk_world_def def = sky_world_def();
    def.seed = 1;
    playthrough.world = tk_world_create(&def);
    if (!playthrough.world) {
        return EXIT_FAILURE;
    }
    sky_start_at_stage(playthrough.world, SKY_STAGES);
    playthrough.history = tk_history_create(playthrough.world, NULL);
    bool filmed = playthrough.history && play_until_won(&playthrough) && film(&playthrough);
    tk_history_destroy(playthrough.history);
    tk_world_destroy(playthrough.world);
    return filmed ? EXIT_SUCCESS : EXIT_FAILURE;
}
