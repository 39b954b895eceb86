/* Creates an entity from its def. Every check and allocation comes first, so a refusal creates
 * nothing. */
#include "action_types.h"
#include "animation.h"
#include "attach.h"
#include "body.h"
#include "core/base/c_string.h"
#include "core/base/duration.h"
#include "core/state/heap.h"
#include "core/world/group.h"
#include "entity_checks.h"
#include "entity_remove.h"
#include "hitbox.h"
#include "query_changes.h"
#include "shape.h"

static const tk_entity_def default_entity = {0};

static const char *label_in(const tk_entity_def *def) {
    return def->name ? def->name : "(unnamed)";
}

static bool has_area(tk_box box) {
    return box.width && box.height;
}

static tk_box extent_in(const tk_entity_def *def) {
    tk_size size = def->size;
    bool corner = (def->flags & TK_FLAG_CORNER) != 0;
    return (tk_box){(int16_t)(corner ? 0 : -(size.width >> 1)),
                    (int16_t)(corner ? 0 : -(size.height >> 1)), size.width, size.height};
}

/* The extent of a def that gives no size. */
static tk_box default_extent(const tk_entity_def *def) {
    int16_t reach = tk_pixel(tk_wrap_add(def->shape.radius, TK_FIXED_ONE - 1));
    return reach ? (tk_box){(int16_t)-reach, (int16_t)-reach, (int16_t)(2 * reach),
                            (int16_t)(2 * reach)}
                 : def->box;
}

static TK_NOT_INLINE const char *fault_in_shape(const tk_world *world, const tk_entity_def *def) {
#if TK_BARE_METAL
    const tk_geometry *geometry = tk_entity_layer_of(world) ? tk_geometry_of(world) : NULL;
    const char *fault =
        geometry ? geometry->shape_fault(&def->shape) : "call tk_enable_shapes first";
#else
    (void)world;
    const char *fault = tk_shape_fault(&def->shape);
#endif
    return !fault && has_area(def->box) ? "it has both a box and a shape" : fault;
}

static const char *fault_in_entity(const tk_entity_def *def) {
    const char *fault = tk_flags_fault(def->flags);
    fault = fault ? fault : tk_kind_fault(def->kind, def->hits);
    fault = fault ? fault : tk_box_fault(def->box);
    fault = fault ? fault : tk_box_fault(extent_in(def));
    fault = fault ? fault : tk_drag_fault(def->drag);
    fault = fault ? fault : tk_draw_layer_fault(def->layer);
    fault = fault || !def->animation ? fault : tk_animation_fault(def->animation);
    if (fault) {
        return fault;
    }
    if (def->power < 0 || def->damage < 0) {
        return "power and damage cannot be negative";
    }
    if (def->hits && !has_area(def->box) && !has_area(extent_in(def)) && !def->shape.radius) {
        return "it has hits, but neither a size nor a box";
    }
    return def->player >= TK_PLAYER_COUNT ? "its player is not below TK_PLAYER_COUNT" : NULL;
}

static void fill_entity(tk_entity_record *entity, const tk_entity_def *def) {
    entity->name = def->name;
    entity->tag = def->tag;
    entity->flags = (uint16_t)def->flags;
    entity->sprite = def->sprite;
    entity->animation_state.frame = def->frame;
    entity->layer = def->layer;
    entity->extent = extent_in(def);
    entity->box = has_area(def->box) ? def->box : entity->extent;
    if (!has_area(entity->extent) && has_area(default_extent(def))) {
        entity->extent = default_extent(def);
    }
    entity->damage = def->damage;
    entity->power = def->power;
    entity->score = def->score;
    entity->player = def->player;
}

static void fill_body(tk_body *body, const tk_entity_def *def, tk_vec position, tk_vec velocity) {
    body->x.at.whole = position.x;
    body->y.at.whole = position.y;
    body->z.at.whole = def->height;
    body->x.velocity = tk_per_jiffy(velocity.x);
    body->y.velocity = tk_per_jiffy(velocity.y);
    if (def->acceleration.x || def->acceleration.y || def->drag) {
        body->x.half_accel = tk_half_accel_of(def->acceleration.x);
        body->y.half_accel = tk_half_accel_of(def->acceleration.y);
        body->drag = tk_drag_loss_of(def->drag);
    }
    tk_body_end_edit(body);
    if (def->climb || def->gravity) {
        tk_body_set_climb(body, def->climb, def->gravity);
    }
    body->facing = def->facing;
    body->opacity = TK_OPAQUE;
}

/* What a new entity needs beside its def, gathered before anything changes. */
typedef struct entity_plan {
    tk_task_record *owner;
    tk_entity_record *parent;
    tk_ref group;
    tk_entity_action *lifetime, *vanishing; /* memory for these actions, if the def needs them */
} entity_plan;

static bool take_entity_memory(tk_world *world, const tk_entity_def *def, entity_plan *plan) {
    bool vanishes = def->animation && def->animation->play == TK_PLAY_VANISH;
    bool existed = tk_entity_layer_of(world) != NULL;
    if (!tk_entity_layer_require(world, label_in(def))) {
        return false;
    }
    plan->lifetime =
        def->lifetime.num ? tk_entity_action_take(world, sizeof(tk_entity_action)) : NULL;
    if (plan->lifetime || !def->lifetime.num) {
        plan->vanishing = vanishes ? tk_entity_action_take(world, sizeof(tk_entity_action)) : NULL;
        if (plan->vanishing || !vanishes) {
            return true;
        }
    }
    if (plan->lifetime) {
        tk_heap_give(world, plan->lifetime);
    }
    tk_entity_layer_undo(world, existed);
    tk_refuse(world, TK_E_HEAP_FULL, label_in(def), sizeof(tk_entity_action));
    return false;
}

static bool plan_entity(tk_world *world, const tk_entity_def *def, entity_plan *plan) {
    const char *label = label_in(def);
    const char *fault = fault_in_entity(def);
    if (TK_UNLIKELY(def->shape.radius | def->shape.length) && !fault) {
        fault = fault_in_shape(world, def);
    }
    if (!fault && !TK_IS_NONE(def->parent)) {
        plan->parent = tk_find_entity(world, def->parent);
        fault = plan->parent ? NULL : "its parent has gone";
    }
    if (!fault && !TK_IS_NONE(def->owner)) {
        const tk_task_record *running = plan->owner;
        plan->owner = tk_find_task(world, def->owner);
        fault = !plan->owner                        ? "its owner has ended"
                : running && running != plan->owner ? "its def names another owner"
                                                    : NULL;
    }
    if (fault) {
        tk_refuse(world, TK_E_CREATE_ENTITY, label, fault);
        return false;
    }
    if (def->lifetime.num && !tk_require_duration(world, def->lifetime, label, "lifetime")) {
        return false;
    }
    bool by_host = !tk_running_task(world) && !world->context.group;
    bool follows_parent =
        by_host && plan->parent && !plan->owner && !def->persistent && TK_IS_NONE(def->group);
    plan->group = follows_parent
                      ? plan->parent->group
                      : tk_choose_group(world, def->group, def->persistent, plan->owner, label);
    if (plan->group && world->live.removed_entities) {
        tk_make_room_for_entity(world);
    }
    if (plan->group && tk_pool_full(TK_ENTITIES(world))) {
        tk_refuse(world, TK_E_ENTITIES_FULL, label, (unsigned)TK_ENTITIES(world)->capacity);
        return false;
    }
    return plan->group && take_entity_memory(world, def, plan);
}

static tk_entity_record *take_entity(tk_world *world, tk_ref group) {
    TK_ASSERT(group && !tk_pool_full(TK_ENTITIES(world)));
    tk_pool *pool = TK_ENTITIES(world);
#if TK_SKIPS_FREE_MEMORY
    tk_entity_record *entity = tk_pool_take(world, pool);
    tk_ref slot = tk_pool_slot(world, pool, entity, TK_ENTITY_RECORD_SIZE);
#else /* with no division */
    bool reused = pool->free != 0;
    tk_entity_record *entity = tk_pool_take(world, pool);
    tk_ref slot = reused ? entity->slot : (tk_ref)(pool->used - 1);
#endif
    tk_fill(&entity->record.link, 0, sizeof *entity - offsetof(tk_record, link));
    entity->slot = slot;
    entity->group = group;
    entity->body.time = tk_entity_now(world, entity);
    world->live.layers[TK_LAYER_ENTITY].hooks = &tk_entity_hooks;
#if !TK_BARE_METAL
    tk_entity_layer_of(world)->geometry = &tk_shape_geometry;
#endif
    return entity;
}

static tk_entity make_entity(tk_world *world, const tk_entity_def *def, tk_task_record *owner,
                             const tk_vec *position, const tk_vec *velocity) {
    entity_plan plan = {.owner = owner};
    def = def ? def : &default_entity;
    if (!plan_entity(world, def, &plan)) {
        return (tk_entity){0};
    }
    tk_entity_state *layer = tk_entity_layer_of(world);
    tk_entity_record *entity = take_entity(world, plan.group);
    tk_note_for_queries(world, entity);
    fill_entity(entity, def);
    if (TK_UNLIKELY(def->shape.radius)) {
        layer->geometry->store_shape(entity, &def->shape);
    }
    tk_assign_kind(world, entity, def->kind, def->hits);
    fill_body(&entity->body, def, position ? *position : def->position,
              velocity ? *velocity : def->velocity);
    tk_list_append(world, &layer->drawn[def->layer], &entity->record.link);
    if (plan.owner) {
        tk_resource_attach(world, plan.owner, &entity->resource, &tk_owned_entity_kind);
    }
    if (plan.parent) {
        tk_list_append(world, &plan.parent->children, &entity->sibling);
        tk_entity_jumped(world, entity);
    } else {
        tk_position3_add(&entity->current, &entity->body);
        tk_position3_copy(&entity->previous, &entity->current);
        entity->state = TK_CONTACTS_RESET;
        if (entity->flags & TK_FLAG_CONFINED) {
            tk_mark_dirty(entity); /* it may have to be brought into the field */
        }
        tk_trail_jump(world, entity, TK_JUMP_MOVED);
        if (tk_settles_on_period(world)) {
            *tk_shown_position(world, entity) = entity->current;
        }
    }
    if (layer->field.width && tk_entity_in_field(entity, &layer->field)) {
        entity->state |= TK_HAS_ENTERED;
    }
    if (def->animation) {
        tk_animation_begin(world, entity, def->animation, plan.vanishing);
    }
    if (plan.lifetime) {
        tk_entity_action_start(world, plan.lifetime, &tk_lifetime_kind, entity, 0);
        tk_arm(world, &plan.lifetime->base.alarm.node, tk_duration_jiffies(def->lifetime));
    }
    return tk_entity_handle(entity);
}

tk_entity tk_entity_create(tk_world *world, const tk_entity_def *def) {
    return make_entity(world, def, NULL, NULL, NULL);
}

tk_entity tk_entity_launch(tk_world *world, const tk_entity_def *def, tk_vec position,
                           tk_vec velocity) {
    return make_entity(world, def, NULL, &position, &velocity);
}

/* A name and a size never change, so they tell which def made the entity. */
static bool is_made_from(const tk_entity_record *entity, const tk_entity_def *def) {
    tk_box extent = !has_area(extent_in(def)) && has_area(default_extent(def)) ? default_extent(def)
                                                                               : extent_in(def);
    return entity->extent.width == extent.width && entity->extent.height == extent.height &&
           tk_same_text(entity->name ? entity->name : "", def->name ? def->name : "");
}

/* The oldest such entity that a restarted task has yet to get back, or null. */
static tk_entity_record *reclaim_entity(tk_world *world, const tk_task_record *task,
                                        const tk_entity_def *def) {
    for (tk_link *link = tk_list_last(world, task->resources); link;
         link = tk_list_prev(world, link)) {
        tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        if (resource->kind == &tk_unclaimed_entity_kind &&
            is_made_from(TK_CONTAINER(resource, tk_entity_record, resource), def)) {
            resource->kind = &tk_owned_entity_kind;
            return TK_CONTAINER(resource, tk_entity_record, resource);
        }
    }
    return NULL;
}

static tk_entity appear(tk_self *self, const tk_entity_def *def, const tk_vec *position,
                        const char *call) {
    tk_task_record *task = tk_require_running(self, call);
    if (!task) {
        return (tk_entity){0};
    }
    const tk_entity_record *kept =
        task->node.flags & TK_TASK_RESTARTED
            ? reclaim_entity(self->world, task, def ? def : &default_entity)
            : NULL;
    return kept ? tk_entity_handle(kept) : make_entity(self->world, def, task, position, NULL);
}

tk_entity tk_appear(tk_self *self, const tk_entity_def *def) {
    return appear(self, def, NULL, "tk_appear");
}

tk_entity tk_appear_at(tk_self *self, const tk_entity_def *def, tk_vec position) {
    return appear(self, def, &position, "tk_appear_at");
}
