/* The entity layer's part of a settling: move and animate, place attached entities, collide, and
 * finish those that left the field. Leaving comes last, so a shot on its way out still hits. */
#include "animation.h"
#include "attach.h"
#include "body.h"
#include "broad_phase_cull.h"
#include "contact_response.h"
#include "course.h"
#include "entity_remove.h"
#include "query_changes.h"
#include "shape.h"

/* The state of one pass over the entities. */
typedef struct entity_pass {
    tk_broad_phase broad;
    tk_box field;
    tk_box safe_area; /* a fast-path entity here is in the field, and its coordinates cannot wrap */
    tk_bullet_cull cull;
    bool follows_tracks;
    /* The ends of two lists. No entity is in both, so they grow toward each other in one array. */
    tk_ref *attached, *leaving;
    tk_ref *held; /* the end of the list of those with TK_COURSE_HELD */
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

/* Whether a confined body that flies straight was moved, because it met no edge. */
static TK_NOT_INLINE bool move_clear_of_edges(const entity_pass *pass, tk_entity_record *entity,
                                              tk_time now) {
    tk_body *body = &entity->body;
    tk_exact x = {body->x.at.whole, body->x.at.part};
    tk_exact y = {body->y.at.whole, body->y.at.part};
    tk_time then = body->time;
    if (!move_by_adding(body, now)) {
        return false;
    }
    const tk_box *field = &pass->field;
    const tk_box *extent = &entity->extent;
    int32_t left = tk_pixel(body->x.at.whole) + extent->x - field->x;
    int32_t top = tk_pixel(body->y.at.whole) + extent->y - field->y;
    if (left >= 0 && left < field->width - extent->width && top >= 0 &&
        top < field->height - extent->height) {
        return true;
    }
    body->x.at = x;
    body->y.at = y;
    body->time = then;
    return false;
}

/* move_by_adding, within the field if the entity is confined. */
TK_INLINE bool move_steadily(const tk_world *world, tk_entity_record *entity, tk_time now) {
    tk_body *body = &entity->body;
    if (!(entity->flags & TK_FLAG_CONFINED)) {
        return move_by_adding(body, now);
    }
    if (tk_follows_tracks(world) || tk_settles_on_period(world)) {
        tk_body_confine(world, entity, body); /* it may have been put outside */
    }
    if (!move_by_adding(body, now)) {
        return false;
    }
    tk_body_confine(world, entity, body);
    return true;
}

/* Runs a copy, so that the narrow phase can still run the body to any jiffy on the way. */
static TK_NOT_INLINE void move_and_hold(const tk_world *world, entity_pass *pass,
                                        tk_entity_record *entity) {
    tk_body ahead = entity->body;
    tk_body_run(world, entity, &ahead);
    entity->current = (tk_position3){ahead.x.at.whole, ahead.y.at.whole, ahead.z.at.whole};
    entity->body.course = TK_COURSE_HELD;
    *pass->held++ = tk_ref_of(world, entity);
}

TK_INLINE void take_offset(tk_entity_record *entity) {
    entity->current.x = entity->body.x.at.whole;
    entity->current.y = entity->body.y.at.whole;
    entity->current.z = entity->body.z.at.whole;
}

/* The same as tk_body_run, but quicker for a body that stands or flies straight. It leaves the
 * offset from the entity's parent in `current`. */
TK_INLINE void move_entity(const tk_world *world, tk_entity_record *entity, tk_time now) {
    tk_body *body = &entity->body;
    if (!body->mode) {
        body->span = (uint16_t)(now - body->time); /* its step_delta is zero for any span */
        body->time = now;
        if (entity->flags & TK_FLAG_CONFINED) {
            tk_body_confine(world, entity, body);
        }
    } else if (body->mode != TK_BODY_STEADY || !move_steadily(world, entity, now)) {
        tk_body_run(world, entity, body);
    }
    take_offset(entity);
}

static TK_NOT_INLINE void mark_if_leaving(const tk_world *world, entity_pass *pass,
                                          tk_entity_record *entity) {
    tk_vec from = {entity->previous.x, entity->previous.y};
    tk_vec to = {entity->current.x, entity->current.y};
    if (!(entity->flags & TK_FLAG_ROAMING) &&
        ((entity->state & TK_HAS_ENTERED) ||
         (!entity->resource.link.home && tk_heads_away(entity, from, to, &pass->field)))) {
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
        if (tk_is_solid(entity)) {
            state |= TK_IS_COLLIDABLE;
        }
    }
    if ((state & TK_IS_HURT) && (uint16_t)(now - entity->hurt_at) >= TK_HURT_JIFFIES) {
        state &= ~(unsigned)TK_IS_HURT;
    }
    entity->state = (uint8_t)state;
}

TK_INLINE tk_proxy *add_straight(const tk_world *world, entity_pass *pass, tk_proxy *end,
                                 const tk_entity_record *entity) {
    tk_box spare;
    return entity->state & TK_IS_COLLIDABLE
               ? tk_broad_add(&pass->broad, end, entity, tk_fast_path_bounds(entity, &spare),
                              tk_ref_of(world, entity))
               : end;
}

TK_INLINE tk_proxy *add_if_collidable(const tk_world *world, entity_pass *pass, tk_proxy *end,
                                      const tk_entity_record *entity) {
    return (entity->state & TK_IS_COLLIDABLE) &&
                   (entity->trail | entity->body.stray | (entity->flags & TK_SLOW_SHAPES))
               ? tk_add_winding(world, &pass->broad, end, entity)
               : add_straight(world, pass, end, entity);
}

TK_INLINE void add_base(tk_entity_record *entity, const tk_position3 *base) {
    entity->current.x = tk_wrap_add(entity->current.x, base->x);
    entity->current.y = tk_wrap_add(entity->current.y, base->y);
    entity->current.z = tk_wrap_add(entity->current.z, base->z);
    entity->body.course &= (uint8_t)~TK_COURSE_UNPLACED;
}

static void place_under(const tk_world *world, tk_entity_record *entity,
                        const tk_entity_record *parent) {
    bool covered = tk_is_covered(world, tk_at(world, parent->group));
    tk_position3 base = covered ? tk_position3_of(world, parent) : parent->current;
    add_base(entity, &base);
    if (!tk_follows_tracks(world)) {
        return;
    }
    if (covered) {
        tk_lose_course(entity); /* the step does not see what is done to its parent */
    } else if ((entity->state & TK_IS_COLLIDABLE) || entity->children) {
        tk_inherit_course(entity, parent);
    }
}

/* Parents come before their children, so each entity is placed once however long its chain is. */
static TK_NOT_INLINE void place_with_ancestors(const tk_world *world, tk_entity_record *entity) {
    tk_entity_record *top = entity;
    tk_entity_record *parent = tk_entity_parent_of(world, top);
    for (; parent->body.course & TK_COURSE_UNPLACED; parent = tk_entity_parent_of(world, top)) {
        top = parent;
    }
    place_under(world, top, parent);
    for (tk_entity_record *each = top; top != entity && each;
         each = tk_next_descendant(world, top, each)) {
        if (each->body.course & TK_COURSE_UNPLACED) {
            place_under(world, each, tk_entity_parent_of(world, each));
        }
    }
}

TK_INLINE void place_attached(const tk_world *world, const entity_pass *pass,
                              tk_entity_record *entity) {
    const tk_entity_record *parent = tk_entity_parent_of(world, entity);
    if (!pass->follows_tracks && parent->group == entity->group &&
        !(parent->body.course & TK_COURSE_UNPLACED)) {
        add_base(entity, &parent->current);
    } else {
        place_with_ancestors(world, entity);
    }
}

/* Whether an entity's position lies in its extent. If so, it touches the field whenever its
 * position is in the field. */
TK_INLINE bool covers_position(const tk_box *extent) {
    return (uint16_t)-extent->x <= (uint16_t)extent->width &&
           (uint16_t)-extent->y <= (uint16_t)extent->height;
}

TK_INLINE bool accelerates(const tk_body *body) {
    return !TK_SMALL && body->mode == TK_BODY_FORCED;
}

TK_INLINE bool may_take_fast_path(const entity_pass *pass, const tk_entity_record *entity) {
    return (entity->body.mode <= TK_BODY_STEADY ||
            (accelerates(&entity->body) && !entity->body.drag)) &&
           (entity->state & ~TK_IS_COLLIDABLE) == (pass->field.width ? TK_HAS_ENTERED : 0) &&
           !(entity->flags & (TK_FLAG_CONFINED | TK_FLAG_HIDDEN | TK_FLAG_FLIP_X | TK_FLAG_FLIP_Y |
                              TK_SLOW_SHAPES)) &&
           !(entity->animation_state.flags & (TK_ANIMATION_FLIPS | TK_ANIMATION_IS_FLIPPED)) &&
           !(entity->previous.z | entity->current.z) && covers_position(&entity->extent);
}

TK_INLINE void choose_step_path(entity_pass *pass, tk_entity_record *entity) {
    if (entity->body.fast_path == TK_DIRTY || !may_take_fast_path(pass, entity)) {
        entity->body.fast_path = TK_SLOW_PATH;
    } else if (tk_is_small_bullet(entity, pass->broad.target_kinds)) {
        entity->body.fast_path =
            accelerates(&entity->body) ? TK_FAST_PATH_FORCED_BULLET : TK_FAST_PATH_SMALL_BULLET;
        pass->cull.bullet_targets |= entity->hits;
    } else {
        entity->body.fast_path = accelerates(&entity->body) ? TK_FAST_PATH_FORCED : TK_FAST_PATH;
    }
}

/* Whether a changed entity's body is sure to start from where the last settling left it. */
TK_INLINE bool is_where_settled(const tk_world *world, const tk_entity_record *entity) {
    return entity->body.x.at.whole == entity->previous.x &&
           entity->body.y.at.whole == entity->previous.y &&
           !(entity->sibling.home | entity->children) && !(entity->flags & TK_FLAG_CONFINED) &&
           !tk_settles_on_period(world);
}

TK_INLINE bool flies_straight(const tk_entity_record *entity) {
    return !entity->body.mode || (entity->body.mode == TK_BODY_STEADY && !entity->sibling.home &&
                                  !(entity->flags & TK_FLAG_CONFINED));
}

/* move_entity, for one whose way the narrow phase may have to follow. */
static TK_NOT_INLINE void move_tracked(const tk_world *world, entity_pass *pass,
                                       tk_entity_record *entity) {
    const tk_group_record *group = tk_at(world, entity->group);
    const tk_body *body = &entity->body;
    tk_time since = body->time;
    bool dirty = body->fast_path == TK_DIRTY && !is_where_settled(world, entity);
    if (entity->trail) {
        entity->state |= TK_IS_COLLIDABLE; /* at some time, if not now */
    }
    if (!tk_forgets_its_way(entity)) {
        move_entity(world, entity, group->now);
    } else if (body->mode == TK_BODY_STEADY && body->fast_path != TK_DIRTY &&
               move_clear_of_edges(pass, entity, group->now)) {
        take_offset(entity);
    } else {
        move_and_hold(world, pass, entity);
    }
    if ((dirty || !flies_straight(entity)) && (!entity->trail || entity->children)) {
        tk_plot_course(world, entity, dirty ? tk_tick_at(world, group, 0) : since, dirty);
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
    if (entity->state & (TK_CONTACTS_RESET | TK_CONTACTS_WERE_RESET | TK_IS_HURT)) {
        update_state_bits(entity, now);
    }
    body->course = body->stray = 0;
    if (pass->follows_tracks &&
        ((entity->state & TK_IS_COLLIDABLE) || entity->trail || entity->children)) {
        move_tracked(world, pass, entity);
    } else {
        move_entity(world, entity, now);
    }
    if (TK_UNLIKELY(entity->flags & TK_IS_CAPSULE)) {
        tk_geometry_of(world)->settle_facing(world, entity);
    }
    if (TK_UNLIKELY(tk_animation_due(&entity->animation_state, now))) {
        tk_animation_run(&entity->animation_state, now);
    }
    if (entity->sibling.home) {
        body->course |= TK_COURSE_UNPLACED;
        body->fast_path = TK_SLOW_PATH;
        *pass->attached++ = tk_ref_of(world, entity);
        return end;
    }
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

/* Moves a body that only accelerates, and plots its course, if the step is short enough. */
TK_INLINE bool move_by_force(tk_body *body, tk_time now) {
    uint32_t jiffies = now - body->time;
    uint32_t stray = tk_stray_under_forces(body, (uint16_t)jiffies);
    if (TK_UNLIKELY(jiffies > TK_MOST_PLOTTED || stray >= TK_STRAYS_FAR)) {
        return false;
    }
    tk_accelerate(&body->x, jiffies);
    tk_accelerate(&body->y, jiffies);
    body->time = now;
    body->drag_phase = (uint8_t)((body->drag_phase + jiffies) % TK_DRAG_JIFFIES);
    body->course = TK_COURSE_CURVED;
    body->stray = (uint8_t)stray;
    return true;
}

TK_INLINE bool may_be_culled(const tk_entity_record *entity, bool forced) {
    if (!forced) {
        return entity->body.fast_path == TK_FAST_PATH_SMALL_BULLET;
    }
    uint32_t way = tk_pixels_moved(entity->previous.x, entity->previous.y, &entity->current);
    return entity->body.fast_path == TK_FAST_PATH_FORCED_BULLET &&
           way + entity->body.stray <= TK_SMALL_BULLET_STEP;
}

/* The same as step_entity, for an entity on the fast path. False if step_entity is needed after
 * all. */
TK_INLINE bool step_on_fast_path(const tk_world *world, entity_pass *pass, tk_proxy **end,
                                 tk_entity_record *entity, bool forced) {
    tk_body *body = &entity->body;
    const tk_group_record *group = tk_at(world, entity->group);
    tk_time now = group->now;
    tk_fixed x = body->x.at.whole;
    tk_fixed y = body->y.at.whole;
    if (TK_UNLIKELY(!group->running ||
                    !(forced ? move_by_force(body, now) : move_by_adding(body, now)))) {
        return false;
    }
    entity->previous.x = x;
    entity->previous.y = y;
    entity->current.x = body->x.at.whole;
    entity->current.y = body->y.at.whole;
    tk_point at = tk_pixel_of(&entity->current);
    bool culled = false;
    if (TK_LIKELY(tk_box_has_point(&pass->safe_area, at))) {
        culled = may_be_culled(entity, forced) && entity->hits == pass->cull.kind &&
                 !tk_box_has_point(&pass->cull.area, at);
    } else if (pass->field.width && !tk_in_field(entity, at.x, at.y, &pass->field)) {
        mark_if_leaving(world, pass, entity);
    }
    if (!culled) {
        *end = forced ? add_if_collidable(world, pass, *end, entity)
                      : add_straight(world, pass, *end, entity);
    }
    if (TK_UNLIKELY(tk_animation_due(&entity->animation_state, now))) {
        tk_animation_run(&entity->animation_state, now);
    }
    return true;
}

TK_INLINE tk_proxy *pass_over_range(const tk_world *world, entity_pass *pass, tk_proxy *end,
                                    char *at, const char *last) {
    for (; at != last; at += TK_ENTITY_RECORD_SIZE) {
        tk_entity_record *entity = (tk_entity_record *)(void *)at;
        if (TK_LIKELY(!TK_SMALL && entity->body.fast_path >= TK_FAST_PATH_FORCED
                          ? step_on_fast_path(world, pass, &end, entity, true)
                          : tk_on_fast_path(entity) &&
                                step_on_fast_path(world, pass, &end, entity, false))) {
            continue;
        }
        if (tk_record_live(&entity->record)) {
            end = step_entity(world, pass, end, entity);
        }
    }
    return end;
}

static TK_NOT_INLINE tk_proxy *pass_over_entities(const tk_world *world, entity_pass *pass) {
    tk_proxy *end = pass->broad.proxies;
    tk_pool_shelve(world, TK_ENTITIES(world));
    TK_EACH_RANGE (range, world, TK_ENTITIES(world), 0) {
        end = pass_over_range(world, pass, end, (char *)tk_entity_at(world, range.first),
                              (const char *)tk_entity_at(world, range.end));
    }
    return end;
}

static tk_proxy *add_attached(const tk_world *world, entity_pass *pass, tk_proxy *end) {
    for (const tk_ref *ref = pass->broad.spare_refs; ref != pass->attached; ref++) {
        tk_entity_record *entity = tk_at(world, *ref);
        if (entity->body.course & TK_COURSE_UNPLACED) {
            place_attached(world, pass, entity);
        }
        end = add_if_collidable(world, pass, end, entity);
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

/* Ends a settling, once every contact has been found. */
static void finish_settling(tk_world *world, const entity_pass *pass, const tk_ref *first_leaving) {
    tk_entity_layer_of(world)->settling = TK_SETTLING_LAST_BATCH;
    for (const tk_ref *ref = pass->broad.held; ref != pass->held; ref++) {
        tk_entity_record *entity = tk_at(world, *ref);
        if (entity->body.course & TK_COURSE_HELD) {
            tk_body_run(world, entity, &entity->body);
        }
    }
    for (const tk_ref *ref = first_leaving; ref != pass->leaving;) {
        tk_entity_record *entity = tk_at(world, *--ref);
        if (entity->state & TK_IS_LEAVING) {
            tk_change_state(entity, TK_IS_LEAVING, 0);
            tk_entity_finish(world, entity, TK_CAUSE_LEFT_FIELD);
        }
    }
    if (world->live.knot_count) {
        tk_free_removed_entities(world);
        tk_trails_clear(world);
    }
    tk_entity_layer_of(world)->settling = TK_NOT_SETTLING;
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
    pass.follows_tracks = tk_follows_tracks(world);
    tk_drop_query_index(world);
    layer->settling = TK_SETTLING;
    pass.held = broad->held;
    pass.attached = broad->spare_refs;
    pass.leaving = broad->spare_refs + used;
    tk_proxy *end = add_attached(world, &pass, pass_over_entities(world, &pass));
    TK_ASSERT(pass.attached <= pass.leaving);
    layer->cull.bullet_targets = pass.cull.bullet_targets;
    if (!tk_bullet_cull_check(&layer->cull, broad)) {
        end = add_all_again(world, &pass);
    }
    tk_broad_index(broad, end);
    if (layer->bullet_hooks) {
        layer->bullet_hooks->find_contacts(world, broad);
    }
    tk_settle_contacts(world, broad);
    if (layer->bullet_hooks) {
        layer->bullet_hooks->finish(world);
    }
    finish_settling(world, &pass, broad->spare_refs + used);
    tk_step_unattached(world);
}

static void sweep_entities(tk_world *world) {
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        if (((const tk_group_record *)tk_at(world, entity->group))->ending) {
            tk_entity_free(world, entity);
        }
    }
    if (tk_entity_layer_of(world)->bullet_hooks) {
        tk_entity_layer_of(world)->bullet_hooks->sweep(world);
    }
    tk_sweep_unattached(world);
}

const tk_layer tk_entity_hooks = {.step = step_entities,
                                  .show = tk_show_entities,
                                  .sweep = sweep_entities,
                                  .clock_changing = tk_trail_note_clock,
                                  .visit = tk_visit_entities,
                                  TK_VALIDATE_WITH(tk_validate_entities)};
