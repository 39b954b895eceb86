#include "session.h"

#include "task_view.h"

tk_status sky_session_step(sky_session *session, uint32_t pad) {
    tk_world *world = session->world;
    tk_time before = tk_now(world);
    sky_set_input(world, &session->frame, pad);
    tk_status status = tk_step(world);
    sky_describe(world, &session->frame);

    size_t count;
    const tk_effect *effects = tk_effects(world, &count);
    sky_sequencer_run(&session->sequencer, tk_now(world) - before, effects,
                      session->muted ? 0 : count, &session->psg);
    return status;
}

void sky_session_draw(sky_session *session, host_canvas *canvas) {
    sky_screen_sync(&session->screen, session->world);
    sky_screen_draw(&session->screen, &session->frame.video, canvas->pixels);
    if (session->shows_tasks) {
        sky_draw_tasks(session->world, canvas);
    }
}

static uint32_t pad_of(uint32_t held) {
    static const uint32_t buttons[][2] = {
        {HOST_UP, SKY_UP},  {HOST_DOWN, SKY_DOWN}, {HOST_LEFT, SKY_LEFT},   {HOST_RIGHT, SKY_RIGHT},
        {HOST_A, SKY_FIRE}, {HOST_B, SKY_SLOW},    {HOST_START, SKY_START},
    };
    uint32_t pad = 0;
    for (size_t i = 0; i < sizeof buttons / sizeof *buttons; i++) {
        pad |= held & buttons[i][0] ? buttons[i][1] : 0;
    }
    return pad;
}

static bool step(void *user, const host_input *input) {
    sky_session *session = user;
    session->muted ^= input->key_pressed['m'];
    session->shows_tasks ^= input->key_pressed[HOST_KEY_TAB];
    return sky_session_step(session, pad_of(input->held)) == TK_OK &&
           !input->key_pressed[HOST_KEY_ESCAPE];
}

static void draw(void *user, host_canvas *canvas) {
    sky_session_draw(user, canvas);
}

static void mix(void *user, int16_t *samples, size_t count) {
    sky_session *session = user;
    sky_speaker_mix(&session->speaker, &session->psg, HOST_SAMPLE_RATE, samples, count);
}

host_app sky_session_app(sky_session *session) {
    return (host_app){.title = "Skyraid",
                      .width = SKY_WIDTH,
                      .height = SKY_HEIGHT,
                      .frame = tk_frame_length(session->world),
                      .hide_pointer = true,
                      .user = session,
                      .step = step,
                      .draw = draw,
                      .mix = mix};
}
