/* The bullets' part of a settling. A scan picks the few that need more than the passing of time.
 * Those that touched something wait in a queue, and are settled in order of impact, among the
 * entities' own contacts. */
#include "bullet_sweep.h"
#include "bullet_targets.h"
#include "core/state/heap.h"
#include "entity/damage.h"
#include "entity/hit_wait.h"

/* A bullet has at most one entry. Its impact is found again when its turn comes, since an earlier
 * one may have destroyed the target. */
typedef struct queued_shot {
    uint32_t time, slot;
} queued_shot;

_Static_assert(sizeof(queued_shot) == TK_BULLET_CONTACT_SIZE, "change the size in bullet_sizes.h");

TK_INLINE bool goes_before(queued_shot a, queued_shot b) {
    return a.time != b.time ? a.time < b.time : a.slot < b.slot;
}

/* A binary heap, with the earliest first. */
TK_INLINE queued_shot *queue_of(const tk_bullet_state *layer) {
    return (queued_shot *)(void *)layer->scratch;
}

static void queue_shot(tk_bullet_state *layer, queued_shot entry) {
    queued_shot *queue = queue_of(layer);
    uint32_t at = layer->queued++;
    for (; at && goes_before(entry, queue[(at - 1) / 2]); at = (at - 1) / 2) {
        queue[at] = queue[(at - 1) / 2];
    }
    queue[at] = entry;
    *tk_tag_at(layer, entry.slot) |= (uint32_t)TK_SHOT_IS_QUEUED << TK_TAG_STATE;
}

static queued_shot take_first_shot(tk_bullet_state *layer) {
    queued_shot *queue = queue_of(layer);
    queued_shot first = queue[0];
    queued_shot last = queue[--layer->queued];
    uint32_t at = 0;
    for (uint32_t child = 1; child < layer->queued; at = child, child = 2 * at + 1) {
        child += child + 1 < layer->queued && goes_before(queue[child + 1], queue[child]);
        if (!goes_before(queue[child], last)) {
            break;
        }
        queue[at] = queue[child];
    }
    queue[at] = last;
    return first;
}

typedef struct bullet_pass {
    tk_world *world;
    tk_bullet_state *layer;
} bullet_pass;

static void step_slot(void *context, uint32_t slot) {
    const bullet_pass *pass = context;
    tk_bullet bullet;
    tk_swath swath;
    tk_follow_bullet(pass->world, pass->layer, slot, &bullet, &swath);
    if (!tk_is_covered(pass->world, tk_clock_group(pass->world, pass->layer, bullet.clock))) {
        tk_impact impact = tk_find_impact(pass->world, pass->layer, slot, &swath);
        if (impact.entity) {
            queue_shot(pass->layer, (queued_shot){impact.time, slot});
            return;
        }
    }
    tk_settle_slot(pass->world, pass->layer, slot, &bullet);
}

static void find_bullet_contacts(tk_world *world, const tk_broad_phase *broad) {
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (layer->count) {
        tk_scan scan;
        bool scanned = tk_scan_for_changes(world, layer, &scan);
        tk_gather_targets(world, layer, broad);
        if (scanned) {
            tk_mark_targets(world, layer, &scan);
        }
        tk_scan_slots(layer, scanned ? &scan : NULL, step_slot, &(bullet_pass){world, layer});
    }
    layer->settling = true;
}

/* Whether it was invulnerable at the impact, unless a contact handler has changed that since. */
static bool was_invulnerable(const tk_world *world, const tk_entity_record *entity,
                             const tk_impact *impact) {
    unsigned changed =
        entity->trail ? impact->flags ^ tk_knot_at(world, entity->trail)->collider.flags : 0;
    return ((changed & TK_FLAG_INVULNERABLE ? impact->flags : entity->flags) &
            TK_FLAG_INVULNERABLE) != 0;
}

static void land_impact(tk_world *world, const tk_bullet_state *layer, const tk_impact *impact) {
    const tk_bullet_type_record *type = tk_type_record(world, layer, impact->type);
    tk_entity_record *entity = tk_at(world, impact->entity);
    tk_hit hit = {.kind = type->kind, .tag = impact->type};
    if (!impact->is_graze && !was_invulnerable(world, entity, impact)) {
        hit.damage = tk_deal_damage(world, entity, type->damage, type->player);
    }
    tk_report_hit(world, entity, &hit, impact->is_graze);
    tk_remove_if_destroyed(world, entity);
}

static void settle_shot(tk_world *world, tk_bullet_state *layer, queued_shot entry) {
    tk_bullet bullet;
    tk_swath swath;
    tk_follow_bullet(world, layer, entry.slot, &bullet, &swath);
    for (;;) {
        tk_impact impact = tk_find_impact(world, layer, entry.slot, &swath);
        if (!impact.entity) {
            break;
        }
        if (impact.time > entry.time) {
            queue_shot(layer, (queued_shot){impact.time, entry.slot});
            return;
        }
        land_impact(world, layer, &impact);
        if (!impact.is_graze) {
            bullet.type = 0;
            break;
        }
        bullet.state |= TK_SHOT_HAS_GRAZED;
        *tk_tag_at(layer, entry.slot) |= (uint32_t)TK_SHOT_HAS_GRAZED << TK_TAG_STATE;
    }
    tk_settle_slot(world, layer, entry.slot, &bullet);
}

static void settle_bullets_before(tk_world *world, uint32_t time) {
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    while (layer->queued && queue_of(layer)->time < time) {
        settle_shot(world, layer, take_first_shot(layer));
    }
}

static void finish_bullets(tk_world *world) {
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    settle_bullets_before(world, 0xFFFFFFFFU);
    if (layer->orders) {
        tk_heap_give(world, tk_orders_of(world, layer));
    }
    layer->orders = 0;
    layer->order_count = layer->targets = 0;
    layer->settling = false;
    tk_count_clocks(layer);
    tk_pack_slots(world, layer);
}

/* A contact handler can end a group, so the queue may have to lose some entries. */
static void drop_empty_entries(tk_bullet_state *layer) {
    uint32_t count = layer->queued;
    layer->queued = 0;
    for (uint32_t i = 0; i < count; i++) {
        queued_shot entry = queue_of(layer)[i];
        if (*tk_tag_at(layer, entry.slot)) {
            queue_shot(layer, entry);
        }
    }
}

static void sweep_bullets(tk_world *world) {
    static const tk_bullet gone = {.type = 0};
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    for (uint32_t clock = 0; clock < layer->clock_count; clock++) {
        const uint32_t *count = &layer->clocks[clock].count;
        for (uint32_t slot = 0; *count && tk_clock_group(world, layer, clock)->ending; slot++) {
            uint32_t tag = *tk_tag_at(layer, slot);
            if (tag && (uint8_t)(tag >> TK_TAG_CLOCK) == clock) {
                tk_write_slot(world, layer, slot, 0, &gone);
            }
        }
    }
    drop_empty_entries(layer);
    tk_count_clocks(layer);
    tk_pack_slots(world, layer);
}

const tk_bullet_hooks tk_hooks_of_bullets = {.find_contacts = find_bullet_contacts,
                                             .settle_before = settle_bullets_before,
                                             .finish = finish_bullets,
                                             .sweep = sweep_bullets,
                                             .visit = tk_visit_bullets,
                                             TK_VALIDATE_WITH(tk_validate_bullets)};
