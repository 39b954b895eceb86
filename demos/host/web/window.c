/* host_run in a browser. page.js does all that touches the page. */
#include <emscripten/emscripten.h>
#include <stdio.h>
#include <stdlib.h>

#include <ticklet/pacer.h>

#include "../host.h"

#define SAMPLES_PER_JIFFY (HOST_SAMPLE_RATE / TK_JIFFIES_PER_SECOND)
#define SAMPLES_PER_BUFFER 1024

enum { KEY_HELD = 1, KEY_PRESSED = 2 };

/* clang-format off */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
EM_JS(void, page_open, (int width, int height, bool hide_pointer, int sample_rate), {
    Module['page'].open(width, height, !!hide_pointer, sample_rate);
})

/* Gives the browser its turn, by unwinding main. No task runs meanwhile. Returns milliseconds. */
EM_ASYNC_JS(double, page_await_frame, (void), {
    return await new Promise(requestAnimationFrame);
})

/* The words are the held and pressed buttons and the pointer's x and y. */
EM_JS(void, page_read_input, (uint32_t *words, uint8_t *keys, int key_count), {
    HEAPU32.set(Module['page'].readInput(HEAPU8.subarray(keys, keys + key_count)), words / 4);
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
    uint32_t words[4] = {0};
    uint8_t keys[HOST_KEY_COUNT] = {0};
    page_read_input(words, keys, HOST_KEY_COUNT);
    host_input input = {.held = words[0],
                        .pressed = words[1],
                        .pointer_x = (int)words[2],
                        .pointer_y = (int)words[3]};
    for (int key = 0; key < HOST_KEY_COUNT; key++) {
        input.key_held[key] = keys[key] & KEY_HELD;
        input.key_pressed[key] = keys[key] & KEY_PRESSED;
    }
    return input;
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
    free(canvas.pixels);
    return HOST_QUIT;
}
