/* Collisions, power and score.
 *
 * Two entities make contact when one's `hits` has the other's `kind` and their shapes begin to
 * overlap, at any point of their moves. Staying in touch is no new contact. Contacts are settled in
 * order of impact, at the step's end or on the period of the world's `settle_every`. */
#ifndef TICKLET_COLLISION_H
#define TICKLET_COLLISION_H

#include "entity.h"

#define TK_ANY_KIND 0U
#define TK_NO_PLAYER (-1)

/* Where two shapes met. */
typedef struct tk_contact_info {
    tk_vec point;  /* in the world, at the moment of impact */
    tk_vec normal; /* of length 1, and at right angles to the surface that was met */
} tk_contact_info;

/* A contact as one of its two entities sees it. If the other was a shot with no owner, it has been
 * removed by the time a task reads this. */
typedef struct tk_hit {
    tk_entity other;
    uint16_t kind, tag;   /* the other's */
    uint32_t count;       /* the contacts in that settling; `other` made the first */
    int32_t damage;       /* the total power that those contacts took away */
    tk_vec point, normal; /* of the first; the normal points from `other` toward this entity */
} tk_hit;

/* What a ray met first. */
typedef struct tk_ray_hit {
    tk_entity entity;
    tk_vec point, normal; /* the normal points out of the entity */
    tk_fixed distance;    /* from the ray's start */
} tk_ray_hit;

/* Called when `hitter` hits `target`. If each hit the other, there is still one call. It runs on
 * the host's stack before any damage is done, and may change anything. Return false to make both
 * entities ignore the contact. */
typedef bool tk_contact_handler(tk_world *world, tk_entity hitter, tk_entity target);

TK_BEGIN_DECLS

/* Waits for a contact, made by either side, with one of these kinds. `hit` may be null. It is
 * written only when the result is true. A hit that destroys the task's own entity dismisses the
 * task. */
TK_API bool tk_await_hit(tk_self *self, tk_entity entity, uint32_t kinds, tk_hit *hit);

/* Waits until the entity's power is less than `power`, unless it already is. A hit that destroys
 * the task's own entity dismisses the task. */
TK_API bool tk_await_power_below(tk_self *self, tk_entity entity, int32_t power);

/* Sets the world's one contact handler, which is called for every contact in order. Null removes
 * it. */
TK_API tk_status tk_set_contact_handler(tk_world *world, tk_contact_handler *handler);

/* In a contact handler: where the two met. The normal points from the target toward the hitter.
 * Anywhere else it is all zero. */
TK_API tk_contact_info tk_contact_get(const tk_world *world);

/* Gives the entity a circle or a capsule in place of its hit box. tk_entity_set_box changes it
 * back. For an entity with a box, tk_entity_shape gives zero. For a round one, tk_entity_box gives
 * a square that holds it at any facing. */
TK_API tk_status tk_entity_set_shape(tk_world *world, tk_entity entity, tk_hit_shape shape);
TK_API tk_hit_shape tk_entity_shape(const tk_world *world, tk_entity entity);

/* On bare metal a def's `shape` is refused, and points and normals are zero, until the game calls
 * this, so that other games do not link them. Elsewhere they always work. */
TK_API tk_status tk_enable_shapes(tk_world *world);

TK_API tk_status tk_entity_set_box(tk_world *world, tk_entity entity, tk_box box);
TK_API tk_status tk_entity_set_kind(tk_world *world, tk_entity entity, uint32_t kind,
                                    uint32_t hits);
TK_API tk_box tk_entity_box(const tk_world *world, tk_entity entity);
TK_API uint32_t tk_entity_kind(const tk_world *world, tk_entity entity);
TK_API uint32_t tk_entity_hits(const tk_world *world, tk_entity entity);

/* The def's `damage`, from 0 to 32767: what each of the entity's hits takes from the other. */
TK_API tk_status tk_entity_set_hit_damage(tk_world *world, tk_entity entity, int32_t damage);
TK_API int32_t tk_entity_hit_damage(const tk_world *world, tk_entity entity);

/* The player who scores for what the entity destroys. */
TK_API tk_status tk_entity_set_player(tk_world *world, tk_entity entity, int player);
TK_API int tk_entity_player(const tk_world *world, tk_entity entity);

/* What is scored for destroying the entity. */
TK_API void tk_entity_set_score(tk_world *world, tk_entity entity, int32_t score);
TK_API int32_t tk_entity_score(const tk_world *world, tk_entity entity);

/* Whether their shapes overlap now, whatever their kinds and flags. */
TK_API bool tk_entities_overlap(const tk_world *world, tk_entity a, tk_entity b);

/* Returns the first entity of these kinds that overlaps `entity` now, such as the platform that it
 * stands on, or none. It skips intangible and destroyed entities, as the next three do. */
TK_API tk_entity tk_entity_touching(const tk_world *world, tk_entity entity, uint32_t kinds);

/* These write the entities of these kinds whose shapes overlap the area now, in order of slot, and
 * return how many they wrote. The radius is from 0 to 16000. */
TK_API size_t tk_entities_in_circle(const tk_world *world, tk_vec center, tk_fixed radius,
                                    uint32_t kinds, tk_entity *found, size_t capacity);
TK_API size_t tk_entities_in_box(const tk_world *world, tk_box box, uint32_t kinds,
                                 tk_entity *found, size_t capacity);

/* Finds the first entity of these kinds that the line from one point to the other enters. It skips
 * any that `from` is inside. `hit` may be null, and is written only when the result is true. */
TK_API bool tk_cast_ray(const tk_world *world, tk_vec from, tk_vec to, uint32_t kinds,
                        tk_ray_hit *hit);

/* Returns the entity of these kinds that is nearest to the point, or none. It skips destroyed
 * entities. */
TK_API tk_entity tk_entity_nearest(const tk_world *world, tk_vec point, uint32_t kinds);

/* Returns the entity of these kinds whose hit shape covers the point, or none. Of several, it is
 * the one that is drawn in front. It skips hidden entities, and those of a covered scene. */
TK_API tk_entity tk_entity_at_point(const tk_world *world, tk_vec point, uint32_t kinds);

/* Lowers the entity's power, as a hit does. At zero the entity is destroyed: it stops colliding,
 * its score goes to `player`, and its owner is dismissed with TK_CAUSE_DESTROYED. An entity is
 * destroyed only once. */
TK_API tk_status tk_entity_damage(tk_world *world, tk_entity entity, int32_t damage, int player);

/* Power is from 0 to 32767. Setting the power of a destroyed entity does nothing. */
TK_API tk_status tk_entity_set_power(tk_world *world, tk_entity entity, int32_t power);
TK_API int32_t tk_entity_power(const tk_world *world, tk_entity entity);
TK_API bool tk_entity_destroyed(const tk_world *world, tk_entity entity);

/* Scores outlast scenes, and saturate at the limits of int32_t. */
TK_API int32_t tk_score(const tk_world *world, int player);
TK_API tk_status tk_set_score(tk_world *world, int player, int32_t score);
TK_API tk_status tk_add_score(tk_world *world, int player, int32_t points);

TK_END_DECLS

#endif
