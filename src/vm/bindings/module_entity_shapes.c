/* The built-ins for round shapes, for where things met, and for queries by area and by ray. */
#include "entity/area_query.h"
#include "entity/entity_extras.h"
#include "module_entity.h"

void tk_script_hit_shape(tk_host_call *call) {
    tk_hit_shape shape = {.radius = tk_arg_fixed(call, 1)};
    if (tk_arg_count(call) > 2) {
        int32_t length = tk_fixed_round(tk_arg_fixed(call, 2));
        shape.length = (int16_t)(length < INT16_MAX ? length : INT16_MAX);
        shape.centered = tk_arg_bool(call, 3);
    }
    tk_world *world = tk_intercept_begin(call);
    (void)tk_entity_set_shape(world, tk_arg_entity(call, 0), shape);
    tk_intercept_end(world);
}

void tk_script_shape_part(tk_host_call *call) {
    tk_hit_shape shape = tk_entity_shape(tk_host_world(call), tk_arg_entity(call, 0));
    tk_return_fixed(call,
                    tk_host_tag(call) == TK_PART_RADIUS ? shape.radius : TK_FIXED(shape.length));
}

void tk_script_contact_part(tk_host_call *call) {
    const tk_contact_note *note =
        tk_find_extra(tk_host_world(call), tk_arg_entity(call, 0), TK_CHANNEL_CONTACT);
    if (note && tk_host_tag(call) == TK_PART_NORMAL) {
        tk_return_degrees(call, tk_vec_angle(note->normal));
    } else {
        tk_return_fixed(call, !note                            ? 0
                              : tk_host_tag(call) == TK_PART_X ? note->point.x
                                                               : note->point.y);
    }
}

/* Whether the index is there must not change when a script meets its limit, so each query is
 * charged the same share of a search. */
static tk_world *begin_query(tk_host_call *call) {
    tk_host_charge(call, TK_ENTITIES(tk_host_world(call))->used / 16 + 50);
    return tk_intercept_begin(call);
}

void tk_script_touching(tk_host_call *call) {
    tk_world *world = begin_query(call);
    tk_entity found =
        tk_entity_touching(world, tk_arg_entity(call, 0), (uint32_t)tk_arg_long(call, 1));
    tk_intercept_end(world);
    tk_return_entity(call, found);
}

static bool return_entity_item(void *context, tk_entity entity) {
    tk_host_call *call = context;
    tk_return_item(call, (tk_value){TK_VALUE_HANDLE, {.handle = {entity.slot, entity.generation}}});
    return !call->failed;
}

void tk_script_in_circle(tk_host_call *call) {
    tk_world *world = begin_query(call);
    tk_each_in_circle(world, tk_arg_vec(call, 0), tk_arg_fixed(call, 2),
                      (uint32_t)tk_arg_long(call, 3), return_entity_item, call);
    tk_intercept_end(world);
}

void tk_script_in_box(tk_host_call *call) {
    tk_box box;
    if (tk_arg_box(call, 0, INT16_MAX, &box)) {
        tk_world *world = begin_query(call);
        tk_each_in_box(world, box, (uint32_t)tk_arg_long(call, 4), return_entity_item, call);
        tk_intercept_end(world);
    }
}

/* A ray that meets nothing has its whole length, and a normal that points back along it. */
void tk_script_ray_part(tk_host_call *call) {
    tk_vec from = tk_arg_vec(call, 0);
    tk_angle angle = (tk_angle)tk_arg_turn(call, 2);
    tk_ray_hit hit = {.distance = tk_arg_fixed(call, 3),
                      .normal = tk_vec_polar(angle, -TK_FIXED_ONE)};
    if (hit.distance < 0 || hit.distance > TK_FIXED(16000)) {
        tk_host_fail(call, "a ray's length must be 0 to 16000");
        return;
    }
    tk_world *world = begin_query(call);
    (void)tk_cast_ray(world, from, tk_vec_add(from, tk_vec_polar(angle, hit.distance)),
                      (uint32_t)tk_arg_long(call, 4), &hit);
    tk_intercept_end(world);
    if (tk_host_tag(call) == TK_PART_ENTITY) {
        tk_return_entity(call, hit.entity);
    } else if (tk_host_tag(call) == TK_PART_NORMAL) {
        tk_return_degrees(call, tk_vec_angle(hit.normal));
    } else {
        tk_return_fixed(call, hit.distance);
    }
}
