/* The window, the keys and the drawing, with raylib. */
#include <raylib.h>

#include "game.h"

enum { MAX_SPRITES = 256, ZOOM = 3 };

/* A colour for each sprite number. A real game has pictures here. */
static const Color colours[] = {{90, 200, 250, 255}, {255, 210, 80, 255}, {250, 90, 120, 255}};

static void draw(const struct game *game) {
    BeginDrawing();
    ClearBackground((Color){24, 28, 48, 255});
    BeginMode2D((Camera2D){.zoom = ZOOM});
    tk_sprite sprites[MAX_SPRITES];
    size_t count = tk_draw_list(game->world, sprites, MAX_SPRITES);
    for (const tk_sprite *sprite = sprites; sprite < sprites + count; sprite++) {
        tk_vec at = tk_sprite_interpolate(sprite, tk_pacer_fraction(&game->pacer));
        Color colour = colours[sprite->sprite % (sizeof colours / sizeof *colours)];
        colour.a = sprite->opacity;
        DrawRectangleRec((Rectangle){(float)at.x / TK_FIXED_ONE, (float)at.y / TK_FIXED_ONE,
                                     sprite->size.width, sprite->size.height},
                         colour);
    }
    DrawText(game_status(game), 4, 4, 10, WHITE);
    EndMode2D();
    EndDrawing();
}

static uint32_t read_keys(void) {
    return (IsKeyDown(KEY_LEFT) ? LEFT_KEY : 0U) | (IsKeyDown(KEY_RIGHT) ? RIGHT_KEY : 0U);
}

int main(int argc, char **argv) {
    struct game game;
    int status = 1;
    if (game_open(&game, argc > 1 ? argv[1] : SCRIPT_PATH)) {
        SetTraceLogLevel(LOG_WARNING);
        SetConfigFlags(FLAG_VSYNC_HINT);
        InitWindow(ZOOM * GAME_WIDTH, ZOOM * GAME_HEIGHT, "Ticklet and raylib");
        SetTargetFPS(240); /* in case there is no vertical sync */
        while (!WindowShouldClose()) {
            game_update(&game, read_keys(), (uint64_t)(GetFrameTime() * 1e9));
            draw(&game);
        }
        CloseWindow();
        status = 0;
    }
    game_close(&game);
    return status;
}
