/* The layer's part of a step: move and animate, place what is attached, collide, then let go of
 * what has left the field. That comes last, so that a shot on its way out still hits. */
#include "body.h"
#include "broad.h"
#include "reel.h"

TK_INLINE void advance_entity(const tk_world *world, tk_entity_record *entity, tk_time now) {
    tk_body *body = &entity->body;
    bool plain = !entity->actions && !(entity->flags & TK_CONFINED);
    if (plain && body->mode == TK_BODY_STEADY && now - body->time == body->span) {
        tk_mixed_add(&body->x.at, &body->x.leap);
        tk_mixed_add(&body->y.at, &body->y.leap);
    } else if (!plain || body->mode) {
        tk_body_run(world, entity, body);
    }
    body->time = now;
    if (tk_reel_due(&entity->reel, now)) {
        tk_reel_run(&entity->reel, now);
    }
    if ((entity->state & TK_IS_HURT) && (uint16_t)(now - entity->hurt_at) >= TK_HURT_JIFFIES) {
        tk_clear_state(entity, TK_IS_HURT);
    }
}

static bool heads_away(const tk_entity_record *entity, const tk_box *field) {
    int32_t x = tk_fixed_floor(entity->settled.x) + entity->extent.x;
    int32_t y = tk_fixed_floor(entity->settled.y) + entity->extent.y;
    return (x + entity->extent.width < field->x && entity->settled.x < entity->previous.x) ||
           (x >= field->x + field->width && entity->settled.x > entity->previous.x) ||
           (y + entity->extent.height < field->y && entity->settled.y < entity->previous.y) ||
           (y >= field->y + field->height && entity->settled.y > entity->previous.y);
}

TK_INLINE bool leaves_field(tk_entity_record *entity, const tk_box *field) {
    if (tk_in_field(entity, field)) {
        entity->state |= TK_HAS_ENTERED;
        return false;
    }
    return !(entity->flags & TK_ROAMING) && ((entity->state & TK_HAS_ENTERED) ||
                                             (!entity->tie.link.home && heads_away(entity, field)));
}

TK_INLINE void enter_play(const tk_world *world, tk_broad *broad, tk_entity_record *entity) {
    unsigned state = entity->state & ~(unsigned)(TK_IS_FRESH | TK_WAS_FRESH | TK_IS_IN_PLAY);
    state |= entity->state & TK_IS_FRESH ? TK_WAS_FRESH : 0U;
    if ((entity->kind | entity->hits) && !(entity->flags & TK_INTANGIBLE) &&
        !(state & TK_IS_DESTROYED) && tk_broad_add(world, broad, entity)) {
        state |= TK_IS_IN_PLAY;
    }
    entity->state = (uint8_t)state;
}

static void place_attached(const tk_world *world, tk_broad *broad, tk_entity_record *entity) {
    tk_locus place = {0, 0, 0};
    for (const tk_entity_record *above = entity; above; above = tk_carrier_of(world, above)) {
        tk_locus_add(&place, &above->body);
    }
    entity->settled = place;
    enter_play(world, broad, entity);
}

static void step_entities(tk_world *world) {
    const tk_box field = tk_entity_layer_of(world)->field;
    tk_ref used = TK_ENTITIES(world)->used;
    tk_broad broad;
    tk_broad_begin(world, &broad);
    /* No entity is both, so the two lists grow toward each other in one array. */
    tk_ref *attached = broad.noted;
    tk_ref *leaving = broad.noted + used;
    char *end = (char *)tk_entity_at(world, used);
    for (char *at = (char *)tk_entity_at(world, 0); at != end; at += TK_ENTITY_RECORD_SIZE) {
        tk_entity_record *entity = (tk_entity_record *)(void *)at;
        if (!tk_record_live(&entity->record)) {
            continue;
        }
        const tk_group_record *group = tk_at(world, entity->group);
        entity->previous = entity->settled;
        if (tk_is_covered(world, group)) {
            continue;
        }
        advance_entity(world, entity, group->now);
        if (entity->sibling.home) {
            *attached++ = tk_ref_of(world, entity);
            continue;
        }
        const tk_body *body = &entity->body;
        entity->settled = (tk_locus){body->x.at.whole, body->y.at.whole, body->z.at.whole};
        if (field.width && leaves_field(entity, &field)) {
            entity->state |= TK_IS_LEAVING;
            *--leaving = tk_ref_of(world, entity);
        }
        enter_play(world, &broad, entity);
    }
    for (const tk_ref *ref = broad.noted; ref != attached; ref++) {
        place_attached(world, &broad, tk_at(world, *ref));
    }
    tk_collide(world, &broad);
    for (const tk_ref *ref = broad.noted + used; ref != leaving;) {
        tk_entity_record *entity = tk_at(world, *--ref);
        if (entity->state & TK_IS_LEAVING) {
            tk_clear_state(entity, TK_IS_LEAVING);
            tk_entity_finish(world, entity, TK_CAUSE_LEFT_FIELD);
        }
    }
    tk_loose_step(world);
}

static void sweep_entities(tk_world *world) {
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (((const tk_group_record *)tk_at(world, entity->group))->ending) {
            tk_entity_free(world, entity);
        }
    }
    tk_loose_sweep(world);
}

const tk_layer tk_entity_hooks = {
    .step = step_entities, .sweep = sweep_entities, .describe = tk_entities_describe};
