/* Where entities are and how they move. Free motion is the same, to the bit, at every frame rate.
 *
 * A handler or a woken task sees and changes an entity as it is at that very jiffy. A task in its
 * tk_next turn acts before the frame's move, so a velocity set from input shows in that frame. */
#ifndef TICKLET_MOTION_H
#define TICKLET_MOTION_H

#include "entity.h"

TK_BEGIN_DECLS

/* The position is in world coordinates, even for an attached entity. The offset is relative to the
 * entity's parent, if it has one. */
TK_API tk_vec tk_entity_position(const tk_world *world, tk_entity entity);
TK_API tk_vec tk_entity_offset(const tk_world *world, tk_entity entity);

/* Both move the entity. tk_entity_set_position travels there, so the entity hits what is on the way
 * and its drawing is interpolated. tk_entity_teleport jumps there. For an attached entity,
 * `position` is the offset from its parent. */
TK_API void tk_entity_set_position(tk_world *world, tk_entity entity, tk_vec position);
TK_API void tk_entity_teleport(tk_world *world, tk_entity entity, tk_vec position);

TK_API tk_vec tk_entity_velocity(const tk_world *world, tk_entity entity);
TK_API void tk_entity_set_velocity(tk_world *world, tk_entity entity, tk_vec velocity);
TK_API void tk_entity_set_acceleration(tk_world *world, tk_entity entity, tk_vec acceleration);
TK_API tk_status tk_entity_set_drag(tk_world *world, tk_entity entity, tk_fixed drag);

/* Height is for drawing, and collisions ignore it. Climb is the rate at which height grows. Gravity
 * stops an entity at height zero. */
TK_API tk_fixed tk_entity_height(const tk_world *world, tk_entity entity);
TK_API tk_fixed tk_entity_climb(const tk_world *world, tk_entity entity);
TK_API void tk_entity_set_height(tk_world *world, tk_entity entity, tk_fixed height);
TK_API void tk_entity_set_climb(tk_world *world, tk_entity entity, tk_fixed climb,
                                tk_fixed gravity);

TK_API tk_angle tk_entity_facing(const tk_world *world, tk_entity entity);
TK_API void tk_entity_set_facing(tk_world *world, tk_entity entity, tk_angle facing);

/* These set and get the playing field. A box with no area, the default, means no field. An entity
 * leaves the field when it is wholly outside after having been inside. An entity with no owner also
 * leaves if it heads away before it has come in. An attached entity never leaves. */
TK_API tk_status tk_set_field(tk_world *world, tk_box field);
TK_API tk_box tk_field(const tk_world *world);

TK_END_DECLS

#endif
