/* The window, the keys and the drawing, with SDL3. */
#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>

#include "game.h"

enum { MAX_SPRITES = 256 };

/* A colour for each sprite number. A real game has pictures here. */
static const SDL_Color colours[] = {{90, 200, 250, 255}, {255, 210, 80, 255}, {250, 90, 120, 255}};

static void draw(SDL_Renderer *renderer, const struct game *game) {
    SDL_SetRenderDrawColor(renderer, 24, 28, 48, 255);
    SDL_RenderClear(renderer);
    tk_sprite sprites[MAX_SPRITES];
    size_t count = tk_draw_list(game->world, sprites, MAX_SPRITES);
    for (const tk_sprite *sprite = sprites; sprite < sprites + count; sprite++) {
        tk_vec at = tk_sprite_interpolate(sprite, tk_pacer_fraction(&game->pacer));
        SDL_Color colour = colours[sprite->sprite % SDL_arraysize(colours)];
        SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, sprite->opacity);
        SDL_RenderFillRect(renderer,
                           &(SDL_FRect){(float)at.x / TK_FIXED_ONE, (float)at.y / TK_FIXED_ONE,
                                        sprite->size.width, sprite->size.height});
    }
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    SDL_RenderDebugText(renderer, 4, 4, game_status(game));
    SDL_RenderPresent(renderer);
}

static uint32_t read_keys(void) {
    const bool *down = SDL_GetKeyboardState(NULL);
    return (down[SDL_SCANCODE_LEFT] ? LEFT_KEY : 0U) | (down[SDL_SCANCODE_RIGHT] ? RIGHT_KEY : 0U);
}

static void run(SDL_Renderer *renderer, struct game *game) {
    SDL_SetRenderLogicalPresentation(renderer, GAME_WIDTH, GAME_HEIGHT,
                                     SDL_LOGICAL_PRESENTATION_LETTERBOX);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderVSync(renderer, 1);
    for (uint64_t before = SDL_GetTicksNS();;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_EVENT_QUIT) {
                return;
            }
        }
        uint64_t now = SDL_GetTicksNS();
        game_update(game, read_keys(), now - before);
        before = now;
        draw(renderer, game);
        SDL_Delay(1); /* in case there is no vertical sync */
    }
}

int main(int argc, char **argv) {
    struct game game;
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    int status = 1;
    if (game_open(&game, argc > 1 ? argv[1] : SCRIPT_PATH)) {
        if (SDL_Init(SDL_INIT_VIDEO) &&
            SDL_CreateWindowAndRenderer("Ticklet and SDL3", 3 * GAME_WIDTH, 3 * GAME_HEIGHT,
                                        SDL_WINDOW_RESIZABLE, &window, &renderer)) {
            run(renderer, &game);
            SDL_DestroyRenderer(renderer);
            SDL_DestroyWindow(window);
            status = 0;
        } else {
            SDL_Log("Cannot open a window: %s", SDL_GetError());
        }
        SDL_Quit();
    }
    game_close(&game);
    return status;
}
