/* Writes the frames of the README's animation into the working directory: the end of the game's
 * last fight, and then the same rewound, so that it loops. */
#include <stdio.h>
#include <stdlib.h>

#include "host/desktop/png.h"
#include "soft/session.h"

enum {
    BEFORE_THE_WIN = 330, /* frames */
    LENGTH = 216,
    FORWARD_STRIDE = 3, /* 20 pictures a second */
    BACKWARD_STRIDE = 6,
    LONGEST_GAME = 36000
};

static bool play_a_frame(sky_session *session) {
    return sky_session_step(session, sky_autopilot(session->world, &session->frame)) == TK_OK;
}

static bool play_until_won(sky_session *session) {
    while (tk_frame(session->world) < LONGEST_GAME && play_a_frame(session)) {
        size_t count = 0;
        const tk_effect *effects = tk_effects(session->world, &count);
        for (size_t i = 0; i < count; i++) {
            if (effects[i].kind == SKY_EFFECT_CLEAR) {
                return true;
            }
        }
    }
    (void)fputs("The autopilot did not win.\n", stderr);
    return false;
}

static bool write_picture(sky_session *session, int number) {
    static host_color pixels[SKY_WIDTH * SKY_HEIGHT];
    host_canvas canvas = {SKY_WIDTH, SKY_HEIGHT, pixels};
    char path[32];
    (void)snprintf(path, sizeof path, "%03d.png", number);
    sky_session_draw(session, &canvas);
    return host_write_png(&canvas, 1, path);
}

static bool film(sky_session *session) {
    for (int frame = 0; frame < BEFORE_THE_WIN; frame++) {
        sky_session_rewind(session);
    }
    /* With a new history, the rewind bar spans just the film. */
    tk_history_destroy(session->history);
    session->history = tk_history_create(session->world, NULL);
    int pictures = 0;
    bool ok = session->history != NULL;
    for (int frame = 1; frame <= LENGTH && ok; frame++) {
        ok =
            play_a_frame(session) && (frame % FORWARD_STRIDE || write_picture(session, pictures++));
    }
    for (int frame = 1; frame <= LENGTH && ok; frame++) {
        sky_session_rewind(session);
        ok = frame % BACKWARD_STRIDE || write_picture(session, pictures++);
    }
    return ok;
}

int main(void) {
    static sky_session session;
    tk_world_def def = sky_world_def();
    def.seed = 1;
    session.world = tk_world_create(&def);
    if (!session.world) {
        return EXIT_FAILURE;
    }
    sky_start_at_stage(session.world, SKY_STAGES);
    session.history = tk_history_create(session.world, NULL);
    bool filmed = session.history && play_until_won(&session) && film(&session);
    tk_history_destroy(session.history);
    tk_world_destroy(session.world);
    return filmed ? EXIT_SUCCESS : EXIT_FAILURE;
}
