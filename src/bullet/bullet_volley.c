/* tk_bullets_fire: rings, fans and streams. */
#include "bullet_pool.h"
#include "core/base/duration.h"
#include "core/state/group_lookup.h"

static const char fire_call[] = "tk_bullets_fire";

TK_INLINE uint32_t at_least_one(uint32_t count) {
    return count ? count : 1;
}

/* Each row's delay is rounded by itself, so a long stream keeps its rate. */
static uint64_t delay_of_row(const tk_volley_def *volley, uint32_t row) {
    tk_duration gap = volley->row_delay;
    uint64_t jiffies = (uint64_t)gap.num * row;
    return jiffies && gap.den > 1 ? (jiffies + gap.den - 1) / gap.den : jiffies;
}

static const char *volley_fault(const tk_volley_def *volley, const tk_bullet_motion *motion) {
    uint32_t last = at_least_one(volley->rows) - 1;
    const char *fault = tk_motion_fault(motion);
    fault = fault ? fault : tk_bullet_speed_fault(volley->speed);
    fault =
        fault ? fault : tk_bullet_speed_fault(volley->speed + (int64_t)volley->row_speed * last);
    fault = fault ? fault : tk_bullet_time_fault(volley->row_delay);
    if (!fault && delay_of_row(volley, last) + (uint32_t)tk_bullet_ticks(motion->delay) >
                      (uint32_t)TK_LONGEST_WAIT) {
        return "the last row's delay must be at most 100 seconds";
    }
    return fault;
}

/* The group's clock, or else one that is free. TK_MAX_BULLET_GROUPS if there is neither. */
static uint32_t clock_for_group(const tk_bullet_state *layer, tk_ref group) {
    uint32_t spare = layer->clock_count;
    for (uint32_t i = layer->clock_count; i--;) {
        if (!layer->clocks[i].count) {
            spare = i;
        } else if (layer->clocks[i].group == group) {
            return i;
        }
    }
    return spare;
}

/* While contacts are settled the slots cannot be packed, so the empty ones take room too. */
static bool require_room(tk_world *world, const tk_bullet_state *layer, uint64_t count) {
    if (count <= world->max_bullets - layer->count &&
        count <= TK_BULLET_SLOTS(world->max_bullets) - layer->slots) {
        return true;
    }
    tk_refuse(world, TK_E_BULLETS_FULL, fire_call, (unsigned)(count >> 32 ? 0xFFFFFFFFU : count),
              (unsigned)layer->count, (unsigned)world->max_bullets);
    return false;
}

static tk_angle middle_of(const tk_world *world, const tk_volley_def *volley) {
    tk_angle aim = tk_find_entity(world, volley->aim)
                       ? tk_angle_to(volley->position, tk_entity_position(world, volley->aim))
                       : 0;
    return (tk_angle)(aim + volley->angle);
}

/* Angles are added up with 16 more bits, so that a ring closes and a fan is even. */
static void fire_rows(tk_world *world, tk_bullet_state *layer, const tk_volley_def *volley,
                      const tk_bullet *model) {
    uint32_t count = at_least_one(volley->count);
    uint32_t first = (uint32_t)middle_of(world, volley) << 16 | 0x8000U;
    uint32_t gap = 0xFFFFFFFFU / count + 1;
    if (volley->spread && count > 1) {
        gap = ((uint32_t)volley->spread << 16) / (count - 1);
        first -= (uint32_t)volley->spread << 15;
    }
    tk_time tick = tk_clock_group(world, layer, model->clock)->now;
    tk_bullet bullet = *model;
    for (uint32_t row = 0; row < at_least_one(volley->rows); row++) {
        int32_t speed = tk_per_tick(volley->speed + volley->row_speed * (int32_t)row);
        bullet.age = model->age - (int32_t)delay_of_row(volley, row);
        for (uint32_t i = 0; i < count; i++) {
            tk_angle heading = (tk_angle)((first + gap * i) >> 16);
            if (volley->distance) {
                bullet.origin = tk_vec_add(model->origin, tk_vec_polar(heading, volley->distance));
            }
            tk_bullet_launch(&bullet, heading, speed);
            tk_write_slot(world, layer, tk_add_slot(world, layer), tick, &bullet);
        }
    }
}

static tk_status fire_in_group(tk_world *world, tk_bullet_state *layer, const tk_volley_def *volley,
                               const tk_bullet_motion *motion, tk_ref group) {
    uint32_t clock = clock_for_group(layer, group);
    if (clock == TK_MAX_BULLET_GROUPS) {
        return tk_refuse(world, TK_E_BULLET_GROUPS_FULL, fire_call, TK_MAX_BULLET_GROUPS);
    }
    if (!require_room(world, layer,
                      (uint64_t)at_least_one(volley->count) * at_least_one(volley->rows))) {
        return TK_ERR_CAPACITY;
    }
    layer->clocks[clock].group = group;
    layer->clock_count += clock == layer->clock_count;
    bool newborn = !tk_bullets_are_current(world, layer);
    tk_bullet model = {.origin = volley->position,
                       .age = -tk_bullet_ticks(motion->delay),
                       .forces = tk_forces_of(motion),
                       .born = newborn ? tk_trail_span(world) : 0,
                       .type = (uint8_t)volley->type,
                       .clock = (uint8_t)clock,
                       .state = TK_SHOT_IS_DELAYED | (newborn ? TK_SHOT_IS_NEWBORN : 0)};
    fire_rows(world, layer, volley, &model);
    return TK_OK;
}

tk_status tk_bullets_fire(tk_world *world, const tk_volley_def *volley) {
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (!volley) {
        return tk_refuse(world, TK_E_NULL, fire_call, "volley");
    }
    if (!tk_is_bullet_type(layer, volley->type)) {
        return tk_refuse(world, TK_E_BULLET_TYPE, fire_call, (unsigned)volley->type);
    }
    const tk_bullet_motion *motion =
        volley->motion ? volley->motion : &tk_type_record(world, layer, volley->type)->motion;
    const char *fault = volley_fault(volley, motion);
    if (fault) {
        return tk_refuse(world, TK_E_FAULT, fire_call, fault);
    }
    tk_ref group = tk_choose_group(world, volley->group, false, NULL, fire_call);
    return group ? fire_in_group(world, layer, volley, motion, group) : TK_ERR_ARGUMENT;
}
