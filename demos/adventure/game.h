/* The adventure, apart from any platform. Its logic is all in script/; this only loads it, hands it
 * the player's input, and draws and sounds what it does. */
#ifndef ADVENTURE_GAME_H
#define ADVENTURE_GAME_H

#include <ticklet/ticklet.h>

#include "host/host.h"
#include "speaker.h"

enum { ADVENTURE_WIDTH = 320, ADVENTURE_HEIGHT = 200 };

/* The most steps that a skip takes in one of the host's frames. */
enum { ADVENTURE_SKIP_BUDGET = 300 };

/* Marks a text of the host's own, so that po/update lists it for translators. */
#define TRANSLATABLE(text) text

/* What the host offers in the panel, in place of the script's options. Its texts are messages. */
typedef struct adventure_menu {
    const char *question;   /* may be null */
    const char *answers[4]; /* ends with null */
} adventure_menu;

typedef struct adventure {
    tk_world *world;
    tk_script *script;
    speaker speaker;
    int pointer_x, pointer_y; /* x is negative if there is no pointer to draw */
    bool is_touch;            /* the hints then name no key, and the host shows the answers */
    const adventure_menu *menu;

    /* The language is the host's alone, so it is in no save and no hash. */
    tk_language language;
    bool is_german;

    /* If set, receives each spoken line, translated, and each printed line with a null name. */
    void (*transcribe)(const char *name, const char *text);

    /* For F5 and F9. With none, the keys do nothing. */
    tk_status (*save)(tk_world *world, const tk_save_def *def, const char *path);
    tk_status (*load)(tk_world *world, const tk_save_def *def, const char *path);
    const char *save_path;

    /* If set, is called a few times a second. True if it has reloaded the script. */
    bool (*reload_if_edited)(struct adventure *game);
    uint32_t host_frames;

    void (*poll_debugger)(void); /* if set, is called once a frame */

    const char *notice; /* such as the result of the last save, load or reload */
    int notice_frames;
} adventure;

/* False after the cause has been logged. The struct must not move until it is closed. */
bool adventure_open(adventure *game, void (*transcribe)(const char *name, const char *text));
void adventure_close(adventure *game);

/* The def of the script that is built in, and adventure_open with another def. */
tk_script_def adventure_script_def(void);
bool adventure_open_script(adventure *game, const tk_script_def *def,
                           void (*transcribe)(const char *name, const char *text));

/* The part of a frame in which no time passes: the pointer, notices, the debugger, edits, and
 * the keys that save, load and switch the language. */
void adventure_follow_player(adventure *game, const host_input *input);

/* One of the host's frames: that, and a step, or up to `budget` of them while a cutscene is
 * skipped. */
void adventure_step(adventure *game, const host_input *input, uint32_t budget);

/* Each is false after the cause has been logged. */
bool adventure_save(adventure *game);
bool adventure_load(adventure *game);

/* Shows the message in a corner for a moment. */
void adventure_notify(adventure *game, const char *message);

/* True while a click on the panel would call off a cutscene. */
bool adventure_can_call_off(const tk_world *world);

/* The game has German only if it was built with gettext's msgfmt. */
bool adventure_has_german(void);

/* Goes from English to German, or back. False, with a notice, if there is no German. */
bool adventure_switch_language(adventure *game);

typedef struct translation {
    char text[256];
} translation;

translation adventure_translate(const adventure *game, const char *message);

void adventure_draw(const adventure *game, host_canvas *canvas);

/* Rows are those of the panel, from 0. This gives the index of an option, or TK_MAX_OPTIONS. */
size_t adventure_option_in_row(const tk_world *world, int row);

/* The message of the menu's or the script's answer in a row, or null. */
const char *adventure_answer(const adventure *game, int row);

/* The row drawn at this height, and the row that the input picks. Each is -1 for none. */
int adventure_row_at(int y);
int adventure_picked_row(const host_input *input);

#endif
