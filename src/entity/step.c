/* The layer's part of a step: move and animate, place what is attached, collide, then let go of
 * what has left the field. That comes last, so that a shot on its way out still hits. */
#include "body.h"
#include "broad.h"
#include "reel.h"

/* The state of one pass over the entities. */
typedef struct entity_pass {
    tk_broad broad;
    tk_box field;
    const char *end;
    tk_ref *attached, *leaving; /* no entity is both, so they grow toward each other in one array */

    /* The last group met, if its scene is not covered, and its time. */
    tk_ref group;
    tk_time now;
} entity_pass;

static void advance_entity(const tk_world *world, tk_entity_record *entity, tk_time now) {
    if (entity->body.mode || (entity->flags & TK_CONFINED)) {
        tk_body_run(world, entity, &entity->body);
    }
    entity->body.time = now;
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

static bool leaves_field(tk_entity_record *entity, const tk_box *field) {
    if (tk_settled_in_field(entity, field)) {
        entity->state |= TK_HAS_ENTERED;
        return false;
    }
    return !(entity->flags & TK_ROAMING) && ((entity->state & TK_HAS_ENTERED) ||
                                             (!entity->tie.link.home && heads_away(entity, field)));
}

static void enter_play(const tk_world *world, tk_broad *broad, tk_entity_record *entity) {
    unsigned state = entity->state & ~(unsigned)(TK_IS_FRESH | TK_WAS_FRESH | TK_IS_IN_PLAY);
    state |= entity->state & TK_IS_FRESH ? TK_WAS_FRESH : 0U;
    if ((entity->kind | entity->hits) && !(entity->flags & TK_INTANGIBLE) &&
        !(state & TK_IS_DESTROYED) && entity->box.width && entity->box.height) {
        tk_broad_add(broad, entity, tk_ref_of(world, entity), tk_pixel(entity->settled.x),
                     tk_pixel(entity->settled.y));
        state |= TK_IS_IN_PLAY;
    }
    entity->state = (uint8_t)state;
}

static void place_attached(const tk_world *world, tk_broad *broad, tk_entity_record *entity) {
    tk_locus place = {0, 0, 0};
    const tk_entity_record *above = entity;
    do {
        tk_locus_add(&place, &above->body);
        above = tk_carrier_of(world, above);
    } while (above);
    tk_locus_copy(&entity->settled, &place);
    enter_play(world, broad, entity);
}

static TK_NOT_INLINE void settle_entity(const tk_world *world, entity_pass *pass,
                                        tk_entity_record *entity) {
    if (entity->sibling.home) {
        *pass->attached++ = tk_ref_of(world, entity);
        return;
    }
    entity->settled.x = entity->body.x.at.whole;
    entity->settled.y = entity->body.y.at.whole;
    entity->settled.z = entity->body.z.at.whole;
    if (pass->field.width && leaves_field(entity, &pass->field)) {
        entity->state |= TK_IS_LEAVING;
        *--pass->leaving = tk_ref_of(world, entity);
    }
    enter_play(world, &pass->broad, entity);
}

static TK_NOT_INLINE void step_entity(const tk_world *world, entity_pass *pass,
                                      tk_entity_record *entity) {
    const tk_group_record *group = tk_at(world, entity->group);
    tk_locus_copy(&entity->previous, &entity->settled);
    if (!tk_is_covered(world, group)) {
        pass->group = entity->group;
        pass->now = group->now;
        advance_entity(world, entity, group->now);
        settle_entity(world, pass, entity);
    }
}

/* step_entity for the common case: one that stands or flies
 * straight, and to which nothing has just happened. False if it is not such a one. */
TK_INLINE bool coast_entity(const tk_world *world, entity_pass *pass, tk_entity_record *entity) {
    tk_body *body = &entity->body;
    if (entity->group != pass->group || entity->sibling.home || (entity->flags & TK_CONFINED) ||
        (entity->state & (TK_IS_FRESH | TK_WAS_FRESH | TK_IS_HURT))) {
        return false;
    }
    if (body->mode) {
        if (body->mode != TK_BODY_STEADY || body->time + body->span != pass->now || !body->span) {
            return false;
        }
        tk_mixed_add(&body->x.at, &body->x.leap);
        tk_mixed_add(&body->y.at, &body->y.leap);
    }
    body->time = pass->now;
    if (tk_reel_due(&entity->reel, pass->now)) {
        tk_reel_run(&entity->reel, pass->now);
    }
    tk_locus_copy(&entity->previous, &entity->settled);
    int16_t x = tk_pixel(entity->settled.x = body->x.at.whole);
    int16_t y = tk_pixel(entity->settled.y = body->y.at.whole);
    entity->settled.z = body->z.at.whole;
    if (pass->field.width &&
        !((entity->state & TK_HAS_ENTERED) && tk_in_field(entity, x, y, &pass->field))) {
        settle_entity(world, pass, entity);
    } else if (entity->state & TK_IS_IN_PLAY) {
        tk_broad_add(&pass->broad, entity, tk_ref_of(world, entity), x, y);
    }
    return true;
}

static TK_NOT_INLINE void pass_over_entities(const tk_world *world, entity_pass *pass) {
    for (char *at = (char *)tk_entity_at(world, 0); at != pass->end; at += TK_ENTITY_RECORD_SIZE) {
        tk_entity_record *entity = (tk_entity_record *)(void *)at;
        if (tk_record_live(&entity->record) && !coast_entity(world, pass, entity)) {
            step_entity(world, pass, entity);
        }
    }
}

static void step_entities(tk_world *world) {
    tk_ref used = TK_ENTITIES(world)->used;
    entity_pass pass;
    tk_broad *broad = &pass.broad;
    tk_broad_begin(world, broad);
    pass.field = tk_entity_layer_of(world)->field;
    pass.end = (const char *)tk_entity_at(world, used);
    pass.attached = broad->noted;
    pass.leaving = broad->noted + used;
    pass.group = 0;
    pass.now = 0;
    pass_over_entities(world, &pass);
    for (const tk_ref *ref = broad->noted; ref != pass.attached; ref++) {
        place_attached(world, broad, tk_at(world, *ref));
    }
    tk_collide(world, broad);
    for (const tk_ref *ref = broad->noted + used; ref != pass.leaving;) {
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
