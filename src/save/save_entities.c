/* Saves and loads entities and the entity layer's state: the ENTS section. */
#include "archive.h"
#include "entity/body.h"
#include "entity/draw_order.h"
#include "entity/entity_checks.h"
#include "entity/hitbox.h"
#include "entity/shape.h"

_Static_assert(TK_CONTACTS_RESET == 1 && TK_CONTACTS_WERE_RESET == 2 && TK_IS_COLLIDABLE == 4 &&
                   TK_IS_LEAVING == 8 && TK_HAS_ENTERED == 16 && TK_IS_HURT == 32 &&
                   TK_IS_DESTROYED == 64 && TK_IS_REMOVED == 128 && TK_ANIMATION_IS_PLAYING == 1 &&
                   TK_ANIMATION_IS_BACKWARD == 2 && TK_ANIMATION_FLIPS == 4 &&
                   TK_ANIMATION_IS_FLIPPED == 8 && TK_DRAW_LAYER_COUNT == 16 &&
                   TK_IS_ROUND == 32768 && TK_IS_CAPSULE == 16384 && TK_IS_CENTERED == 8192 &&
                   TK_RADIUS_BITS == 5,
               "saves hold these numbers");

static void serialize_exact(tk_archive *archive, tk_exact *value) {
    tk_archive_i32(archive, &value->whole);
    value->part =
        (uint16_t)tk_serialize_up_to(archive, value->part, TK_JIFFIES_PER_SECOND - 1, "fraction");
}

/* Unless the axis is `accelerated`, the memory of half_accel holds the cached step_delta, and zero
 * is saved instead. */
static void serialize_axis(tk_archive *archive, tk_axis *axis, bool accelerated) {
    serialize_exact(archive, &axis->at);
    serialize_exact(archive, &axis->velocity);
    serialize_exact(archive, accelerated ? &axis->half_accel : &(tk_exact){0, 0});
}

static void serialize_body(tk_archive *archive, tk_body *body, tk_time now) {
    bool forced = archive->loading || (body->mode & TK_BODY_FORCED);
    serialize_axis(archive, &body->x, forced);
    serialize_axis(archive, &body->y, forced);
    serialize_axis(archive, &body->z, true);
    body->time = now - tk_serialize_up_to(archive, now - body->time, TK_MAX_LAG, "time");
    tk_archive_u16(archive, &body->drag);
    tk_archive_u8(archive, &body->drag_phase);
    tk_archive_u16(archive, &body->facing);
    tk_archive_u8(archive, &body->opacity);
    if (tk_serialize_flag(archive, (body->mode & TK_BODY_AIRBORNE) != 0)) {
        body->mode |= TK_BODY_AIRBORNE;
    }
    if (archive->loading) {
        tk_body_end_edit(body);
        body->fast_path = TK_DIRTY;
    }
}

static void serialize_position3(tk_archive *archive, tk_position3 *place) {
    tk_archive_i32(archive, &place->x);
    tk_archive_i32(archive, &place->y);
    tk_archive_i32(archive, &place->z);
}

static void serialize_box(tk_archive *archive, tk_box *box) {
    tk_archive_i16(archive, &box->x);
    tk_archive_i16(archive, &box->y);
    tk_archive_i16(archive, &box->width);
    tk_archive_i16(archive, &box->height);
    (void)tk_archive_check(archive, box->width >= 0 && box->height >= 0, "box");
}

static void serialize_animation(tk_archive *archive, tk_animation_state *animation_state,
                                tk_time now) {
    tk_archive_u16(archive, &animation_state->frame);
    animation_state->flags = (uint8_t)tk_serialize_up_to(
        archive, animation_state->flags, 2 * TK_ANIMATION_IS_FLIPPED - 1, "animation");
    if (!(animation_state->flags & TK_ANIMATION_IS_PLAYING)) {
        return;
    }
    uint16_t *terms[] = {&animation_state->first,    &animation_state->count,
                         &animation_state->cursor,   &animation_state->den,
                         &animation_state->whole,    &animation_state->part,
                         &animation_state->remainder};
    animation_state->play =
        (uint8_t)tk_serialize_up_to(archive, animation_state->play, TK_PLAY_VANISH, "animation");
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        tk_archive_u16(archive, terms[i]);
    }
    animation_state->due =
        now + tk_unfold_sign(tk_serialize(archive, tk_fold_sign(animation_state->due - now)));
    (void)tk_archive_check(archive,
                           animation_state->count <= INT16_MAX &&
                               animation_state->cursor / 2 < animation_state->count &&
                               animation_state->part < animation_state->den &&
                               animation_state->remainder < animation_state->den &&
                               (animation_state->whole || animation_state->part) &&
                               tk_lag_is_small(now, animation_state->due),
                           "animation");
}

static void serialize_entity(tk_archive *archive, tk_entity_record *entity) {
    tk_archive_set_context(archive, "entity", entity->slot, NULL);
    archive->name = entity->name = tk_serialize_name(archive, entity->name);
    entity->group = tk_serialize_group(archive, entity->group);
    tk_time now = tk_entity_now(archive->world, entity);
    uint16_t *words[] = {&entity->flags, &entity->kind,   &entity->hits,
                         &entity->tag,   &entity->sprite, &entity->hurt_at};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        tk_archive_u16(archive, words[i]);
    }
    entity->state = (uint8_t)tk_serialize_up_to(
        archive, entity->state,
        archive->format_version >= 2 ? 2 * TK_IS_REMOVED - 1 : 2 * TK_IS_DESTROYED - 1, "state");
    entity->player =
        (uint8_t)tk_serialize_up_to(archive, entity->player, TK_PLAYER_COUNT - 1, "player");
    tk_archive_i16(archive, &entity->damage);
    tk_archive_i16(archive, &entity->power);
    tk_archive_i32(archive, &entity->score);
    serialize_body(archive, &entity->body, now);
    serialize_position3(archive, &entity->current);
    serialize_position3(archive, &entity->previous);
    serialize_box(archive, &entity->extent);
    serialize_box(archive, &entity->box);
    serialize_animation(archive, &entity->animation_state, now);
    tk_collider collider;
    tk_collider_of(entity, &collider);
    if (tk_archive_check(archive,
                         tk_collider_is_valid(&collider) && !tk_box_fault(entity->extent) &&
                             entity->damage >= 0 && entity->power >= 0,
                         "value")) {
        tk_assign_kind(archive->world, entity, entity->kind, entity->hits);
    }
    (void)tk_serialize_record_list(archive, &entity->children, TK_POOL_ENTITIES,
                                   offsetof(tk_entity_record, sibling));
    (void)tk_serialize_list(archive, &entity->actions, tk_serialize_action, entity);
}

static void serialize_draw_order(tk_archive *archive, tk_entity_state *layer) {
    tk_world *world = archive->world;
    uint32_t drawn = 0;
    for (uint8_t i = 0; i < TK_DRAW_LAYER_COUNT; i++) {
        drawn += tk_serialize_record_list(archive, &layer->drawn[i], TK_POOL_ENTITIES,
                                          offsetof(tk_record, link));
        TK_EACH_LINK (link, world, layer->drawn[i]) {
            TK_CONTAINER(link, tk_entity_record, record.link)->layer = i;
        }
    }
    if (archive->format_version >= 2) {
        world->live.removed_entities = (tk_ref)tk_serialize_record_list(
            archive, &layer->removed, TK_POOL_ENTITIES, offsetof(tk_record, link));
        drawn += world->live.removed_entities;
    }
    (void)tk_archive_check(archive, drawn == TK_ENTITIES(world)->live, "order of drawing");
}

void tk_serialize_entities(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_pool *pool = TK_ENTITIES(world);
    if (!tk_serialize_flag(archive, tk_entity_layer_of(world) != NULL)) {
        (void)tk_archive_check(archive, pool->used == 0, "entity");
        return;
    }
    tk_entity_state *layer = tk_entity_layer_require(world, "the save");
    if (!layer) {
        return;
    }
    if (archive->loading) {
        layer->geometry = &tk_shape_geometry;
    }
    for (size_t i = 0; i < TK_PLAYER_COUNT; i++) {
        tk_archive_i32(archive, &layer->scores[i]);
    }
    serialize_box(archive, &layer->field);
    const tk_save_name *named =
        tk_serialize_function(archive, TK_NAMES_CONTACT, (tk_any_function *)layer->on_contact);
    if (named) {
        layer->on_contact = named->contact_handler;
    }
    if (archive->format_version >= 2) {
        tk_archive_u16(archive, &layer->baseline_layers);
        tk_set_baseline_layers(layer, layer->baseline_layers);
    }
    serialize_draw_order(archive, layer);
    (void)tk_serialize_list(archive, &layer->actions, tk_serialize_action, NULL);
    for (tk_ref slot = 0; slot < pool->used && tk_archive_ok(archive); slot++) {
        tk_entity_record *entity = tk_entity_at(world, slot);
        entity->slot = slot;
        world->live.layers[TK_LAYER_ENTITY].hooks = &tk_entity_hooks;
        if (tk_record_live(&entity->record)) {
            serialize_entity(archive, entity);
        }
    }
    tk_archive_set_context(archive, NULL, 0, NULL);
    tk_archive_check_forest(archive, TK_POOL_ENTITIES, offsetof(tk_entity_record, sibling),
                            offsetof(tk_entity_record, children));
    if (tk_archive_ok(archive)) {
        tk_serialize_trails(archive);
    }
    if (archive->format_version >= 2 && tk_archive_ok(archive)) {
        tk_serialize_bullets(archive);
    }
}
