/* Puts contacts in order of impact. The queue keeps the earliest that it has room for. If it had to
 * drop some, the caller settles those that it kept, and then searches again. */
#ifndef TICKLET_ENTITY_CONTACT_QUEUE_H
#define TICKLET_ENTITY_CONTACT_QUEUE_H

#include "entity_state.h"

/* One of a contact's two entities, as it was then. */
typedef struct tk_party {
    tk_ref entity;
    uint16_t kind;
    uint16_t flags;
    uint16_t changed; /* the flags that changed between then and the settling */
} tk_party;

typedef struct tk_contact {
    uint32_t time; /* since the last settling, in 65536ths of a jiffy */
    uint32_t turn; /* orders the contacts of one time */
    tk_party hitter, target;
    bool mutual;           /* the target hits the hitter too */
    tk_contact_info where; /* set only if the layer has its geometry */
} tk_contact;

typedef struct tk_contact_queue {
    tk_contact *items; /* a heap with the latest first, until it is sorted */
    size_t count, room;
    size_t offered;     /* the contacts of this search, kept or not */
    tk_contact settled; /* the latest one that has been settled, or all zero */
} tk_contact_queue;

/* Ignores a contact that an earlier search gave. */
void tk_contact_queue_offer(tk_contact_queue *queue, const tk_contact *contact);

/* Whether the queue is sure to drop every new contact of this hitter. */
bool tk_contact_queue_excludes(const tk_contact_queue *queue, tk_ref hitter);

void tk_contact_queue_sort(tk_contact_queue *queue);

bool tk_contact_is_later(const tk_contact *a, const tk_contact *b);

#endif
