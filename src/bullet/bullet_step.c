/* The bullets' part of a settling. A scan picks the few that need more than the passing of time.
 * Those that touched something wait in a queue, and are settled in order of impact, among the
 * entities' own contacts. */
#include "bullet_sweep.h"
#include "bullet_targets.h"
#include "core/state/heap.h"
#include "entity/damage.h"
#include "entity/hit_wait.h"

/* In this many, no swath reaches from the world's edge to where coordinates wrap. */
#define MOST_PLAIN_TICKS 32

/* A bullet has at most one entry, which holds only the time of its impact. */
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

#define CACHED_IMPACTS (TK_IMPACT_CACHE_SIZE / sizeof(tk_impact))

/* Where a queued bullet's impact is, unless another's has taken its place. Null with no cache. */
TK_INLINE tk_impact *cached_impact(const tk_world *world, const tk_bullet_state *layer,
                                   uint32_t slot) {
#if TK_BARE_METAL
    (void)world, (void)layer, (void)slot;
    return NULL;
#else
    return (tk_impact *)(void *)(queue_of(layer) + world->max_bullets) + slot % CACHED_IMPACTS;
#endif
}

static void queue_impact(const tk_world *world, tk_bullet_state *layer, const tk_impact *impact) {
    tk_impact *cached = cached_impact(world, layer, impact->slot);
    if (cached) {
        *cached = *impact;
    }
    queue_shot(layer, (queued_shot){impact->time, impact->slot});
}

typedef struct bullet_pass {
    tk_world *world;
    tk_bullet_state *layer;
    tk_scan scan;
    uint16_t ticks[TK_MAX_BULLET_GROUPS]; /* of each clock since the last settling, for a scan */
} bullet_pass;

/* Returns whether the bullet has touched something, and so has joined the queue. */
TK_INLINE bool queue_if_touching(const bullet_pass *pass, uint32_t slot, uint32_t clock,
                                 const tk_swath *swath) {
    if (tk_is_covered(pass->world, tk_clock_group(pass->world, pass->layer, clock))) {
        return false;
    }
    tk_impact impact = tk_find_impact(pass->world, pass->layer, slot, swath);
    if (impact.entity) {
        queue_impact(pass->world, pass->layer, &impact);
    }
    return impact.entity != 0;
}

static TK_NOT_INLINE void step_any_slot(void *context, uint32_t slot) {
    const bullet_pass *pass = context;
    tk_bullet bullet;
    tk_swath swath;
    tk_follow_bullet(pass->world, pass->layer, slot, &bullet, &swath);
    if (!queue_if_touching(pass, slot, bullet.clock, &swath)) {
        tk_settle_slot(pass->world, pass->layer, slot, &bullet);
    }
}

TK_INLINE void span_around(tk_fixed from, tk_fixed to, tk_fixed around, int16_t *low,
                           int16_t *high) {
    *low = tk_pixel(tk_wrap_sub(from < to ? from : to, around));
    *high = tk_pixel(tk_wrap_add(from < to ? to : from, around));
}

/* Most of the bullets that a scan picks are only near a target, and their slots need no change. */
static void step_picked_slot(void *context, uint32_t slot) {
    const bullet_pass *pass = context;
    const tk_area *safe = &pass->scan.safe;
    tk_bullet bullet;
    uint8_t clock = (uint8_t)(*tk_tag_at(pass->layer, slot) >> TK_TAG_CLOCK);
    tk_read_hot(pass->layer, slot, pass->scan.now[clock], &bullet);
    int32_t ticks = pass->ticks[clock];
    tk_swath swath;
    swath.to = tk_place_on_arc(&bullet, bullet.age);
    int32_t x = tk_fixed_floor(swath.to.x);
    int32_t y = tk_fixed_floor(swath.to.y);
    if ((bullet.state & TK_SHOT_UNSETTLED) || bullet.age < ticks || bullet.age >= bullet.due ||
        ticks > MOST_PLAIN_TICKS ||
        ((x - safe->left) | (safe->right - x) | (y - safe->top) | (safe->bottom - y)) < 0) {
        step_any_slot(context, slot);
        return;
    }
    const tk_bullet_type_record *type = tk_type_record(pass->world, pass->layer, bullet.type);
    swath.hits = type->hits;
    swath.group = pass->layer->clocks[clock].group;
    swath.from = tk_place_on_arc(&bullet, bullet.age - ticks);
    swath.around = type->radius + (bullet.state & TK_SHOT_HAS_GRAZED ? 0 : type->graze) +
                   (tk_fixed)tk_bow_of_arc(&bullet, (uint32_t)ticks);
    span_around(swath.from.x, swath.to.x, swath.around, &swath.bounds.left, &swath.bounds.right);
    span_around(swath.from.y, swath.to.y, swath.around, &swath.bounds.top, &swath.bounds.bottom);
    (void)queue_if_touching(pass, slot, clock, &swath);
}

static void scan_for_contacts(bullet_pass *pass) {
    const tk_bullet_state *layer = pass->layer;
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        pass->ticks[i] = (uint16_t)tk_ticks_of_clock(pass->world, layer, i);
    }
    tk_mark_targets(pass->world, layer, &pass->scan);
    tk_scan_slots(layer, &pass->scan, step_picked_slot, pass);
}

static void find_bullet_contacts(tk_world *world, const tk_broad_phase *broad) {
    bullet_pass pass;
    pass.world = world;
    pass.layer = tk_bullet_layer_of(world);
    if (pass.layer->count) {
        tk_gather_targets(world, pass.layer, broad);
        if (tk_scan_for_changes(world, pass.layer, &pass.scan)) {
            scan_for_contacts(&pass);
        } else {
            tk_scan_slots(pass.layer, NULL, step_any_slot, &pass);
        }
    }
    pass.layer->settling = true;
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
    tk_hit hit = {.kind = type->kind,
                  .tag = impact->type,
                  .point = impact->where.point,
                  .normal = impact->where.normal};
    if (!impact->is_graze && !was_invulnerable(world, entity, impact)) {
        hit.damage = tk_deal_damage(world, entity, type->damage, type->player);
    }
    tk_report_hit(world, entity, &hit, impact->is_graze);
    tk_remove_if_destroyed(world, entity);
}

/* Lands the impact, and returns whether that was the end of the bullet. */
static bool land_shot(tk_world *world, tk_bullet_state *layer, const tk_impact *impact) {
    land_impact(world, layer, impact);
    if (impact->is_graze) {
        *tk_tag_at(layer, impact->slot) |= (uint32_t)TK_SHOT_HAS_GRAZED << TK_TAG_STATE;
    } else {
        tk_empty_slot(world, layer, impact->slot);
    }
    return !impact->is_graze;
}

/* The impact that was queued stands, unless an earlier contact has taken its target out of play. */
static void settle_shot(tk_world *world, tk_bullet_state *layer, queued_shot entry) {
    const tk_impact *cached = cached_impact(world, layer, entry.slot);
    if (cached && cached->slot == entry.slot &&
        (((const tk_entity_record *)tk_at(world, cached->entity))->state & TK_IS_COLLIDABLE) &&
        land_shot(world, layer, cached)) {
        return;
    }
    for (;;) {
        tk_bullet bullet;
        tk_swath swath;
        tk_follow_bullet(world, layer, entry.slot, &bullet, &swath);
        tk_impact impact = tk_find_impact(world, layer, entry.slot, &swath);
        if (!impact.entity) {
            tk_settle_slot(world, layer, entry.slot, &bullet);
            return;
        }
        if (impact.time > entry.time) {
            queue_impact(world, layer, &impact);
            return;
        }
        if (land_shot(world, layer, &impact)) {
            return;
        }
    }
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
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    for (uint32_t clock = 0; clock < layer->clock_count; clock++) {
        const uint32_t *count = &layer->clocks[clock].count;
        for (uint32_t slot = 0; *count && tk_clock_group(world, layer, clock)->ending; slot++) {
            uint32_t tag = *tk_tag_at(layer, slot);
            if (tag && (uint8_t)(tag >> TK_TAG_CLOCK) == clock) {
                tk_empty_slot(world, layer, slot);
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
