/* Skyraid as a host_app, for every platform that has a pixel buffer. */
#ifndef SKYRAID_PLAYTHROUGH_H
#define SKYRAID_PLAYTHROUGH_H

#include "host/host.h"
#include "screen.h"
#include "speaker.h"

/* Begin with all zero but the world, which has been started. */
typedef struct sky_playthrough {
    tk_world *world;
    sky_frame frame;
    sky_screen screen;
    sky_sequencer sequencer;
    sky_psg psg;
    sky_speaker speaker;
    bool muted, shows_tasks, rewinding;
    bool failed;         /* a step failed, which ends the app */
    tk_history *history; /* null: no rewinding */

    /* If set, it sets the input and steps, in place of the pad. It need not step. */
    tk_status (*play_back)(tk_world *world, void *user);
    void *play_back_user;

    /* If set, it is called before each step, to reload the script or serve a debugger. */
    void (*before_step)(tk_world *world);

    /* If set, it runs the frame of a game over a network, and calls sky_playthrough_present. */
    tk_status (*step_match)(void *match, uint32_t pad);
    void *match;
    bool over;          /* the match is, which ends the app */
    const char *notice; /* text for the middle of the picture, or null */
    const char *status; /* the same for its top */

    bool shares_keyboard; /* two players are here, and player 1 holds second_pad */
    uint32_t second_pad;

    bool asks_to_quit;
    bool ignores_start; /* until it is let go, since it answered that question */
} sky_playthrough;

/* Runs one frame with these sky_button bits. */
tk_status sky_playthrough_step(sky_playthrough *playthrough, uint32_t pad);

/* Describes the world, and plays the effects of the frames since tk_now was `before`. */
void sky_playthrough_present(sky_playthrough *playthrough, tk_time before, const tk_effect *effects,
                             size_t count);

/* Goes back one frame of play, if there is one to go back to. A pause is passed over. */
void sky_playthrough_rewind(sky_playthrough *playthrough);

void sky_playthrough_draw(sky_playthrough *playthrough, host_canvas *canvas);

/* Escape asks whether to quit, M mutes, R rewinds, and Tab shows the task tree. */
host_app sky_playthrough_app(sky_playthrough *playthrough);

#endif
