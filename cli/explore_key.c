/* What makes two situations the same to `ticklet explore`: all that a story is likely to ask
 * about, but for the time. */
#include "explore.h"

static uint32_t mix_text(uint32_t hash, const char *text) {
    for (; text && *text; text++) {
        hash = tk_hash_mix(hash, (unsigned char)*text);
    }
    return tk_hash_mix(hash, 0);
}

static uint32_t mix_spot(uint32_t hash, tk_spot spot) {
    return tk_hash_mix(tk_hash_mix(hash, (uint32_t)spot.x), (uint32_t)spot.y);
}

static uint32_t mix_floor(uint32_t hash, const tk_world *world) {
    for (int32_t box = 0; (box = tk_walkbox_next(world, box)) != 0;) {
        tk_spot corners[TK_MAX_WALKBOX_CORNERS];
        hash = tk_hash_mix(hash, (uint32_t)box);
        for (size_t i = tk_walkbox_corners(world, box, corners); i-- > 0;) {
            hash = mix_spot(hash, corners[i]);
        }
    }
    return hash;
}

/* Actors and entities are added, not mixed, since which slot each has does not matter. */
static uint32_t sum_of_actors(const tk_world *world) {
    uint32_t sum = 0;
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        tk_actor_info info = tk_actor_get(world, actor);
        uint32_t hash = mix_spot(mix_text(0, info.name), info.spot);
        sum += tk_hash_mix(tk_hash_mix(hash, (uint32_t)info.costume), info.hidden);
    }
    return sum;
}

/* Their places and frames are left out, since scenery that sways would never repeat. */
static uint32_t sum_of_entities(const tk_world *world) {
    uint32_t sum = 0;
    for (tk_entity entity = {0}; !TK_IS_NONE(entity = tk_entity_next(world, entity, 0));) {
        uint32_t hash =
            tk_hash_mix(tk_entity_sprite(world, entity), tk_entity_flags(world, entity));
        hash = tk_hash_mix(hash, (uint32_t)tk_entity_power(world, entity));
        sum += tk_hash_mix(hash, tk_entity_tag(world, entity));
    }
    return sum;
}

uint64_t situation_key(const tk_world *world, const tk_story_hasher *hasher) {
    uint32_t hash = mix_floor(mix_text(tk_scene_depth(world), tk_scene_name(world)), world);
    hash = tk_hash_mix(tk_hash_mix(hash, sum_of_actors(world)), sum_of_entities(world));
    hash = tk_hash_mix(hash, tk_world_usage(world).timers);
    for (int player = 0; player < TK_PLAYER_COUNT; player++) {
        hash = tk_hash_mix(hash, (uint32_t)tk_score(world, player));
    }
    for (size_t i = 0; i < tk_choice_count(world); i++) {
        hash = tk_hash_mix(hash, tk_choice_option(world, i) != NULL);
    }
    return tk_story_hash(hasher) + hash;
}
