/* Skyraid as a host_app, for every platform that has a pixel buffer. */
#ifndef SKYRAID_SESSION_H
#define SKYRAID_SESSION_H

#include "host/host.h"
#include "screen.h"
#include "speaker.h"

/* Begin with all zero but the world, which has been started. */
typedef struct sky_session {
    tk_world *world;
    sky_frame frame;
    sky_screen screen;
    sky_sequencer sequencer;
    sky_psg psg;
    sky_speaker speaker;
    bool muted, shows_tasks, rewinding;
    bool failed;         /* a step did, which ends the app */
    tk_history *history; /* null: no rewinding */

    /* If set, it sets the input and steps, in place of the pad. It may leave the world still. */
    tk_status (*play_back)(tk_world *world, void *user);
    void *play_back_user;
} sky_session;

/* Runs one frame with these sky_button bits. */
tk_status sky_session_step(sky_session *session, uint32_t pad);

/* Goes back one frame, if there is one to go back to. */
void sky_session_rewind(sky_session *session);

void sky_session_draw(sky_session *session, host_canvas *canvas);

/* Escape quits, M mutes, R rewinds, and Tab shows the task tree. */
host_app sky_session_app(sky_session *session);

#endif
