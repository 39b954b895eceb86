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

void sky_set_colors(sky_video *video, sky_light light, uint32_t glint) {
    for (int i = 0; i < 16; i++) {
        video->colors[SKY_GROUND_PALETTE][i] = ground_palettes[light][i];
        video->colors[SKY_PLAYER_PALETTE][i] = sprite_palettes[0][i];
        video->colors[SKY_ENEMY_PALETTE][i] = sprite_palettes[1][i];
        video->colors[SKY_FIRE_PALETTE][i] = sprite_palettes[2][i];
    }
    static const uint8_t dimming[4] = {0, 1, 2, 1};
    video->colors[SKY_GROUND_PALETTE][GLINT] = ground_palettes[light][GLINT - dimming[glint & 3]];
}

sky_color sky_faded(sky_color color, int fade) {
    int result = 0;
    for (int shift = 1; shift <= 9; shift += 4) {
        int level = (color >> shift & 7) + fade;
        result |= (level < 0 ? 0 : level > 7 ? 7 : level) << shift;
    }
    return (sky_color)result;
}
