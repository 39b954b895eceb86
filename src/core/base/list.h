/* Intrusive, circular, doubly linked lists inside a world. */
#ifndef TICKLET_CORE_BASE_LIST_H
#define TICKLET_CORE_BASE_LIST_H

#include "field_marks.h"
#include "ref.h"

/* A circular list: the ref of its first link, or zero. It must itself lie in the world. */
typedef tk_ref tk_list;

/* `home` is the ref of the list that the link is in, or zero. TK_CONTAINER on it gives the record
 * that owns the list. */
typedef struct tk_link {
    TK_HASHED_SAVED tk_ref next;
    TK_DERIVED tk_ref prev;
    TK_HASHED_SAVED tk_ref home;
} tk_link;

static inline tk_link *tk_list_first(const tk_world *world, tk_list list) {
    return list ? tk_at(world, list) : NULL;
}

static inline tk_link *tk_list_last(const tk_world *world, tk_list list) {
    return list ? tk_at(world, ((tk_link *)tk_at(world, list))->prev) : NULL;
}

/* Null at the end. */
TK_INLINE tk_link *tk_list_next(const tk_world *world, const tk_link *link) {
    TK_ASSERT(link->home);
    return link->next == *(tk_list *)tk_at(world, link->home) ? NULL : tk_at(world, link->next);
}

static inline tk_link *tk_list_prev(const tk_world *world, const tk_link *link) {
    TK_ASSERT(link->home);
    bool first = tk_ref_of(world, link) == *(tk_list *)tk_at(world, link->home);
    return first ? NULL : tk_at(world, link->prev);
}

/* The body must not remove `link`. */
#define TK_EACH_LINK(link, world, list)                                                            \
    for (tk_link * (link) = tk_list_first(world, list); (link); (link) = tk_list_next(world, link))

/* Inserts `link` in front of `after`. The list's first link stays first, so inserting in front of
 * the first appends. */
static inline void tk_list_insert_before(tk_world *world, tk_link *after, tk_link *link) {
    TK_ASSERT(after->home && after != link);
    tk_ref ref = tk_ref_of(world, link);
    tk_ref prev = after->prev;
    *link = (tk_link){tk_ref_of(world, after), prev, after->home};
    ((tk_link *)tk_at(world, prev))->next = ref;
    after->prev = ref;
}

/* As tk_list_insert_before, but a link that goes before the first becomes the first. */
static inline void tk_list_insert(tk_world *world, tk_link *after, tk_link *link) {
    tk_list *list = tk_at(world, after->home);
    tk_list_insert_before(world, after, link);
    *list = *list == tk_ref_of(world, after) ? tk_ref_of(world, link) : *list;
}

static inline void tk_list_append(tk_world *world, tk_list *list, tk_link *link) {
    if (TK_LIKELY(*list)) {
        tk_list_insert_before(world, tk_at(world, *list), link);
        return;
    }
    tk_ref ref = tk_ref_of(world, link);
    *link = (tk_link){ref, ref, tk_ref_of(world, list)};
    *list = ref;
}

static inline void tk_list_prepend(tk_world *world, tk_list *list, tk_link *link) {
    tk_list_append(world, list, link);
    *list = tk_ref_of(world, link);
}

static inline void tk_list_remove(tk_world *world, tk_link *link) {
    TK_ASSERT(link->home);
    tk_list *list = tk_at(world, link->home);
    tk_ref ref = tk_ref_of(world, link);
    tk_ref next = link->next;
    tk_ref prev = link->prev;
    TK_ASSERT(((tk_link *)tk_at(world, prev))->next == ref);
    TK_ASSERT(((tk_link *)tk_at(world, next))->prev == ref);
    ((tk_link *)tk_at(world, prev))->next = next;
    ((tk_link *)tk_at(world, next))->prev = prev;
    if (*list == ref) {
        *list = next == ref ? 0 : next;
    }
    link->home = 0;
}

/* Removes a link from the list that it is in, if any. */
static inline void tk_list_leave(tk_world *world, tk_link *link) {
    if (link->home) {
        tk_list_remove(world, link);
    }
}

/* Moves every link to the end of another list. */
void tk_list_move_all(tk_world *world, tk_list *from, tk_list *to);

#endif
