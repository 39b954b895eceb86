/* Runs the adventure in a window, with what is no part of its world: quitting, playing again and
 * muting. */
#include "play.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "art/art.h"

enum { KEEP_PLAYING, START_AGAIN, QUIT };

static const adventure_menu leaving = {
    .question = TRANSLATABLE("Leave this game? What is not saved is lost."),
    .answers = {[KEEP_PLAYING] = TRANSLATABLE("Keep playing"),
                [START_AGAIN] = TRANSLATABLE("Start again"),
                [QUIT] = TRANSLATABLE("Quit")}};

static const adventure_menu ending = {.answers = {TRANSLATABLE("Play again")}};

typedef struct session {
    adventure *game;
    bool muted;
    translation answer;

    /* A save, since a snapshot would also undo each edit of the script. */
    void *opening;
    size_t opening_size;
} session;

static bool keep_opening(session *play) {
    tk_world *world = play->game->world;
    if (tk_save(world, NULL, NULL, 0, &play->opening_size) != TK_OK) {
        return false;
    }
    play->opening = malloc(play->opening_size);
    if (!play->opening) {
        fputs("adventure: out of memory\n", stderr);
        return false;
    }
    return tk_save(world, NULL, play->opening, play->opening_size, NULL) == TK_OK;
}

static void start_again(session *play) {
    adventure *game = play->game;
    game->menu = NULL;
    if (tk_load(game->world, NULL, play->opening, play->opening_size) != TK_OK) {
        adventure_notify(game, TRANSLATABLE("Could not load"));
    }
}

/* It waits for "The End" to fade in, so that a click on the last line cannot wipe the game. */
static bool has_ended(const tk_world *world) {
    for (tk_entity thing = {0}; !TK_IS_NONE(thing = tk_entity_next(world, thing, 0));) {
        if (tk_entity_sprite(world, thing) == SPRITE_TITLE) {
            return tk_entity_frame(world, thing) == TITLE_THE_END &&
                   tk_entity_opacity(world, thing) == TK_OPAQUE;
        }
    }
    return false;
}

/* The world stands still meanwhile. False quits. */
static bool ask_before_leaving(session *play, const host_input *input) {
    int row = adventure_picked_row(input);
    adventure_follow_player(play->game, input);
    if (row == KEEP_PLAYING || input->key_pressed[HOST_KEY_ESCAPE] || input->key_pressed['q']) {
        play->game->menu = NULL;
    } else if (row == START_AGAIN) {
        start_again(play);
    }
    return row != QUIT;
}

static bool step(void *user, const host_input *input) {
    session *play = user;
    adventure *game = play->game;
    if (input->key_pressed['m']) {
        play->muted = !play->muted;
        adventure_notify(game, play->muted ? TRANSLATABLE("Sound off") : TRANSLATABLE("Sound on"));
    }
    if (game->menu == &leaving) {
        return ask_before_leaving(play, input);
    }
    if (input->key_pressed['q']) {
        game->menu = &leaving;
    } else if (game->menu == &ending && adventure_picked_row(input) == 0) {
        start_again(play);
    } else {
        adventure_step(game, input, ADVENTURE_SKIP_BUDGET);
        game->menu = has_ended(game->world) ? &ending : NULL;
    }
    return true;
}

static void draw(void *user, host_canvas *canvas) {
    adventure_draw(((session *)user)->game, canvas);
}

static void mix(void *user, int16_t *samples, size_t count) {
    session *play = user;
    speaker_mix(&play->game->speaker, samples, count);
    if (play->muted) {
        memset(samples, 0, count * sizeof *samples);
    }
}

static const char *answer(void *user, int row) {
    session *play = user;
    const char *message = adventure_answer(play->game, row);
    if (!message) {
        return NULL;
    }
    play->answer = adventure_translate(play->game, message);
    return play->answer.text;
}

host_result adventure_play(adventure *game) {
    session play = {.game = game};
    const host_app app = {.title = "The Last Light",
                          .width = ADVENTURE_WIDTH,
                          .height = ADVENTURE_HEIGHT,
                          .hide_pointer = true,
                          .user = &play,
                          .step = step,
                          .draw = draw,
                          .mix = mix,
                          .answer = answer};
    host_result result = keep_opening(&play) ? host_run(&app) : HOST_FAILED;
    free(play.opening);
    return result;
}
