/* Draws the world as it stands: the room, what is said, and the panel under it. */
#include "art/art.h"
#include "game.h"

enum { MOST_SPRITES = 32, LINE_HEIGHT = 9, SPEECH_WIDTH = 184, FIRST_OPTION_Y = ROOM_HEIGHT + 3 };
enum { PANEL = 0x1B1730, TRIM = 0x4C456B, DIM = 0x8C84B0, BRIGHT = 0xFFE9A8, POINTED = 0x352665 };

/* script/assets.tks gives these the same numbers. */
enum { LAYER_POCKET = 7, KIND_PROP = 1, KIND_ICON = 2, ICON_IN_HAND = 1 };

enum { POCKET_SLOTS = 2, SLOT_PITCH = 30, FIRST_SLOT_X = 283 };

static void paint_curtain(host_canvas *canvas, const prop *at) {
    paint_tint(canvas, 0, 0, ROOM_WIDTH, ROOM_HEIGHT, INK, at->opacity * PAINT_FULL / TK_OPAQUE);
}

/* The font at twice its size. */
static void paint_title(host_canvas *canvas, const prop *at, const char *text) {
    enum { WIDTH = 96, HEIGHT = 10 };
    host_color pixels[WIDTH * HEIGHT] = {0};
    host_canvas small = {WIDTH, HEIGHT, pixels};
    paint_text(&small, (WIDTH - host_text_width(text)) / 2, 1, text, BRIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        host_color color = pixels[i] == BRIGHT && i / WIDTH > 4 ? 0xF4B050 : pixels[i];
        paint_tint(canvas, at->x - WIDTH + i % WIDTH * 2, at->y + i / WIDTH * 2, 2, 2, color,
                   pixels[i] ? at->opacity * PAINT_FULL / TK_OPAQUE : 0);
    }
}

static const struct {
    painter *paint;
    const char *label; /* for what can be clicked */
} props[SPRITE_COUNT] = {
    [SPRITE_QUAY] = {paint_quay, NULL},
    [SPRITE_LAMP_ROOM] = {paint_lamp_room, NULL},
    [SPRITE_DOOR] = {paint_door, TRANSLATABLE("Open the door")},
    [SPRITE_KEY] = {paint_key, TRANSLATABLE("An iron key")},
    [SPRITE_CRATES] = {paint_crates, TRANSLATABLE("Search the crates")},
    [SPRITE_BOAT] = {paint_boat, TRANSLATABLE("Look at the boat")},
    [SPRITE_GULL] = {paint_gull, TRANSLATABLE("Greet the gull")},
    [SPRITE_LENS] = {paint_lens, TRANSLATABLE("Look at the lens")},
    [SPRITE_LEVER] = {paint_lever, TRANSLATABLE("Pull the lever")},
    [SPRITE_HATCH] = {paint_hatch, TRANSLATABLE("Climb down")},
    [SPRITE_CAT] = {paint_cat, TRANSLATABLE("Greet the cat")},
    [SPRITE_SHIP] = {paint_ship, TRANSLATABLE("Look at the ferry")},
    [SPRITE_BEAM] = {paint_beam, NULL},
    [SPRITE_CURTAIN] = {paint_curtain, NULL},
    [SPRITE_DRAIN] = {paint_drain, TRANSLATABLE("Look in the drain")},
    [SPRITE_MAGNET] = {paint_magnet, TRANSLATABLE("A magnet")},
    [SPRITE_TWINE] = {paint_twine, TRANSLATABLE("A coil of twine")},
    [SPRITE_TACKLE] = {paint_tackle, TRANSLATABLE("A magnet on a string")},
};

typedef struct view {
    const adventure *game;
    host_canvas *canvas;
    tk_sprite sprites[MOST_SPRITES];
    size_t count;
    const char *label; /* of what is under the pointer */
    bool has_item_in_hand;
} view;

/* Asks as script/pointer.tks does, so that the label tells what a click will do. */
static const char *label_under_pointer(const adventure *game) {
    const tk_world *world = game->world;
    tk_spot spot = {(int16_t)game->pointer_x, (int16_t)game->pointer_y};
    if (tk_actor_get(world, tk_actor_at(world, spot)).costume == COSTUME_MAREN) {
        return TRANSLATABLE("Talk to Maren");
    }
    tk_entity thing = tk_entity_at_point(world, TK_VEC(spot.x, spot.y), KIND_PROP | KIND_ICON);
    uint16_t sprite = tk_entity_sprite(world, thing);
    return TK_IS_NONE(thing) || sprite >= SPRITE_COUNT ? NULL : props[sprite].label;
}

static void draw_sprite(view *seen, const tk_sprite *sprite) {
    const tk_world *world = seen->game->world;
    prop at = {.x = tk_fixed_round(sprite->corner.x),
               .y = tk_fixed_round(sprite->corner.y),
               .width = sprite->size.width,
               .height = sprite->size.height,
               .frame = sprite->frame,
               .opacity = sprite->opacity,
               .facing = sprite->facing,
               .mirrored = sprite->flip_x,
               .time = tk_now(world)};
    if (sprite->layer == LAYER_POCKET && sprite->frame == ICON_IN_HAND) {
        seen->has_item_in_hand = true;
        host_fill(seen->canvas, at.x - 1, at.y - 1, at.width + 2, at.height + 2, BRIGHT);
        host_fill(seen->canvas, at.x, at.y, at.width, at.height, POINTED);
    }
    if (sprite->sprite == SPRITE_PERSON) {
        tk_actor_info actor = tk_actor_get(world, tk_entity_actor(world, sprite->entity));
        paint_person(seen->canvas, &actor, at.time);
    } else if (sprite->sprite == SPRITE_TITLE) {
        const char *title =
            at.frame == TITLE_THE_END ? TRANSLATABLE("The End") : TRANSLATABLE("The Last Light");
        paint_title(seen->canvas, &at, adventure_translate(seen->game, title).text);
    } else if (sprite->sprite < SPRITE_COUNT) {
        props[sprite->sprite].paint(seen->canvas, &at);
    }
}

static void draw_layers(view *seen, int lowest, int highest) {
    for (const tk_sprite *sprite = seen->sprites; sprite < seen->sprites + seen->count; sprite++) {
        if (sprite->layer >= lowest && sprite->layer <= highest) {
            draw_sprite(seen, sprite);
        }
    }
}

static void draw_message(const view *seen, int x, int y, const char *message, host_color color) {
    host_text(seen->canvas, x, y, adventure_translate(seen->game, message).text, color);
}

static int width_of_message(const view *seen, const char *message) {
    return host_text_width(adventure_translate(seen->game, message).text);
}

enum { ROW_SIZE = 64, MOST_ROWS = 4, LONG_WORD = 24 };

/* Breaks text at spaces into rows of about one length, and returns how many rows that made. */
static int wrap(const char *text, char rows[MOST_ROWS][ROW_SIZE]) {
    int whole = host_text_width(text);
    int limit = whole / (whole / SPEECH_WIDTH + 1) + LONG_WORD;
    int count = 0;
    for (; *text && count < MOST_ROWS; count++) {
        char *row = rows[count];
        int length = 0;
        int space = 0;
        for (row[0] = '\0';
             text[length] && length < ROW_SIZE - 1 && host_text_width(row) < limit;) {
            space = text[length] == ' ' ? length : space;
            row[length] = text[length];
            row[++length] = '\0';
        }
        length = text[length] && space ? space : length;
        row[length] = '\0';
        text += length + (text[length] == ' ');
    }
    return count;
}

static void draw_narration(host_canvas *canvas, const char *text) {
    int width = host_text_width(text);
    paint_tint(canvas, (ROOM_WIDTH - width) / 2 - 4, 40, width + 7, LINE_HEIGHT + 4, INK, 210);
    host_text(canvas, (ROOM_WIDTH - width) / 2, 43, text, 0xFFFFFF);
}

static void draw_speech(host_canvas *canvas, const tk_actor_info *actor, const char *text) {
    char rows[MOST_ROWS][ROW_SIZE];
    int count = wrap(text, rows);
    int width = 0;
    for (int i = 0; i < count; i++) {
        width = host_text_width(rows[i]) > width ? host_text_width(rows[i]) : width;
    }
    int middle = actor->spot.x < width / 2 + 6 ? width / 2 + 6 : actor->spot.x;
    middle = middle > ROOM_WIDTH - width / 2 - 6 ? ROOM_WIDTH - width / 2 - 6 : middle;
    int bottom = actor->spot.y - PERSON_HEIGHT - 6;
    int top = bottom - count * LINE_HEIGHT - 4;
    paint_tint(canvas, middle - width / 2 - 4, top, width + 7, bottom - top, INK, 210);
    for (int i = 0; i < 3; i++) {
        paint_tint(canvas, actor->spot.x - 2 + i, bottom + i, 5 - 2 * i, 1, INK, 210);
    }
    for (int i = 0; i < count; i++) {
        host_text(canvas, middle - host_text_width(rows[i]) / 2, top + 3 + i * LINE_HEIGHT, rows[i],
                  actor->costume == COSTUME_MAREN ? 0xA8ECDC : BRIGHT);
    }
}

size_t adventure_option_in_row(const tk_world *world, int row) {
    size_t index = 0;
    while (index < TK_MAX_OPTIONS && (!tk_choice_option(world, index) || row-- != 0)) {
        index++;
    }
    return index;
}

const char *adventure_answer(const adventure *game, int row) {
    if (game->menu) {
        return row >= 0 && row < (int)COUNT_OF(game->menu->answers) ? game->menu->answers[row]
                                                                    : NULL;
    }
    size_t index = adventure_option_in_row(game->world, row);
    return index < TK_MAX_OPTIONS ? tk_choice_line(game->world, index).message : NULL;
}

int adventure_row_at(int y) {
    return y < ROOM_HEIGHT ? -1 : (y - FIRST_OPTION_Y) / LINE_HEIGHT;
}

static void draw_answers(const view *seen) {
    const char *answer = NULL;
    for (int row = 0; (answer = adventure_answer(seen->game, row)) != NULL; row++) {
        bool pointed = row == adventure_row_at(seen->game->pointer_y);
        int y = FIRST_OPTION_Y + row * LINE_HEIGHT;
        host_fill(seen->canvas, 0, y - 1, pointed ? ROOM_WIDTH : 0, LINE_HEIGHT, POINTED);
        host_text(seen->canvas, 8, y, (char[]){(char)('1' + row), '\0'}, DIM);
        draw_message(seen, 19, y, answer, pointed ? BRIGHT : 0xD0C8E8);
    }
}

/* What a click would do, and a hint under it. */
static void draw_advice(const view *seen) {
    const tk_world *world = seen->game->world;
    bool touch = seen->game->is_touch;
    const char *action = seen->label ? seen->label : TRANSLATABLE("Walk");
    const char *hint = touch ? TRANSLATABLE("Tap to walk, look, take and talk.")
                             : TRANSLATABLE("Click to walk, look, take and talk.");
    if (tk_choice_count(world)) {
        action = TRANSLATABLE("Your turn");
        hint = TRANSLATABLE("Tap an answer.");
    } else if (adventure_can_call_off(world)) {
        action = TRANSLATABLE("Cutscene");
        hint = touch ? TRANSLATABLE("Tap this panel to call it off.")
                     : TRANSLATABLE("Space skips it. A click here calls it off.");
    } else if (tk_in_cutscene(world)) {
        action = TRANSLATABLE("Cutscene");
        hint = touch ? TRANSLATABLE("A tap hurries a line.")
                     : TRANSLATABLE("Space skips it. A click hurries a line.");
    } else if (seen->has_item_in_hand) {
        action = TRANSLATABLE("Use it with...");
        hint = touch ? TRANSLATABLE("Tap a thing, or another item.")
                     : TRANSLATABLE("Click a thing, or another item.");
    }
    draw_message(seen, 10, 170, action, BRIGHT);
    draw_message(seen, 10, 183, hint, DIM);
}

static void draw_panel(view *seen) {
    host_canvas *canvas = seen->canvas;
    host_fill(canvas, 0, ROOM_HEIGHT, ROOM_WIDTH, ADVENTURE_HEIGHT - ROOM_HEIGHT, PANEL);
    host_fill(canvas, 0, ROOM_HEIGHT, ROOM_WIDTH, 1, TRIM);
    if (adventure_answer(seen->game, 0) && !seen->game->is_touch) {
        draw_answers(seen);
        return;
    }
    for (int slot = 0; slot < POCKET_SLOTS; slot++) {
        host_fill(canvas, FIRST_SLOT_X - slot * SLOT_PITCH, 167, 28, 26, TRIM);
        host_fill(canvas, FIRST_SLOT_X - slot * SLOT_PITCH + 1, 168, 26, 24, INK);
    }
    const char *pocket = TRANSLATABLE("Pocket");
    int left = FIRST_SLOT_X - (POCKET_SLOTS - 1) * SLOT_PITCH;
    draw_message(seen, left - 4 - width_of_message(seen, pocket), 170, pocket, DIM);
    draw_layers(seen, LAYER_POCKET, TK_DRAW_LAYER_COUNT);
    draw_advice(seen);
}

/* Each language is offered in its own words. */
static void draw_language_key(const view *seen) {
    if (adventure_has_german() && !seen->game->is_touch) {
        const char *text = seen->game->is_german ? "L: English" : "L: Deutsch";
        paint_text(seen->canvas, 5, 4, text, DIM);
    }
}

static void draw_pointer(const view *seen) {
    static const char *const rows[] = {"w.....", "ww....", "www...", "wwww..",
                                       "wwwww.", "wwwwww", "www...", "w.ww.."};
    const host_color color = seen->label ? 0xF8C840 : 0xFFFFFF;
    if (seen->game->pointer_x >= 0 && !seen->game->is_touch) {
        paint_picture(seen->canvas, &(picture){rows, COUNT_OF(rows), "w", &color},
                      seen->game->pointer_x, seen->game->pointer_y, false);
    }
}

void adventure_draw(const adventure *game, host_canvas *canvas) {
    const tk_world *world = game->world;
    view seen = {.game = game, .canvas = canvas};
    if (tk_skipping(world) && !game->menu) {
        host_fill(canvas, 0, 0, canvas->width, canvas->height, INK);
        return;
    }
    seen.count = tk_draw_list(world, seen.sprites, MOST_SPRITES);
    seen.label = game->pointer_x < 0 ? NULL : label_under_pointer(game);
    draw_layers(&seen, 0, LAYER_POCKET - 1);
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        tk_actor_info info = tk_actor_get(world, actor);
        const char *message = tk_actor_line(world, actor).message;
        if (message && *info.name) {
            draw_speech(canvas, &info, adventure_translate(game, message).text);
        } else if (message) {
            draw_narration(canvas, adventure_translate(game, message).text);
        }
    }
    if (game->menu && game->menu->question) {
        paint_tint(canvas, 0, 0, ROOM_WIDTH, ROOM_HEIGHT, INK, PAINT_FULL * 3 / 4);
        draw_narration(canvas, adventure_translate(game, game->menu->question).text);
    }
    draw_panel(&seen);
    draw_language_key(&seen);
    if (game->notice_frames) {
        host_fill(canvas, 2, 2, width_of_message(&seen, game->notice) + 6, 12, INK);
        draw_message(&seen, 5, 4, game->notice, 0xFFFFFF);
    }
    draw_pointer(&seen);
}
