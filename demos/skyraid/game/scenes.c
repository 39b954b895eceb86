/* Title, play, pause and result. A scene that ends takes all its tasks and entities with it. */
#include "game.h"

enum { BLINK_TIMER = 0, LIVES = 3, COAST_SCROLL = 2000 };

#define FADE_TIME TK_MS(400)

/* A scene opens in parts, while the screen is dark, since each part takes a whole frame on a
 * console. */
#define BREATH TK_JIFFIES(15)

static tk_task_fn title, play, paused, result;

static const tk_scene_def title_scene = {.name = "title", .main = title};
static const tk_scene_def play_scene = {.name = "play", .main = play};
static const tk_scene_def pause_scene = {.name = "pause", .main = paused};
static const tk_scene_def result_scene = {.name = "result", .main = result};

static void blink(tk_world *world, intptr_t data) {
    (void)data;
    game_of(world)->blink = !game_of(world)->blink;
}

static void fade_in(tk_self *self, void *args) {
    (void)args;
    tk_tween_value(self, &game_of(tk_world_of(self))->fade, 0, FADE_TIME, TK_EASE_LINEAR);
}

static void open_screen(tk_self *self, screen which, uint32_t scroll) {
    tk_world *world = tk_world_of(self);
    game_state *game = game_of(world);
    game->screen = which;
    game->banner = NO_BANNER;
    game->battle = tk_group_create(world, NULL);
    game->first_scroll = scroll;
    game->next_turn = tk_group_now(world, game->battle);
    game->slowed = game->disarmed = false;
    game->bonus = game->full_power = 0;
    tk_asset_hold(self, SKY_SCENERY_BANK);
    TK_START_REPEAT_EVENT(world, BLINK_TIMER, 400, mSec, blink, 0);
    TK_SPAWN(world, fade_in);
}

static void fade_out_to(tk_self *self, const tk_scene_def *next) {
    tk_world *world = tk_world_of(self);
    tk_tween_value(self, &game_of(world)->fade, -SKY_FULL_FADE, FADE_TIME, TK_EASE_LINEAR);
    tk_scene_change(world, next);
}

static void new_game(tk_world *world, int stage, bool demo) {
    game_state *game = game_of(world);
    game->demo = demo;
    game->stage = stage;
    EACH_PLAYER (player, game) {
        player->lives = LIVES;
        player->guns = 1;
    }
    tk_set_score(world, 0, 0);
}

typedef struct awaited_press {
    uint32_t buttons, after_frame;
} awaited_press;

static bool has_either_pressed(tk_world *world, void *data) {
    const awaited_press *press = data;
    return tk_frame(world) != press->after_frame &&
           ((tk_input_pressed(world, 0) | tk_input_pressed(world, 1)) & press->buttons);
}

/* As tk_await_press, but from either of two players. */
static bool await_press(tk_self *self, uint32_t buttons) {
    tk_world *world = tk_world_of(self);
    if (!is_for_two(game_of(world))) {
        return tk_await_press(self, 0, buttons);
    }
    return tk_wait_until(self, has_either_pressed, &(awaited_press){buttons, tk_frame(world)});
}

static void drop_logo(tk_world *world) {
    static const int16_t letter_x[] = {90, 116, 141, 165, 192, 218, 230};
    static const tk_entity_def letter = {
        .sprite = ART_LOGO, .size = {32, 32}, .layer = SHIP_LAYER, .flags = TK_FLAG_ROAMING};
    for (uint16_t i = 0; i < 7; i++) {
        tk_entity entity = tk_entity_launch(world, &letter, TK_VEC(letter_x[i], -20), TK_VEC(0, 0));
        tk_entity_set_frame(world, entity, i);
        tk_tween_start(world, entity,
                       &(tk_tween_def){.property = TK_PROPERTY_Y,
                                       .value = TK_FIXED(48),
                                       .duration = TK_MS(900 + 100 * i),
                                       .ease = TK_EASE_OUT_BOUNCE});
    }
}

static void title(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    open_screen(self, TITLE_SCREEN, 0);
    tk_asset_hold(self, SKY_LOGO_BANK);
    tk_asset_hold(self, SKY_BATTLE_BANK);
    play_song(world, SONG_TITLE);
    tk_wait(self, BREATH);
    drop_logo(world);
    tk_wait(self, BREATH);
    TK_SPAWN(world, show_off);

    bool has_demo = !is_for_two(game_of(world));
    bool started = await_press(has_demo ? tk_within(self, BEATS(32)) : self, SKY_START | SKY_FIRE);
    if (started) {
        play_sound(world, SOUND_SELECT);
    }
    fade_out_to(self, &play_scene);
    new_game(world, 1, !started);
}

static void paused(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    int32_t fade = game_of(world)->fade;
    game_of(world)->fade = fade < -1 ? fade : -1;
    play_sound(world, SOUND_SELECT);
    await_press(self, SKY_START);
    game_of(world)->fade = fade;
    tk_scene_pop(world);
}

/* Start pauses a game. Any button ends a demonstration. */
static void watch_pad(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    if (game_of(world)->demo) {
        tk_await_press(self, 0, UINT32_MAX);
        tk_send(world, game_of(world)->director, DEMO_STOPPED);
        return;
    }
    while (await_press(self, SKY_START)) {
        tk_scene_push(world, &pause_scene);
    }
}

static void play(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    game_state *game = game_of(world);
    open_screen(self, PLAY_SCREEN, 0);
    tk_asset_hold(self, SKY_BATTLE_BANK);
    game->charge = FULL_CHARGE;
    game->director = tk_task_of(self);
    if (is_finale(game)) {
        const sky_finale *finale = tk_user(world);
        tk_spawn(world, &(tk_task_def){.fn = finale->run, .name = "finale", .group = game->battle});
    } else {
        tk_spawn(world, &(tk_task_def){TK_WITH(run_stage), .group = game->battle});
    }
    tk_wait(self, BREATH);
    EACH_PLAYER (player, game) {
        tk_spawn(world, &(tk_task_def){TK_WITH(pilot), .pointer = player});
    }
    TK_SPAWN(world, bullet_time);
    tk_task pad = TK_SPAWN(world, watch_pad);

    intptr_t outcome = DEMO_STOPPED;
    tk_receive(self, &outcome);
    tk_kill(world, pad);

    if (game->demo) {
        fade_out_to(self, &title_scene);
    } else if (outcome == STAGE_WON && game->stage < SKY_STAGES + has_finale(world)) {
        fade_out_to(self, &play_scene);
        game->stage++;
        EACH_PLAYER (player, game) {
            player->lives += player->lives < MOST_LIVES;
        }
    } else {
        fade_out_to(self, &result_scene);
    }
}

static void result(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    game_state *game = game_of(world);
    open_screen(self, RESULT_SCREEN, COAST_SCROLL);
    game->banner = has_lives_left(game) ? WON_BANNER : LOST_BANNER;
    if (tk_score(world, 0) > game->best_score) {
        game->best_score = tk_score(world, 0);
    }
    play_song(world, has_lives_left(game) ? SONG_VICTORY : SONG_DEFEAT);

    tk_wait(self, TK_SEC(2));
    await_press(tk_within(self, TK_SEC(8)), SKY_START | SKY_FIRE);
    fade_out_to(self, &title_scene);
}

static bool on_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    if (game_of(world)->disarmed && tk_entity_kind(world, hitter) == BULLET) {
        return false;
    }
    if (tk_entity_power(world, target) > 1) {
        play_sound(world, SOUND_HIT);
    }
    return true;
}

static void begin(tk_world *world, const tk_scene_def *scene) {
    game_of(world)->fade = -SKY_FULL_FADE;
    tk_set_field(world, (tk_box){0, 0, SKY_WIDTH, SKY_HEIGHT});
    tk_set_contact_handler(world, on_contact);
    tk_scene_change(world, scene);
}

void sky_start_at_title(tk_world *world) {
    begin(world, &title_scene);
}

void sky_start_at_stage(tk_world *world, int stage) {
    new_game(world, stage, false);
    begin(world, &play_scene);
}
