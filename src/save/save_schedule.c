/* Saves and loads where each node waits: in a timer wheel, a queue or nowhere. A save holds only
 * the due time and the order, so it does not depend on the shape of a wheel. */
#include "archive.h"
#include "core/sched/timer_wheel.h"

typedef enum node_place { NODE_IDLE, NODE_ARMED, NODE_READY, NODE_HELD, NODE_BATCHED } node_place;

static node_place place_of_node(const tk_world *world, const tk_node *node) {
    tk_ref home = node->record.link.home;
    if (node->flags & TK_NODE_QUEUED) {
        return home == tk_ref_of(world, &world->live.ready) ? NODE_READY : NODE_HELD;
    }
    return !home                                            ? NODE_IDLE
           : home == tk_ref_of(world, &world->live.batched) ? NODE_BATCHED
                                                            : NODE_ARMED;
}

bool tk_is_armed(const tk_world *world, const tk_node *node) {
    return place_of_node(world, node) == NODE_ARMED;
}

void tk_serialize_schedule(tk_archive *archive, tk_node *node) {
    tk_world *world = archive->world;
    tk_group_record *group = tk_group_of(world, node);
    bool batches = node->kind == TK_NODE_TIMER && (node->flags & TK_TIMER_BATCHED);
    uint32_t place = tk_serialize_up_to(archive, place_of_node(world, node),
                                        batches ? NODE_BATCHED : NODE_HELD, "place");
    if (place == NODE_IDLE) {
        return;
    }
    tk_list *list = place == NODE_READY  ? &world->live.ready
                    : place == NODE_HELD ? &group->held
                                         : &world->live.batched;
    node->order = tk_serialize(archive, node->order);
    if (place == NODE_ARMED) {
        node->due = group->now + tk_serialize(archive, node->due - group->now);
        list = tk_wheel_slot(group, node->due, node->due ^ group->now);
        (void)tk_archive_check(archive, !tk_is_due(group, node->due), "due time");
    }
    if (archive->loading && tk_archive_ok(archive)) {
        node->flags |= place == NODE_READY || place == NODE_HELD ? TK_NODE_QUEUED : 0;
        tk_list_append(world, list, &node->record.link);
    }
}

static void number_queue(tk_world *world, tk_list queue) {
    uint32_t place = 0;
    TK_EACH_LINK (link, world, queue) {
        tk_node_of_link(link)->order = place++;
    }
}

void tk_number_queues(tk_world *world) {
    number_queue(world, world->live.ready);
    number_queue(world, world->live.batched);
    TK_EACH_LINK (link, world, world->live.groups) {
        number_queue(world, tk_group_of_link(link)->held);
    }
}

static uint32_t rank_of_node(const tk_world *world, tk_ref link, uint32_t base) {
    return tk_node_of_link(tk_at(world, link))->order - base;
}

/* A stable radix sort on order - base. While it runs, the links form singly linked lists that end
 * in zero. */
static void sort_by_order(tk_world *world, tk_list *list, uint32_t base) {
    tk_link *last = tk_list_last(world, *list);
    if (!last || last == tk_list_first(world, *list)) {
        return;
    }
    tk_ref head = *list;
    last->next = 0;
    for (uint32_t bit = 1; bit; bit <<= 1) {
        tk_ref ones = 0;
        tk_ref *tails[2] = {&head, &ones};
        for (tk_ref ref = head; ref; ref = ((tk_link *)tk_at(world, ref))->next) {
            tk_ref **tail = &tails[(rank_of_node(world, ref, base) & bit) != 0];
            **tail = ref;
            *tail = &((tk_link *)tk_at(world, ref))->next;
        }
        *tails[1] = 0;
        *tails[0] = ones;
    }
    *list = 0;
    while (head) {
        tk_link *link = tk_at(world, head);
        head = link->next;
        tk_list_append(world, list, link);
    }
}

void tk_sort_schedules(tk_world *world) {
    sort_by_order(world, &world->live.ready, 0);
    sort_by_order(world, &world->live.batched, 0);
    TK_EACH_LINK (link, world, world->live.groups) {
        tk_group_record *group = tk_group_of_link(link);
        sort_by_order(world, &group->held, 0);
        for (size_t i = 0; i < sizeof group->wheel / sizeof *group->wheel; i++) {
            sort_by_order(world, &group->wheel[i], world->live.armings);
        }
    }
}

void tk_rebuild_ready_queue(tk_world *world) {
    tk_ready_push_all(world, &world->live.ready);
}
