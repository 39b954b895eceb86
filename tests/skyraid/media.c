/* The art and the music, which are written as text and so can have slips of the pen. */
#include "support/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "skyraid/art/ground.h"
#include "skyraid/art/pictures.h"
#include "skyraid/soft/screen.h"
#include "skyraid/soft/speaker.h"
#include "skyraid/sound/score.h"

static void assert_made_of(const char *text, size_t length, const char *signs) {
    assert_int_equal(strlen(text), length);
    assert_int_equal(strspn(text, signs), length);
}

static void each_sheet_has_the_size_of_its_picture(void **state) {
    (void)state;
    for (int art = ART_NONE + 1; art < SKY_PICTURES; art++) {
        const sky_picture *picture = &sky_pictures[art];
        int pitch = picture->columns * 8 + 1;
        int across = SKY_SHEET_WIDTH / pitch;
        const char *const *line = picture->art;
        for (int left = picture->frames; left > 0; left -= across) {
            for (int y = 0; y < picture->rows * 8; y++) {
                int width = (left < across ? left : across) * pitch - 1;
                assert_made_of(*line++, (size_t)width, " .#@12345abcdwxyz");
            }
        }
    }
}

static int terrain_at(int row, int column) {
    char sign = sky_map[row % SKY_MAP_ROWS][column];
    const char *terrains = SKY_TERRAINS;
    return (int)(strchr(terrains, strchr(SKY_LANDMARKS, sign) ? ',' : sign) - terrains);
}

static void the_land_rises_by_single_steps(void **state) {
    (void)state;
    for (int row = 0; row < SKY_MAP_ROWS; row++) {
        assert_made_of(sky_map[row], SKY_MAP_COLUMNS + 1, SKY_TERRAINS SKY_LANDMARKS);
    }
    for (int row = 0; row < SKY_MAP_ROWS; row++) {
        for (int column = 0; column < SKY_MAP_COLUMNS; column++) {
            for (int pair = 0; pair < 16; pair++) {
                int one = terrain_at(row + (pair & 1), column + (pair >> 1 & 1));
                int other = terrain_at(row + (pair >> 2 & 1), column + (pair >> 3));
                assert_true(abs(one - other) <= 1);
            }
        }
    }
}

static void sprites_are_drawn_as_the_chip_draws_them(void **state) {
    (void)state;
    static sky_screen screen;
    static uint32_t pixels[SKY_HEIGHT][SKY_WIDTH];
    screen.tiles[2000][0] = 0x10000000;
    screen.tiles[2001][7] = 0x00000002;
    enum { AT = SKY_SPRITE_ORIGIN, SMALL = SKY_SIZE(1, 1), LARGE = SKY_SIZE(2, 2) };
    enum { PLAYER = 2000 | 1 << SKY_PALETTE_SHIFT, ENEMY = 2000 | 2 << SKY_PALETTE_SHIFT };
    enum { OUTLINE = 0x000030, SILVER = 0x303054 };
    sky_video video = {.sprite_count = 4,
                       .sprites = {{AT + 20, LARGE, 0, PLAYER, AT + 10},
                                   {AT + 20, SMALL, 0, ENEMY, AT + 10},
                                   {AT + 20, LARGE, 0, PLAYER | SKY_FLIP_X | SKY_FLIP_Y, AT + 50},
                                   {AT - 15, LARGE, 0, PLAYER, AT - 7}}};
    sky_screen_draw(&screen, &video, &pixels[0][0]);
    assert_int_equal(pixels[20][10], OUTLINE);
    assert_int_equal(pixels[35][17], SILVER);
    assert_int_equal(pixels[35][65], OUTLINE);
    assert_int_equal(pixels[20][58], SILVER);
    assert_int_equal(pixels[0][0], SILVER);

    enum { SKY_BLUE = 16 + 9 };
    sky_color colors[SKY_PALETTES * 16];
    sky_make_colors(&video, colors);
    assert_int_equal(colors[SKY_BLUE], 0x0EA4);
    sky_make_colors(&(sky_video){.fade = -3}, colors);
    assert_int_equal(colors[SKY_BLUE], 0x0840);
    sky_make_colors(&(sky_video){.fade = SKY_FULL_FADE}, colors);
    assert_int_equal(colors[SKY_BLUE], 0x0EEE);
}

/* Plays one effect, and returns for how many frames anything sounds. */
static int play_out(int32_t kind, int32_t value) {
    sky_sequencer sequencer = {0};
    sky_psg psg = {0};
    for (int frames = 0; frames < 180; frames++) {
        sky_sequencer_run(&sequencer, 5, &(tk_effect){0, kind, value}, frames == 0, &psg);
        bool silent = true;
        for (int channel = 0; channel < SKY_CHANNELS; channel++) {
            assert_in_range(psg.attenuation[channel], 0, SKY_PSG_SILENT);
            if (psg.attenuation[channel] != SKY_PSG_SILENT) {
                bool noise = channel == SKY_NOISE;
                assert_in_range(psg.period[channel], noise ? 0 : 1, noise ? 2 : 1023);
                silent = false;
            }
        }
        if (silent) {
            return frames;
        }
    }
    fail_msg("effect %d, %d never ends", (int)kind, (int)value);
    return 0;
}

static void every_note_and_sound_suits_the_chip_and_dies_away(void **state) {
    (void)state;
    for (int32_t sound = 0; sound < SKY_SOUNDS; sound++) {
        assert_true(play_out(SKY_EFFECT_SOUND, sound) > 0);
    }
    for (int32_t song = 0; song < SKY_SONGS; song++) {
        const sky_tune *tune = &sky_tunes[song];
        assert_made_of(tune->bass, SKY_STEPS_PER_BAR, ".0123456");
        assert_made_of(tune->arpeggio, SKY_STEPS_PER_BAR, ".0123456");
        assert_made_of(tune->drums, SKY_STEPS_PER_BAR, ".ksh");
        assert_made_of(tune->fill ? tune->fill : tune->drums, SKY_STEPS_PER_BAR, ".ksh");
        for (int32_t step = 0; step < tune->bar_count * SKY_STEPS_PER_BAR; step++) {
            const char *melody = tune->bars[step / SKY_STEPS_PER_BAR].melody;
            assert_made_of(melody, SKY_STEPS_PER_BAR * 4 - 1, " .-#ABCDEFG3456");
            play_out(SKY_EFFECT_MUSIC, song << 16 | step);
        }
    }
}

static void the_stage_opens_on_concert_a(void **state) {
    (void)state;
    enum { RATE = 48000 };
    static int16_t second[RATE];
    sky_psg psg = {0};
    sky_sequencer_run(&(sky_sequencer){0}, 5, &(tk_effect){0, SKY_EFFECT_MUSIC, SONG_STAGE << 16},
                      1, &psg);
    memset(&psg.attenuation[SKY_BASS], SKY_PSG_SILENT, SKY_CHANNELS - SKY_BASS);
    sky_speaker_mix(&(sky_speaker){0}, &psg, RATE, second, RATE);
    int cycles = 0;
    for (int i = 1; i < RATE; i++) {
        cycles += second[i - 1] < 0 && second[i] >= 0;
    }
    assert_in_range(cycles, 439, 441);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sheet_has_the_size_of_its_picture),
        cmocka_unit_test(the_land_rises_by_single_steps),
        cmocka_unit_test(sprites_are_drawn_as_the_chip_draws_them),
        cmocka_unit_test(every_note_and_sound_suits_the_chip_and_dies_away),
        cmocka_unit_test(the_stage_opens_on_concert_a),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
