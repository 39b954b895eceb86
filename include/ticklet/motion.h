/* Where entities are and how they move. Free motion is the same, to the bit, at every frame rate.
 *
 * A handler or a woken task sees and changes an entity as it is at that very jiffy. A task in its
 * tk_next turn acts before the frame's move, so a velocity set from input shows in that frame. */
#ifndef TICKLET_MOTION_H
#define TICKLET_MOTION_H

#include "entity.h"

TK_BEGIN_DECLS

/* In the world, even if it is attached. The offset is from its parent, if it has one. */
TK_API tk_vec tk_entity_position(const tk_world *world, tk_entity entity);
TK_API tk_vec tk_entity_offset(const tk_world *world, tk_entity entity);

/* Each takes an offset if it is attached. The first travels there, so it hits what is on the way
 * and is interpolated. The second jumps. */
TK_API void tk_entity_set_position(tk_world *world, tk_entity entity, tk_vec position);
TK_API void tk_entity_teleport(tk_world *world, tk_entity entity, tk_vec position);

TK_API tk_vec tk_entity_velocity(const tk_world *world, tk_entity entity);
TK_API void tk_entity_set_velocity(tk_world *world, tk_entity entity, tk_vec velocity);
TK_API void tk_entity_set_acceleration(tk_world *world, tk_entity entity, tk_vec acceleration);
TK_API tk_status tk_entity_set_drag(tk_world *world, tk_entity entity, tk_fixed drag);

/* Height is for drawing, and collisions ignore it. Gravity stops an entity at zero. */
TK_API tk_fixed tk_entity_height(const tk_world *world, tk_entity entity);
TK_API tk_fixed tk_entity_climb(const tk_world *world, tk_entity entity);
TK_API void tk_entity_set_height(tk_world *world, tk_entity entity, tk_fixed height);
TK_API void tk_entity_set_climb(tk_world *world, tk_entity entity, tk_fixed climb,
                                tk_fixed gravity);

TK_API tk_angle tk_entity_facing(const tk_world *world, tk_entity entity);
TK_API void tk_entity_set_facing(tk_world *world, tk_entity entity, tk_angle facing);

/* The world's field; with no area, as at first, there is none. An entity leaves it by being wholly
 * outside after it has been in. One with no owner also leaves by heading away before it has come
 * in. An attached one never leaves. */
TK_API tk_status tk_set_field(tk_world *world, tk_box field);
TK_API tk_box tk_field(const tk_world *world);

TK_END_DECLS

#endif
