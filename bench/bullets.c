/* Bullets, and entities used as bullets, against the loop that a game would write by hand: structs
 * of floats, Euler steps and a test of where each bullet ends, with no sweep. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ticklet/ticklet.h>

#include "bench.h"

enum { WIDTH = 1280, HEIGHT = 720, MARGIN = 32, RADIUS = 3, ENEMIES = 50, ROLLBACK = 8 };
enum { STEPS = 32, TARGET = 1, POWER = 32000 };
enum { ONE_PLAYER, MANY_ENEMIES, ROLLED_BACK, DRAWN, AS_ENTITIES };

typedef struct shot_def {
    int32_t x, y, speed, acceleration;
    tk_angle angle;
} shot_def;

/* Both sides get the same scene. */
static shot_def roll_shot(uint32_t *dice) {
    shot_def shot;
    shot.x = (int32_t)(bench_random(dice) % WIDTH);
    shot.y = (int32_t)(bench_random(dice) % HEIGHT);
    shot.speed = 30 + (int32_t)(bench_random(dice) % 120);
    shot.acceleration = 10 + (int32_t)(bench_random(dice) % 50);
    shot.angle = (tk_angle)bench_random(dice);
    return shot;
}

static int targets_in(const bench_params *params) {
    return params->variant == MANY_ENEMIES ? ENEMIES : 1;
}

static int16_t target_size(const bench_params *params) {
    return params->variant == MANY_ENEMIES ? 24 : 4;
}

/* The scene's first steps clear away the bullets that began inside a target. */
#define FIRST_STEPS 2

typedef struct ours {
    bench_params params;
    tk_world *world;
    size_t size;
    void *start, *ring[ROLLBACK];
    tk_bullet_sprite *sprites;
    uint32_t hash;
} ours;

static void launch_entity(tk_world *world, shot_def def) {
    tk_entity_create(
        world, &(tk_entity_def){.position = TK_VEC(def.x, def.y),
                                .velocity = tk_vec_polar(def.angle, TK_FIXED(def.speed)),
                                .acceleration = tk_vec_polar(def.angle, TK_FIXED(def.acceleration)),
                                .shape.radius = TK_FIXED(RADIUS),
                                .flags = TK_FLAG_SHOT,
                                .hits = TARGET,
                                .damage = 1});
}

static void *open_ours(const bench_params *params) {
    ours *side = bench_alloc(sizeof *side);
    uint32_t dice = 1;
    bool as_entities = params->variant == AS_ENTITIES;
    tk_world *world = tk_world_create(
        as_entities ? &(tk_world_def){.frame = TK_HZ(60), .max_entities = params->size + 1}
                    : &(tk_world_def){.frame = TK_HZ(60), .max_bullets = params->size});
    bench_require(world != NULL, "a world");
    tk_set_field(world, (tk_box){0, 0, WIDTH, HEIGHT});
    for (int i = 0; i < targets_in(params); i++) {
        shot_def def = roll_shot(&dice);
        tk_entity_create(world, &(tk_entity_def){.position = TK_VEC(def.x, def.y),
                                                 .velocity = tk_vec_polar(def.angle, TK_FIXED(30)),
                                                 .size = {target_size(params), target_size(params)},
                                                 .flags = TK_FLAG_ROAMING,
                                                 .kind = TARGET,
                                                 .power = POWER});
    }
    for (uint32_t i = 0; as_entities && i < params->size; i++) {
        launch_entity(world, roll_shot(&dice));
    }
    tk_bullet_type type =
        as_entities ? 0
                    : tk_bullet_type_define(world, &(tk_bullet_type_def){.name = "shot",
                                                                         .radius = TK_FIXED(RADIUS),
                                                                         .hits = TARGET,
                                                                         .damage = 1});
    for (uint32_t i = 0; type && i < params->size; i++) {
        shot_def def = roll_shot(&dice);
        tk_bullet_motion motion = {.acceleration = TK_FIXED(def.acceleration)};
        tk_bullets_fire(world, &(tk_volley_def){type, TK_VEC(def.x, def.y), def.angle,
                                                .speed = TK_FIXED(def.speed), .motion = &motion});
    }
    for (int step = 0; step < FIRST_STEPS; step++) {
        tk_step(world);
    }
    *side = (ours){.params = *params, .world = world, .size = tk_snapshot_size(world)};
    side->start = bench_map(side->size);
    bench_require(tk_snapshot(world, side->start, side->size) == TK_OK, "a snapshot");
    for (int i = 0; i < ROLLBACK; i++) {
        side->ring[i] = bench_map(side->size);
    }
    side->sprites = bench_map(params->size * sizeof *side->sprites);
    return side;
}

static void rewind_ours(void *state) {
    const ours *side = state;
    bench_require(tk_restore(side->world, side->start, side->size) == TK_OK, "a restore");
}

static void step_ours(void *state) {
    const ours *side = state;
    for (int step = 0; step < STEPS; step++) {
        tk_step(side->world);
        if (side->params.variant == DRAWN) {
            tk_bullet_draw_list(side->world, NULL, side->sprites, side->params.size);
        }
    }
}

static void roll_back_ours(void *state) {
    ours *side = state;
    for (uint32_t frame = 0; frame < side->params.repeats; frame++) {
        rewind_ours(side);
        for (int step = 0; step < ROLLBACK; step++) {
            tk_step(side->world);
            bench_require(tk_snapshot(side->world, side->ring[step], side->size) == TK_OK,
                          "a snapshot");
        }
        side->hash += tk_hash(side->world);
    }
}

/* The sides round differently, so each checks only that it kept most of its bullets. */
static uint64_t check_survivors(uint32_t count, const bench_params *params) {
    bench_require(count < params->size || params->variant == ROLLED_BACK, "bullets that end");
    bench_require(count > params->size / 4 * 3, "bullets that fly on");
    return count;
}

static uint64_t close_ours(void *state) {
    ours *side = state;
    uint64_t count = check_survivors(side->params.variant == AS_ENTITIES
                                         ? tk_world_usage(side->world).entities - 1
                                         : tk_bullets_count(side->world, NULL),
                                     &side->params);
    tk_world_destroy(side->world);
    bench_unmap(side->start, side->size);
    for (int i = 0; i < ROLLBACK; i++) {
        bench_unmap(side->ring[i], side->size);
    }
    bench_unmap(side->sprites, side->params.size * sizeof *side->sprites);
    free(side);
    return count;
}

/* It has only what this scene needs, which is 32 bytes. */
typedef struct plain_bullet {
    float x, y, vx, vy, ax, ay, radius;
    uint16_t sprite, damage;
} plain_bullet;

typedef struct plain_target {
    float x, y, vx, vy;
    int32_t power;
} plain_target;

typedef struct plain_game {
    uint32_t count, target_count;
    float half_size;
    plain_target targets[ENEMIES];
    _Alignas(64) plain_bullet bullets[];
} plain_game;

typedef struct plain_sprite {
    float x, y;
    uint32_t sprite;
} plain_sprite;

typedef struct plain {
    bench_params params;
    size_t size;
    plain_game *game, *start, *ring[ROLLBACK];
    plain_sprite *sprites;
    uint64_t hash;
} plain;

static inline plain_target *target_hit(plain_game *game, float x, float y, float reach,
                                       uint32_t count) {
    for (plain_target *target = game->targets; target < game->targets + count; target++) {
        if ((x - target->x) * (x - target->x) + (y - target->y) * (y - target->y) < reach * reach) {
            return target;
        }
    }
    return NULL;
}

static inline void step_plain_game(plain_game *game, uint32_t targets) {
    const float dt = 1.0F / 60;
    for (uint32_t i = 0; i < targets; i++) {
        game->targets[i].x += game->targets[i].vx * dt;
        game->targets[i].y += game->targets[i].vy * dt;
    }
    const float half_size = game->half_size;
    plain_bullet *end = game->bullets + game->count;
    for (plain_bullet *bullet = game->bullets; bullet < end;) {
        float vx = bullet->vx += bullet->ax * dt;
        float vy = bullet->vy += bullet->ay * dt;
        float x = bullet->x + vx * dt;
        float y = bullet->y + vy * dt;
        plain_target *target = target_hit(game, x, y, half_size + bullet->radius, targets);
        if (target) {
            target->power -= bullet->damage;
        }
        if (target || x < -MARGIN || x >= WIDTH + MARGIN || y < -MARGIN || y >= HEIGHT + MARGIN) {
            *bullet = *--end;
        } else {
            bullet->x = x;
            bullet->y = y;
            bullet++;
        }
    }
    game->count = (uint32_t)(end - game->bullets);
}

/* The count of targets is a constant in each loop, as it is in a game with one player. */
static void step_plain_once(plain_game *game) {
    if (game->target_count == 1) {
        step_plain_game(game, 1);
    } else {
        step_plain_game(game, ENEMIES);
    }
}

static size_t size_of_game(const plain_game *game) {
    return sizeof *game + game->count * sizeof *game->bullets;
}

static void *open_plain(const bench_params *params) {
    plain *side = bench_alloc(sizeof *side);
    uint32_t dice = 1;
    side->params = *params;
    side->size = sizeof(plain_game) + params->size * sizeof(plain_bullet);
    plain_game *game = side->start = bench_map(side->size);
    game->count = params->size;
    game->target_count = (uint32_t)targets_in(params);
    game->half_size = (float)target_size(params) / 2;
    for (uint32_t i = 0; i < game->target_count + game->count; i++) {
        shot_def def = roll_shot(&dice);
        float x = (float)tk_cos(def.angle) / TK_FIXED_ONE;
        float y = (float)tk_sin(def.angle) / TK_FIXED_ONE;
        float speed = (float)def.speed;
        float gain = (float)def.acceleration;
        if (i < game->target_count) {
            game->targets[i] = (plain_target){(float)def.x, (float)def.y, 30 * x, 30 * y, POWER};
        } else {
            game->bullets[i - game->target_count] = (plain_bullet){
                (float)def.x, (float)def.y, speed * x, speed * y, gain * x, gain * y, RADIUS, 0, 1};
        }
    }
    for (int step = 0; step < FIRST_STEPS; step++) {
        step_plain_once(game);
    }
    side->game = bench_map(side->size);
    for (int i = 0; i < ROLLBACK; i++) {
        side->ring[i] = bench_map(side->size);
    }
    side->sprites = bench_map(params->size * sizeof *side->sprites);
    return side;
}

static void rewind_plain(void *state) {
    const plain *side = state;
    memcpy(side->game, side->start, size_of_game(side->start));
}

static void step_plain(void *state) {
    const plain *side = state;
    for (int step = 0; step < STEPS; step++) {
        step_plain_once(side->game);
        for (uint32_t i = 0; side->params.variant == DRAWN && i < side->game->count; i++) {
            const plain_bullet *bullet = &side->game->bullets[i];
            side->sprites[i] = (plain_sprite){bullet->x, bullet->y, bullet->sprite};
        }
    }
}

/* Four independent lanes of 64 bits, as in the quickest hashes that need no SIMD. */
static uint64_t hash_plain_game(const plain_game *game) {
    uint64_t lanes[4] = {0};
    for (uint32_t i = 0; i < game->count; i++) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++) {
            uint64_t word;
            memcpy(&word, (const char *)&game->bullets[i] + lane * sizeof word, sizeof word);
            word = (lanes[lane] ^ word) * 0x9E3779B97F4A7C15U;
            lanes[lane] = word << 31 | word >> 33;
        }
    }
    return lanes[0] ^ lanes[1] ^ lanes[2] ^ lanes[3];
}

static void roll_back_plain(void *state) {
    plain *side = state;
    for (uint32_t frame = 0; frame < side->params.repeats; frame++) {
        rewind_plain(side);
        for (int step = 0; step < ROLLBACK; step++) {
            step_plain_once(side->game);
            memcpy(side->ring[step], side->game, size_of_game(side->game));
        }
        side->hash += hash_plain_game(side->game);
    }
}

static uint64_t close_plain(void *state) {
    plain *side = state;
    uint64_t count = check_survivors(side->game->count, &side->params);
    bench_unmap(side->game, side->size);
    bench_unmap(side->start, side->size);
    for (int i = 0; i < ROLLBACK; i++) {
        bench_unmap(side->ring[i], side->size);
    }
    bench_unmap(side->sprites, side->params.size * sizeof *side->sprites);
    free(side);
    return count;
}

static void compare_bullets(int variant, const char *work, double target) {
    bool rolls = variant == ROLLED_BACK;
    const bench_side ticklet = {"Ticklet", open_ours, rewind_ours,
                                rolls ? roll_back_ours : step_ours, close_ours};
    const bench_side loop = {rolls ? "plain loop and memcpy" : "plain loop", open_plain,
                             rewind_plain, rolls ? roll_back_plain : step_plain, close_plain};
    for (uint32_t size = 1000; size <= 100000; size *= 10) {
        char title[64];
        uint32_t repeats = rolls ? 100000 / size : STEPS;
        snprintf(title, sizeof title, "%s, %s, %s", variant == AS_ENTITIES ? "Entities" : "Bullets",
                 bench_count_name(size), work);
        bench_compare(&(bench_row){title,
                                   rolls ? "bullet" : "move",
                                   {size, repeats, variant},
                                   (double)size * repeats,
                                   {&ticklet, &loop},
                                   target,
                                   true});
    }
}

void bench_bullets(void) {
    compare_bullets(ONE_PLAYER, "one player", 1.5);
    compare_bullets(MANY_ENEMIES, "50 enemies", 4);
    compare_bullets(ROLLED_BACK, "a frame of rollback", 0.8);
    compare_bullets(DRAWN, "a step and a draw list", 0);
    compare_bullets(AS_ENTITIES, "accelerating, one player", 0.1);
    if (bench_wanted("Bullets, bytes for each")) {
        size_t few = tk_world_memory_size(&(tk_world_def){.max_bullets = 1000});
        size_t many = tk_world_memory_size(&(tk_world_def){.max_bullets = 101000});
        bench_size("Bullets, bytes for each", (double)(many - few) / 100000, 64);
    }
}
