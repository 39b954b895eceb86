/* Reads and sets an entity's position, velocity, forces, height, facing and opacity. */
#include "attach.h"
#include "body.h"
#include "entity_checks.h"

static const tk_body *body_of_handle(const tk_world *world, tk_entity handle, tk_body *spare) {
    static const tk_body no_body = {0};
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? tk_body_for_read(world, entity, spare) : &no_body;
}

static tk_body *body_to_set(tk_world *world, tk_entity handle) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? tk_body_for_write(world, entity) : NULL;
}

tk_vec tk_entity_position(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity && world->in_run_list && !entity->sibling.home) {
        return (tk_vec){entity->body.x.at.whole, entity->body.y.at.whole};
    }
    tk_position3 position = tk_position3_of(world, entity);
    return (tk_vec){position.x, position.y};
}

tk_fixed tk_entity_height(const tk_world *world, tk_entity entity) {
    return tk_position3_of(world, tk_find_entity(world, entity)).z;
}

tk_vec tk_entity_offset(const tk_world *world, tk_entity entity) {
    tk_body spare;
    const tk_body *body = body_of_handle(world, entity, &spare);
    return (tk_vec){body->x.at.whole, body->y.at.whole};
}

tk_vec tk_entity_velocity(const tk_world *world, tk_entity entity) {
    tk_body spare;
    const tk_body *body = body_of_handle(world, entity, &spare);
    return (tk_vec){tk_per_second(body->x.velocity), tk_per_second(body->y.velocity)};
}

tk_fixed tk_entity_climb(const tk_world *world, tk_entity entity) {
    tk_body spare;
    return tk_per_second(body_of_handle(world, entity, &spare)->z.velocity);
}

tk_angle tk_entity_facing(const tk_world *world, tk_entity entity) {
    tk_body spare;
    return body_of_handle(world, entity, &spare)->facing;
}

uint8_t tk_entity_opacity(const tk_world *world, tk_entity entity) {
    tk_body spare;
    return body_of_handle(world, entity, &spare)->opacity;
}

void tk_entity_set_position(tk_world *world, tk_entity entity, tk_vec position) {
    tk_body *body = body_to_set(world, entity);
    if (body) {
        tk_axis_put(&body->x, position.x);
        tk_axis_put(&body->y, position.y);
    }
}

void tk_entity_teleport(tk_world *world, tk_entity handle, tk_vec position) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        tk_trail_write(world, entity, TK_CHANGE_JUMP);
        tk_entity_set_position(world, handle, position);
        tk_entity_jumped(world, entity);
    }
}

void tk_entity_set_velocity(tk_world *world, tk_entity entity, tk_vec velocity) {
    tk_body *body = body_to_set(world, entity);
    /* Steering sets the same velocity frame after frame. Ignoring that keeps `step_delta` valid. */
    if (body && (tk_per_second(body->x.velocity) != velocity.x ||
                 tk_per_second(body->y.velocity) != velocity.y)) {
        tk_body_begin_edit(body);
        body->x.velocity = tk_per_jiffy(velocity.x);
        body->y.velocity = tk_per_jiffy(velocity.y);
        tk_body_end_edit(body);
    }
}

void tk_entity_set_acceleration(tk_world *world, tk_entity entity, tk_vec acceleration) {
    tk_body *body = body_to_set(world, entity);
    if (body) {
        tk_body_begin_edit(body);
        body->x.half_accel = tk_half_accel_of(acceleration.x);
        body->y.half_accel = tk_half_accel_of(acceleration.y);
        tk_body_end_edit(body);
    }
}

tk_status tk_entity_set_drag(tk_world *world, tk_entity entity, tk_fixed drag) {
    if (tk_drag_fault(drag)) {
        return tk_refuse(world, TK_E_FAULT, "tk_entity_set_drag", tk_drag_fault(drag));
    }
    tk_body *body = body_to_set(world, entity);
    if (body) {
        tk_body_begin_edit(body);
        body->drag_phase = body->drag ? body->drag_phase : 0;
        body->drag = tk_drag_loss_of(drag);
        tk_body_end_edit(body);
    }
    return TK_OK;
}

void tk_entity_set_height(tk_world *world, tk_entity entity, tk_fixed height) {
    tk_body *body = body_to_set(world, entity);
    if (body) {
        tk_axis_put(&body->z, height);
    }
}

void tk_entity_set_climb(tk_world *world, tk_entity entity, tk_fixed climb, tk_fixed gravity) {
    tk_body *body = body_to_set(world, entity);
    if (body) {
        tk_body_set_climb(body, climb, gravity);
    }
}

void tk_entity_set_facing(tk_world *world, tk_entity entity, tk_angle facing) {
    tk_body *body = body_to_set(world, entity);
    if (body) {
        body->facing = facing;
    }
}

void tk_entity_set_opacity(tk_world *world, tk_entity entity, uint8_t opacity) {
    tk_body *body = body_to_set(world, entity);
    if (body) {
        body->opacity = opacity;
    }
}
