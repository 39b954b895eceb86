#include "action.h"

static void describe_mixed(tk_describer *out, const char *name, tk_mixed value) {
    tk_describe_field(out, name, (uint32_t)value.whole);
    tk_describe_field(out, name, value.part);
}

static void describe_axis(tk_describer *out, const char *name, const tk_axis *axis, bool pushed) {
    describe_mixed(out, name, axis->at);
    describe_mixed(out, "velocity", axis->pace);
    describe_mixed(out, "acceleration", pushed ? axis->push : (tk_mixed){0, 0});
}

static void describe_body(tk_describer *out, const tk_body *body) {
    bool forced = (body->mode & TK_BODY_FORCED) != 0;
    describe_axis(out, "x", &body->x, forced);
    describe_axis(out, "y", &body->y, forced);
    describe_axis(out, "height", &body->z, true);
    tk_describe_field(out, "moved at", body->time);
    tk_describe_field(out, "drag", (uint32_t)body->drag << 8 | body->drag_phase);
    tk_describe_field(out, "facing", body->facing);
    tk_describe_field(out, "opacity", body->opacity);
}

static void describe_place(tk_describer *out, const char *name, tk_locus place) {
    tk_describe_vec(out, name, (tk_vec){place.x, place.y});
    tk_describe_field(out, name, (uint32_t)place.z);
}

static void describe_reel(tk_describer *out, const tk_reel *reel) {
    tk_describe_field(out, "frame", reel->frame);
    tk_describe_field(out, "animation", reel->flags);
    if (reel->flags & TK_REEL_PLAYING) {
        tk_describe_field(out, "animation's play", reel->play);
        tk_describe_field(out, "animation's frames", (uint32_t)reel->first << 16 | reel->count);
        tk_describe_field(out, "animation's place", reel->place);
        tk_describe_field(out, "next frame", reel->due);
        tk_describe_stride(out, &(tk_stride){reel->whole, reel->part, reel->den}, reel->slack);
    }
}

static void describe_entity(const tk_world *world, const tk_entity_record *entity,
                            tk_describer *out) {
    const tk_entity_record *parent = tk_carrier_of(world, entity);
    tk_link *above = tk_ring_next(world, &entity->record.link);
    tk_describe_object(out, "entity", entity->slot, entity->name);
    tk_describe_field(out, "generation", entity->record.generation);
    tk_describe_field(out, "group", tk_describe_group_id(world, entity->group));
    tk_describe_field(out, "owner", tk_describe_task_id(world, tk_tie_owner(world, &entity->tie)));
    tk_describe_field(out, "parent", parent ? parent->slot + 1U : 0);
    tk_describe_field(out, "tag", entity->tag);
    tk_describe_field(out, "flags", entity->flags);
    tk_describe_field(out, "state", entity->state & ~(unsigned)(TK_WAS_FRESH | TK_IS_IN_PLAY));
    describe_body(out, &entity->body);
    describe_place(out, "place after the last step", entity->settled);
    describe_place(out, "place before it", entity->previous);
    tk_describe_field(out, "sprite", entity->sprite);
    tk_describe_field(out, "layer", entity->layer);
    tk_describe_field(out, "drawn before",
                      above ? TK_CONTAINER(above, tk_entity_record, record.link)->slot + 1U : 0);
    describe_reel(out, &entity->reel);
    tk_describe_box(out, "size", entity->extent);
    tk_describe_box(out, "box", entity->box);
    tk_describe_field(out, "kind", entity->kind);
    tk_describe_field(out, "hits", entity->hits);
    tk_describe_field(out, "damage", (uint32_t)entity->damage);
    tk_describe_field(out, "power", (uint32_t)entity->power);
    tk_describe_field(out, "hurt at", entity->state & TK_IS_HURT ? entity->hurt_at : 0);
    tk_describe_field(out, "score", (uint32_t)entity->score);
    tk_describe_field(out, "player", entity->player);
    tk_describe_actions(world, entity->actions, out);
}

void tk_entities_describe(const tk_world *world, tk_describer *out) {
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        describe_entity(world, entity, out);
    }
    tk_loose_describe(world, out);
}
