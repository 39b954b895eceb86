/* host_run in a browser. web/demo/page.ts does all that touches the page. */
#include <emscripten/emscripten.h>
#include <stdio.h>
#include <stdlib.h>

#include <ticklet/pacer.h>

#include "../host.h"

#define SAMPLES_PER_JIFFY (HOST_SAMPLE_RATE / TK_JIFFIES_PER_SECOND)
#define SAMPLES_PER_BUFFER 1024

/* clang-format off */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
EM_JS(void, page_open, (int width, int height, bool hide_pointer, int sample_rate), {
    Module['page'].open(width, height, !!hide_pointer, sample_rate);
})

/* Gives the browser its turn, by unwinding main. No task runs meanwhile. Returns milliseconds. */
EM_ASYNC_JS(double, page_await_frame, (void), {
    return await new Promise(requestAnimationFrame);
})

/* Only sets the keys that are down. */
EM_JS(void, page_read_input, (uint32_t *words, bool *key_held, bool *key_pressed), {
    const input = Module['page'].readInput();
    const values = [input.held, input.pressed, input.x, input.y, input.isTouch];
    HEAPU32.set(values.concat(input.sides), words / 4);
    for (const key of input.heldKeys) HEAPU8[key_held + key] = 1;
    for (const key of input.pressedKeys) HEAPU8[key_pressed + key] = 1;
})

EM_JS(void, page_show_answer, (int row, const char *text), {
    Module['page'].showAnswer(row, UTF8ToString(text));
})

EM_JS(void, page_end_answers, (int count), {
    Module['page'].endAnswers(count);
})

EM_JS(void, page_present, (const host_color *pixels, int count), {
    Module['page'].present(new Uint32Array(HEAPU8.buffer, pixels, count));
})

EM_JS(void, page_queue_sound, (const int16_t *samples, size_t count), {
    Module['page'].queueSound(new Int16Array(HEAPU8.buffer, samples, count));
})
/* NOLINTEND(bugprone-reserved-identifier) */
/* clang-format on */

static host_input read_input(void) {
    enum { HELD, PRESSED, X, Y, IS_TOUCH, LEFT_SIDE, RIGHT_SIDE, WORD_COUNT };
    uint32_t words[WORD_COUNT] = {0};
    host_input input = {0};
    page_read_input(words, input.key_held, input.key_pressed);
    input.held = words[HELD];
    input.pressed = words[PRESSED];
    input.pointer_x = (int)words[X];
    input.pointer_y = (int)words[Y];
    input.is_touch = words[IS_TOUCH];
    input.sides[0] = words[LEFT_SIDE];
    input.sides[1] = words[RIGHT_SIDE];

    /* Tab moves between the page's links, so T stands in for it. */
    input.key_held[HOST_KEY_TAB] = input.key_held['t'];
    input.key_pressed[HOST_KEY_TAB] = input.key_pressed['t'];
    return input;
}

static void show_answers(const host_app *app) {
    int row = 0;
    for (const char *text; app->answer && (text = app->answer(app->user, row)) != NULL; row++) {
        page_show_answer(row, text);
    }
    page_end_answers(row);
}

static void queue_sound(const host_app *app, size_t left) {
    int16_t samples[SAMPLES_PER_BUFFER];
    while (left > 0) {
        size_t count = left < SAMPLES_PER_BUFFER ? left : SAMPLES_PER_BUFFER;
        app->mix(app->user, samples, count);
        page_queue_sound(samples, count);
        left -= count;
    }
}

static void run_frames(const host_app *app, tk_duration frame, tk_pacer *pacer,
                       host_canvas *canvas) {
    uint64_t samples_owed = 0; /* in units of 1 / frame.den */
    double last = page_await_frame();
    for (bool running = true; running;) {
        double now = page_await_frame();
        uint32_t steps = tk_pacer_advance(pacer, now > last ? (uint64_t)((now - last) * 1e6) : 0);
        last = now;
        for (uint32_t i = 0; running && i < steps; i++) {
            host_input input = read_input();
            running = app->step(app->user, &input);
            if (app->mix) {
                samples_owed += (uint64_t)frame.num * SAMPLES_PER_JIFFY;
                queue_sound(app, (size_t)(samples_owed / frame.den));
                samples_owed %= frame.den;
            }
        }
        if (steps > 0) {
            app->draw(app->user, canvas);
            page_present(canvas->pixels, canvas->width * canvas->height);
            show_answers(app);
        }
    }
}

host_result host_run(const host_app *app) {
    tk_duration frame = app->frame.den ? app->frame : TK_NTSC;
    tk_pacer pacer;
    if (tk_pacer_init(&pacer, &(tk_pacer_def){.frame = frame}) != TK_OK) {
        fprintf(stderr, "%s: the frame length is not valid\n", app->title);
        return HOST_FAILED;
    }
    host_canvas canvas = {app->width, app->height,
                          calloc((size_t)app->width * (size_t)app->height, sizeof(host_color))};
    if (!canvas.pixels) {
        fprintf(stderr, "%s: no memory for the picture\n", app->title);
        return HOST_FAILED;
    }
    page_open(app->width, app->height, app->hide_pointer, HOST_SAMPLE_RATE);
    run_frames(app, frame, &pacer, &canvas);
    page_end_answers(0);
    free(canvas.pixels);
    return HOST_QUIT;
}
