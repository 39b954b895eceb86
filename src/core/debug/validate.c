/* The validator's order of work, when it runs, and its checks of lists and trees. */
#include "validate.h"

#ifdef TK_CHECKED
/* A step is checked once for each this many records and blocks, so that no test takes much longer.
 */
#define SIZE_PER_STEP 512
#define BYTES_PER_BLOCK 256

/* A world that has run this long is checked on a stride. It is prime, to keep off a game's beat. */
#define LONG_RUN 20000
#define LONG_RUN_STRIDE 61

tk_ref tk_untrusted_ref(const tk_world *world, const void *pointer) {
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)world;
    return offset < world->live.heap.top ? (tk_ref)offset : 0;
}

/* A stale link may lie in poisoned memory, and the fault is then the validator's to name. */
static TK_UNSANITIZED bool read_link(const tk_world *world, tk_ref ref, tk_link *copy) {
    if (ref < sizeof *world || ref % sizeof ref || ref > world->live.heap.top - sizeof *copy) {
        return false;
    }
    const volatile tk_link *link = tk_at(world, ref);
    copy->next = link->next;
    copy->prev = link->prev;
    copy->home = link->home;
    return true;
}

/* Each link must be its successor's `prev`, so the only cycle is the one through the first link. */
tk_ref tk_valid_next_link(tk_validator *check, const tk_list *list, tk_ref ref) {
    const tk_world *world = check->world;
    tk_link link = {.next = *list};
    if (check->fault || !*list || (ref && !read_link(world, ref, &link))) {
        return 0;
    }
    tk_ref next = link.next;
    bool valid =
        tk_ensure(check, read_link(world, next, &link), list, "a list leads out of the world") &&
        tk_ensure(check, !ref || link.prev == ref, list, "a list's next and prev disagree") &&
        tk_ensure(check, link.home == tk_ref_of(world, list), list, "a link has the wrong home");
    return valid && !(ref && next == *list) ? next : 0;
}

/* Counts a root and its descendants. The links have been checked. */
static size_t size_of_tree(const tk_world *world, const tk_link *root, size_t sibling_at,
                           size_t children_at) {
    size_t size = 0;
    for (const tk_link *link = root; link; size++) {
        tk_ref children = (tk_ref)(tk_ref_of(world, link) - sibling_at + children_at);
        const tk_link *next = tk_list_first(world, *(const tk_list *)tk_at(world, children));
        while (!next && link != root && (next = tk_list_next(world, link)) == NULL) {
            link = tk_at(world, (tk_ref)(link->home - children_at + sibling_at));
        }
        link = next;
    }
    return size;
}

void tk_validate_forest(tk_validator *check, tk_pool_id id, size_t sibling_at, size_t children_at) {
    const tk_world *world = check->world;
    const tk_pool *pool = &world->live.pools[id];
    TK_EACH_RECORD (const char, record, world, pool) {
        TK_EACH_VALID_LINK (child, check, (const tk_list *)(const void *)(record + children_at)) {
            (void)tk_valid_record(check, id, child, sibling_at, "a child is not a live record");
        }
    }
    size_t reached = 0;
    TK_EACH_RECORD (const char, record, world, pool) {
        const tk_link *sibling = (const void *)(record + sibling_at);
        if (!check->fault && !sibling->home) {
            reached += size_of_tree(world, sibling, sibling_at, children_at);
        }
    }
    (void)tk_ensure(check, reached == pool->live, pool, "a child cannot be reached from any root");
}

static void validate_idle(tk_validator *check) {
    const tk_world *world = check->world;
    (void)tk_ensure(check, world->running == world->solo && !world->solo[0].task, world,
                    "a task is running in an idle world");
    (void)tk_ensure(check, !world->dying && !world->cleaned && !world->groups_ending, world,
                    "clean-up is unfinished");
    (void)tk_ensure(check, world->effects_shown <= world->effect_count, world,
                    "more effects are shown than exist");
}

static void validate_layers(tk_validator *check) {
    for (size_t i = 0; i < TK_LAYER_COUNT && !check->fault; i++) {
        const tk_layer *layer = check->world->live.layers[i].hooks;
        if (layer) {
            layer->validate(check);
        }
    }
}

static void validate_totals(tk_validator *check) {
    const tk_live *live = &check->world->live;
    size_t ownerless = (size_t)live->heap.game_blocks + live->heap.name_blocks;
    (void)tk_ensure(check, !check->unlisted.nodes, live, "a node is missing from its queue");
    (void)tk_ensure(check, !check->unlisted.waiters, live, "a waiter is missing from its list");
    (void)tk_ensure(check, !check->unlisted.resources, live, "a resource is missing from its task");
    (void)tk_ensure(check, check->unclaimed_blocks <= ownerless, &live->heap,
                    "a heap block has leaked");
    (void)tk_ensure(check, check->unclaimed_blocks == ownerless, &live->heap,
                    "the heap counts more of the game's blocks than it has");
}

bool tk_validate(const tk_world *world, char message[TK_MESSAGE_SIZE]) {
    static void (*const parts[])(tk_validator *) = {
        validate_idle,        tk_validate_pools,  tk_validate_heap,     tk_validate_groups,
        tk_validate_tasks,    tk_validate_stacks, tk_validate_handlers, tk_validate_queues,
        tk_validate_run_list, validate_layers,    validate_totals};
    tk_validator check = {.world = world};
    for (size_t i = 0; i < sizeof parts / sizeof *parts && !check.fault; i++) {
        parts[i](&check);
    }
    if (check.fault) {
        tk_format(message, TK_MESSAGE_SIZE, "the world is corrupt in frame %u, at offset %zu: %s",
                  (unsigned)world->live.frame, (size_t)check.fault_at, check.fault);
    }
    return !check.fault;
}

void tk_check_world(const tk_world *world) {
    char message[TK_MESSAGE_SIZE];
    if (!tk_validate(world, message)) {
        tk_port_panic(message);
    }
}

void tk_check_step(tk_world *world) {
    size_t size = (size_t)(world->live.heap.top - world->live.heap.start) / BYTES_PER_BLOCK;
    for (size_t i = 0; i < TK_POOL_COUNT; i++) {
        size += world->live.pools[i].used;
    }
    size_t stride =
        (1 + size / SIZE_PER_STEP) * (world->checks.steps < LONG_RUN ? 1 : LONG_RUN_STRIDE);
    if (++world->checks.steps - world->checks.last_checked_step >= stride) {
        world->checks.last_checked_step = world->checks.steps;
        tk_check_world(world);
    }
}
#endif
