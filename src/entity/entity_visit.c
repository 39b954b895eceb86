#include "entity_action.h"

static void describe_mixed(tk_state_visitor *out, const char *name, tk_exact value) {
    tk_visit_field(out, name, (uint32_t)value.whole);
    tk_visit_field(out, name, value.part);
}

static void describe_axis(tk_state_visitor *out, const char *name, const tk_axis *axis,
                          bool pushed) {
    describe_mixed(out, name, axis->at);
    describe_mixed(out, "velocity", axis->velocity);
    describe_mixed(out, "acceleration", pushed ? axis->half_accel : (tk_exact){0, 0});
}

static void describe_body(tk_state_visitor *out, const tk_body *body) {
    bool forced = (body->mode & TK_BODY_FORCED) != 0;
    describe_axis(out, "x", &body->x, forced);
    describe_axis(out, "y", &body->y, forced);
    describe_axis(out, "height", &body->z, true);
    tk_visit_field(out, "moved at", body->time);
    tk_visit_field(out, "drag", (uint32_t)body->drag << 8 | body->drag_phase);
    tk_visit_field(out, "facing", body->facing);
    tk_visit_field(out, "opacity", body->opacity);
}

static void describe_place(tk_state_visitor *out, const char *name, tk_position3 place) {
    tk_visit_vec(out, name, (tk_vec){place.x, place.y});
    tk_visit_field(out, name, (uint32_t)place.z);
}

static void describe_reel(tk_state_visitor *out, const tk_animation_state *animation_state) {
    tk_visit_field(out, "frame", animation_state->frame);
    tk_visit_field(out, "animation", animation_state->flags);
    if (animation_state->flags & TK_ANIMATION_IS_PLAYING) {
        tk_visit_field(out, "animation's play", animation_state->play);
        tk_visit_field(out, "animation's frames",
                       (uint32_t)animation_state->first << 16 | animation_state->count);
        tk_visit_field(out, "animation's place", animation_state->place);
        tk_visit_field(out, "next frame", animation_state->due);
        tk_visit_period(
            out, &(tk_period){animation_state->whole, animation_state->part, animation_state->den},
            animation_state->remainder);
    }
}

static void describe_entity(const tk_world *world, const tk_entity_record *entity,
                            tk_state_visitor *out) {
    const tk_entity_record *parent = tk_entity_parent_of(world, entity);
    tk_link *above = tk_list_next(world, &entity->record.link);
    tk_visit_object(out, "entity", entity->slot, entity->name);
    tk_visit_field(out, "generation", entity->record.generation);
    tk_visit_field(out, "group", tk_visit_group_id(world, entity->group));
    tk_visit_field(out, "owner",
                   tk_visit_task_id(world, tk_resource_owner(world, &entity->resource)));
    tk_visit_field(out, "parent", parent ? parent->slot + 1U : 0);
    tk_visit_field(out, "tag", entity->tag);
    tk_visit_field(out, "flags", entity->flags);
    tk_visit_field(out, "state", entity->state & ~(unsigned)(TK_WAS_FRESH | TK_IS_IN_PLAY));
    describe_body(out, &entity->body);
    describe_place(out, "place after the last step", entity->settled);
    describe_place(out, "place before it", entity->previous);
    tk_visit_field(out, "sprite", entity->sprite);
    tk_visit_field(out, "layer", entity->layer);
    tk_visit_field(out, "drawn before",
                   above ? TK_CONTAINER(above, tk_entity_record, record.link)->slot + 1U : 0);
    describe_reel(out, &entity->animation_state);
    tk_visit_box(out, "size", entity->extent);
    tk_visit_box(out, "box", entity->box);
    tk_visit_field(out, "kind", entity->kind);
    tk_visit_field(out, "hits", entity->hits);
    tk_visit_field(out, "damage", (uint32_t)entity->damage);
    tk_visit_field(out, "power", (uint32_t)entity->power);
    tk_visit_field(out, "hurt at", entity->state & TK_IS_HURT ? entity->hurt_at : 0);
    tk_visit_field(out, "score", (uint32_t)entity->score);
    tk_visit_field(out, "player", entity->player);
    tk_visit_actions(world, entity->actions, out);
}

void tk_visit_entities(const tk_world *world, tk_state_visitor *out) {
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        describe_entity(world, entity, out);
    }
    tk_visit_unattached(world, out);
}
