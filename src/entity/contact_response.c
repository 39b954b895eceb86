/* What happens once two entities have touched: the game's handler is asked, damage is dealt,
 * shots are spent, and waiting tasks are woken. */
#include "contact_response.h"
#include "core/task/fiber.h"
#include "damage.h"
#include "hit_wait.h"

static bool contact_allowed(tk_world *world, const tk_entity_record *hitter,
                            const tk_entity_record *target) {
    tk_contact_handler *handler = tk_entity_layer_of(world)->on_contact;
    if (!handler) {
        return true;
    }
    tk_entity a = tk_entity_handle(hitter);
    tk_entity b = tk_entity_handle(target);
    tk_context outer = tk_enter_group(world, hitter->group);
    bool allowed = handler(world, a, b);
    world->context = outer;
    return allowed && tk_find_entity(world, a) && tk_find_entity(world, b);
}

static void settle_contact(tk_world *world, tk_entity_record *hitter, tk_entity_record *target) {
    TK_ASSERT(hitter != target);
    bool mutual = (target->hits & hitter->kind) != 0;
    int32_t target_lost = tk_deal_damage(world, target, hitter->damage, hitter->player);
    int32_t hitter_lost =
        mutual ? tk_deal_damage(world, hitter, target->damage, target->player) : 0;
    if (hitter->flags & TK_FLAG_SHOT) {
        tk_mark_destroyed(world, hitter);
    }
    if (mutual && (target->flags & TK_FLAG_SHOT)) {
        tk_mark_destroyed(world, target);
    }
    tk_notify_hit_waits(world, target, hitter, target_lost);
    tk_notify_hit_waits(world, hitter, target, hitter_lost);
    tk_remove_if_destroyed(world, target);
    tk_remove_if_destroyed(world,
                           hitter); /* if it was removed with the target, its state is zero */
}

void tk_settle_contacts(tk_world *world, tk_entity_record *hitter, const tk_candidate *contact,
                        const tk_candidate *end) {
    for (; contact < end; contact++) {
        tk_entity_record *target = tk_at(world, contact->entity);
        /* An earlier contact may have destroyed or removed either of them. */
        if ((hitter->state & target->state & TK_IS_COLLIDABLE) &&
            contact_allowed(world, hitter, target)) {
            settle_contact(world, hitter, target);
        }
    }
}

tk_status tk_set_contact_handler(tk_world *world, tk_contact_handler *handler) {
    tk_entity_state *layer = tk_entity_layer_require(world, "tk_set_contact_handler");
    if (!layer) {
        return TK_ERR_CAPACITY;
    }
    layer->on_contact = handler;
    return TK_OK;
}
