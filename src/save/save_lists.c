/* Saves and loads the links between records, as slots and lists of slots. A save holds no ref, so
 * it does not depend on the world's layout. */
#include "archive.h"

void *tk_serialize_record(tk_archive *archive, tk_pool_id pool_id, const void *record) {
    const tk_world *world = archive->world;
    const tk_pool *pool = &world->live.pools[pool_id];
    uint32_t slot = tk_serialize(
        archive, archive->loading ? 0 : tk_pool_slot(world, pool, record, pool->record_size));
    tk_record *found = slot < pool->used ? tk_pool_at(world, pool, (tk_ref)slot) : NULL;
    return tk_archive_check(archive, found && tk_record_live(found), "slot") ? found : NULL;
}

tk_ref tk_serialize_group(tk_archive *archive, tk_ref group) {
    const void *record = tk_serialize_record(archive, TK_POOL_GROUPS, tk_at(archive->world, group));
    if (record) {
        return tk_ref_of(archive->world, record);
    }
    return archive->loading ? archive->world->live.persistent_group : group;
}

uint32_t tk_serialize_list(tk_archive *archive, tk_list *list, tk_member_serializer *serialize,
                           void *owner) {
    tk_world *world = archive->world;
    uint32_t count = 0;
    TK_EACH_LINK (link, world, *list) {
        count++;
    }
    count = tk_serialize_count(archive, count);
    tk_link *link = tk_list_first(world, *list);
    for (uint32_t i = 0; i < count && tk_archive_ok(archive); i++) {
        TK_ASSERT(archive->loading || link);
        tk_link *member = serialize(archive, link, owner);
        if (link) {
            link = tk_list_next(world, link);
        } else if (member && tk_archive_check(archive, !member->home, "list")) {
            tk_list_append(world, list, member);
        }
    }
    return count;
}

typedef struct record_list {
    tk_pool_id pool;
    size_t link_at;
} record_list;

static tk_link *serialize_pooled_member(tk_archive *archive, tk_link *link, void *owner) {
    const record_list *list = owner;
    char *record =
        tk_serialize_record(archive, list->pool, link ? (char *)link - list->link_at : NULL);
    return record ? (tk_link *)(void *)(record + list->link_at) : NULL;
}

uint32_t tk_serialize_record_list(tk_archive *archive, tk_list *list, tk_pool_id pool,
                                  size_t link_at) {
    return tk_serialize_list(archive, list, serialize_pooled_member, &(record_list){pool, link_at});
}

void tk_serialize_waiters(tk_archive *archive, tk_list *waiters, tk_task_state state) {
    (void)tk_serialize_record_list(archive, waiters, TK_POOL_TASKS, offsetof(tk_task_record, wait));
    TK_EACH_LINK (link, archive->world, *waiters) {
        (void)tk_archive_check(
            archive, TK_CONTAINER(link, tk_task_record, wait)->node.state == state, "waiter");
    }
}

/* Counts the records that can be reached from a root. One in a cycle cannot be. */
void tk_archive_check_forest(tk_archive *archive, tk_pool_id pool_id, size_t sibling_at,
                             size_t children_at) {
    const tk_world *world = archive->world;
    const tk_pool *pool = &world->live.pools[pool_id];
    size_t reached = 0;
    TK_EACH_RECORD (char, root, world, pool) {
        const tk_link *top = (const tk_link *)(void *)(root + sibling_at);
        const tk_link *link = top->home ? NULL : top;
        while (link) {
            tk_ref record = (tk_ref)(tk_ref_of(world, link) - sibling_at);
            const tk_list *children = tk_at(world, (tk_ref)(record + children_at));
            const tk_link *next = tk_list_first(world, *children);
            while (!next && link != top && (next = tk_list_next(world, link)) == NULL) {
                link = tk_at(world, (tk_ref)(link->home - children_at + sibling_at));
            }
            link = next;
            reached++;
        }
    }
    (void)tk_archive_check(archive, reached == pool->live, "family");
}
