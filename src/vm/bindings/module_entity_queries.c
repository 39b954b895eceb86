/* The built-ins that find and count entities, and give the overlap, distance and angle of two. */
#include "entity/entity_state.h"
#include "module_entity.h"

/* A search looks at every slot that has ever been used, alive or not. */
static void charge_for_search(tk_host_call *call, uint32_t work_per_slot) {
    tk_host_charge(call, TK_ENTITIES(tk_host_world(call))->used * work_per_slot);
}

void tk_script_touches(tk_host_call *call) {
    tk_return_bool(call, tk_entities_overlap(tk_host_world(call), tk_arg_entity(call, 0),
                                             tk_arg_entity(call, 1)));
}

static tk_vec position_of_argument(tk_host_call *call, size_t index) {
    return tk_entity_position(tk_host_world(call), tk_arg_entity(call, index));
}

void tk_script_distance_to(tk_host_call *call) {
    tk_return_fixed(call,
                    tk_vec_distance(position_of_argument(call, 0), position_of_argument(call, 1)));
}

void tk_script_angle_to(tk_host_call *call) {
    tk_return_degrees(call,
                      tk_angle_to(position_of_argument(call, 0), position_of_argument(call, 1)));
}

void tk_script_nearest_entity(tk_host_call *call) {
    charge_for_search(call, 3);
    tk_return_entity(call, tk_entity_nearest(tk_host_world(call), tk_arg_vec(call, 0),
                                             (uint32_t)tk_arg_long(call, 2)));
}

void tk_script_next_entity(tk_host_call *call) {
    const tk_world *world = tk_host_world(call);
    tk_entity after = tk_arg_entity(call, 0);
    tk_entity next = tk_entity_next(world, after, (uint32_t)tk_arg_long(call, 1));
    uint32_t last = TK_IS_NONE(next) ? TK_ENTITIES(world)->used : next.slot;
    tk_host_charge(call, last > after.slot ? last - after.slot : 0);
    tk_return_entity(call, next);
}

void tk_script_count_entities(tk_host_call *call) {
    uint32_t kinds = (uint32_t)tk_arg_long(call, 0);
    int32_t count = 0;
    for (tk_entity entity = {0};
         !TK_IS_NONE(entity = tk_entity_next(tk_host_world(call), entity, kinds));) {
        count++;
    }
    charge_for_search(call, 1);
    tk_host_charge(call, (uint32_t)count);
    tk_return_long(call, count);
}

void tk_script_entity_at(tk_host_call *call) {
    charge_for_search(call, 13);
    tk_return_entity(call, tk_entity_at_point(tk_host_world(call), tk_arg_vec(call, 0),
                                              (uint32_t)tk_arg_long(call, 2)));
}

void tk_script_baseline_order(tk_host_call *call) {
    int32_t layer = 0;
    if (tk_arg_within(call, 0, "the layer", 0, TK_DRAW_LAYER_COUNT - 1, &layer)) {
        tk_world *world = tk_intercept_begin(call);
        (void)tk_set_baseline_order(world, (int)layer, tk_arg_bool(call, 1));
        tk_intercept_end(world);
    }
}
