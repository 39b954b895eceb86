/* Arms nodes, moves them down the wheel's levels, and queues those that are due. */
#include "timer_wheel.h"

void tk_arm(tk_world *world, tk_node *node, uint32_t jiffies) {
    tk_arm_at(world, node, tk_group_of(world, node)->now + jiffies);
}

/* Moves down the nodes of the slot that the clock has reached. Of the digits of `now` that have
 * just changed, only the highest can have a slot with anything in it. */
void tk_wheel_cascade(tk_world *world, tk_group_record *group) {
    TK_ASSERT(group->now % TK_WHEEL_SLOTS == 0);
    tk_time now = group->now;
    tk_list *slot = tk_wheel_slot(group, now, now ^ (now - 1));
    tk_ref first = *slot;
    if (!first) {
        return;
    }
    /* Each link followed is a cache miss. Prefetching from the back too halves the wait. */
    tk_ref from_back = ((tk_link *)tk_at(world, first))->prev;
    tk_ref ref = first;
    *slot = 0;
    do {
        tk_link *link = tk_at(world, ref);
        tk_node *node = tk_node_of_link(link);
        if (!TK_BARE_METAL && from_back) {
            const tk_link *ahead = tk_at(world, from_back);
            from_back = from_back == ref || ahead->prev == ref ? 0 : ahead->prev;
            TK_PREFETCH(tk_at(world, from_back));
        }
        ref = link->next;
        TK_PREFETCH(tk_at(world, ref));
        tk_list_append(world, tk_wheel_slot(group, node->due, node->due ^ now), link);
    } while (ref != first);
}

/* Two levels look far enough ahead that the cost of looking again does not matter. */
uint32_t tk_wheel_ticks_to_work(const tk_group_record *group, uint32_t most) {
    TK_ASSERT(most > 0);
    const tk_list *level = group->wheel;
    tk_time digits = group->now;
    uint32_t ticks = 1;
    for (uint32_t span = 1; span <= TK_WHEEL_SLOTS; span <<= TK_WHEEL_BITS) {
        const tk_list *slot = level + (digits & (TK_WHEEL_SLOTS - 1));
        for (level += TK_WHEEL_SLOTS; ++slot < level && ticks < most; ticks += span) {
            if (*slot) {
                return ticks;
            }
        }
        digits >>= TK_WHEEL_BITS;
    }
    return ticks < most ? ticks : most;
}

static uint32_t armings_since(const tk_world *world, tk_link *link) {
    return world->live.armings - tk_node_of_link(link)->order;
}

/* Both lists are in order of arming, and `into` stays so. */
static void merge_due(tk_world *world, tk_list *into, const tk_list *from) {
    tk_link *later = tk_list_first(world, *into);
    while (*from) {
        tk_link *link = tk_at(world, *from);
        uint32_t age = armings_since(world, link);
        while (later && armings_since(world, later) > age) {
            later = tk_list_next(world, later);
        }
        tk_list_remove(world, link);
        if (!later) {
            tk_list_append(world, into, link);
        } else if (tk_ref_of(world, later) == *into) {
            tk_list_prepend(world, into, link);
        } else {
            tk_list_insert_before(world, later, link);
        }
    }
}

/* Each round merges the groups in pairs, so that many groups cost no more than a sort. */
void tk_wheel_release(tk_world *world, tk_ref chain) {
    if (!chain) {
        return;
    }
    tk_group_record *first = tk_at(world, chain);
    while (first->next_due) {
        for (tk_group_record *group = first; group && group->next_due;) {
            tk_group_record *other = tk_at(world, group->next_due);
            merge_due(world, tk_wheel_due(group), tk_wheel_due(other));
            group->next_due = other->next_due;
            group = other->next_due ? tk_at(world, other->next_due) : NULL;
        }
    }
    tk_ready_push_all(world, tk_wheel_due(first));
}
