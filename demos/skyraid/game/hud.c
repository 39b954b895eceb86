/* All the text on the screen. */
#include "game.h"

enum { WHITE = SKY_PLAYER_PALETTE, RED = SKY_ENEMY_PALETTE, GOLD = SKY_FIRE_PALETTE };
enum { SCORE_DIGITS = 6, BOSS_GAUGE = 16, BOTTOM_ROW = SKY_ROWS - 2 };

/* Returns the copy, for the caller to fill in. */
static char *put(sky_video *video, int column, int row, int palette, const char *words) {
    sky_text *text = &video->texts[video->text_count++];
    text->column = (uint8_t)column;
    text->row = (uint8_t)row;
    text->palette = (uint8_t)palette;
    for (char *next = text->characters; (*next = *words) != '\0'; next++) {
        words++;
    }
    return text->characters;
}

#define PUT_CENTRED(video, row, palette, literal)                                                  \
    put(video, (SKY_COLUMNS + 1 - (int)sizeof(literal)) / 2, row, palette, literal)

/* By subtraction, since a 68000 divides slowly. */
static void write_number(char *digits, int count, int32_t number) {
    static const int32_t powers[SCORE_DIGITS + 1] = {1, 10, 100, 1000, 10000, 100000, 1000000};
    number = number < powers[count] ? number : powers[count] - 1;
    while (count-- > 0) {
        char digit = '0';
        for (; number >= powers[count]; number -= powers[count]) {
            digit++;
        }
        *digits++ = digit;
    }
}

static void fill_gauge(char *gauge, int32_t parts) {
    for (int32_t i = 0; i < parts; i++) {
        gauge[i] = '#';
    }
}

static void describe_boss(tk_world *world, sky_video *video) {
    const game_state *game = game_of(world);
    int32_t power = 0;
    for (int i = 0; i < MAX_TARGETS; i++) {
        power += tk_entity_power(world, game->targets[i]);
    }
    fill_gauge(PUT_CENTRED(video, 1, RED, "$$$$$$$$$$$$$$$$"),
               (power * BOSS_GAUGE + game->full_power - 1) / game->full_power);
}

static void describe_banner(const game_state *game, sky_video *video) {
    if (game->banner == STAGE_BANNER) {
        write_number(PUT_CENTRED(video, 10, GOLD, "STAGE  0") + 7, 1, game->stage);
        if (game->stage == 1) {
            PUT_CENTRED(video, 12, WHITE, "MORNING PATROL");
        } else if (game->stage == 2) {
            PUT_CENTRED(video, 12, WHITE, "INTO THE SUNSET");
        } else {
            PUT_CENTRED(video, 12, WHITE, "NIGHT RAID");
        }
    } else if (game->banner == WARNING_BANNER) {
        PUT_CENTRED(video, 10, game->blink ? RED : GOLD, "//////  WARNING!  //////");
        PUT_CENTRED(video, 12, WHITE, "SKY FORTRESS AHEAD");
    } else if (game->banner == CLEAR_BANNER) {
        PUT_CENTRED(video, 10, GOLD, "FORTRESS DOWN!");
        PUT_CENTRED(video, 12, WHITE, "BONUS  10000");
    }
}

static void describe_play(tk_world *world, sky_video *video) {
    const game_state *game = game_of(world);
    write_number(put(video, 1, 1, WHITE, "000000"), SCORE_DIGITS, tk_score(world, 0));
    put(video, SKY_COLUMNS - 1 - game->lives, 1, WHITE, &"&&&&&"[MOST_LIVES - game->lives]);
    bool ready = game->charge == FULL_CHARGE;
    fill_gauge(put(video, 1, BOTTOM_ROW, ready ? GOLD : WHITE, "*$$$$$$$$") + 1, game->charge);
    if (game->bonus) {
        write_number(put(video, 1, 2, GOLD, "+000 WAVE") + 1, 3, game->bonus);
    }
    if (game->full_power) {
        describe_boss(world, video);
    }
    if (tk_scene_depth(world) > 1) {
        PUT_CENTRED(video, 12, WHITE, "- PAUSED -");
    } else {
        describe_banner(game, video);
    }
    if (game->demo && game->blink) {
        put(video, SKY_COLUMNS - 12, BOTTOM_ROW, GOLD, "PRESS START");
    }
}

static void describe_title(const game_state *game, sky_video *video) {
    PUT_CENTRED(video, 9, WHITE, "A TICKLET GAME");
    if (game->blink) {
        PUT_CENTRED(video, 18, GOLD, "PRESS START");
    }
#if TK_BARE_METAL
    PUT_CENTRED(video, 22, WHITE, "A: FIRE   B: BULLET TIME");
#else
    PUT_CENTRED(video, 21, WHITE, "ARROWS: FLY    Z: FIRE       ");
    PUT_CENTRED(video, 23, WHITE, "ENTER: START   X: BULLET TIME");
#endif
    write_number(PUT_CENTRED(video, 26, GOLD, "BEST  000000") + 6, SCORE_DIGITS, game->best_score);
}

static void describe_result(tk_world *world, sky_video *video) {
    const game_state *game = game_of(world);
    if (game->banner == WON_BANNER) {
        PUT_CENTRED(video, 9, GOLD, "THE SKY IS YOURS");
    } else {
        PUT_CENTRED(video, 9, RED, "GAME  OVER");
    }
    int32_t score = tk_score(world, 0);
    write_number(PUT_CENTRED(video, 13, WHITE, "SCORE 000000") + 6, SCORE_DIGITS, score);
    write_number(PUT_CENTRED(video, 15, WHITE, "BEST  000000") + 6, SCORE_DIGITS, game->best_score);
    if (game->blink && score > 0 && score == game->best_score) {
        PUT_CENTRED(video, 18, GOLD, "A NEW RECORD");
    }
}

void describe_text(tk_world *world, sky_video *video) {
    video->text_count = 0;
    switch (game_of(world)->screen) {
    case TITLE_SCREEN:
        describe_title(game_of(world), video);
        break;
    case PLAY_SCREEN:
        describe_play(world, video);
        break;
    case RESULT_SCREEN:
        describe_result(world, video);
        break;
    }
}
