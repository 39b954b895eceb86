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

static uint32_t armings_since(const tk_world *world, tk_list slot) {
    return world->live.armings - tk_node_of_link(tk_at(world, slot))->order;
}

void tk_wheel_release(tk_world *world, tk_ref chain) {
    for (;;) {
        tk_list *oldest = NULL;
        bool contested = false;
        for (tk_ref ref = chain; ref;) {
            tk_group_record *group = tk_at(world, ref);
            tk_list *slot = tk_wheel_due(group);
            if (*slot) {
                contested = oldest != NULL;
                if (!oldest || armings_since(world, *slot) > armings_since(world, *oldest)) {
                    oldest = slot;
                }
            }
            ref = group->next_due;
        }
        if (!contested) {
            if (oldest) {
                tk_ready_push_all(world, oldest);
            }
            return;
        }
        tk_link *link = tk_at(world, *oldest);
        tk_list_remove(world, link);
        tk_ready_push(world, tk_node_of_link(link));
    }
}
