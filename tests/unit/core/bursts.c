/* Tests that what a burst leaves free costs little, and that no game can tell. The model is a pool
 * with a plain free list, which is all that a console has. */
#include <stdlib.h>
#include <string.h>

#include "core/state/world_state.h"
#include "support/cases.h"

enum { SLOTS = 1100, REMEMBERED = 512, MOMENTS = 4 };
enum { ENTITY, TASK, TIMER, SIGNAL, KINDS };

typedef struct handle {
    uint32_t slot, generation;
} handle;

typedef struct plain_pool {
    uint32_t used, free_count;
    uint32_t generations[SLOTS], free[SLOTS];
    uint32_t born[SLOTS]; /* tk_frame */
} plain_pool;

typedef struct moment {
    plain_pool pools[KINDS];
    saved_world snapshot;
} moment;

typedef struct trial {
    tk_world *world;
    uint32_t dice;
    plain_pool pools[KINDS];
    moment moments[MOMENTS];
    handle issued[KINDS][REMEMBERED]; /* a sample, from every line of play */
} trial;

/* It aborts if another task has been given its stack. */
TASK(hold_stack) {
    volatile uint32_t mine[16];
    for (size_t i = 0; i < COUNT_OF(mine); i++) {
        mine[i] = tk_task_of(self).slot;
    }
    while (tk_task_of(self).slot % 2 ? tk_next(self) : tk_wait(self, TK_JIFFIES(7))) {
        for (size_t i = 0; i < COUNT_OF(mine); i++) {
            if (mine[i] != tk_task_of(self).slot) {
                tk_abort(self, 1);
            }
        }
    }
}

HANDLER(tick) {
}

#define AS(type, from) ((type){(from).slot, (from).generation})

static handle make(tk_world *world, int kind, uint32_t variety) {
    if (kind == ENTITY) {
        tk_entity_def def = {.size = {4, 4}, .velocity = TK_VEC(60, 0)};
        tk_entity made = tk_entity_create(world, &def);
        return AS(handle, made);
    }
    if (kind == TASK) {
        tk_task made = SPAWN(.fn = hold_stack, .stack_size = variety % 5 ? 0 : 24576);
        return AS(handle, made);
    }
    if (kind == TIMER) {
        tk_timer made = START(.period = TK_JIFFIES(9), .handler = tick);
        return AS(handle, made);
    }
    tk_signal made = tk_signal_create(world);
    return AS(handle, made);
}

static void end(tk_world *world, int kind, handle one) {
    if (kind == ENTITY) {
        tk_entity_remove(world, AS(tk_entity, one));
    } else if (kind == TASK) {
        tk_kill(world, AS(tk_task, one));
    } else if (kind == TIMER) {
        tk_timer_cancel(world, AS(tk_timer, one));
    } else {
        tk_signal_destroy(world, AS(tk_signal, one));
    }
}

static bool is_alive(const tk_world *world, int kind, handle one) {
    return kind == ENTITY  ? tk_entity_alive(world, AS(tk_entity, one))
           : kind == TASK  ? tk_task_alive(world, AS(tk_task, one))
           : kind == TIMER ? tk_timer_active(world, AS(tk_timer, one))
                           : tk_signal_alive(world, AS(tk_signal, one));
}

static void make_many(trial *t, int kind, uint32_t count) {
    plain_pool *pool = &t->pools[kind];
    for (; count && (pool->free_count || pool->used < SLOTS); count--) {
        uint32_t slot = pool->free_count ? pool->free[--pool->free_count] : pool->used++;
        handle made = make(t->world, kind, count / 40);
        assert_int_equal(made.slot, slot);
        assert_int_equal(made.generation, ++pool->generations[slot]);
        pool->born[slot] = tk_frame(t->world);
        t->issued[kind][roll(&t->dice, REMEMBERED)] = made;
    }
}

/* Goes through the slots upwards, downwards or at random, and spares one in so many. */
static void end_many(trial *t, int kind, uint32_t spared) {
    plain_pool *pool = &t->pools[kind];
    uint32_t order = roll(&t->dice, 3);
    for (uint32_t i = 0; i < pool->used * (order == 2 ? 4 : 1); i++) {
        uint32_t slot = order == 2 ? roll(&t->dice, pool->used) : order ? i : pool->used - 1 - i;
        if (pool->generations[slot] % 2 && roll(&t->dice, spared)) {
            end(t->world, kind, (handle){slot, pool->generations[slot]++});
            pool->free[pool->free_count++] = slot;
        }
    }
}

static void check_handles(const trial *t, int kind) {
    const plain_pool *pool = &t->pools[kind];
    for (uint32_t slot = 0; slot < pool->used; slot++) {
        handle last = {slot, (pool->generations[slot] - 1) | 1};
        assert_int_equal(is_alive(t->world, kind, last), pool->generations[slot] % 2);
    }
    for (const handle *old = t->issued[kind]; old < t->issued[kind] + REMEMBERED; old++) {
        bool current = old->generation && pool->generations[old->slot] == old->generation;
        assert_int_equal(is_alive(t->world, kind, *old), current);
    }
}

/* Each moves a pixel a frame. The searches are enough to build the index. */
static void check_entities(const trial *t) {
    const plain_pool *pool = &t->pools[ENTITY];
    static tk_entity found[SLOTS];
    tk_entity entity = {0};
    for (uint32_t slot = 0; slot < pool->used; slot++) {
        if (pool->generations[slot] % 2) {
            entity = tk_entity_next(t->world, entity, 0);
            assert_int_equal(entity.slot, slot);
            assert_int_equal(tk_entity_position(t->world, entity).x,
                             TK_FIXED(tk_frame(t->world) - pool->born[slot]));
        }
    }
    assert_true(TK_IS_NONE(tk_entity_next(t->world, entity, 0)));
    for (int i = 0; i < 5; i++) {
        assert_int_equal(tk_entities_in_box(t->world, (tk_box){-9, -9, 999, 99}, 0, found, SLOTS),
                         pool->used - pool->free_count);
    }
}

/* A load empties the shelves, and the save that follows it must be the same. */
static void save_and_load(tk_world *world) {
    static const tk_save_name names[] = {TK_SAVE_HANDLER(tick), TK_SAVE_LOOP(hold_stack, 0, NULL)};
    static const tk_save_def def = {.names = names, .name_count = COUNT_OF(names)};
    static char bytes[2][1 << 19];
    size_t sizes[2] = {0};
    assert_int_equal(tk_save(world, &def, bytes[0], sizeof *bytes, &sizes[0]), TK_OK);
    assert_int_equal(tk_load(world, &def, bytes[0], sizes[0]), TK_OK);
    assert_int_equal(tk_save(world, &def, bytes[1], sizeof *bytes, &sizes[1]), TK_OK);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
}

static void make_a_move(trial *t) {
    int kind = (int)roll(&t->dice, KINDS);
    moment *other = &t->moments[roll(&t->dice, MOMENTS)];
    uint32_t move = roll(&t->dice, 20);
    if (move < 6) {
        make_many(t, kind, roll(&t->dice, move < 2 ? 2 * SLOTS : 40));
    } else if (move < 11) {
        run_steps(t->world, 1); /* an entity that has changed since the last is freed late */
        end_many(t, kind, move < 8 ? 2 : 60);
        run_steps(t->world, 1);
    } else if (move < 12) {
        save_and_load(t->world);
    } else if (move < 16 || !other->snapshot.bytes) {
        free(other->snapshot.bytes);
        other->snapshot = save_world(t->world);
        memcpy(other->pools, t->pools, sizeof t->pools);
    } else {
        restore_world(t->world, other->snapshot);
        memcpy(t->pools, other->pools, sizeof t->pools);
    }
}

/* Counts the moves after which each pool has records on its shelf. */
static void run_trial(uint32_t seed, bool packed, uint32_t shelved[TK_POOL_COUNT]) {
    trial *t = calloc(1, sizeof *t);
    t->dice = seed;
    t->world = open_world(&(tk_world_def){.max_tasks = SLOTS,
                                          .max_timers = SLOTS,
                                          .max_signals = SLOTS,
                                          .max_entities = SLOTS,
                                          .stack_size = 16384,
                                          .stack_memory = (size_t)SLOTS * 131072,
                                          .packed_stacks = packed});
    for (int i = 0; i < 250; i++) {
        make_a_move(t);
        for (int kind = 0; kind < KINDS; kind++) {
            check_handles(t, kind);
        }
        check_entities(t);
        for (size_t pool = 0; pool < TK_POOL_COUNT; pool++) {
            shelved[pool] += t->world->live.pools[pool].shelf.count != 0;
        }
    }
    for (size_t i = 0; i < MOMENTS; i++) {
        free(t->moments[i].snapshot.bytes);
    }
    close_world(t->world);
    free(t);
}

TEST(handles_are_those_of_a_plain_free_list) {
    uint32_t shelved[TK_POOL_COUNT] = {0};
    for (uint32_t seed = 1; seed <= 8; seed++) {
        run_trial(seed, seed % 2, shelved);
    }
    assert_true(shelved[TK_POOL_ENTITIES] > 200 && shelved[TK_POOL_TASKS] > 200);
    assert_true(shelved[TK_POOL_TIMERS] > 200 && shelved[TK_POOL_SIGNALS] > 200);
}

/* Generations that are far apart take the most room, and what does not fit stays in the list. */
TEST_IN(a_full_shelf_keeps_the_order, .max_signals = 200) {
    tk_pool *pool = TK_SIGNALS(world);
    tk_signal signals[200];
    uint32_t dice = 1;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signals[i] = tk_signal_create(world);
        signals[i].generation = (i % 2 ? 0x80000001 : 1) + 2 * roll(&dice, 1000);
        ((tk_record *)tk_pool_at(world, pool, signals[i].slot))->generation = signals[i].generation;
    }
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        tk_signal_destroy(world, signals[i]);
    }
    saved_world saved = save_world(world);
    restore_world(world, saved);
    free(saved.bytes);
    assert_true(pool->free && pool->shelf.count);
    for (size_t i = COUNT_OF(signals); i-- > 0;) {
        tk_signal again = tk_signal_create(world);
        assert_int_equal(again.slot, signals[i].slot);
        assert_int_equal(again.generation, signals[i].generation + 2);
    }
}

static size_t snapshot_size_after(int kind, uint32_t burst) {
    tk_world *world = open_world(&(tk_world_def){
        .max_tasks = 3000, .max_timers = 3000, .max_signals = 3000, .max_entities = 3000});
    for (uint32_t i = 0; i < burst; i++) {
        (void)make(world, kind, 1);
    }
    run_steps(world, 1);
    for (uint32_t slot = 0; slot < burst; slot++) {
        if (slot % (burst / 30)) {
            end(world, kind, (handle){slot, 1});
        }
    }
    run_steps(world, 1);
    size_t size = tk_snapshot_size(world);
    close_world(world);
    return size;
}

TEST(a_snapshot_of_scattered_survivors_is_small) {
    for (int kind = 0; kind < KINDS; kind++) {
        size_t calm = snapshot_size_after(kind, 30);
        assert_in_range(snapshot_size_after(kind, 3000), calm, 2 * calm);
    }
}

/* The holes are written over, dropped and brought back, so that old blocks lie in them. */
TEST(a_snapshot_leaves_out_the_holes_in_the_heap) {
    size_t bare = tk_snapshot_size(world);
    saved_world empty = save_world(world);
    uint32_t *blocks[1000];
    for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
        *(blocks[i] = tk_alloc(world, 40)) = i;
    }
    saved_world full = save_world(world);
    for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
        tk_free(world, i % 100 == 99 ? NULL : blocks[i]);
    }
    saved_world holed = save_world(world);
    assert_in_range(holed.size, bare, bare + 1000);
    for (int by_way_of_empty = 0; by_way_of_empty < 2; by_way_of_empty++) {
        restore_world(world, full);
        *blocks[99] = 0;
        restore_world(world, by_way_of_empty ? empty : full);
        restore_world(world, holed);
        for (uint32_t i = 99; i < COUNT_OF(blocks); i += 100) {
            assert_int_equal(*blocks[i], i);
            tk_free(world, blocks[i - 50]);
            assert_refused(TK_ERR_ARGUMENT, "tk_free");
        }
    }
    free(empty.bytes);
    free(full.bytes);
    free(holed.bytes);
}
