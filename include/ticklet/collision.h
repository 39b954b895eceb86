/* Collisions, power and score.
 *
 * Two entities make contact when one's `hits` has the other's `kind` and their boxes begin to
 * overlap, at any point of the step's move. Staying in touch is no new contact. */
#ifndef TICKLET_COLLISION_H
#define TICKLET_COLLISION_H

#include "entity.h"

#define TK_ANY_KIND 0U
#define TK_NO_PLAYER (-1)

/* A contact as one side sees it. A shot has gone by the time a task reads this. */
typedef struct tk_hit {
    tk_entity other;
    uint16_t kind, tag; /* the other's */
    uint32_t count;     /* of contacts in that step, of which `other` made the first */
    int32_t damage;     /* the power that they took in all */
} tk_hit;

/* `hitter` hit `target`; if each hit the other, there is still one call. It runs on the host's
 * stack before any damage is done, and may change anything. False makes the two ignore it. */
typedef bool tk_contact_handler(tk_world *world, tk_entity hitter, tk_entity target);

TK_BEGIN_DECLS

/* Waits for a contact, made by either side, with one of these kinds. `hit` may be null. It is
 * written only when the result is true. A blow that destroys the task's own entity dismisses it. */
TK_API bool tk_await_hit(tk_self *self, tk_entity entity, uint32_t kinds, tk_hit *hit);

/* One for the world, which hears of every contact in order. Null removes it. */
TK_API tk_status tk_set_contact_handler(tk_world *world, tk_contact_handler *handler);

TK_API tk_status tk_entity_set_box(tk_world *world, tk_entity entity, tk_box box);
TK_API tk_status tk_entity_set_kind(tk_world *world, tk_entity entity, uint32_t kind,
                                    uint32_t hits);
TK_API tk_box tk_entity_box(const tk_world *world, tk_entity entity);
TK_API uint32_t tk_entity_kind(const tk_world *world, tk_entity entity);

/* Whether their boxes overlap now, whatever their kinds and flags. */
TK_API bool tk_entities_overlap(const tk_world *world, tk_entity a, tk_entity b);

/* The first among these kinds that overlaps it now, such as the platform that it stands on, or
 * none. It passes over those that are intangible or destroyed, and looks through all entities. */
TK_API tk_entity tk_entity_touching(const tk_world *world, tk_entity entity, uint32_t kinds);

/* The nearest to a point among these kinds that has not been destroyed, or none. */
TK_API tk_entity tk_entity_nearest(const tk_world *world, tk_vec point, uint32_t kinds);

/* Lowers its power, as a hit does. At zero it is destroyed: it collides no more, its score goes to
 * the player, and its owner is dismissed with TK_CAUSE_DESTROYED. That happens once. */
TK_API tk_status tk_entity_damage(tk_world *world, tk_entity entity, int32_t damage, int player);

/* From 0 to 32767. It does nothing to one that has been destroyed. */
TK_API tk_status tk_entity_set_power(tk_world *world, tk_entity entity, int32_t power);
TK_API int32_t tk_entity_power(const tk_world *world, tk_entity entity);
TK_API bool tk_entity_destroyed(const tk_world *world, tk_entity entity);

/* Scores outlast scenes, and stop at the limits of their type. */
TK_API int32_t tk_score(const tk_world *world, int player);
TK_API tk_status tk_set_score(tk_world *world, int player, int32_t score);
TK_API tk_status tk_add_score(tk_world *world, int player, int32_t points);

TK_END_DECLS

#endif
