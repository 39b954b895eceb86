/* The validator, which checks every invariant of an idle world. Only a checked build has it.
 *
 * It trusts no ref, count or pointer into the world until it has checked it. It does trust what
 * points out of the world: the layers' hooks, and the bytecode of loaded scripts. */
#ifndef TICKLET_CORE_DEBUG_VALIDATE_H
#define TICKLET_CORE_DEBUG_VALIDATE_H

#include "core/state/error.h"
#include "core/task/action.h"

#ifdef TK_CHECKED
/* What world->checks.heap_marks holds for each grain of the heap, while the validator runs. */
enum tk_heap_mark {
    TK_MARK_NONE, /* no block starts here */
    TK_MARK_FREE,
    TK_MARK_UNCLAIMED, /* in use, and nothing has led to it yet */
    TK_MARK_CLAIMED    /* a script's object adds one for each reference to it */
};

/* Each of these goes up for a link that says it is in a list, and down when a list leads to it. */
typedef struct tk_link_balance {
    size_t nodes, waiters, resources;
} tk_link_balance;

struct tk_validator {
    const tk_world *world;
    const char *fault; /* the first one, or null */
    tk_ref fault_at;
    size_t unclaimed_blocks;
    tk_link_balance unlisted;
};

/* False, with a message that names the first fault, if the world is corrupt. It changes nothing but
 * those marks, and takes time linear in the part of the world that is in use. */
bool tk_validate(const tk_world *world, char message[TK_MESSAGE_SIZE]);

static inline void tk_note_fault(tk_validator *check, tk_ref at, const char *fault) {
    if (!check->fault) {
        check->fault = fault;
        check->fault_at = at;
    }
}

/* Notes the fault unless the condition holds. False if there has been any fault, so that a caller
 * never goes on to follow what an earlier check has rejected. */
static inline bool tk_ensure(tk_validator *check, bool holds, const void *at, const char *fault) {
    if (!holds) {
        tk_note_fault(check, tk_ref_of(check->world, at), fault);
    }
    return !check->fault;
}

/* For a rule whose breach is harmless to the library, such as a task that sleeps for ever. The
 * loader does not enforce those, so an edited save may break them. */
static inline void tk_ensure_unless_loaded(tk_validator *check, bool holds, const void *at,
                                           const char *fault) {
    (void)tk_ensure(check, holds || check->world->loads, at, fault);
}

/* To read a bool that holds anything else is undefined. */
static inline bool tk_is_bool(const bool *flag) {
    return *(const unsigned char *)flag <= 1;
}

/* The ref for a pointer that may be wild. Zero unless it points below the top of the heap. */
tk_ref tk_untrusted_ref(const tk_world *world, const void *pointer);

static inline bool tk_pool_contains(const tk_pool *pool, tk_ref ref) {
    return ref >= pool->start &&
           (size_t)(ref - pool->start) < (size_t)pool->used * pool->record_size;
}

/* The live record that has a field at `ref`, `offset` bytes into it. Null after a fault. */
void *tk_valid_record(tk_validator *check, tk_pool_id pool, tk_ref ref, size_t offset,
                      const char *fault);

/* Null unless a block of the heap could start at `ref`. */
tk_ref *tk_heap_mark_at(const tk_world *world, tk_ref ref);

/* The block in use that starts at `ref` and holds `size` bytes, which then counts as not leaked.
 * Null after a fault. */
void *tk_claim_block(tk_validator *check, tk_ref ref, size_t size, const char *fault);

/* The same for a field that lies near the start of a block. It gives the field. */
void *tk_claim_field(tk_validator *check, tk_ref ref, size_t size, const char *fault);

static inline void *tk_claim_layer_state(tk_validator *check, tk_layer_id layer, size_t size) {
    tk_ref ref = tk_untrusted_ref(check->world, check->world->live.layers[layer].state);
    return tk_claim_block(check, ref, size, "a layer has lost its state");
}

/* The link after `ref`, or the first if that is zero. Zero at the end, or after a fault. */
tk_ref tk_valid_next_link(tk_validator *check, const tk_list *list, tk_ref ref);

/* Checks a list's links as it goes. The body must check what holds each link before reading it. */
#define TK_EACH_VALID_LINK(ref, check, list)                                                       \
    for (tk_ref(ref) = tk_valid_next_link(check, list, 0); (ref);                                  \
         (ref) = tk_valid_next_link(check, list, ref))

/* Whatever owns a node, a list of waiters or a resource outside the heap reports it here, once. */
void tk_validate_node(tk_validator *check, const tk_node *node, tk_node_kind kind);
void tk_validate_waiters(tk_validator *check, const tk_list *waiters, tk_task_state state);
static inline void tk_count_pooled_resource(tk_validator *check, const tk_resource *resource) {
    check->unlisted.resources += resource->link.home != 0;
}

static inline void tk_validate_action(tk_validator *check, const tk_action *action) {
    tk_validate_node(check, &action->alarm.node, TK_NODE_ALARM);
    tk_validate_waiters(check, &action->waiters, TK_STATE_LAYER);
}

/* For a pool whose records have a link at `sibling_at`, in their parent's list at `children_at`. */
void tk_validate_forest(tk_validator *check, tk_pool_id pool, size_t sibling_at,
                        size_t children_at);

/* The core's parts, in the order in which they run. Each relies on those before it. */
void tk_validate_pools(tk_validator *check);
void tk_validate_heap(tk_validator *check);
void tk_validate_groups(tk_validator *check);
void tk_validate_tasks(tk_validator *check);
void tk_validate_stacks(tk_validator *check);
void tk_validate_handlers(tk_validator *check);
void tk_validate_queues(tk_validator *check);
void tk_validate_run_list(tk_validator *check);
#endif

#endif
