/* Each group's clock: a hierarchical timing wheel, O(1) to arm and to cancel. */
#ifndef TICKLET_CORE_SCHED_TIMER_WHEEL_H
#define TICKLET_CORE_SCHED_TIMER_WHEEL_H

#include "ready_queue.h"

/* A node's level is the highest digit in which its due time differs from now. So its slot depends
 * on nothing but those two, nodes that are due together share a slot all the way down, and they
 * stay in the order in which they were armed. */
static inline tk_list *tk_wheel_slot(tk_group_record *group, tk_time due, uint32_t difference) {
    tk_list *level = group->wheel;
    if (!TK_BARE_METAL && TK_LIKELY(difference < 1U << 3 * TK_WHEEL_BITS)) {
        /* Without a branch, as the level of one arming says little about the next. */
        uint32_t depth = (uint32_t)(difference >= TK_WHEEL_SLOTS) +
                         (uint32_t)(difference >= TK_WHEEL_SLOTS * TK_WHEEL_SLOTS);
        return &level[depth * TK_WHEEL_SLOTS + (due >> depth * TK_WHEEL_BITS) % TK_WHEEL_SLOTS];
    }
    while (difference >= TK_WHEEL_SLOTS) {
        difference >>= TK_WHEEL_BITS;
        due >>= TK_WHEEL_BITS;
        level += TK_WHEEL_SLOTS;
    }
    return &level[due & (TK_WHEEL_SLOTS - 1)];
}

static inline bool tk_is_due(const tk_group_record *group, tk_time due) {
    return due - group->now - 1 >= TK_MAX_JIFFIES;
}

/* For an idle node of this group, and a time that is still to come. */
TK_HOT void tk_wheel_insert(tk_world *world, tk_group_record *group, tk_node *node, tk_time due) {
    TK_ASSERT(group == tk_group_of(world, node));
    TK_ASSERT(!node->record.link.home && !tk_is_due(group, due));
    tk_list *slot = tk_wheel_slot(group, due, due ^ group->now);
    node->due = due;
    node->order = world->live.armings++;
    tk_list_append(world, slot, &node->record.link);
}

/* Schedules an idle node for a time on its group's clock. If that has come, it is made ready. */
TK_HOT void tk_arm_at(tk_world *world, tk_node *node, tk_time due) {
    tk_group_record *group = tk_group_of(world, node);
    if (TK_UNLIKELY(tk_is_due(group, due))) {
        node->due = due;
        tk_ready_push(world, node);
    } else {
        tk_wheel_insert(world, group, node, due);
    }
}

void tk_arm(tk_world *world, tk_node *node, uint32_t jiffies);

/* The slot that holds what is due at the group's present time. */
static inline tk_list *tk_wheel_due(tk_group_record *group) {
    return &group->wheel[group->now & (TK_WHEEL_SLOTS - 1)];
}

void tk_wheel_cascade(tk_world *world, tk_group_record *group);

/* Call this after moving the group's clock forward. The ticks skipped must have had no work. */
static inline void tk_wheel_arrive(tk_world *world, tk_group_record *group) {
    if ((group->now & (TK_WHEEL_SLOTS - 1)) == 0) {
        tk_wheel_cascade(world, group);
    }
}

static inline void tk_wheel_tick(tk_world *world, tk_group_record *group) {
    group->now++;
    tk_wheel_arrive(world, group);
}

/* A count of ticks, from 1 to `most`, of which only the last may release or cascade anything. */
uint32_t tk_wheel_ticks_to_work(const tk_group_record *group, uint32_t most);

/* Makes ready what is due in a chain of groups, linked by next_due, in order of arming. */
void tk_wheel_release(tk_world *world, tk_ref chain);

#endif
