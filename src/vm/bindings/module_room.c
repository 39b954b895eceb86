/* Actors who carry entities, for scripts. These have a module of their own so that a game can have
 * the stage without linking entities. */
#include "module_entity.h"
#include "stage/stage_state.h"

static void charge_for_actors(tk_host_call *call) {
    const tk_stage *stage = tk_stage_of(tk_host_world(call));
    tk_host_charge(call, stage ? 2U * stage->actor_slots : 0);
}

static void script_new_actor_entity(tk_host_call *call) {
    int32_t sprite = 0;
    int32_t width = 0;
    int32_t height = 0;
    if (tk_arg_within(call, 1, "the sprite", 0, UINT16_MAX, &sprite) &&
        tk_arg_within(call, 2, "the width", 0, TK_MAX_EXTENT, &width) &&
        tk_arg_within(call, 3, "the height", 0, TK_MAX_EXTENT, &height)) {
        tk_entity_def def = {.sprite = (uint16_t)sprite, .size = {(int16_t)width, (int16_t)height}};
        tk_world *world = tk_intercept_begin(call);
        tk_entity entity = tk_actor_create_entity(world, tk_arg_actor(call, 0), &def);
        tk_intercept_end(world);
        tk_return_entity(call, entity);
    }
}

static void script_actor_entity(tk_host_call *call) {
    tk_return_entity(call, tk_actor_entity(tk_host_world(call), tk_arg_actor(call, 0)));
}

static void script_entity_actor(tk_host_call *call) {
    charge_for_actors(call);
    tk_return_actor(call, tk_entity_actor(tk_host_world(call), tk_arg_entity(call, 0)));
}

static void script_actor_at(tk_host_call *call) {
    const tk_world *world = tk_host_world(call);
    charge_for_actors(call);
    tk_host_charge(call, 13U * TK_ENTITIES(world)->live);
    tk_return_actor(call,
                    tk_actor_at(world, (tk_spot){tk_arg_long(call, 0), tk_arg_long(call, 1)}));
}

static const tk_binding room_bindings[] = {
    TK_BIND_FUNCTION(
        "actor.NewEntity(sprite as long, width as long = 16, height as long = 16) as entity",
        script_new_actor_entity),
    TK_BIND_PROPERTY("actor.Entity as entity", script_actor_entity, NULL),
    TK_BIND_PROPERTY("entity.Actor as actor", script_entity_actor, NULL),
    TK_BIND_FUNCTION("ActorAt(x as long, y as long) as actor", script_actor_at),
};

const tk_module tk_room_module = TK_MODULE(room_bindings);
