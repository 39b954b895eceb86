/* Steps, rewinds, draws and mixes Skyraid for a host that has a pixel buffer. */
#include "playthrough.h"

#include "../finale/finale.h"
#include "task_view.h"

static void fall_silent(sky_playthrough *playthrough) {
    playthrough->sequencer = (sky_sequencer){0};
    sky_sequencer_run(&playthrough->sequencer, 0, NULL, 0, &playthrough->psg);
}

tk_status sky_playthrough_step(sky_playthrough *playthrough, uint32_t pad) {
    tk_world *world = playthrough->world;
    if (playthrough->before_step) {
        playthrough->before_step(world);
    }
    tk_time before = tk_now(world);
    if (!playthrough->play_back) {
        sky_set_input(world, &playthrough->frame, pad);
    }
    tk_status status = playthrough->play_back
                           ? playthrough->play_back(world, playthrough->play_back_user)
                           : tk_step(world);
    sky_describe(world, &playthrough->frame);
    playthrough->rewinding = false;
    if (tk_now(world) <= before) { /* a debugger may have gone back */
        fall_silent(playthrough);
        return status;
    }

    size_t count;
    const tk_effect *effects = tk_effects(world, &count);
    sky_sequencer_run(&playthrough->sequencer, tk_now(world) - before, effects,
                      playthrough->muted ? 0 : count, &playthrough->psg);
    return status;
}

void sky_playthrough_rewind(sky_playthrough *playthrough) {
    tk_history_rewind(playthrough->history, 1);
    sky_describe(playthrough->world, &playthrough->frame);
    playthrough->rewinding = true;
    fall_silent(playthrough);
}

/* The bar shows where the game is in what the history holds. */
static void draw_rewind(const sky_playthrough *playthrough, host_canvas *canvas) {
    enum { BAR = 80, LEFT = (SKY_WIDTH - BAR) / 2, TOP = SKY_HEIGHT - 26 };
    static const char label[] = "REWIND";
    tk_history_info held = tk_history_get(playthrough->history);
    uint32_t behind = tk_frame(playthrough->world) - held.oldest;
    int filled = behind ? (int)(behind * BAR / (held.newest - held.oldest)) : 0;
    host_fill(canvas, LEFT - 4, TOP - 3, BAR + 8, 19, 0x101030);
    host_text(canvas, (SKY_WIDTH - host_text_width(label)) / 2, TOP, label, 0xFFFFFF);
    host_fill(canvas, LEFT, TOP + 10, BAR, 3, 0x484878);
    host_fill(canvas, LEFT, TOP + 10, filled, 3, 0xFFD040);
}

void sky_playthrough_draw(sky_playthrough *playthrough, host_canvas *canvas) {
    sky_screen_sync(&playthrough->screen, playthrough->world);
    if (sky_in_finale(playthrough->world)) {
        sky_finale_draw(playthrough->world, &playthrough->screen, &playthrough->frame.video,
                        canvas);
    } else {
        sky_screen_draw(&playthrough->screen, &playthrough->frame.video, canvas->pixels);
    }
    if (playthrough->rewinding) {
        draw_rewind(playthrough, canvas);
    }
    if (playthrough->shows_tasks) {
        sky_draw_tasks(playthrough->world, canvas);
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
    sky_playthrough *playthrough = user;
    playthrough->muted ^= input->key_pressed['m'];
    playthrough->shows_tasks ^= input->key_pressed[HOST_KEY_TAB];
    if (playthrough->history && (input->key_held['r'] || (input->held & HOST_C))) {
        sky_playthrough_rewind(playthrough);
    } else if (sky_playthrough_step(playthrough, pad_of(input->held)) != TK_OK) {
        playthrough->failed = true;
    }
    return !playthrough->failed && !input->key_pressed[HOST_KEY_ESCAPE];
}

static void draw(void *user, host_canvas *canvas) {
    sky_playthrough_draw(user, canvas);
}

static void mix(void *user, int16_t *samples, size_t count) {
    sky_playthrough *playthrough = user;
    sky_speaker_mix(&playthrough->speaker, &playthrough->psg, HOST_SAMPLE_RATE, samples, count);
}

host_app sky_playthrough_app(sky_playthrough *playthrough) {
    return (host_app){.title = "Skyraid",
                      .width = SKY_WIDTH,
                      .height = SKY_HEIGHT,
                      .frame = tk_frame_length(playthrough->world),
                      .hide_pointer = true,
                      .user = playthrough,
                      .step = step,
                      .draw = draw,
                      .mix = mix};
}
