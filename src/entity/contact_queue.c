/* The queue of contacts: a binary heap, and then a heapsort. */
#include "contact_queue.h"

bool tk_contact_is_later(const tk_contact *a, const tk_contact *b) {
    if (a->time != b->time) {
        return a->time > b->time;
    }
    if (a->turn != b->turn) {
        return a->turn > b->turn;
    }
    return a->hitter.entity != b->hitter.entity ? a->hitter.entity > b->hitter.entity
                                                : a->target.entity > b->target.entity;
}

static void replace_latest(tk_contact *items, size_t count, const tk_contact *contact) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && tk_contact_is_later(&items[child + 1], &items[child]);
        if (!tk_contact_is_later(&items[child], contact)) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = *contact;
}

void tk_contact_queue_offer(tk_contact_queue *queue, const tk_contact *contact) {
    tk_contact *items = queue->items;
    if (!tk_contact_is_later(contact, &queue->settled)) {
        return;
    }
    queue->offered++;
    if (queue->count < queue->room) {
        size_t at = queue->count++;
        for (; at && tk_contact_is_later(contact, &items[(at - 1) / 2]); at = (at - 1) / 2) {
            items[at] = items[(at - 1) / 2];
        }
        items[at] = *contact;
    } else if (tk_contact_is_later(items, contact)) {
        replace_latest(items, queue->count, contact);
    }
}

/* So a pile of entities that all meet at one time is not searched whole for each batch. */
bool tk_contact_queue_excludes(const tk_contact_queue *queue, tk_ref hitter) {
    const tk_contact *latest = queue->items;
    return queue->offered > queue->count && latest->time == queue->settled.time &&
           latest->turn == queue->settled.turn && hitter > latest->hitter.entity;
}

void tk_contact_queue_sort(tk_contact_queue *queue) {
    for (size_t count = queue->count; count > 1;) {
        tk_contact moved = queue->items[--count];
        queue->items[count] = queue->items[0];
        replace_latest(queue->items, count, &moved);
    }
}
