/* The entity layer's part of a step: move and animate, place attached entities, collide, and then
 * finish those that left the field. Leaving comes last, so that a shot on its way out still hits.
 * */
#include "animation.h"
#include "attach.h"
#include "body.h"
#include "broad_phase_cull.h"
#include "contact_response.h"
#include "entity_remove.h"
#include "narrow_phase.h"

/* The state of one pass over the entities. */
typedef struct entity_pass {
    tk_broad_phase broad;
    tk_box field;
    tk_box safe_area; /* a fast-path entity here is in the field, and its coordinates cannot wrap */
    tk_bullet_cull cull;
    const char *end; /* of the entity records in use */
    /* The ends of two lists. No entity is in both, so they grow toward each other in one array. */
    tk_ref *attached, *leaving;
} entity_pass;

/* Moves a body that stands or flies straight, if that needs only additions. */
TK_INLINE bool move_by_adding(tk_body *body, tk_time now) {
    uint32_t jiffies = now - body->time;
    if (TK_LIKELY(jiffies == body->span)) {
        tk_exact_add(&body->x.at, &body->x.step_delta);
        tk_exact_add(&body->y.at, &body->y.step_delta);
    } else if (jiffies - 1 < TK_FEW_JIFFIES) {
        do {
            tk_exact_add(&body->x.at, &body->x.velocity);
            tk_exact_add(&body->y.at, &body->y.velocity);
        } while (--jiffies);
    } else {
        return false;
    }
    body->time = now;
    return true;
}

/* The same as tk_body_run, but quicker for a body that stands or flies straight. */
TK_INLINE void move_entity(const tk_world *world, const entity_pass *pass, tk_entity_record *entity,
                           tk_time now) {
    tk_body *body = &entity->body;
    if (!body->mode) {
        body->span = (uint16_t)(now - body->time); /* its step_delta is zero for any span */
        body->time = now;
    } else if (body->mode != TK_BODY_STEADY || !move_by_adding(body, now)) {
        tk_body_run(world, entity, body);
        return;
    }
    if (entity->flags & TK_FLAG_CONFINED) {
        tk_body_confine(&pass->field, entity, body);
    }
}

static bool heads_away(const tk_entity_record *entity, const tk_box *field) {
    int32_t x = tk_fixed_floor(entity->current.x) + entity->extent.x;
    int32_t y = tk_fixed_floor(entity->current.y) + entity->extent.y;
    return (x + entity->extent.width < field->x && entity->current.x < entity->previous.x) ||
           (x >= field->x + field->width && entity->current.x > entity->previous.x) ||
           (y + entity->extent.height < field->y && entity->current.y < entity->previous.y) ||
           (y >= field->y + field->height && entity->current.y > entity->previous.y);
}

static TK_NOT_INLINE void mark_if_leaving(const tk_world *world, entity_pass *pass,
                                          tk_entity_record *entity) {
    if (!(entity->flags & TK_FLAG_ROAMING) &&
        ((entity->state & TK_HAS_ENTERED) ||
         (!entity->resource.link.home && heads_away(entity, &pass->field)))) {
        entity->state |= TK_IS_LEAVING;
        *--pass->leaving = tk_ref_of(world, entity);
    }
}

/* Ages the bits that last a limited time. Only a reset of contacts can make an entity collidable.
 * */
TK_INLINE void update_state_bits(tk_entity_record *entity, tk_time now) {
    unsigned state = entity->state & ~(unsigned)TK_CONTACTS_WERE_RESET;
    if (state & TK_CONTACTS_RESET) {
        state =
            (state & ~(unsigned)(TK_CONTACTS_RESET | TK_IS_COLLIDABLE)) | TK_CONTACTS_WERE_RESET;
        if ((entity->kind | entity->hits) && !(entity->flags & TK_FLAG_INTANGIBLE) &&
            !(state & TK_IS_DESTROYED) && entity->box.width && entity->box.height) {
            state |= TK_IS_COLLIDABLE;
        }
    }
    if ((state & TK_IS_HURT) && (uint16_t)(now - entity->hurt_at) >= TK_HURT_JIFFIES) {
        state &= ~(unsigned)TK_IS_HURT;
    }
    entity->state = (uint8_t)state;
}

TK_INLINE tk_proxy *add_if_collidable(const tk_world *world, entity_pass *pass, tk_proxy *end,
                                      const tk_entity_record *entity) {
    return entity->state & TK_IS_COLLIDABLE
               ? tk_broad_add(&pass->broad, end, entity, tk_ref_of(world, entity),
                              tk_pixel_of(&entity->previous), tk_pixel_of(&entity->current))
               : end;
}

/* False if the entity has too many ancestors to be worth placing on its own. */
TK_INLINE bool place_attached(const tk_world *world, tk_entity_record *entity) {
    tk_position3 position = {0, 0, 0};
    const tk_entity_record *ancestor = entity;
    uint16_t levels_left = 8;
    do {
        if (!levels_left--) {
            return false;
        }
        tk_position3_add(&position, &ancestor->body);
        ancestor = tk_entity_parent_of(world, ancestor);
    } while (ancestor);
    tk_position3_copy(&entity->current, &position);
    return true;
}

/* Whether an entity's position lies in its extent. If so, it touches the field whenever its
 * position is in the field. */
TK_INLINE bool covers_position(const tk_box *extent) {
    return (uint16_t)-extent->x <= (uint16_t)extent->width &&
           (uint16_t)-extent->y <= (uint16_t)extent->height;
}

TK_INLINE bool may_take_fast_path(const entity_pass *pass, const tk_entity_record *entity) {
    return entity->body.mode <= TK_BODY_STEADY &&
           (entity->state & ~TK_IS_COLLIDABLE) == (pass->field.width ? TK_HAS_ENTERED : 0) &&
           !(entity->flags &
             (TK_FLAG_CONFINED | TK_FLAG_HIDDEN | TK_FLAG_FLIP_X | TK_FLAG_FLIP_Y)) &&
           !(entity->animation_state.flags & (TK_ANIMATION_FLIPS | TK_ANIMATION_IS_FLIPPED)) &&
           !(entity->previous.z | entity->current.z) && covers_position(&entity->extent);
}

TK_INLINE void choose_step_path(entity_pass *pass, tk_entity_record *entity) {
    if (entity->body.fast_path == TK_DIRTY || !may_take_fast_path(pass, entity)) {
        entity->body.fast_path = TK_SLOW_PATH;
    } else if (tk_is_small_bullet(entity, pass->broad.target_kinds)) {
        entity->body.fast_path = TK_FAST_PATH_SMALL_BULLET;
        pass->cull.bullet_targets |= entity->hits;
    } else {
        entity->body.fast_path = TK_FAST_PATH;
    }
}

TK_INLINE tk_proxy *step_entity(const tk_world *world, entity_pass *pass, tk_proxy *end,
                                tk_entity_record *entity) {
    const tk_group_record *group = tk_at(world, entity->group);
    tk_body *body = &entity->body;
    tk_position3_copy(&entity->previous, &entity->current);
    if (TK_UNLIKELY(tk_is_covered(world, group))) {
        return end;
    }
    tk_time now = group->now;
    move_entity(world, pass, entity, now);
    if (TK_UNLIKELY(tk_animation_due(&entity->animation_state, now))) {
        tk_animation_run(&entity->animation_state, now);
    }
    if (entity->state & (TK_CONTACTS_RESET | TK_CONTACTS_WERE_RESET | TK_IS_HURT)) {
        update_state_bits(entity, now);
    }
    if (entity->sibling.home) {
        *pass->attached++ = tk_ref_of(world, entity);
        return end;
    }
    entity->current.x = body->x.at.whole;
    entity->current.y = body->y.at.whole;
    entity->current.z = body->z.at.whole;
    if (pass->field.width) {
        if (TK_LIKELY(tk_entity_in_field(entity, &pass->field))) {
            entity->state |= TK_HAS_ENTERED;
        } else {
            mark_if_leaving(world, pass, entity);
        }
    }
    choose_step_path(pass, entity);
    return add_if_collidable(world, pass, end, entity);
}

/* The same as step_entity, for an entity on the fast path. False if step_entity is needed after
 * all. */
TK_INLINE bool step_on_fast_path(const tk_world *world, entity_pass *pass, tk_proxy **end,
                                 tk_entity_record *entity) {
    tk_body *body = &entity->body;
    const tk_group_record *group = tk_at(world, entity->group);
    tk_time now = group->now;
    tk_fixed x = body->x.at.whole;
    tk_fixed y = body->y.at.whole;
    if (TK_UNLIKELY(!group->running || !move_by_adding(body, now))) {
        return false;
    }
    entity->previous.x = x;
    entity->previous.y = y;
    entity->current.x = body->x.at.whole;
    entity->current.y = body->y.at.whole;
    tk_point at = tk_pixel_of(&entity->current);
    bool culled = false;
    if (TK_LIKELY(tk_box_has_point(&pass->safe_area, at))) {
        culled = body->fast_path == TK_FAST_PATH_SMALL_BULLET && entity->hits == pass->cull.kind &&
                 !tk_box_has_point(&pass->cull.area, at);
    } else if (pass->field.width && !tk_in_field(entity, at.x, at.y, &pass->field)) {
        mark_if_leaving(world, pass, entity);
    }
    if (!culled) {
        *end = add_if_collidable(world, pass, *end, entity);
    }
    if (TK_UNLIKELY(tk_animation_due(&entity->animation_state, now))) {
        tk_animation_run(&entity->animation_state, now);
    }
    return true;
}

static TK_NOT_INLINE tk_proxy *pass_over_entities(const tk_world *world, entity_pass *pass) {
    tk_proxy *end = pass->broad.proxies;
    const char *last = pass->end;
    for (char *at = (char *)tk_entity_at(world, 0); at != last; at += TK_ENTITY_RECORD_SIZE) {
        tk_entity_record *entity = (tk_entity_record *)(void *)at;
        if (TK_LIKELY(tk_on_fast_path(entity) && step_on_fast_path(world, pass, &end, entity))) {
            continue;
        }
        if (tk_record_live(&entity->record)) {
            end = step_entity(world, pass, end, entity);
        }
    }
    return end;
}

static tk_proxy *add_attached(const tk_world *world, entity_pass *pass, tk_proxy *end) {
    bool all_placed = false;
    for (const tk_ref *ref = pass->broad.spare_refs; ref != pass->attached; ref++) {
        if (!all_placed && !place_attached(world, tk_at(world, *ref))) {
            tk_place_all_attached(world);
            all_placed = true;
        }
        end = add_if_collidable(world, pass, end, tk_at(world, *ref));
    }
    return end;
}

/* Fills the broad phase again with nothing culled, after a wrong prediction. */
static TK_COLD tk_proxy *add_all_again(const tk_world *world, entity_pass *pass) {
    tk_broad_begin(world, &pass->broad);
    tk_proxy *end = pass->broad.proxies;
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (!entity->sibling.home && !tk_is_covered(world, tk_at(world, entity->group))) {
            end = add_if_collidable(world, pass, end, entity);
        }
    }
    return add_attached(world, pass, end);
}

static tk_box safe_area_of(const tk_box *field) {
    enum { FAR = 0x3F00 };
    static const tk_box middle = {-FAR, -FAR, 2 * FAR, 2 * FAR};
    if (!field->width) {
        return middle;
    }
    bool vast = (field->width | field->height) > FAR ||
                !tk_box_has_point(&middle, (tk_point){field->x, field->y});
    return vast ? (tk_box){0} : *field;
}

/* Each hitter's contacts are settled before the next hitter's are found, so a target that one shot
 * destroys does not also use up the next. */
static void collide_entities(tk_world *world, tk_broad_phase *broad) {
    for (const tk_proxy *proxy = tk_broad_find(broad, broad->proxies); proxy != broad->end;
         proxy = tk_broad_find(broad, proxy + 1)) {
        tk_entity_record *hitter = tk_at(world, proxy->entity);
        const tk_candidate *end = tk_find_contacts(world, hitter, broad->candidates, broad->found);
        if (end != broad->candidates) {
            tk_settle_contacts(world, hitter, broad->candidates, end);
        }
    }
}

static void step_entities(tk_world *world) {
    tk_entity_state *layer = tk_entity_layer_of(world);
    tk_ref used = TK_ENTITIES(world)->used;
    entity_pass pass;
    tk_broad_phase *broad = &pass.broad;
    tk_broad_begin(world, broad);
    pass.field = layer->field;
    pass.safe_area = safe_area_of(&layer->field);
    pass.cull = layer->cull;
    pass.end = (const char *)tk_entity_at(world, used);
    pass.attached = broad->spare_refs;
    pass.leaving = broad->spare_refs + used;
    tk_proxy *end = add_attached(world, &pass, pass_over_entities(world, &pass));
    TK_ASSERT(pass.attached <= pass.leaving);
    layer->cull.bullet_targets = pass.cull.bullet_targets;
    if (!tk_bullet_cull_check(&layer->cull, broad)) {
        end = add_all_again(world, &pass);
    }
    tk_broad_index(broad, end);
    collide_entities(world, broad);
    for (const tk_ref *ref = broad->spare_refs + used; ref != pass.leaving;) {
        tk_entity_record *entity = tk_at(world, *--ref);
        if (entity->state & TK_IS_LEAVING) {
            tk_change_state(entity, TK_IS_LEAVING, 0);
            tk_entity_finish(world, entity, TK_CAUSE_LEFT_FIELD);
        }
    }
    tk_step_unattached(world);
}

static void sweep_entities(tk_world *world) {
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (((const tk_group_record *)tk_at(world, entity->group))->ending) {
            tk_entity_free(world, entity);
        }
    }
    tk_sweep_unattached(world);
}

const tk_layer tk_entity_hooks = {.step = step_entities,
                                  .sweep = sweep_entities,
                                  .visit = tk_visit_entities,
                                  TK_VALIDATE_WITH(tk_validate_entities)};
