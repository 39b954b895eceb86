/* The built-ins for an entity's tint and scale, and for the script's own numbers. */
#include "entity/entity_extras.h"
#include "module_entity.h"

void tk_script_tint(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_entity_tint(tk_host_world(call), tk_arg_entity(call, 0)));
}

void tk_script_set_tint(tk_host_call *call) {
    int32_t tint = 0;
    if (tk_arg_within(call, 1, "the tint", 0, TK_NO_TINT, &tint)) {
        tk_world *world = tk_intercept_begin(call);
        (void)tk_entity_set_tint(world, tk_arg_entity(call, 0), (uint32_t)tint);
        tk_intercept_end(world);
    }
}

void tk_script_scale(tk_host_call *call) {
    tk_vec scale = tk_entity_scale(tk_host_world(call), tk_arg_entity(call, 0));
    tk_return_fixed(call, tk_host_tag(call) == TK_PART_Y ? scale.y : scale.x);
}

void tk_script_set_scale(tk_host_call *call) {
    tk_world *world = tk_intercept_begin(call);
    tk_vec scale = tk_entity_scale(world, tk_arg_entity(call, 0));
    scale.x = tk_host_tag(call) == TK_PART_Y ? scale.x : tk_arg_fixed(call, 1);
    scale.y = tk_host_tag(call) == TK_PART_X ? scale.y : tk_arg_fixed(call, 1);
    (void)tk_entity_set_scale(world, tk_arg_entity(call, 0), scale);
    tk_intercept_end(world);
}

/* Gives where the number that argument 1 names lies among the entity's bytes. */
static bool place_of_number(tk_host_call *call, size_t *at) {
    int32_t index = 0;
    bool valid = tk_arg_within(call, 1, "the index", 0, TK_MAX_ENTITY_DATA / 4 - 1, &index);
    *at = (size_t)index * 4;
    return valid;
}

void tk_script_data(tk_host_call *call) {
    const tk_entity_bytes *data =
        tk_find_extra(tk_host_world(call), tk_arg_entity(call, 0), TK_CHANNEL_DATA);
    size_t at = 0;
    if (place_of_number(call, &at)) {
        tk_return_long(call, data ? (int32_t)tk_word_in_bytes(data, at) : 0);
    }
}

void tk_script_set_data(tk_host_call *call) {
    size_t at = 0;
    if (place_of_number(call, &at)) {
        tk_world *world = tk_intercept_begin(call);
        tk_set_data_word(world, tk_arg_entity(call, 0), at, (uint32_t)tk_arg_long(call, 2),
                         "SetData");
        tk_intercept_end(world);
    }
}
