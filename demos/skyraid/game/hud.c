/* All the text on the screen. */
#include "game.h"

enum { WHITE = SKY_PLAYER_PALETTE, RED = SKY_ENEMY_PALETTE, GOLD = SKY_FIRE_PALETTE };
enum { SCORE_DIGITS = 6, SCORE_ROW = 1, BOSS_GAUGE = 16, BOTTOM_ROW = SKY_ROWS - 2 };

/* Returns the copy, for the caller to fill in. */
static char *put(sky_video *video, int column, int row, int palette, const char *words) {
    sky_text *text = &video->texts[video->text_count++];
    text->column = (uint8_t)column;
    text->row = (uint8_t)row;
    text->palette = (uint16_t)palette;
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

static void describe_banner(const sky_readout *game, sky_video *video) {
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

static void put_lives(sky_video *video, int end_column, int palette, uint8_t lives) {
    put(video, end_column - lives, 1, palette, &"&&&&&"[MOST_LIVES - lives]);
}

static void describe_play(const sky_readout *game, sky_video *video) {
    write_number(put(video, 1, SCORE_ROW, WHITE, "000000"), SCORE_DIGITS, game->score);
    if (SKY_MAX_PLAYERS > 1 && game->for_two) {
        put_lives(video, SKY_COLUMNS - 2 - MOST_LIVES, WHITE, game->lives[0]);
        put_lives(video, SKY_COLUMNS - 1, GOLD, game->lives[SKY_MAX_PLAYERS - 1]);
    } else {
        put_lives(video, SKY_COLUMNS - 1, WHITE, game->lives[0]);
    }
    bool ready = game->charge == FULL_CHARGE;
    fill_gauge(put(video, 1, BOTTOM_ROW, ready ? GOLD : WHITE, "*$$$$$$$$") + 1, game->charge);
    if (game->bonus) {
        write_number(put(video, 1, 2, GOLD, "+000 WAVE") + 1, 3, game->bonus);
    }
    if (game->boss_gauge >= 0) {
        fill_gauge(PUT_CENTRED(video, 1, RED, "$$$$$$$$$$$$$$$$"), game->boss_gauge);
    }
    if (game->paused) {
        PUT_CENTRED(video, 12, WHITE, "- PAUSED -");
    } else {
        describe_banner(game, video);
    }
    if (game->demo && game->blink) {
        put(video, SKY_COLUMNS - 12, BOTTOM_ROW, GOLD, "PRESS START");
    }
}

static void describe_title(const sky_readout *game, sky_video *video) {
    PUT_CENTRED(video, 9, WHITE, "A TICKLET GAME");
    if (game->blink) {
        PUT_CENTRED(video, 18, GOLD, "PRESS START");
    }
#if TK_BARE_METAL
    PUT_CENTRED(video, 22, WHITE, "A: FIRE   B: BULLET TIME");
#else
    if (game->for_two) { /* the host knows which keys they have */
        PUT_CENTRED(video, 20, WHITE, "TWO PLAYERS");
    } else {
        PUT_CENTRED(video, 21, WHITE, "ARROWS: FLY    Z: FIRE       ");
        PUT_CENTRED(video, 23, WHITE, "ENTER: START   X: BULLET TIME");
    }
#endif
    write_number(PUT_CENTRED(video, 26, GOLD, "BEST  000000") + 6, SCORE_DIGITS, game->best_score);
}

static void describe_result(const sky_readout *game, sky_video *video) {
    if (game->banner == WON_BANNER) {
        PUT_CENTRED(video, 9, GOLD, "THE SKY IS YOURS");
    } else {
        PUT_CENTRED(video, 9, RED, "GAME  OVER");
    }
    int32_t score = game->score;
    write_number(PUT_CENTRED(video, 13, WHITE, "SCORE 000000") + 6, SCORE_DIGITS, score);
    write_number(PUT_CENTRED(video, 15, WHITE, "BEST  000000") + 6, SCORE_DIGITS, game->best_score);
    if (game->blink && score > 0 && score == game->best_score) {
        PUT_CENTRED(video, 18, GOLD, "A NEW RECORD");
    }
}

static bool same_text(const sky_text *a, const sky_text *b) {
    if (a->row != b->row || a->column != b->column || a->palette != b->palette) {
        return false;
    }
    const char *other = b->characters;
    for (const char *next = a->characters; *next == *other; next++, other++) {
        if (!*next) {
            return true;
        }
    }
    return false;
}

static uint32_t rows_that_differ(const sky_text *old, int old_count, const sky_video *video) {
    uint32_t rows = 0;
    const sky_text *text = video->texts;
    for (int i = 0; i < old_count || i < video->text_count; i++, old++, text++) {
        if (i >= old_count || i >= video->text_count || !same_text(old, text)) {
            rows |= i < old_count ? 1U << old->row : 0;
            rows |= i < video->text_count ? 1U << text->row : 0;
        }
    }
    return rows;
}

static void write_text(const sky_readout *game, sky_video *video) {
    sky_text old[SKY_MAX_TEXTS];
    int old_count = video->text_count;
    for (int i = 0; i < old_count; i++) {
        old[i] = video->texts[i];
    }
    video->text_count = 0;
    if (game->screen == TITLE_SCREEN) {
        describe_title(game, video);
    } else if (game->screen == PLAY_SCREEN) {
        describe_play(game, video);
    } else {
        describe_result(game, video);
    }
    video->changed_rows = rows_that_differ(old, old_count, video);
}

static int16_t boss_gauge(tk_world *world) {
    const game_state *game = game_of(world);
    int32_t power = 0;
    for (int i = 0; i < game->target_count; i++) {
        power += tk_entity_power(world, game->targets[i]);
    }
    int16_t parts = 0;
    for (power *= BOSS_GAUGE; power > 0; power -= game->full_power) {
        parts++;
    }
    return parts;
}

#define READ(field, value)                                                                         \
    if (readout->field != (value)) {                                                               \
        readout->field = (value);                                                                  \
        changed = true;                                                                            \
    }

void describe_text(tk_world *world, sky_frame *frame) {
    const game_state *game = game_of(world);
    sky_readout *readout = &frame->readout;
    int32_t score = tk_score(world, 0);
    int16_t gauge = (int16_t)(game->full_power ? boss_gauge(world) : -1);
    bool blinks = game->screen != PLAY_SCREEN || game->demo || game->banner == WARNING_BANNER;
    bool paused = is_paused(world);
    bool changed = !frame->video.text_count;
    READ(best_score, game->best_score)
    READ(bonus, (int16_t)game->bonus)
    READ(boss_gauge, gauge)
    READ(screen, (uint8_t)game->screen)
    READ(banner, (uint8_t)game->banner)
    READ(stage, (uint8_t)game->stage)
    for (int i = 0; i < SKY_MAX_PLAYERS; i++) {
        READ(lives[i], (uint8_t)game->players[i].lives)
    }
#if !TK_BARE_METAL
    READ(for_two, game->for_two)
#endif
    READ(charge, (uint8_t)game->charge)
    READ(blink, blinks && game->blink)
    READ(demo, game->demo)
    READ(paused, paused)
    frame->video.changed_rows = 0;
    if (!changed && game->screen == PLAY_SCREEN && score != readout->score) {
        /* The commonest change, and the first text. */
        readout->score = score;
        write_number(frame->video.texts[0].characters, SCORE_DIGITS, score);
        frame->video.changed_rows = 1 << SCORE_ROW;
    }
    READ(score, score)
    if (changed) {
        write_text(readout, &frame->video);
    }
}
