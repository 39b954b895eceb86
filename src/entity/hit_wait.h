/* Waits for a hit, as a contact sees them. */
#ifndef TICKLET_ENTITY_HIT_WAIT_H
#define TICKLET_ENTITY_HIT_WAIT_H

#include "entity_state.h"

/* In place of a watch's kinds: it hears of grazes, and of no hits. */
#define TK_WATCH_GRAZES ((uint32_t)1 << TK_KINDS)

/* If `fault` is not null, the wait is refused with that text. */
void tk_begin_hit_watch(tk_task_record *task, tk_entity entity, uint32_t kinds, const char *fault,
                        const char *call);

/* Adds a hit, whose count is zero, to the entity's watches, and wakes the tasks that wait. */
void tk_report_hit(tk_world *world, const tk_entity_record *entity, const tk_hit *hit,
                   bool is_graze);

/* Records that `other` hit the entity and took `lost` power, and wakes the tasks that wait. */
void tk_notify_hit_waits(tk_world *world, const tk_entity_record *entity,
                         const tk_entity_record *other, uint16_t kind, int32_t lost);

#endif
