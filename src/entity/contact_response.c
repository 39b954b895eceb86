/* What happens once two entities have touched: the game's handler is asked, damage is dealt,
 * shots are spent, and waiting tasks are woken. */
#include "contact_response.h"
#include "core/state/guard.h"
#include "core/state/rules.h"
#include "core/task/fiber.h"
#include "damage.h"
#include "entity_remove.h"
#include "hit_wait.h"
#include "narrow_phase.h"

#if TK_BARE_METAL
#define ask_handler(world, handler, a, b) (handler)(world, a, b)
#else
typedef struct contact_question {
    tk_contact_handler *handler;
    tk_entity a, b;
    bool allowed;
} contact_question;

static void answer_question(tk_world *world, intptr_t data) {
    contact_question *question = (contact_question *)data;
    question->allowed = question->handler(world, question->a, question->b);
}

/* A handler that throws has not allowed the contact. */
static bool ask_handler(tk_world *world, tk_contact_handler *handler, tk_entity a, tk_entity b) {
    contact_question question = {handler, a, b, false};
    tk_call_handler(world, answer_question, (intptr_t)&question, "the contact handler");
    return question.allowed;
}
#endif

/* An entity that was removed after the contact is put back while the handler runs. */
static bool contact_allowed(tk_world *world, tk_entity_record *hitter, tk_entity_record *target) {
    tk_contact_handler *handler = tk_entity_layer_of(world)->on_contact;
    if (!handler) {
        return true;
    }
    tk_entity a = tk_entity_handle(hitter);
    tk_entity b = tk_entity_handle(target);
    bool hitter_removed = (hitter->state & TK_IS_REMOVED) && tk_entity_put_back(world, hitter);
    bool target_removed = (target->state & TK_IS_REMOVED) && tk_entity_put_back(world, target);
    /* A removed entity waits in the persistent group, but what the handler makes must not. */
    tk_ref group = !hitter_removed   ? hitter->group
                   : !target_removed ? target->group
                                     : tk_top_scene(world)->group;
    tk_context outer = tk_enter_group(world, group);
    bool allowed = ask_handler(world, handler, a, b);
    world->context = outer;
    bool hitter_remains = tk_find_entity(world, a) != NULL;
    bool target_remains = tk_find_entity(world, b) != NULL;
    if (hitter_removed && hitter_remains) {
        tk_entity_set_aside(world, hitter);
    }
    if (target_removed && target_remains) {
        tk_entity_set_aside(world, target);
    }
    return allowed && hitter_remains && target_remains;
}

/* Its flags at the time of the contact, with what contact handlers have changed since. */
static unsigned flags_in_contact(const tk_entity_record *entity, const tk_party *party) {
    return (entity->flags & ~party->changed) | (party->flags & party->changed);
}

static int32_t hurt(tk_world *world, tk_entity_record *victim, const tk_party *party,
                    const tk_entity_record *by) {
    return flags_in_contact(victim, party) & TK_FLAG_INVULNERABLE
               ? 0
               : tk_deal_damage(world, victim, by->damage, by->player);
}

static void settle_contact(tk_world *world, tk_entity_record *hitter, tk_entity_record *target,
                           tk_contact *contact) {
    TK_ASSERT(hitter != target);
    if (!tk_has_rule(world, TK_RULE_EXACT_CONTACTS)) {
        contact->mutual = (target->hits & hitter->kind) != 0;
        contact->hitter.kind = hitter->kind;
        contact->target.kind = target->kind;
    }
    int32_t target_lost = hurt(world, target, &contact->target, hitter);
    int32_t hitter_lost = contact->mutual ? hurt(world, hitter, &contact->hitter, target) : 0;
    if (flags_in_contact(hitter, &contact->hitter) & TK_FLAG_SHOT) {
        tk_mark_destroyed(world, hitter);
    }
    if (contact->mutual && (flags_in_contact(target, &contact->target) & TK_FLAG_SHOT)) {
        tk_mark_destroyed(world, target);
    }
    tk_notify_hit_waits(world, target, hitter, contact->hitter.kind, target_lost);
    if (tk_entity_layer_of(world)->contact) { /* a wait sees it from the other side */
        contact->where.normal = tk_vec_sub(tk_vec_of(0, 0), contact->where.normal);
    }
    tk_notify_hit_waits(world, hitter, target, contact->target.kind, hitter_lost);
    tk_remove_if_destroyed(world, target);
    tk_remove_if_destroyed(world, hitter); /* if it went with the target, its state is zero */
}

/* An earlier contact, or its handler, may have destroyed, removed or changed either entity. */
static bool still_stands(const tk_world *world, const tk_entity_record *hitter,
                         const tk_entity_record *target, const tk_contact *contact) {
    return (hitter->state & target->state & TK_IS_COLLIDABLE) &&
           !(tk_has_rule(world, TK_RULE_EXACT_CONTACTS) &&
             tk_shot_passes_through(flags_in_contact(hitter, &contact->hitter),
                                    flags_in_contact(target, &contact->target)));
}

static void settle_batch(tk_world *world, tk_contact_queue *queue) {
    tk_entity_state *layer = tk_entity_layer_of(world);
    bool located = layer->geometry != NULL; /* a handler may bring it, too late for these */
    const tk_bullet_hooks *bullets = layer->bullet_hooks;
    tk_contact_queue_sort(queue);
    for (tk_contact *contact = queue->items; contact < queue->items + queue->count; contact++) {
        tk_entity_record *hitter = tk_at(world, contact->hitter.entity);
        tk_entity_record *target = tk_at(world, contact->target.entity);
        if (bullets) {
            bullets->settle_before(world, contact->time);
        }
        /* A target that has had two kinds can be found twice. */
        bool repeats = contact != queue->items && !tk_contact_is_later(contact, contact - 1);
        layer->contact = located ? &contact->where : NULL;
        if (!repeats && still_stands(world, hitter, target, contact) &&
            contact_allowed(world, hitter, target)) {
            settle_contact(world, hitter, target, contact);
        }
        layer->contact = NULL;
    }
}

/* A hitter that has no contact left is not searched again. */
static void search_hitters(const tk_world *world, tk_broad_phase *broad, tk_proxy *first,
                           tk_contact_queue *queue) {
    for (tk_proxy *proxy = first; proxy != broad->end; proxy++) {
        if (queue->offered > queue->count && tk_contact_queue_excludes(queue, proxy->entity)) {
            continue;
        }
        proxy = tk_broad_find(broad, proxy);
        if (proxy == broad->end) {
            return;
        }
        size_t offered = queue->offered;
        tk_find_contacts(world, tk_at(world, proxy->entity), broad->candidates, broad->found,
                         queue);
        proxy->hits = queue->offered == offered ? 0 : proxy->hits;
    }
}

static void settle_hitters(tk_world *world, tk_broad_phase *broad, tk_proxy *first) {
    tk_entity_state *layer = tk_entity_layer_of(world);
    tk_contact_queue queue;
#if TK_SMALL
    tk_contact few[8];
    queue.items = few;
    queue.room = sizeof few / sizeof *few;
#else
    queue.items = broad->contacts;
    queue.room = broad->contact_room;
#endif
    queue.settled.time = queue.settled.turn = queue.settled.hitter.entity = 0;
    for (;;) {
        queue.count = queue.offered = 0;
        layer->settling = TK_SETTLING;
        search_hitters(world, broad, first, &queue);
        bool last = queue.offered == queue.count;
        layer->settling = last && !layer->bullet_hooks ? TK_SETTLING_LAST_BATCH : TK_SETTLING;
        if (queue.count) {
            settle_batch(world, &queue);
        }
        if (last) {
            return;
        }
        queue.settled = queue.items[queue.count - 1];
    }
}

void tk_settle_contacts(tk_world *world, tk_broad_phase *broad) {
    if (tk_has_rule(world, TK_RULE_EXACT_CONTACTS)) {
        settle_hitters(world, broad, broad->proxies);
        return;
    }
    const tk_proxy *end = broad->end;
    for (tk_proxy *hitter = broad->proxies; hitter != end; hitter++) {
        broad->end = hitter + 1; /* version 1 takes one hitter after another */
        settle_hitters(world, broad, hitter);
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
