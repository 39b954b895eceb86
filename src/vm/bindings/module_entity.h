/* What the parts of the entity module share. */
#ifndef TICKLET_VM_BINDINGS_MODULE_ENTITY_H
#define TICKLET_VM_BINDINGS_MODULE_ENTITY_H

#include "entity/entity_waits.h"
#include "intercept_errors.h"

static inline tk_vec tk_arg_vec(tk_host_call *call, size_t index) {
    return (tk_vec){tk_arg_fixed(call, index), tk_arg_fixed(call, index + 1)};
}

/* Converts degrees, which scripts use, to the units of tk_angle, but does not drop whole turns. */
static inline int32_t tk_arg_turn(tk_host_call *call, size_t index) {
    tk_fixed degrees = tk_arg_fixed(call, index);
    return degrees / 360 + degrees % 360 / 180;
}

static inline void tk_return_degrees(tk_host_call *call, tk_angle angle) {
    tk_return_fixed(call, (tk_fixed)angle * 360);
}

/* The tags of the bindings that use tk_tween_wait or tk_script_tween. */
enum tk_tween_form {
    TK_FORM_MOVE_TO,
    TK_FORM_MOVE_BY,
    TK_FORM_SWAY,
    TK_FORM_RISE_TO,
    TK_FORM_TURN_TO,
    TK_FORM_TURN_BY,
    TK_FORM_FADE_TO,
    TK_FORM_FOLLOW
};

/* The tags of the bindings that use tk_entity_event_wait. */
enum tk_entity_event_form {
    TK_FORM_PLAY,
    TK_FORM_FINISH_ANIMATION,
    TK_FORM_HIT,
    TK_FORM_GRAZE,
    TK_FORM_CONTACT,
    TK_FORM_POWER
};

/* The tags of the bindings that give or set one part of a shape, a contact, a ray or a scale. */
enum tk_part {
    TK_PART_X,
    TK_PART_Y,
    TK_PART_BOTH,
    TK_PART_RADIUS,
    TK_PART_LENGTH,
    TK_PART_NORMAL,
    TK_PART_ENTITY
};

/* Reads a left, a top, a width and a height, none beyond `most`. False if the call has failed. */
bool tk_arg_box(tk_host_call *call, size_t index, int32_t most, tk_box *box);

extern const tk_host_wait tk_tween_wait, tk_entity_event_wait, tk_linger_wait;
extern const tk_host_wait tk_wave_wait, tk_beat_wait;

/* tk_close_entity_wait, for the script task whose tk_visit_task_id is `waiter`. */
void tk_close_script_entity_wait(tk_world *world, uint32_t waiter, tk_entity_wait_result *result);

tk_host_fn tk_script_wave_index, tk_script_bpm, tk_script_start_beat, tk_script_stop_beat,
    tk_script_beat_count;

/* These start a tween or an animation, and do not wait for it. */
tk_host_fn tk_script_tween, tk_script_animate;

tk_host_fn tk_script_touches, tk_script_distance_to, tk_script_angle_to, tk_script_nearest_entity,
    tk_script_next_entity, tk_script_count_entities, tk_script_entity_at, tk_script_baseline_order;

tk_host_fn tk_script_hit_shape, tk_script_shape_part, tk_script_contact_part, tk_script_touching,
    tk_script_in_circle, tk_script_in_box, tk_script_ray_part;

tk_host_fn tk_script_tint, tk_script_set_tint, tk_script_scale, tk_script_set_scale, tk_script_data,
    tk_script_set_data;

#endif
