/* The ground and sprite palettes, and their lighting and fading. */
#include "pictures.h"

/* Three octal digits: red, green and blue. */
#define RGB(octal) (((octal) >> 6 & 7) << 1 | ((octal) >> 3 & 7) << 5 | ((octal)&7) << 9)
#define PALETTE(outline, m1, m2, m3, m4, m5, a, b, c, d, w, x, y, z, highlight)                    \
    {                                                                                              \
        0, RGB(outline), RGB(m1), RGB(m2), RGB(m3), RGB(m4), RGB(m5), RGB(a), RGB(b), RGB(c),      \
            RGB(d), RGB(w), RGB(x), RGB(y), RGB(z), RGB(highlight)                                 \
    }

enum { GLINT = 6 };

/* clang-format off */
static const sky_color ground_palettes[SKY_LIGHTS][16] = {
    /* Water, plants and earth. */
    [SKY_DAY] =
    PALETTE(0011, 0013,0024,0135,0246,0467, 0021,0131,0241,0352, 0321,0553,0664,0333, 0677),
    [SKY_DUSK] =
    PALETTE(0101, 0102,0213,0324,0434,0754, 0111,0221,0331,0441, 0311,0532,0643,0323, 0765),
    [SKY_NIGHT] =
    PALETTE(0000, 0001,0012,0023,0124,0246, 0001,0011,0122,0132, 0112,0223,0334,0112, 0456),
    [SKY_SLOWED] =
    PALETTE(0000, 0011,0122,0133,0244,0355, 0011,0122,0233,0244, 0122,0344,0355,0133, 0577),
};

static const sky_color sprite_palettes[SKY_PALETTES - 1][16] = {
    /* the player: silver, blue and gold; white text */
    PALETTE(0001, 0112,0334,0456,0567,0777, 0013,0136,0257,0577, 0410,0730,0750,0773, 0777),
    /* the enemy: steel, red and khaki; red text */
    PALETTE(0000, 0111,0223,0334,0555,0666, 0200,0400,0611,0743, 0210,0431,0652,0774, 0722),
    /* fire, plasma and smoke; gold text. An enemy that is hurt flashes in these. */
    PALETTE(0100, 0400,0720,0740,0772,0777, 0303,0605,0727,0757, 0111,0222,0333,0555, 0761),
};
/* clang-format on */

static void fade_colors(sky_color *colors, int fade) {
    uint16_t levels[8];
    for (int i = 0, level = fade; i < 8; i++, level++) {
        levels[i] = (uint16_t)(level < 0 ? 0 : level > 7 ? 14 : 2 * level);
    }
    enum { COLORS = SKY_PALETTES * 16 };
    for (sky_color *color = colors; color < colors + COLORS; color++) {
        *color = (sky_color)(levels[*color >> 1 & 7] | levels[*color >> 5 & 7] << 4 |
                             levels[*color >> 9 & 7] << 8);
    }
}

void sky_make_colors(const sky_video *video, sky_color colors[SKY_PALETTES * 16]) {
    static const uint8_t dimming[4] = {0, 1, 2, 1};
    const sky_color *ground = ground_palettes[video->lighting.light];
    for (int i = 0; i < 16; i++) {
        colors[SKY_GROUND_PALETTE * 16 + i] = ground[i];
        colors[SKY_PLAYER_PALETTE * 16 + i] = sprite_palettes[0][i];
        colors[SKY_ENEMY_PALETTE * 16 + i] = sprite_palettes[1][i];
        colors[SKY_FIRE_PALETTE * 16 + i] = sprite_palettes[2][i];
    }
    colors[SKY_GROUND_PALETTE * 16 + GLINT] = ground[GLINT - dimming[video->lighting.glint & 3]];
    if (video->fade) {
        fade_colors(colors, video->fade);
    }
}
