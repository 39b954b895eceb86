/* The validator's checks of actors, their walks and lines, choices, cutscenes and walkboxes. */
#include "core/debug/validate.h"
#include "stage_state.h"

#ifdef TK_CHECKED
/* One that is still under way. Null after a fault. */
static const void *valid_stage_action(tk_validator *check, tk_ref ref, size_t size,
                                      tk_stage_action_kind kind) {
    const tk_stage_action *action =
        tk_claim_block(check, ref, size, "a walk, a line or a choice has been freed");
    if (action &&
        tk_ensure(check, action->kind == kind && tk_is_bool(&action->over) && !action->over, action,
                  "a walk, a line or a choice is over, or of the wrong kind")) {
        tk_validate_action(check, &action->base);
    }
    return check->fault ? NULL : action;
}

static void validate_actor(tk_validator *check, const tk_actor_record *actor, tk_ref slot) {
    static const char stray[] = "a walk or a line is another actor's";
    (void)tk_valid_record(check, TK_POOL_GROUPS, actor->group, 0, "an actor's group is not live");
    (void)tk_claim_block(check, actor->name, 1, "an actor's name has been freed");
    (void)tk_ensure(check, !actor->entity_generation || tk_stage_of(check->world)->on_actor_change,
                    actor, "an actor's entity would not follow it");
    const tk_walk_record *walk =
        actor->walk ? valid_stage_action(check, actor->walk, sizeof *walk, TK_ACTION_WALK) : NULL;
    if (walk && tk_ensure(check, walk->action.actor == slot, walk, stray)) {
        (void)tk_claim_block(check, walk->route, sizeof(tk_route), "a walk's route has been freed");
    }
    const tk_line_record *line =
        actor->line ? valid_stage_action(check, actor->line, sizeof *line, TK_ACTION_LINE) : NULL;
    if (line) {
        (void)tk_ensure(check, line->action.actor == slot, line, stray);
    }
}

static void validate_actors(tk_validator *check, const tk_stage *stage) {
    if (!stage->actor_slots) {
        return;
    }
    const tk_actor_record *actors = tk_claim_block(
        check, stage->actors, stage->actor_slots * sizeof *actors, "the actors have been freed");
    for (tk_ref slot = 0; slot < stage->actor_slots && !check->fault; slot++) {
        if (actors[slot].generation & 1) {
            validate_actor(check, &actors[slot], slot);
        } else if (actors[slot].generation != TK_RETIRED_ACTOR) {
            (void)tk_ensure(check, slot >= stage->first_free_actor, stage,
                            "a free actor's slot would be passed over");
        }
    }
}

static void validate_walkboxes(tk_validator *check, const tk_list *walkboxes) {
    const tk_walkbox *before = NULL;
    TK_EACH_VALID_LINK (ref, check, walkboxes) {
        const tk_walkbox *box = tk_claim_block(check, (tk_ref)(ref - offsetof(tk_walkbox, link)),
                                               sizeof *box, "a walkbox has been freed");
        (void)tk_ensure(check, box && (!before || before->number < box->number), walkboxes,
                        "the walkboxes are out of order");
        before = box;
    }
}

static void validate_stage_lists(tk_validator *check, const tk_stage *stage) {
    TK_EACH_VALID_LINK (ref, check, &stage->choices) {
        (void)valid_stage_action(check, (tk_ref)(ref - offsetof(tk_choice_record, link)),
                                 sizeof(tk_choice_record), TK_ACTION_CHOICE);
    }
    TK_EACH_VALID_LINK (ref, check, &stage->ticketed) {
        const tk_action *action =
            tk_claim_block(check, (tk_ref)(ref - offsetof(tk_action, resource.link)),
                           sizeof(tk_stage_action), "a ticket's action has been freed");
        (void)tk_ensure(check, action && action->ticket, stage, "a listed action has no ticket");
    }
    TK_EACH_VALID_LINK (ref, check, &stage->cutscenes) {
        const tk_cutscene_record *cutscene =
            tk_claim_block(check, (tk_ref)(ref - offsetof(tk_cutscene_record, link)),
                           sizeof *cutscene, "a cutscene has been freed");
        (void)tk_ensure(check, cutscene && cutscene->depth && cutscene->resource.link.home, stage,
                        "a cutscene that has ended is still listed");
    }
}

void tk_validate_stage(tk_validator *check) {
    const tk_world *world = check->world;
    const tk_stage *stage = tk_claim_layer_state(
        check, TK_LAYER_STAGE, sizeof *stage + world->max_scenes * sizeof(tk_list));
    if (!stage) {
        return;
    }
    if (stage->input_alarm.node.record.link.home) {
        tk_validate_node(check, &stage->input_alarm.node, TK_NODE_ALARM);
    }
    validate_actors(check, stage);
    validate_stage_lists(check, stage);
    for (size_t depth = 0; depth < world->live.scene_depth; depth++) {
        validate_walkboxes(check, &stage->walkboxes[depth]);
    }
}
#endif
