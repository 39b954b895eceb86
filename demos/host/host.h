/* What a demo needs from a platform: a picture, input, sound and a steady beat. Each platform has a
 * folder beside this file that implements host_run. */
#ifndef HOST_H
#define HOST_H

#include <ticklet/duration.h>

#include "canvas.h"

#define HOST_SAMPLE_RATE 48000

/* A pad, which the keyboard stands in for. */
enum host_button {
    HOST_UP = 1 << 0, /* arrows, or W, S, A and D */
    HOST_DOWN = 1 << 1,
    HOST_LEFT = 1 << 2,
    HOST_RIGHT = 1 << 3,
    HOST_A = 1 << 4,     /* Z or Space */
    HOST_B = 1 << 5,     /* X or Shift */
    HOST_C = 1 << 6,     /* C; on a gamepad, either shoulder */
    HOST_START = 1 << 7, /* Enter or P */
    HOST_CLICK = 1 << 8,
    HOST_RIGHT_CLICK = 1 << 9
};

/* A key that prints is its lower-case character. */
enum host_key {
    HOST_KEY_TAB = '\t',
    HOST_KEY_ENTER = '\r',
    HOST_KEY_ESCAPE = 27,
    HOST_KEY_F1 = 128, /* and so on to F12 */
    HOST_KEY_COUNT = HOST_KEY_F1 + 12
};
#define HOST_KEY_F(n) (HOST_KEY_F1 - 1 + (n))

/* A tap shorter than a frame counts as held for one step. */
typedef struct host_input {
    uint32_t held, pressed; /* host_button bits; pressed: since the step before */
    bool is_touch;          /* the player has a touch screen, and no keys or mouse */
    bool key_held[HOST_KEY_COUNT], key_pressed[HOST_KEY_COUNT];
    int pointer_x, pointer_y; /* always on the canvas */

    /* `held` again, for two at one keyboard. The right side has the arrows, the full stop for A,
     * the comma for B, and the first gamepad. The left has the other keys and the second gamepad.
     */
    uint32_t sides[2];
} host_input;

typedef struct host_app {
    const char *title;
    int width, height; /* of the canvas, which is scaled by a whole number */
    tk_duration frame; /* the same as the world's frame. Default: TK_NTSC */
    bool hide_pointer; /* for a game that draws its own, or has none */
    void *user;

    /* Runs one frame. False quits. */
    bool (*step)(void *user, const host_input *input);

    void (*draw)(void *user, host_canvas *canvas);

    /* After each step, fills in that frame's mono samples. Null for silence. */
    void (*mix)(void *user, int16_t *samples, size_t count);

    /* The text of the answer that a digit's key picks now, from row 0 for '1', or null past the
     * last. It lasts until the next call. A touch screen shows each as a button. May be null. */
    const char *(*answer)(void *user, int row);
} host_app;

typedef enum host_result {
    HOST_QUIT,       /* the player or the game ended it */
    HOST_NO_DISPLAY, /* nothing was called, and nothing printed */
    HOST_FAILED      /* the cause was printed */
} host_result;

/* Opens the window and runs the app at its frame rate. F11 toggles full screen. */
host_result host_run(const host_app *app);

#endif
