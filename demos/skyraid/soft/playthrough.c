/* Steps, rewinds, draws and mixes Skyraid for a host that has a pixel buffer. */
#include "playthrough.h"

#include "../finale/finale.h"
#include "../game/game.h"
#include "task_view.h"

static void fall_silent(sky_playthrough *playthrough) {
    playthrough->sequencer = (sky_sequencer){0};
    sky_sequencer_run(&playthrough->sequencer, 0, NULL, 0, &playthrough->psg);
}

void sky_playthrough_present(sky_playthrough *playthrough, tk_time before, const tk_effect *effects,
                             size_t count) {
    sky_describe(playthrough->world, &playthrough->frame);
    sky_sequencer_run(&playthrough->sequencer, tk_now(playthrough->world) - before, effects,
                      playthrough->muted ? 0 : count, &playthrough->psg);
}

tk_status sky_playthrough_step(sky_playthrough *playthrough, uint32_t pad) {
    tk_world *world = playthrough->world;
    if (playthrough->step_match) {
        return playthrough->step_match(playthrough->match, pad);
    }
    if (playthrough->before_step) {
        playthrough->before_step(world);
    }
    tk_time before = tk_now(world);
    if (!playthrough->play_back) {
        sky_set_input(world, &playthrough->frame, pad);
        if (playthrough->shares_keyboard) {
            tk_set_input(world, 1, playthrough->second_pad);
        }
    }
    tk_status status = playthrough->play_back
                           ? playthrough->play_back(world, playthrough->play_back_user)
                           : tk_step(world);
    playthrough->rewinding = false;
    if (tk_now(world) <= before) { /* a debugger may have gone back */
        sky_describe(world, &playthrough->frame);
        fall_silent(playthrough);
        return status;
    }

    size_t count;
    const tk_effect *effects = tk_effects(world, &count);
    sky_playthrough_present(playthrough, before, effects, count);
    return status;
}

void sky_playthrough_rewind(sky_playthrough *playthrough) {
    while (tk_history_rewind(playthrough->history, 1) && is_paused(playthrough->world)) {
    }
    sky_describe(playthrough->world, &playthrough->frame);
    playthrough->rewinding = true;
    fall_silent(playthrough);
}

static int centred(const char *text) {
    return (SKY_WIDTH - host_text_width(text)) / 2;
}

/* The bar shows where the game is in what the history holds. */
static void draw_rewind(const sky_playthrough *playthrough, host_canvas *canvas) {
    enum { BAR = 80, LEFT = (SKY_WIDTH - BAR) / 2, TOP = SKY_HEIGHT - 26 };
    static const char label[] = "REWIND";
    tk_history_info held = tk_history_get(playthrough->history);
    uint32_t behind = tk_frame(playthrough->world) - held.oldest;
    int filled = behind ? (int)(behind * BAR / (held.newest - held.oldest)) : 0;
    host_fill(canvas, LEFT - 4, TOP - 3, BAR + 8, 19, 0x101030);
    host_text(canvas, centred(label), TOP, label, 0xFFFFFF);
    host_fill(canvas, LEFT, TOP + 10, BAR, 3, 0x484878);
    host_fill(canvas, LEFT, TOP + 10, filled, 3, 0xFFD040);
}

static void draw_label(host_canvas *canvas, int top, const char *text) {
    host_fill(canvas, centred(text) - 4, top - 3, host_text_width(text) + 8, 14, 0x101030);
    host_text(canvas, centred(text), top, text, 0xFFFFFF);
}

static void draw_notices(const sky_playthrough *playthrough, host_canvas *canvas) {
    const sky_readout *readout = &playthrough->frame.readout;
    const char *status = playthrough->status;
    if (playthrough->shares_keyboard && (readout->screen == TITLE_SCREEN || readout->paused)) {
        draw_label(canvas, 176, "Silver: W A S D fly, Z fires, X slows");
        draw_label(canvas, 190, "Gold: arrows fly, full stop fires, comma slows");
    }
    if (status) { /* with no box, which could hide a bullet */
        host_text(canvas, centred(status) + 1, 20, status, 0x101030);
        host_text(canvas, centred(status), 19, status, 0xFFFFFF);
    }
    if (playthrough->asks_to_quit) {
        draw_label(canvas, 124, "Quit? Y quits, and Esc plays on");
    } else if (playthrough->notice) {
        draw_label(canvas, 124, playthrough->notice);
    }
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
    draw_notices(playthrough, canvas);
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

/* Returns true if the player wants to quit. */
static bool ask_to_quit(sky_playthrough *playthrough, const host_input *input) {
    bool asked = playthrough->asks_to_quit;
    bool declines = input->key_pressed['n'] || (input->pressed & HOST_START);
    playthrough->asks_to_quit = input->key_pressed[HOST_KEY_ESCAPE] ? !asked : asked && !declines;
    playthrough->ignores_start = asked || (playthrough->ignores_start && input->held & HOST_START);
    return asked && input->key_pressed['y'];
}

/* A paused world waits only for Start. Stepping it meanwhile would push play out of the history. */
static bool can_rest(const sky_playthrough *playthrough, uint32_t pad) {
    const tk_world *world = playthrough->world;
    uint32_t changed = (tk_input(world, 0) ^ pad) | (tk_input(world, 1) ^ playthrough->second_pad);
    return is_paused(world) && !playthrough->play_back && !(changed & SKY_START);
}

/* The world stands still, and its sounds die away. */
static void rest(sky_playthrough *playthrough) {
    tk_duration frame = tk_frame_length(playthrough->world);
    if (playthrough->before_step) {
        playthrough->before_step(playthrough->world);
    }
    playthrough->rewinding = false;
    sky_sequencer_run(&playthrough->sequencer, frame.num / frame.den, NULL, 0, &playthrough->psg);
}

static bool step(void *user, const host_input *input) {
    sky_playthrough *playthrough = user;
    playthrough->muted ^= input->key_pressed['m'];
    playthrough->shows_tasks ^= input->key_pressed[HOST_KEY_TAB];
    if (ask_to_quit(playthrough, input)) {
        return false;
    }
    uint32_t heeded = playthrough->ignores_start ? ~(uint32_t)HOST_START : UINT32_MAX;
    bool shares = playthrough->shares_keyboard;
    uint32_t pad = pad_of((shares ? input->sides[0] : input->held) & heeded);
    playthrough->second_pad = shares ? pad_of(input->sides[1] & heeded) : 0;

    bool can_stop = !playthrough->step_match; /* the other machines would not */
    bool rewinds = playthrough->history && (input->key_held['r'] || (input->held & HOST_C));
    if (rewinds && !playthrough->asks_to_quit) {
        sky_playthrough_rewind(playthrough);
    } else if (can_stop && (playthrough->asks_to_quit || can_rest(playthrough, pad))) {
        rest(playthrough);
    } else if (sky_playthrough_step(playthrough, pad) != TK_OK) {
        playthrough->failed = true;
    }
    return !playthrough->failed && !playthrough->over;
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
