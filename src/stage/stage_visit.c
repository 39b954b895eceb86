/* Visits the stage's state, for the hash and for state dumps. */
#include "stage_state.h"

static void visit_stage_text(tk_state_visitor *out, const char *name, const char *text) {
    uint32_t hash = 0;
    size_t length = 0;
    while (text[length]) {
        hash = tk_hash_mix(hash, (unsigned char)text[length++]);
    }
    tk_visit_field(out, name, hash);
}

static void visit_walkboxes(const tk_world *world, tk_list walkboxes, uint32_t depth,
                            tk_state_visitor *out) {
    TK_EACH_LINK (link, world, walkboxes) {
        const tk_walkbox *box = tk_walkbox_of_link(link);
        tk_visit_object(out, "walkbox", (uint32_t)box->number, NULL);
        tk_visit_field(out, "scene", depth);
        for (size_t i = 0; i < box->count; i++) {
            tk_visit_field(out, "corner x", (uint32_t)box->corners[i].x);
            tk_visit_field(out, "corner y", (uint32_t)box->corners[i].y);
        }
    }
}

static void visit_walk(const tk_world *world, const tk_walk_record *walk, tk_state_visitor *out) {
    const tk_route *route = tk_at(world, walk->route);
    tk_visit_stage_action(world, &walk->action, out);
    tk_visit_field(out, "walking since", walk->since);
    tk_visit_field(out, "distance covered", walk->covered);
    tk_visit_field(out, "to the nearest point", walk->nearest);
    for (size_t i = 0; i < route->count; i++) {
        tk_visit_field(out, "waypoint x", (uint32_t)route->points[i].point.x);
        tk_visit_field(out, "waypoint y", (uint32_t)route->points[i].point.y);
    }
}

static void visit_actor(const tk_world *world, tk_actor actor, tk_state_visitor *out) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    const tk_line_record *line = record->line ? tk_at(world, record->line) : NULL;
    const char *name = tk_at(world, record->name);
    tk_visit_object(out, "actor", actor.slot, name);
    tk_visit_field(out, "generation", actor.generation);
    visit_stage_text(out, "name", name);
    tk_visit_field(out, "group", tk_visit_group_id(world, record->group));
    tk_visit_field(out, "x", (uint32_t)record->point.x);
    tk_visit_field(out, "y", (uint32_t)record->point.y);
    tk_visit_field(out, "speed", (uint32_t)record->speed);
    tk_visit_field(out, "facing", record->facing);
    tk_visit_field(out, "costume", (uint32_t)record->costume);
    tk_visit_field(out, "hidden", record->hidden);
    if (record->entity_generation) {
        tk_visit_field(out, "entity", record->entity_slot);
        tk_visit_field(out, "its entity's generation", record->entity_generation);
    }
    if (record->walk) {
        visit_walk(world, tk_at(world, record->walk), out);
    }
    if (line) {
        tk_visit_stage_action(world, &line->action, out);
        visit_stage_text(out, "line", line->text);
    }
    if (line && line->hold) {
        tk_visit_field(out, "line held", line->hold);
    }
}

static void visit_choices(const tk_world *world, tk_state_visitor *out) {
    uint32_t index = 0;
    TK_EACH_LINK (link, world, tk_stage_of(world)->choices) {
        const tk_choice_record *choice = tk_choice_of_link(link);
        const char *text = choice->options;
        tk_visit_object(out, "choice", index++, NULL);
        tk_visit_stage_action(world, &choice->action, out);
        for (size_t i = 0; i < choice->count; i++) {
            visit_stage_text(out, "option", text);
            text = tk_after_stored(text);
        }
    }
}

/* An empty stage visits nothing. A host's skip can create the stage, and must not change the hash.
 * */
void tk_visit_stage(const tk_world *world, tk_state_visitor *out) {
    const tk_stage *stage = tk_stage_of(world);
    for (uint32_t depth = 0; depth < world->live.scene_depth; depth++) {
        visit_walkboxes(world, stage->walkboxes[depth], depth, out);
    }
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        visit_actor(world, actor, out);
    }
    visit_choices(world, out);
    tk_visit_tickets(world, out);
    if (stage->pace_set || stage->input) {
        tk_visit_object(out, "stage", 0, NULL);
        tk_visit_field(out, "input", stage->input);
        tk_visit_field(out, "pace of speech", stage->line_base.num);
        tk_visit_field(out, "pace of speech", stage->line_base.den);
        tk_visit_field(out, "pace of speech", stage->line_per_character.num);
        tk_visit_field(out, "pace of speech", stage->line_per_character.den);
    }
}
