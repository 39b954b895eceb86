/* The starters' script compiles, and their game can be played. */
#include <string.h>

#include "game.h"
#include "support/cases.h"

#define FRAME_NS 16666667

static tk_fixed basket_x(const struct game *game) {
    tk_sprite sprites[64];
    size_t count = tk_draw_list(game->world, sprites, 64);
    for (size_t i = 0; i < count; i++) {
        if (sprites[i].sprite == 0) {
            return sprites[i].corner.x;
        }
    }
    return -1;
}

TEST(the_basket_moves_and_catches_stars) {
    struct game game;
    assert_true(game_open(&game, SCRIPT_PATH));
    for (int frame = 0; frame < 1800; frame++) {
        game_update(&game, 0, FRAME_NS);
    }
    assert_non_null(strstr(game_status(&game), "Caught: "));
    assert_int_equal(basket_x(&game), TK_FIXED(136));
    for (int frame = 0; frame < 120; frame++) {
        game_update(&game, LEFT_KEY, FRAME_NS);
    }
    assert_int_equal(basket_x(&game), 0);
    game_close(&game);
}
