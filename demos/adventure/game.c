/* Loads the adventure's script, passes it the player's input, and saves and loads the game. */
#include "game.h"

#include "art/art.h"

/* `ticklet build` makes these from script/adventure.tks. */
extern const unsigned char script_adventure[];
extern const unsigned long script_adventure_size;

/* The build makes these from po/de.po. */
extern const unsigned char german_mo[];
extern const unsigned long german_mo_size;

/* A click reaches the script as one step of input, which script/pointer.tks takes apart. */
enum { CLICK_ROW = 1000 };

enum { NOTICE_FRAMES = 90, FRAMES_PER_POLL = 10 };

static void hear_line(const tk_world *world, tk_actor actor, const char *text, void *user) {
    adventure *game = user;
    tk_actor_info info = tk_actor_get(world, actor);
    speaker_babble(&game->speaker, info.costume, text);
    if (game->transcribe) {
        game->transcribe(info.name,
                         adventure_translate(game, tk_actor_line(world, actor).message).text);
    }
}

static void hear_print(tk_world *world, const char *line, size_t length) {
    const adventure *game = tk_user(world);
    (void)length;
    if (game->transcribe) {
        game->transcribe(NULL, line);
    }
}

tk_script_def adventure_script_def(void) {
    static const tk_module *const modules[] = {&tk_core_module,  &tk_scene_module,
                                               &tk_math_module,  &tk_entity_module,
                                               &tk_stage_module, &tk_room_module};
    return (tk_script_def){.bytecode = script_adventure,
                           .bytecode_size = script_adventure_size,
                           .modules = modules,
                           .module_count = sizeof modules / sizeof *modules,
                           .on_print = hear_print};
}

bool adventure_open(adventure *game, void (*transcribe)(const char *name, const char *text)) {
    tk_script_def def = adventure_script_def();
    return adventure_open_script(game, &def, transcribe);
}

bool adventure_open_script(adventure *game, const tk_script_def *def,
                           void (*transcribe)(const char *name, const char *text)) {
    *game = (adventure){.transcribe = transcribe, .pointer_x = -1};
    game->world =
        tk_world_create(&(tk_world_def){.max_tasks = 32, .max_entities = 32, .user = game});
    if (!game->world) {
        return false;
    }
    game->script = tk_script_load(game->world, def);
    if (!game->script || tk_set_speech_listener(game->world, hear_line, game) != TK_OK ||
        TK_IS_NONE(tk_script_spawn(game->script, "Main", NULL, 0))) {
        adventure_close(game);
        return false;
    }
    return true;
}

void adventure_close(adventure *game) {
    tk_world_destroy(game->world);
    game->world = NULL;
}

int adventure_picked_row(const host_input *input) {
    for (int row = 0; row < 9; row++) {
        if (input->key_pressed['1' + row]) {
            return row;
        }
    }
    /* The panel's rows are too fine for a finger, so a touch screen has buttons for the digits. */
    bool clicks = (input->pressed & HOST_CLICK) && !input->is_touch;
    return clicks ? adventure_row_at(input->pointer_y) : -1;
}

static void answer_choice(tk_world *world, const host_input *input) {
    size_t index = adventure_option_in_row(world, adventure_picked_row(input));
    if (tk_choice_option(world, index)) {
        tk_input_pick(world, index);
    }
}

/* Only the cutscene at the door listens for a click, and only it has walks. */
bool adventure_can_call_off(const tk_world *world) {
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        if (tk_actor_get(world, actor).walking) {
            return tk_in_cutscene(world);
        }
    }
    return false;
}

static bool anyone_talks(const tk_world *world) {
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        if (tk_actor_get(world, actor).line) {
            return true;
        }
    }
    return false;
}

static void give_input(tk_world *world, const host_input *input) {
    bool skips = input->key_pressed[HOST_KEY_ESCAPE] || input->key_pressed[' '];
    bool clicks = (input->pressed & HOST_CLICK) != 0;
    /* A click that comes just too late to hurry a line must not cancel the cutscene. */
    bool calls_off = input->pointer_y >= ROOM_HEIGHT && adventure_can_call_off(world);
    if (tk_choice_count(world)) {
        answer_choice(world, input);
    } else if (skips && tk_in_cutscene(world)) {
        tk_input_skip(world);
    } else if (skips || (input->pressed & HOST_RIGHT_CLICK) || (clicks && anyone_talks(world))) {
        tk_input_next_line(world);
    } else if (clicks && (calls_off || !tk_in_cutscene(world))) {
        tk_set_input(world, 0, (uint32_t)(1 + input->pointer_x + input->pointer_y * CLICK_ROW));
    }
}

/* The script is the whole game, so there is nothing more to name or to archive. */
static const tk_save_def saving = {.game = "The Last Light"};

void adventure_notify(adventure *game, const char *message) {
    game->notice = message;
    game->notice_frames = NOTICE_FRAMES;
}

bool adventure_save(adventure *game) {
    if (!game->save) {
        return false;
    }
    tk_status status = game->save(game->world, &saving, game->save_path);
    const char *fault = status == TK_ERR_FILE
                            ? TRANSLATABLE("Could not save: no room, or no permission")
                            : TRANSLATABLE("Could not save");
    adventure_notify(game, status == TK_OK ? TRANSLATABLE("Saved") : fault);
    return status == TK_OK;
}

bool adventure_load(adventure *game) {
    if (!game->load) {
        return false;
    }
    tk_status status = game->load(game->world, &saving, game->save_path);
    const char *fault = status == TK_ERR_FILE ? TRANSLATABLE("Found no saved game")
                                              : TRANSLATABLE("Could not load");
    adventure_notify(game, status == TK_OK ? TRANSLATABLE("Loaded") : fault);
    return status == TK_OK;
}

bool adventure_has_german(void) {
    return german_mo_size > 0;
}

bool adventure_switch_language(adventure *game) {
    const char *fault = NULL;
    if (game->is_german) {
        game->language = (tk_language){0};
    } else if (adventure_has_german()) {
        fault = tk_language_init(&game->language, german_mo, german_mo_size);
    } else {
        fault = "This build has no German, which needs gettext";
    }
    if (fault) {
        adventure_notify(game, fault);
        return false;
    }
    game->is_german = !game->is_german;
    return true;
}

translation adventure_translate(const adventure *game, const char *message) {
    translation result;
    tk_translate(&game->language, message, result.text, sizeof result.text);
    return result;
}

void adventure_follow_player(adventure *game, const host_input *input) {
    game->pointer_x = input->pointer_x;
    game->pointer_y = input->pointer_y;
    game->is_touch = input->is_touch;
    game->notice_frames -= game->notice_frames > 0;
    if (game->poll_debugger) {
        game->poll_debugger();
    }
    if (game->reload_if_edited && ++game->host_frames % FRAMES_PER_POLL == 0 &&
        game->reload_if_edited(game)) {
        adventure_notify(game, TRANSLATABLE("Reloaded"));
    }
    if (input->key_pressed[HOST_KEY_F(5)]) {
        adventure_save(game);
    } else if (input->key_pressed[HOST_KEY_F(9)]) {
        adventure_load(game);
    }
    if (input->key_pressed['l']) {
        adventure_switch_language(game);
    }
}

void adventure_step(adventure *game, const host_input *input, uint32_t budget) {
    tk_world *world = game->world;
    adventure_follow_player(game, input);
    tk_set_input(world, 0, 0);
    if (!tk_skipping(world)) {
        give_input(world, input);
    }
    /* Input holds until it is set again, so a click must not begin a run of steps. */
    tk_step_skipping(world, tk_input(world, 0) ? 1 : budget);

    size_t count = 0;
    const tk_effect *effects = tk_effects(world, &count);
    for (size_t i = 0; i < count; i++) {
        speaker_play(&game->speaker, effects[i].kind);
    }
    if (!anyone_talks(world) || tk_skipping(world)) {
        speaker_babble(&game->speaker, 0, "");
    }
}
