/* Plants one corruption after another in a busy world, and sees the validator name each. */
#define _DEFAULT_SOURCE
#include <stdlib.h>

#include "core/debug/validate.h"
#include "core/state/heap.h"
#include "core/state/heap_block.h"
#include "core/task/stack.h"
#include "entity/entity_action.h"
#include "stage/stage_state.h"
#include "support/cases.h"
#include "support/child.h"
#include "support/script.h"
#include "vm/object.h"
#include "vm/script_task.h"

/* Sets a field, fails unless the validator's message has the text, and puts the field back. */
#define assert_caught(field, value, text)                                                          \
    do {                                                                                           \
        unsigned char was[sizeof(uint64_t)];                                                       \
        size_t size = (size_t)((char *)(&(field) + 1) - (char *)&(field));                         \
        memcpy(was, &(field), size);                                                               \
        (field) = (value);                                                                         \
        const char *found = fault_in(world);                                                       \
        memcpy(&(field), was, size);                                                               \
        check_fault(world, found, text, __LINE__);                                                 \
    } while (0)

static const char *fault_in(const tk_world *world) {
    static char message[TK_MESSAGE_SIZE];
    return tk_validate(world, message) ? "" : message;
}

static void check_fault(const tk_world *world, const char *found, const char *text, int line) {
    if (!strstr(found, text)) {
        fail_msg("line %d: expected \"%s\", got \"%s\"", line, text, found);
    }
    assert_string_equal(fault_in(world), "");
}

static tk_task_record *task_of(const tk_world *world, tk_task task) {
    return tk_find_task(world, task);
}

static tk_timer_record *start_timer(tk_world *world, tk_task owner) {
    tk_timer timer = START(SAYING("timer"), .delay = TK_SEC(100), .owner = owner);
    return tk_pool_find(world, TK_TIMERS(world), timer.slot, timer.generation);
}

TASK(runner) {
    while (tk_next(self)) {
    }
}

TASK(listener) {
    tk_await(self, *(tk_signal *)args, NULL);
}

TEST(lists_and_wheels) {
    tk_node *first = &start_timer(world, (tk_task){0})->node;
    tk_node *second = &start_timer(world, (tk_task){0})->node;
    tk_group_record *group = tk_group_of(world, first);
    tk_link *link = &second->record.link;
    assert_caught(link->next, TK_MAX_REF, "leads out of the world");
    assert_caught(link->next, tk_ref_of(world, link), "next and prev disagree");
    assert_caught(link->home, tk_ref_of(world, &group->held), "wrong home");
    assert_caught(*(tk_list *)tk_at(world, link->home), 0, "missing from its queue");
    assert_caught(first->due, group->now + 1, "wrong slot of its wheel");
    assert_caught(first->group, world->live.persistent_group, "another group's wheel");
    assert_caught(first->group, 0, "group is not live");
    assert_caught(first->flags, TK_NODE_QUEUED, "queued flag is wrong");
    assert_caught(first->flags, TK_TIMER_PAUSED, "either paused or scheduled");
    assert_caught(first->number, 1, "not in its scene");
    assert_caught(group->paused, true, "running flag is wrong");
    assert_caught(world->live.scene_depth, 0, "depth of scenes");
}

TEST(the_ready_queue_and_the_run_list) {
    tk_task_record *high = task_of(world, SPAWN(.fn = runner, .priority = 1));
    tk_task_record *low = task_of(world, SPAWN(.fn = runner));
    assert_caught(high->node.next_level, 0, "priority levels are wrong");
    assert_caught(low->node.priority, 2, "ready queue is out of order");
    run_steps(world, 2);
    assert_caught(low->node.priority, 2, "run list is out of order");
    assert_caught(world->live.run_count, 1, "missing from the run list");
    assert_caught(world->run_list[0].task, 0, "gap");
    assert_caught(low->node.flags, 0, "nothing can wake");
}

TEST(pools) {
    tk_signal live = tk_signal_create(world);
    tk_signal_destroy(world, tk_signal_create(world));
    tk_pool *pool = TK_SIGNALS(world);
    tk_record *spare = tk_at(world, pool->free);
    assert_caught(pool->live, 2, "live count");
    assert_caught(spare->generation, 3, "live count");
    assert_caught(pool->used, pool->capacity + 1, "out of its bounds");
    assert_caught(pool->free, 0, "missing from the free list");
    assert_caught(pool->free, pool->free + 4, "leaves its pool");
    assert_caught(spare->link.next, pool->free, "cycle");
    assert_caught(pool->free, pool->start + live.slot * pool->record_size, "live or retired");
}

TEST(shelves) {
    tk_signal signals[50];
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signals[i] = tk_signal_create(world);
    }
    for (size_t i = 1; i < COUNT_OF(signals); i++) {
        tk_signal_destroy(world, signals[i]);
    }
    (void)tk_hash(world);
    tk_pool *pool = TK_SIGNALS(world);
    tk_record *shelved = tk_pool_at(world, pool, 7);
    assert_caught(pool->shelf.slot, 50, "shelf is damaged");
    assert_caught(pool->shelf.generation, 3, "shelf is damaged");
    assert_caught(pool->shelf.count, 48, "shelf is damaged");
    assert_caught(pool->shelf.slot, 48, "bits disagree");
    assert_caught(*tk_unshelved_bits(world, pool), 3, "bits disagree");
    assert_caught(*tk_unshelved_summary(world, pool), 0, "looks live");
    assert_caught(shelved->generation, 1, "looks live");
    assert_caught(pool->free, tk_ref_of(world, shelved), "holds a shelved record");
}

TEST(tasks_waiters_and_resources) {
    tk_signal signal = tk_signal_create(world);
    tk_task handle = SPAWN(.fn = runner);
    tk_task_record *parent = task_of(world, handle);
    tk_task_record *child =
        task_of(world, SPAWN(.fn = listener, .pointer = &signal, .parent = handle));
    (void)start_timer(world, handle);
    run_steps(world, 1);
    assert_caught(parent->children, 0, "cannot be reached from any root");
    assert_caught(child->node.state, TK_STATE_JOIN, "waiter is in the wrong state");
    assert_caught(*(tk_list *)tk_at(world, child->wait.home), 0, "missing from its list");
    assert_caught(parent->resources, 0, "missing from its task");
    assert_caught(child->self, parent->self, "lost its self");
    assert_caught(child->node.state, TK_STATE_DYING, "not cleaned up");
}

TEST(stacks) {
    tk_kill(world, SPAWN(.fn = runner));
    tk_fiber *spare = world->live.free_stacks;
    assert_caught(world->live.free_stacks, NULL, "stack has leaked");
    assert_caught(spare->free.next, spare, "listed twice");
    assert_caught(spare->free_run, 2, "listed twice");
    assert_caught(spare->free_run, 0, "wrongly marked");
    assert_caught(spare->free.next, (tk_fiber *)(void *)world->stacks.start, "not a stack");
}

TEST(the_heap) {
    void *blocks[] = {tk_alloc(world, 40), tk_alloc(world, 40), tk_alloc(world, 40)};
    tk_heap *heap = &world->live.heap;
    tk_heap_tag *tag = (tk_heap_tag *)blocks[0] - 1;
    tk_free(world, blocks[1]);
    assert_caught(tag->size, 1, "impossible size");
    assert_caught(tag->size, tag->size - TK_HEAP_IN_USE, "not merged");
    assert_caught(tag[0].size_before, 16, "tags disagree");
    assert_caught(heap->used, 0, "total is wrong");
    assert_caught(heap->last_size, 0, "last size");
    assert_caught(heap->occupied, 0, "mask of bins");
    assert_caught(heap->top, TK_MAX_REF, "out of its bounds");
    assert_caught(heap->game_blocks, 1, "block has leaked");
    assert_caught(heap->game_blocks, 3, "more of the game's blocks");
}

TEST(entities) {
    tk_entity handle = tk_entity_create(world, &(tk_entity_def){0});
    tk_entity_record *entity = tk_find_entity(world, handle);
    assert_int_equal(tk_entity_hold_asset(world, handle, 1), TK_OK);
    assert_caught(entity->slot, 1, "wrong slot");
    assert_caught(entity->layer, 3, "wrong draw layer");
    assert_caught(tk_entity_layer_of(world)->drawn[entity->layer], 0, "no draw layer");
    assert_caught(entity->actions, 0, "block has leaked");
    assert_caught(entity->sibling.home, tk_ref_of(world, &entity->children), "any root");
    assert_caught(world->live.layers[TK_LAYER_ENTITY].state, NULL, "lost its state");
}

TEST(the_stage) {
    tk_actor_record *actor = tk_find_actor(world, tk_actor_create(world, &(tk_actor_def){0}));
    assert_caught(actor->name, 0, "name has been freed");
    assert_caught(actor->group, 0, "actor's group");
    assert_caught(actor->walk, actor->name, "a walk, a line or a choice");
    assert_caught(tk_stage_of(world)->actor_slots, 1000, "actors have been freed");
}

static const char source[] = "dim words() as string\n"
                             "sub wait Hold(word as string)\n"
                             "    defer print word\n"
                             "    delay 100 sec\n"
                             "end sub\n"
                             "sub wait Main\n"
                             "    words.Append \"frame \" & FrameCount\n"
                             "    wait Hold(words(0))\n"
                             "end sub\n";

static tk_script *start_script(tk_world *world, tk_bytecode bytecode) {
    tk_script *script = load_bytecode(world, bytecode, NULL);
    (void)tk_script_spawn(script, "Main", NULL, 0);
    run_steps(world, 1);
    return script;
}

TEST(scripts) {
    tk_bytecode bytecode = compile_source(source, NULL);
    tk_script *script = start_script(world, bytecode);
    tk_object *array = tk_object_at(world, script->global_refs[0]);
    tk_object *word = tk_object_at(world, tk_items_of(world, array)[0]);
    tk_task_record *task = tk_pool_next(world, TK_TASKS(world), NULL);
    uint32_t *frame = tk_top_frame(world, tk_stackless_state(task->self));
    assert_true(word->ref_count >= 3); /* the array, the frame and the deferred call */
    assert_caught(word->ref_count, word->ref_count + 1, "reference count is wrong");
    assert_caught(word->ref_count, word->ref_count - 1, "reference count is wrong");
    assert_caught(*tk_frame_ref(frame, 0), 0, "reference count is wrong");
    assert_caught(word->length, 1000, "string has the wrong length");
    assert_caught(array->length, 1000, "lost its elements");
    assert_caught(script->last_result, script->global_refs[0], "no object of its type");
    assert_caught(frame[TK_FRAME_INFO], 0xFFFF, "frame is damaged");
    assert_caught(tk_prefix_of(frame)->distance, 0, "frame is damaged");
    uint32_t leaked = 0;
    assert_true(tk_string_new(world, "leak", 4, &leaked));
    assert_non_null(strstr(fault_in(world), "block has leaked"));
    tk_release(script, leaked);
    tk_kill(world, tk_task_handle(world, task));
    tk_bytecode_free(bytecode);
}

/* Not where the validator has to trust a pointer out of the world. */
static bool may_damage(const tk_world *world, const tk_script *script, size_t at) {
    size_t hooks = at - tk_ref_of(world, world->live.layers);
    size_t bullet_hooks = at - tk_ref_of(world, &tk_entity_layer_of(world)->bullet_hooks);
    return hooks >= sizeof world->live.layers && bullet_hooks >= sizeof(void *) &&
           at - tk_ref_of(world, script) >= sizeof *script;
}

TEST_IN(no_damaged_word_makes_it_crash_or_loop_or_write, .max_tasks = 4, .max_timers = 2,
        .max_jobs = 2, .max_signals = 2, .max_entities = 2, .max_groups = 1, .max_scenes = 1,
        .max_effects = 1, .heap_size = 40000) {
    tk_bytecode bytecode = compile_source(source, NULL);
    tk_script *script = start_script(world, bytecode);
    (void)start_timer(world, SPAWN(.fn = runner, .time_limit = TK_SEC(9)));
    (void)tk_entity_hold_asset(world, tk_entity_create(world, &(tk_entity_def){0}), 1);
    (void)tk_actor_create(world, &(tk_actor_def){0});
    run_steps(world, 2);
    tk_sanitizer_unpoison(world, world->live.heap.end);
    size_t size = world->live.heap.top;
    void *before = memcpy(malloc(size), world, size);
    size_t live_end = tk_ref_of(world, &world->live + 1);
    size_t caught = 0;
    for (size_t at = tk_ref_of(world, &world->live); at < size; at += sizeof(uint32_t)) {
        at = at == live_end ? sizeof *world : at;
        uint32_t *word = tk_at(world, (tk_ref)at);
        const uint32_t was = *word;
        const uint32_t values[] = {0, was + 1, was + 16, was - 16, (uint32_t)at, 0xFFFFFFF0};
        for (size_t i = 0; i < COUNT_OF(values) && may_damage(world, script, at); i++) {
            *word = values[i];
            caught += *fault_in(world) != '\0';
            *word = was;
        }
    }
    assert_true(caught > 1000);
    assert_memory_equal(world, before, size);
    free(before);
    tk_kill(world, tk_task_handle(world, tk_pool_next(world, TK_TASKS(world), NULL)));
    tk_bytecode_free(bytecode);
}

static void step_a_corrupt_world(void) {
    tk_world *world = tk_world_create(NULL);
    world->live.heap.used++;
    (void)tk_step(world);
}

static void restore_a_corrupt_world(void) {
    tk_world *world = tk_world_create(NULL);
    world->live.heap.used++;
    restore_world(world, save_world(world));
}

TEST(a_fault_ends_the_program_after_a_step_or_a_restore) {
    assert_child_ends(step_a_corrupt_world, -SIGABRT, "the heap's total is wrong");
    assert_child_ends(restore_a_corrupt_world, -SIGABRT, "the heap's total is wrong");
}
