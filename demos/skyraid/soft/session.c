#include "session.h"

#include "task_view.h"

static void fall_silent(sky_session *session) {
    session->sequencer = (sky_sequencer){0};
    sky_sequencer_run(&session->sequencer, 0, NULL, 0, &session->psg);
}

tk_status sky_session_step(sky_session *session, uint32_t pad) {
    tk_world *world = session->world;
    tk_time before = tk_now(world);
    if (!session->play_back) {
        sky_set_input(world, &session->frame, pad);
    }
    tk_status status =
        session->play_back ? session->play_back(world, session->play_back_user) : tk_step(world);
    sky_describe(world, &session->frame);
    session->rewinding = false;
    if (tk_now(world) == before) {
        fall_silent(session);
        return status;
    }

    size_t count;
    const tk_effect *effects = tk_effects(world, &count);
    sky_sequencer_run(&session->sequencer, tk_now(world) - before, effects,
                      session->muted ? 0 : count, &session->psg);
    return status;
}

void sky_session_rewind(sky_session *session) {
    tk_history_rewind(session->history, 1);
    sky_describe(session->world, &session->frame);
    session->rewinding = true;
    fall_silent(session);
}

/* The bar shows where the game is in what the history holds. */
static void draw_rewind(const sky_session *session, host_canvas *canvas) {
    enum { BAR = 80, LEFT = (SKY_WIDTH - BAR) / 2, TOP = SKY_HEIGHT - 26 };
    static const char label[] = "REWIND";
    tk_history_range held = tk_history_held(session->history);
    uint32_t behind = tk_frame(session->world) - held.oldest;
    int filled = behind ? (int)(behind * BAR / (held.newest - held.oldest)) : 0;
    host_fill(canvas, LEFT - 4, TOP - 3, BAR + 8, 19, 0x101030);
    host_text(canvas, (SKY_WIDTH - host_text_width(label)) / 2, TOP, label, 0xFFFFFF);
    host_fill(canvas, LEFT, TOP + 10, BAR, 3, 0x484878);
    host_fill(canvas, LEFT, TOP + 10, filled, 3, 0xFFD040);
}

void sky_session_draw(sky_session *session, host_canvas *canvas) {
    sky_screen_sync(&session->screen, session->world);
    sky_screen_draw(&session->screen, &session->frame.video, canvas->pixels);
    if (session->rewinding) {
        draw_rewind(session, canvas);
    }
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
    if (session->history && (input->key_held['r'] || (input->held & HOST_C))) {
        sky_session_rewind(session);
    } else if (sky_session_step(session, pad_of(input->held)) != TK_OK) {
        session->failed = true;
    }
    return !session->failed && !input->key_pressed[HOST_KEY_ESCAPE];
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
