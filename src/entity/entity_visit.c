/* Visits every entity's state, for the hash and for state dumps. */
#include "entity_action.h"
#include "trail.h"

TK_HOT void visit_exact(tk_state_visitor *out, const char *name, tk_exact value) {
    tk_visit_field(out, name, (uint32_t)value.whole);
    tk_visit_field(out, name, value.part);
}

TK_HOT void visit_axis(tk_state_visitor *out, const char *name, const tk_axis *axis,
                       bool accelerated) {
    visit_exact(out, name, axis->at);
    visit_exact(out, "velocity", axis->velocity);
    visit_exact(out, "acceleration", accelerated ? axis->half_accel : (tk_exact){0, 0});
}

TK_HOT void visit_body(tk_state_visitor *out, const tk_body *body) {
    bool forced = (body->mode & TK_BODY_FORCED) != 0;
    visit_axis(out, "x", &body->x, forced);
    visit_axis(out, "y", &body->y, forced);
    visit_axis(out, "height", &body->z, true);
    tk_visit_field(out, "moved at", body->time);
    tk_visit_field(out, "drag", (uint32_t)body->drag << 8 | body->drag_phase);
    tk_visit_field(out, "facing", body->facing);
    tk_visit_field(out, "opacity", body->opacity);
}

TK_HOT void visit_position3(tk_state_visitor *out, const char *name, tk_position3 position) {
    tk_visit_vec(out, name, (tk_vec){position.x, position.y});
    tk_visit_field(out, name, (uint32_t)position.z);
}

TK_HOT void visit_animation(tk_state_visitor *out, const tk_animation_state *playback) {
    tk_visit_field(out, "frame", playback->frame);
    tk_visit_field(out, "animation", playback->flags);
    if (playback->flags & TK_ANIMATION_IS_PLAYING) {
        tk_visit_field(out, "animation's play", playback->play);
        tk_visit_field(out, "animation's frames",
                       (uint32_t)playback->first << 16 | playback->count);
        tk_visit_field(out, "animation's place", playback->cursor);
        tk_visit_field(out, "next frame", playback->due);
        tk_visit_period(out, &(tk_period){playback->whole, playback->part, playback->den},
                        playback->remainder);
    }
}

TK_HOT void visit_entity_record(const tk_world *world, const tk_entity_record *entity,
                                tk_state_visitor *out) {
    const tk_entity_record *parent = tk_entity_parent_of(world, entity);
    tk_link *next_drawn = tk_list_next(world, &entity->record.link);
    tk_visit_object(out, "entity", entity->slot, entity->name);
    tk_visit_field(out, "generation", entity->record.generation);
    tk_visit_field(out, "group", tk_visit_group_id(world, entity->group));
    tk_visit_field(out, "owner",
                   tk_visit_task_id(world, tk_resource_owner(world, &entity->resource)));
    tk_visit_field(out, "parent", parent ? parent->slot + 1U : 0);
    tk_visit_field(out, "tag", entity->tag);
    tk_visit_field(out, "flags", entity->flags);
    tk_visit_field(out, "state",
                   entity->state & ~(unsigned)(TK_CONTACTS_WERE_RESET | TK_IS_COLLIDABLE));
    visit_body(out, &entity->body);
    visit_position3(out, "place after the last step", entity->current);
    visit_position3(out, "place before it", entity->previous);
    tk_visit_field(out, "sprite", entity->sprite);
    tk_visit_field(out, "layer", entity->layer);
    tk_visit_field(out, "drawn before",
                   next_drawn ? TK_CONTAINER(next_drawn, tk_entity_record, record.link)->slot + 1U
                              : 0);
    visit_animation(out, &entity->animation_state);
    tk_visit_box(out, "size", entity->extent);
    tk_visit_box(out, "box", entity->box);
    tk_visit_field(out, "kind", entity->kind);
    tk_visit_field(out, "hits", entity->hits);
    tk_visit_field(out, "damage", (uint32_t)entity->damage);
    tk_visit_field(out, "power", (uint32_t)entity->power);
    tk_visit_field(out, "hurt at", entity->state & TK_IS_HURT ? entity->hurt_at : 0);
    tk_visit_field(out, "score", (uint32_t)entity->score);
    tk_visit_field(out, "player", entity->player);
}

static void visit_entity(const tk_world *world, const tk_entity_record *entity,
                         tk_state_visitor *out) {
    TK_VISIT_RECORD(visit_entity_record, world, entity, out);
    if (entity->actions) {
        tk_visit_actions(world, entity->actions, out);
    }
    if (tk_settles_on_period(world)) {
        visit_position3(out, "place shown", *tk_shown_position(world, entity));
    }
}

static void visit_knot(const tk_world *world, const tk_knot *knot, tk_state_visitor *out) {
    tk_visit_field(out, "moment", knot->moment);
    tk_visit_field(out, "marks", knot->marks);
    if (knot->marks & TK_KNOT_CLOCK) {
        tk_visit_field(out, "group",
                       (uint32_t)(knot->owner - TK_GROUPS(world)->start) /
                           TK_GROUPS(world)->record_size);
        tk_visit_field(out, "clock", knot->clock_now);
        for (size_t i = 0; i < sizeof knot->clock_speed / sizeof *knot->clock_speed; i++) {
            tk_visit_field(out, "speed", knot->clock_speed[i]);
        }
        return;
    }
    tk_visit_field(out, "entity", ((const tk_entity_record *)tk_at(world, knot->owner))->slot);
    tk_visit_vec(out, "place", knot->at);
    tk_visit_box(out, "box", knot->collider.box);
    tk_visit_field(out, "kind", knot->collider.kind);
    tk_visit_field(out, "hits", knot->collider.hits);
    tk_visit_field(out, "flags", knot->collider.flags);
}

static void visit_trails(const tk_world *world, tk_state_visitor *out) {
    for (uint32_t number = 1, kept = 0; number <= world->live.knot_count; number++) {
        const tk_knot *knot = tk_knot_at(world, (tk_ref)number);
        if (!(knot->marks & TK_KNOT_DROPPED)) {
            tk_visit_object(out, "knot", kept++, NULL);
            visit_knot(world, knot, out);
        }
    }
}

void tk_visit_entities(const tk_world *world, tk_state_visitor *out) {
    TK_EACH_RECORD (const tk_entity_record, entity, world, TK_ENTITIES(world)) {
        visit_entity(world, entity, out);
    }
    visit_trails(world, out);
    tk_visit_unattached(world, out);
    if (tk_entity_layer_of(world)->bullet_hooks) {
        tk_entity_layer_of(world)->bullet_hooks->visit(world, out);
    }
}
