/* Damage, score, and waiting for a hit. */
#include "damage.h"

#include "action_types.h"
#include "entity_action.h"

#define MAX_POWER 0x7FFF
#define MAX_SCORE 0x7FFFFFFF

static int32_t saturated_sum(int32_t a, int32_t b) {
    if (b > 0 ? a > MAX_SCORE - b : a < -MAX_SCORE - 1 - b) {
        return b > 0 ? MAX_SCORE : -MAX_SCORE - 1;
    }
    return a + b;
}

/* One with no owner stays until bury, so that those who wait can hear of the blow. */
static void mark_destroyed(tk_world *world, tk_entity_record *entity) {
    tk_change_state(entity, TK_IS_COLLIDABLE, TK_IS_DESTROYED);
    if (entity->resource.link.home) {
        tk_entity_finish(world, entity, TK_CAUSE_DESTROYED);
    }
}

static void remove_if_destroyed(tk_world *world, tk_entity_record *entity) {
    if ((entity->state & TK_IS_DESTROYED) && !entity->resource.link.home) {
        tk_entity_free(world, entity);
    }
}

/* Returns the power that it lost. */
static int32_t deal_damage(tk_world *world, tk_entity_record *entity, int32_t damage, int player) {
    if (!damage || !entity->power || (entity->flags & TK_FLAG_INVULNERABLE) ||
        (entity->state & TK_IS_DESTROYED)) {
        return 0;
    }
    int32_t lost = damage < entity->power ? damage : entity->power;
    entity->power = (int16_t)(entity->power - lost);
    tk_change_state(entity, 0, TK_IS_HURT);
    entity->hurt_at = (uint16_t)tk_entity_now(world, entity);
    if (!entity->power) {
        if (player != TK_NO_PLAYER) {
            int32_t *score = &tk_entity_layer_of(world)->scores[player];
            *score = saturated_sum(*score, entity->score);
        }
        mark_destroyed(world, entity);
    }
    return lost;
}

static void notify_hit_waits(tk_world *world, const tk_entity_record *entity,
                             const tk_entity_record *other, int32_t lost) {
    TK_EACH_LINK (link, world, entity->actions) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        tk_hit_watch *watch = action->channels & TK_CHANNEL_HITS ? (tk_hit_watch *)action : NULL;
        if (!watch || (watch->kinds && !(watch->kinds & other->kind))) {
            continue;
        }
        if (watch->hit.count++ == 0) {
            watch->hit.other = tk_entity_handle(other);
            watch->hit.kind = other->kind;
            watch->hit.tag = other->tag;
            tk_wake_all(world, &action->base.waiters, TK_DONE, 0);
        }
        watch->hit.damage = saturated_sum(watch->hit.damage, lost);
    }
}

void tk_settle_contact(tk_world *world, tk_entity_record *hitter, tk_entity_record *target) {
    bool mutual = (target->hits & hitter->kind) != 0;
    int32_t target_lost = deal_damage(world, target, hitter->damage, hitter->player);
    int32_t hitter_lost = mutual ? deal_damage(world, hitter, target->damage, target->player) : 0;
    if (hitter->flags & TK_FLAG_SHOT) {
        mark_destroyed(world, hitter);
    }
    if (mutual && (target->flags & TK_FLAG_SHOT)) {
        mark_destroyed(world, target);
    }
    notify_hit_waits(world, target, hitter, target_lost);
    notify_hit_waits(world, hitter, target, hitter_lost);
    remove_if_destroyed(world, target);
    remove_if_destroyed(world, hitter); /* if it went with the target, its state is clear */
}

static bool require_scorer(const tk_world *world, int player) {
    if (player < 0 || player >= TK_PLAYER_COUNT) {
        tk_refuse(world, TK_E_PLAYER, player, TK_PLAYER_COUNT - 1);
        return false;
    }
    return true;
}

tk_status tk_entity_damage(tk_world *world, tk_entity handle, int32_t damage, int player) {
    if (damage < 0) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_damage", "damage cannot be negative");
    }
    if (player != TK_NO_PLAYER && !require_scorer(world, player)) {
        return TK_ERR_ARGUMENT;
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        (void)deal_damage(world, entity, damage, player);
        remove_if_destroyed(world, entity);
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

int32_t tk_score(const tk_world *world, int player) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    return require_scorer(world, player) && layer ? layer->scores[player] : 0;
}

static tk_status change_score(tk_world *world, int player, int32_t points, bool add,
                              const char *call) {
    if (!require_scorer(world, player)) {
        return TK_ERR_ARGUMENT;
    }
    tk_entity_state *layer = tk_entity_layer_require(world, call);
    if (!layer) {
        return TK_ERR_CAPACITY;
    }
    layer->scores[player] = saturated_sum(add ? layer->scores[player] : 0, points);
    return TK_OK;
}

tk_status tk_set_score(tk_world *world, int player, int32_t score) {
    return change_score(world, player, score, false, "tk_set_score");
}

tk_status tk_add_score(tk_world *world, int player, int32_t points) {
    return change_score(world, player, points, true, "tk_add_score");
}

static void report_hit(const tk_entity_action *action, tk_entity_wait_result *result) {
    result->hit = ((const tk_hit_watch *)action)->hit;
}

static void visit_hit_watch(const tk_world *world, const tk_entity_action *action,
                            tk_state_visitor *out) {
    const tk_hit_watch *watch = (const tk_hit_watch *)action;
    (void)world;
    tk_visit_field(out, "kinds", watch->kinds);
    tk_visit_field(out, "hit by", watch->hit.other.slot);
    tk_visit_field(out, "hits", watch->hit.count);
    tk_visit_field(out, "damage", (uint32_t)watch->hit.damage);
}

const tk_entity_action_kind tk_hit_watch_kind = {
    .name = "wait for a hit", .report = report_hit, .visit = visit_hit_watch};

void tk_begin_await_hit(tk_task_record *task, tk_entity handle, uint32_t kinds) {
    static const char call[] = "tk_await_hit";
    tk_entity_record *entity = tk_wait_find_entity(task, handle, tk_kind_fault(0, kinds), call);
    if (entity && (entity->state & TK_IS_DESTROYED)) {
        tk_begin_settled(task, TK_GONE, call); /* it will never be hit again */
        return;
    }
    tk_hit_watch *watch = entity ? tk_wait_take_action(task, sizeof *watch, call) : NULL;
    if (watch) {
        watch->kinds = kinds;
        tk_entity_action_start(task->self->world, &watch->action, &tk_hit_watch_kind, entity,
                               TK_CHANNEL_HITS);
        tk_wait_for_own_action(task, &watch->action, call);
    }
}

bool tk_await_hit(tk_self *self, tk_entity entity, uint32_t kinds, tk_hit *hit) {
    tk_task_record *task = tk_waiter(self, "tk_await_hit");
    if (!task) {
        return false;
    }
    tk_entity_wait_result result;
    tk_begin_await_hit(task, entity, kinds);
    bool done = tk_finish_entity_wait(task, &result);
    if (done && hit) {
        *hit = result.hit;
    }
    return done;
}
