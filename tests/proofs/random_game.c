/* A game that calls the whole C API at random. See random_game.h. */
#include "random_game.h"

#include <string.h>

enum { TASKS = 12, TIMERS = 6, SIGNALS = 3, GROUPS = 3, ENTITIES = 10, ACTORS = 3, BLOCKS = 3 };

typedef struct game_state {
    uint32_t place, moves_left, trail;
    int32_t clean_ups_owed, tweened;
    tk_task tasks[TASKS];
    tk_timer timers[TIMERS];
    tk_signal signals[SIGNALS];
    tk_group groups[GROUPS];
    tk_entity entities[ENTITIES];
    tk_actor actors[ACTORS];
    void *blocks[BLOCKS];
} game_state;

#define STATE(world) ((game_state *)tk_state(world))
#define ANY(world, array)                                                                          \
    (STATE(world)->array[pick(world, sizeof STATE(world)->array / sizeof *STATE(world)->array)])

static uint32_t pick(tk_world *world, size_t limit) {
    const random_game *game = tk_user(world);
    return (uint32_t)(fuzz_byte_at(game->input, STATE(world)->place++) % limit);
}

static bool one_in(tk_world *world, size_t odds) {
    return pick(world, odds) == odds - 1;
}

static void note(tk_world *world, uint32_t value) {
    STATE(world)->trail = tk_hash_mix(STATE(world)->trail, value);
}

static bool may_move(tk_world *world) {
    game_state *state = STATE(world);
    return state->moves_left && state->moves_left--;
}

static tk_duration any_time(tk_world *world) {
    uint32_t amount = pick(world, 40);
    uint32_t unit = pick(world, 16);
    return unit < 8 ? TK_JIFFIES(amount) : unit < 13 ? TK_MS(amount * 9) : TK_HZ(amount * 11);
}

static tk_duration perhaps_time(tk_world *world) {
    return one_in(world, 3) ? any_time(world) : (tk_duration){0};
}

static tk_vec any_vec(tk_world *world) {
    tk_fixed scale = one_in(world, 32) ? 255 * TK_FIXED_ONE : TK_FIXED_ONE / 2;
    tk_fixed x = ((int32_t)pick(world, 256) - 128) * scale;
    return (tk_vec){x, ((int32_t)pick(world, 256) - 128) * scale};
}

static tk_spot any_spot(tk_world *world) {
    int32_t x = (int32_t)pick(world, 64);
    return (tk_spot){x, (int32_t)pick(world, 64)};
}

static tk_task perhaps_task(tk_world *world) {
    return one_in(world, 3) ? ANY(world, tasks) : (tk_task){0};
}

static tk_group perhaps_group(tk_world *world) {
    return one_in(world, 4) ? ANY(world, groups) : (tk_group){0};
}

static void make_move(tk_world *world);
static void player(tk_self *self, void *args);

static void move_once(tk_world *world, intptr_t data) {
    note(world, tk_now(world) + (uint32_t)data);
    if (may_move(world)) {
        make_move(world);
    }
}

static void clean_up(tk_world *world, intptr_t data) {
    REQUIRE(STATE(world)->clean_ups_owed-- > 0);
    move_once(world, data);
}

static bool coin_toss(tk_world *world, void *data) {
    (void)data;
    return one_in(world, 4);
}

static bool on_contact(tk_world *world, tk_entity hitter, tk_entity target) {
    move_once(world, (intptr_t)hitter.slot - (intptr_t)target.slot);
    return !one_in(world, 4);
}

/* Here and below, each roll has a statement of its own, since C does not order arguments. */
static tk_task_def any_task_def(tk_world *world) {
    tk_task_def def = {.fn = player, .name = "player"};
    def.priority = (int)pick(world, 3) - 1;
    def.joinable = one_in(world, 8);
    def.group = perhaps_group(world);
    def.time_limit = perhaps_time(world);
    return def;
}

static tk_tween_def any_tween(tk_world *world) {
    tk_tween_def def = {.property = (tk_property)pick(world, TK_PROPERTY_OPACITY + 1)};
    def.position = any_vec(world);
    def.value = one_in(world, 2) ? def.position.x : (int32_t)pick(world, 256);
    def.duration = any_time(world);
    def.ease = (tk_ease)pick(world, TK_EASE_IN_OUT_BOUNCE + 1);
    def.relative = one_in(world, 2);
    def.bounce = one_in(world, 4);
    return def;
}

static tk_path any_path(tk_world *world, tk_vec points[3]) {
    for (int i = 0; i < 3; i++) {
        points[i] = any_vec(world);
    }
    uint32_t bits = pick(world, 256);
    tk_fixed speed = (tk_fixed)pick(world, 256) * 8 * TK_FIXED_ONE;
    return (tk_path){points,   (uint16_t)(bits >> 6), speed, bits & 1, bits & 2, bits & 4, bits & 8,
                     bits & 16};
}

static void start_timer(tk_world *world) {
    tk_timer_def def = {.handler = move_once, .delay = any_time(world)};
    def.period = perhaps_time(world);
    def.owner = perhaps_task(world);
    def.group = perhaps_group(world);
    def.once_per_step = one_in(world, 4);
    tk_timer *timer = &ANY(world, timers);
    tk_timer_cancel(world, *timer);
    *timer = tk_timer_start(world, &def);
}

static void make_task_move(tk_world *world) {
    tk_task *task = &ANY(world, tasks);
    tk_signal *signal = &ANY(world, signals);
    tk_task_def def;
    switch (pick(world, 12)) {
    case 0:
        tk_dismiss(world, *task);
        break;
    case 1:
        tk_kill(world, *task);
        break;
    case 2:
        note(world, tk_send(world, *task, 1));
        break;
    case 3:
        tk_task_set_time_limit(world, *task, any_time(world));
        break;
    case 4:
        tk_signal_emit(world, *signal, 2);
        break;
    case 5:
        if (tk_signal_alive(world, *signal)) {
            tk_signal_destroy(world, *signal);
        } else {
            tk_signal made = tk_signal_create_owned(world, perhaps_task(world));
            *signal = TK_IS_NONE(made) ? *signal : made;
        }
        break;
    default:
        if (!tk_task_alive(world, *task)) {
            def = any_task_def(world);
            def.parent = perhaps_task(world);
            *task = tk_spawn(world, &def);
        }
    }
}

static void change_group(tk_world *world) {
    tk_group *group = &ANY(world, groups);
    uint32_t choice = pick(world, 8);
    if (!tk_group_alive(world, *group)) {
        tk_group made = tk_group_create(world, &(tk_group_def){.persistent = choice & 1});
        *group = TK_IS_NONE(made) ? *group : made;
    } else if (choice == 0) {
        tk_group_destroy(world, *group);
    } else if (choice < 3) {
        tk_group_pause(world, *group);
    } else if (choice < 6) {
        tk_group_resume(world, *group);
    } else {
        uint32_t speed = pick(world, 16);
        tk_group_set_speed(world, *group, 1 + speed / 4, 1 + speed % 4);
    }
}

static void change_scene(tk_world *world) {
    static const tk_scene_def scene = {"scene",   move_once, move_once, move_once,
                                       move_once, 0,         player};
    uint32_t choice = pick(world, 16);
    if (choice == 1) {
        tk_scene_change(world, &scene);
    } else if (choice == 2) {
        tk_scene_push(world, &scene);
    } else if (choice > 12) {
        tk_scene_pop(world);
    }
}

static void change_block(tk_world *world) {
    void **block = &ANY(world, blocks);
    size_t size = pick(world, 256);
    if (size < 64) {
        tk_free(world, *block);
        *block = NULL;
    } else {
        void *moved = tk_realloc(world, *block, size);
        *block = moved ? memset(moved, 0xFF, size) : *block;
    }
}

static void make_world_move(tk_world *world) {
    tk_timer timer = ANY(world, timers);
    uint32_t number = pick(world, 8);
    switch (pick(world, 14)) {
    case 0:
        note(world, tk_timer_cancel(world, timer));
        break;
    case 1:
        note(world, number & 1 ? tk_timer_pause(world, timer) : tk_timer_resume(world, timer));
        break;
    case 2:
        tk_post(world, (int)number - 4, move_once, 3);
        break;
    case 3:
        tk_call_on_host(world, move_once, 4);
        break;
    case 4:
        change_block(world);
        break;
    case 5:
        change_scene(world);
        break;
    case 6:
        number ? tk_effect_emit(world, 1, 2) : tk_timers_reset(world);
        break;
    case 7:
        number ? (void)tk_beat_start(world, any_time(world), number) : tk_beat_stop(world);
        break;
    case 8:
    case 9:
        start_timer(world);
        break;
    default:
        change_group(world);
    }
}

static void create_entity(tk_world *world, tk_entity *entity) {
    tk_entity_def def = {.size = {24, 24}, .damage = 1, .score = 1, .position = any_vec(world)};
    def.velocity = any_vec(world);
    def.flags = one_in(world, 2) ? 1U << pick(world, 11) : 0;
    def.kind = (uint16_t)(1U << pick(world, 2));
    def.hits = (uint16_t)pick(world, 4);
    def.power = (int16_t)pick(world, 4);
    def.owner = perhaps_task(world);
    def.lifetime = one_in(world, 8) ? any_time(world) : (tk_duration){0};
    def.parent = one_in(world, 4) ? ANY(world, entities) : (tk_entity){0};
    def.group = perhaps_group(world);
    *entity = tk_entity_create(world, &def);
}

static void animate(tk_world *world, tk_entity entity) {
    tk_animation animation = {.count = (uint16_t)pick(world, 5)};
    animation.rate = any_time(world);
    animation.play = (tk_play)pick(world, TK_PLAY_VANISH + 1);
    tk_animate(world, entity, one_in(world, 8) ? NULL : &animation);
}

static void make_entity_move(tk_world *world) {
    tk_entity *place = &ANY(world, entities);
    tk_entity entity = *place;
    tk_vec vec = any_vec(world);
    uint32_t number = pick(world, 11);
    if (!tk_entity_alive(world, entity) && number) {
        create_entity(world, place);
        return;
    }
    tk_vec points[3];
    tk_tween_def tween;
    tk_path path;
    switch (pick(world, 16)) {
    case 0:
        number & 1 ? tk_entity_kill(world, entity) : tk_entity_remove(world, entity);
        break;
    case 1:
        tk_entity_attach(world, entity, ANY(world, entities), vec);
        break;
    case 2:
        tk_entity_detach(world, entity);
        break;
    case 3:
        tk_entity_set_flags(world, entity, 1U << number, vec.x > 0);
        break;
    case 4:
        tk_entity_damage(world, entity, 1, 0);
        break;
    case 5:
        (number & 1 ? tk_entity_set_position : tk_entity_teleport)(world, entity, vec);
        break;
    case 6:
        (number & 1 ? tk_entity_set_velocity : tk_entity_set_acceleration)(world, entity, vec);
        break;
    case 7:
        number & 1 ? tk_entity_set_climb(world, entity, vec.x, vec.y)
                   : (void)tk_entity_set_drag(world, entity, vec.x);
        break;
    case 8:
        tween = any_tween(world);
        tk_tween_start(world, entity, &tween);
        break;
    case 9:
        tk_tween_stop(world, entity, (tk_property)number);
        break;
    case 10:
        path = any_path(world, points);
        tk_path_start(world, entity, &path);
        break;
    case 11:
        animate(world, entity);
        break;
    case 12:
        tk_entity_set_kind(world, entity, number & 3, number >> 2);
        break;
    case 13:
        number & 1 ? tk_entity_hold_asset(world, entity, number)
                   : tk_entity_set_layer(world, entity, (int)number);
        break;
    case 14:
        tk_set_contact_handler(world, number & 1 ? on_contact : NULL);
        break;
    default:
        tk_set_field(world, (tk_box){-60, -60, (int16_t)(number * 20), 120});
    }
}

static void make_stage_move(tk_world *world) {
    tk_actor *actor = &ANY(world, actors);
    tk_spot spot = any_spot(world);
    int32_t number = (int32_t)pick(world, 5);
    if (!tk_actor_alive(world, *actor) && number) {
        *actor = tk_actor_create(world, &(tk_actor_def){"actor", spot, .speed = 300 * TK_FIXED_ONE,
                                                        .group = perhaps_group(world)});
        return;
    }
    switch (pick(world, 10)) {
    case 0:
        tk_actor_remove(world, *actor);
        break;
    case 1:
        tk_actor_place(world, *actor, spot);
        break;
    case 2:
        tk_actor_set_speed(world, *actor, spot.x * 9 * TK_FIXED_ONE);
        break;
    case 3:
        note(world, tk_actor_start_walk(world, *actor, (tk_goal){0, spot, number & 1}));
        break;
    case 4:
        number & 1 ? tk_actor_stop(world, *actor) : tk_actor_hush(world, *actor);
        break;
    case 5:
        note(world, tk_actor_start_line(world, *actor, "a line"));
        break;
    case 6:
        note(world, tk_walkbox_remove(world, number));
        break;
    case 7:
        number == 0   ? tk_input_skip(world)
        : number == 1 ? tk_input_next_line(world)
                      : tk_input_pick(world, 0);
        break;
    default:
        tk_walkbox_set(world, number, spot.x - 20, spot.y - 20, spot.x + 20, spot.y + 20);
    }
}

static void make_move(tk_world *world) {
    static void (*const kinds[])(tk_world * world) = {make_task_move,   make_task_move,
                                                      make_world_move,  make_entity_move,
                                                      make_entity_move, make_stage_move};
    kinds[pick(world, sizeof kinds / sizeof *kinds)](world);
}

static bool gather(tk_self *self, tk_world *world) {
    tk_task_def defs[2];
    size_t winner = 0;
    defs[0] = any_task_def(world);
    defs[1] = any_task_def(world);
    size_t count = pick(world, 3);
    switch (pick(world, 4)) {
    case 0:
        return tk_all(self, defs, count);
    case 1:
        return tk_race(self, defs, count, &winner);
    case 2:
        return tk_race_dismissing(self, defs, count, &winner);
    default:
        return tk_wave(self, &(tk_wave_def){defs[0], (uint32_t)count, any_time(world)}, NULL);
    }
}

static bool wait_on_a_layer(tk_self *self, tk_world *world) {
    static const char *const options[] = {"yes", "no"};
    tk_entity entity = ANY(world, entities);
    tk_actor actor = ANY(world, actors);
    tk_tween_def tween = any_tween(world);
    tk_vec points[3];
    tk_path path;
    switch (pick(world, 12)) {
    case 0:
        return tk_await_hit(self, entity, 3, NULL);
    case 1:
        return tk_await_animation(self, entity);
    case 2:
        return tk_await_tween(self, entity, tween.property);
    case 3:
        return tk_tween(self, entity, &tween);
    case 4:
        return tk_tween_value(self, &STATE(world)->tweened, tween.value, tween.duration,
                              tween.ease);
    case 5:
        path = any_path(world, points);
        return tk_follow(self, entity, &path);
    case 6:
        return tween.relative ? tk_await_beat(self) : tk_await_bar(self);
    case 7:
        (void)tk_linger(self);
        return tk_why(self) == TK_DONE;
    case 8:
        return tk_walk(self, actor, (tk_goal){0, any_spot(world), tween.relative});
    case 9:
        return tk_await_walk(self, actor);
    case 10:
        return tk_say(self, actor, "");
    default:
        return tk_choose(self, options, 2, NULL);
    }
}

static bool make_wait(tk_self *self, tk_world *world) {
    if (one_in(world, 2)) {
        tk_within(self, any_time(world));
    }
    switch (pick(world, 12)) {
    case 0:
        return tk_wait(self, any_time(world));
    case 1:
        return tk_join(self, ANY(world, tasks));
    case 2:
        return tk_await(self, ANY(world, signals), NULL);
    case 3:
        return tk_receive(self, NULL);
    case 4:
        return tk_wait_until(self, coin_toss, NULL);
    case 5:
        return gather(self, world);
    case 6:
    case 7:
    case 8:
        return wait_on_a_layer(self, world);
    default:
        return tk_next(self);
    }
}

static void make_own_move(tk_self *self, tk_world *world) {
    switch (pick(world, 10)) {
    case 0:
        tk_accept_dismissal(self);
        break;
    case 1:
        (void)tk_defer_run(self, clean_up, 5);
        break;
    case 2:
        tk_cutscene_begin(self);
        break;
    case 3:
        tk_cutscene_end(self);
        break;
    case 4:
        one_in(world, 2) ? (void)tk_asset_hold(self, 1) : (void)tk_asset_release(self, 1);
        break;
    case 5:
        tk_abort(self, 6);
    default:
        if (tk_defer(self, clean_up, 5) == TK_OK) {
            STATE(world)->clean_ups_owed++;
        }
    }
}

static void player(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    tk_task own = tk_task_of(self);
    (void)args;
    for (uint32_t kind = 1; kind; kind = pick(world, 48)) {
        if (!may_move(world)) {
            (void)tk_next(self);
        } else if (kind < 20) {
            make_move(world);
        } else if (kind < 26) {
            make_own_move(self, world);
        } else {
            bool done = make_wait(self, world);
            REQUIRE(done == (tk_why(self) == TK_DONE));
            note(world, tk_now(world) * 8 + tk_why(self));
        }
        REQUIRE(tk_task_alive(world, own) && tk_task_of(self).slot == own.slot);
    }
}

static void hear_refusal(tk_world *world, tk_status status, const char *message) {
    REQUIRE(world && status != TK_OK && *message);
    random_game *game = tk_user(world);
    if (status == TK_ERR_CAPACITY) {
        game->full_heaps += strstr(message, "raise heap_size") != NULL;
        game->full_pools += strstr(message, "raise max_") != NULL;
        REQUIRE(strstr(message, "; raise ") || strstr(message, "scene requests"));
    }
    /* The victims' handlers make no moves, because a refusal in here would go to the log. */
    if (!strstr(message, "max_effects") && one_in(world, 8) && may_move(world)) {
        uint32_t moves_left = STATE(world)->moves_left;
        STATE(world)->moves_left = 0;
        tk_kill(world, ANY(world, tasks));
        STATE(world)->moves_left = moves_left;
    }
}

static uint32_t hash_game(const void *bytes, uint32_t hash) {
    const game_state *state = bytes;
    hash = tk_hash_mix(tk_hash_mix(hash, state->place), state->trail);
    return tk_hash_mix(hash, (uint32_t)state->tweened);
}

void random_game_begin(random_game *game, tk_world_def def) {
    def.state_size = sizeof(game_state);
    def.user = game;
    def.on_error = hear_refusal;
    def.hash_state = hash_game;
    game->world = tk_world_create(&def);
}

void random_game_step(random_game *game) {
    tk_world *world = game->world;
    STATE(world)->moves_left = game->moves;
    for (uint32_t i = 0; i <= game->moves / 8; i++) {
        move_once(world, 0);
    }
    REQUIRE(tk_step(world) == TK_OK);
}

size_t random_game_clear(random_game *game) {
    tk_world *world = game->world;
    game_state *state = STATE(world);
    state->moves_left = 0;
    for (size_t i = 0; i < GROUPS; i++) {
        tk_group_destroy(world, state->groups[i]);
    }
    while (tk_scene_depth(world) > 1) {
        tk_scene_pop(world);
    }
    tk_scene_change(world, &(tk_scene_def){0});
    for (size_t i = 0; i < SIGNALS; i++) {
        tk_signal_destroy(world, state->signals[i]);
    }
    for (size_t i = 0; i < BLOCKS; i++) {
        tk_free(world, state->blocks[i]);
        state->blocks[i] = NULL;
    }
    tk_usage left = tk_world_usage(world);
    REQUIRE(!left.tasks && !left.timers && !left.jobs);
    REQUIRE(!left.signals && !left.groups && !left.entities);
    REQUIRE(state->clean_ups_owed == 0);
    return left.heap_bytes;
}

static void check_at_the_end(const tk_world *world, const tk_profile_event *event, void *state) {
    (void)world;
    REQUIRE(event->kind != TK_PROFILE_DESTROYED || ((game_state *)state)->clean_ups_owed == 0);
}

void random_game_end(random_game *game) {
    REQUIRE(tk_profiler_add(game->world, check_at_the_end, tk_state(game->world)) == TK_OK);
    tk_world_destroy(game->world);
}
