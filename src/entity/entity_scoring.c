/* Reads and sets what an entity's hits do, and who scores for them. */
#include "entity_messages.h"
#include "entity_state.h"

uint32_t tk_entity_hits(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->hits : 0;
}

tk_status tk_entity_set_hit_damage(tk_world *world, tk_entity handle, int32_t damage) {
    if (damage < 0 || damage > INT16_MAX) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_hit_damage",
                         "the damage must be from 0 to 32767");
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        entity->damage = (int16_t)damage;
    }
    return TK_OK;
}

int32_t tk_entity_hit_damage(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->damage : 0;
}

tk_status tk_entity_set_player(tk_world *world, tk_entity handle, int player) {
    if (player < 0 || player >= TK_PLAYER_COUNT) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_player", "there is no such player");
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        entity->player = (uint8_t)player;
    }
    return TK_OK;
}

int tk_entity_player(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->player : 0;
}

void tk_entity_set_score(tk_world *world, tk_entity handle, int32_t score) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        entity->score = score;
    }
}

int32_t tk_entity_score(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->score : 0;
}
