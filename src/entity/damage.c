/* An entity's power: taking damage, and being destroyed. */
#include "damage.h"

#include "action_types.h"
#include "entity_remove.h"
#include "score.h"
#include "trail.h"

#define MAX_POWER 0x7FFF

void tk_mark_destroyed(tk_world *world, tk_entity_record *entity) {
    tk_trail_write(world, entity, TK_CHANGE_JUMP);
    tk_change_state(entity, TK_IS_COLLIDABLE, TK_IS_DESTROYED);
    tk_trail_jump(world, entity, TK_JUMP_CHANGED);
    if (entity->resource.link.home) {
        tk_entity_finish(world, entity, TK_CAUSE_DESTROYED);
    }
}

void tk_remove_if_destroyed(tk_world *world, tk_entity_record *entity) {
    if ((entity->state & (TK_IS_DESTROYED | TK_IS_REMOVED)) == TK_IS_DESTROYED &&
        !entity->resource.link.home) {
        tk_entity_free(world, entity);
    }
}

static void wake_power_watches(tk_world *world, const tk_entity_record *entity) {
    TK_EACH_LINK (link, world, entity->actions) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        if ((action->channels & TK_CHANNEL_POWER) &&
            entity->power < ((const tk_power_watch *)action)->below) {
            tk_wake_all(world, &action->base.waiters, TK_DONE, 0);
        }
    }
}

int32_t tk_deal_damage(tk_world *world, tk_entity_record *entity, int32_t damage, int player) {
    TK_ASSERT(player == TK_NO_PLAYER || (player >= 0 && player < TK_PLAYER_COUNT));
    if (!damage || !entity->power || (entity->state & TK_IS_DESTROYED)) {
        return 0;
    }
    int32_t lost = damage < entity->power ? damage : entity->power;
    entity->power = (int16_t)(entity->power - lost);
    tk_change_state(entity, 0, TK_IS_HURT);
    entity->hurt_at = (uint16_t)tk_entity_now(world, entity);
    if (!entity->power) {
        if (player != TK_NO_PLAYER) {
            int32_t *score = &tk_entity_layer_of(world)->scores[player];
            *score = tk_saturated_add(*score, entity->score);
        }
        tk_mark_destroyed(world, entity);
    }
    wake_power_watches(world, entity);
    return lost;
}

tk_status tk_entity_damage(tk_world *world, tk_entity handle, int32_t damage, int player) {
    if (damage < 0) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_damage", "damage cannot be negative");
    }
    if (player != TK_NO_PLAYER && !tk_require_scorer(world, player)) {
        return TK_ERR_ARGUMENT;
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        (void)tk_deal_damage(world, entity, entity->flags & TK_FLAG_INVULNERABLE ? 0 : damage,
                             player);
        tk_remove_if_destroyed(world, entity);
    }
    return TK_OK;
}

tk_status tk_entity_set_power(tk_world *world, tk_entity handle, int32_t power) {
    if (power < 0 || power > MAX_POWER) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_power", "power must be 0 to 32767");
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity && !(entity->state & TK_IS_DESTROYED)) {
        entity->power = (int16_t)power;
        wake_power_watches(world, entity);
    }
    return TK_OK;
}

int32_t tk_entity_power(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? entity->power : 0;
}

bool tk_entity_destroyed(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity && (entity->state & TK_IS_DESTROYED);
}
