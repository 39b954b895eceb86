/* The sections for the clock, the pools, groups and scenes, and timers, jobs and signals. */
#include "archive.h"
#include "core/base/duration.h"
#include "core/world/group.h"
#include "core/world/timer.h"

/* A group is made at each change of scene and cannot be refused, so none may be about to retire. */
#define MAX_GROUP_GENERATION 0xF0000000U

static void serialize_waiting_effects(tk_archive *archive) {
    tk_world *world = archive->world;
    uint32_t count =
        tk_serialize_count(archive, (size_t)(world->effect_count - world->effects_shown));
    if (count > world->max_effects) {
        tk_archive_refuse(archive, TK_ERR_CAPACITY, "the save needs %u; raise max_effects",
                          (unsigned)count);
        return;
    }
    world->effect_count = (tk_ref)(world->effects_shown + count);
    for (uint32_t i = world->effects_shown; i < world->effect_count; i++) {
        tk_archive_u32(archive, &world->effects[i].at);
        tk_archive_i32(archive, &world->effects[i].kind);
        tk_archive_i32(archive, &world->effects[i].value);
    }
}

void tk_serialize_world(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_live *live = &world->live;
    if (live->jiffies_owed || live->request_count) {
        tk_cannot_save(archive, "is in a step that a runaway cut short", "");
    }
    bool same_frame = tk_serialize(archive, world->frame.num) == world->frame.num;
    same_frame &= tk_serialize(archive, world->frame.den) == world->frame.den;
    uint32_t phase = tk_serialize(archive, live->frame_phase);
    live->frame_phase = same_frame ? phase : 0;
    (void)tk_archive_check(archive, live->frame_phase < world->frame_period.den,
                           "fraction of a jiffy");
    tk_archive_u32(archive, &live->now);
    tk_archive_u32(archive, &live->clock_zero);
    tk_archive_u32(archive, &live->frame);
    tk_archive_u32(archive, &live->armings);
    live->spawns = tk_serialize_age(archive, live->spawns);
    tk_archive_u32(archive, &live->notes);
    for (size_t i = 0; i < sizeof live->random / sizeof *live->random; i++) {
        tk_archive_u32(archive, &live->random[i]);
    }
    for (size_t i = 0; i < TK_PLAYER_COUNT; i++) {
        tk_archive_u32(archive, &live->input[i]);
        tk_archive_u32(archive, &live->old_input[i]);
        live->input_changed |= live->input[i] != live->old_input[i];
    }
    serialize_waiting_effects(archive);
}

/* Handles come from the free list, so its order is part of the future. */
static uint32_t serialize_free_list(tk_archive *archive, tk_pool *pool) {
    tk_world *world = archive->world;
    uint32_t count = 0;
    for (tk_ref *place = &pool->free;; count++) {
        uint32_t id =
            *place ? tk_pool_slot(world, pool, tk_at(world, *place), pool->record_size) + 1 : 0;
        id = tk_serialize_up_to(archive, id, pool->used, "free list");
        if (!id) {
            return count;
        }
        tk_record *record = tk_pool_at(world, pool, (tk_ref)(id - 1));
        if (archive->loading) {
            bool listed = record->link.home != 0;
            if (!tk_archive_check(archive, !listed && record->generation && !tk_record_live(record),
                                  "free list")) {
                return count;
            }
            record->link.home = *place = tk_ref_of(world, record);
        }
        place = &record->link.next;
    }
}

static bool tk_archive_check_room(tk_archive *archive, size_t needed, size_t capacity,
                                  const char *field) {
    if (needed > capacity) {
        tk_archive_refuse(archive, TK_ERR_CAPACITY, "the save needs room for %zu more; raise %s",
                          needed - capacity, field);
    }
    return tk_archive_ok(archive);
}

static void serialize_pool(tk_archive *archive, tk_pool_id id, const char *field) {
    tk_world *world = archive->world;
    tk_pool *pool = &world->live.pools[id];
    uint32_t used = tk_serialize_count(archive, pool->used);
    if (!tk_archive_check_room(archive, used, pool->capacity, field)) {
        return;
    }
    if (archive->loading) {
        pool->used = (tk_ref)used;
        tk_fill(tk_at(world, pool->start), 0, (size_t)used * pool->record_size);
    }
    for (tk_ref slot = 0; slot < used; slot++) {
        tk_record *record = tk_pool_at(world, pool, slot);
        tk_archive_u32(archive, &record->generation);
        pool->live = (tk_ref)(pool->live + (archive->loading && tk_record_live(record)));
        (void)tk_archive_check(archive,
                               id != TK_POOL_GROUPS || record->generation < MAX_GROUP_GENERATION,
                               "generation");
    }
    uint32_t free_count = serialize_free_list(archive, pool);
    (void)tk_archive_check(archive, id != TK_POOL_GROUPS || free_count + pool->live == used,
                           "free list");
}

void tk_serialize_pools(tk_archive *archive) {
    serialize_pool(archive, TK_POOL_TASKS, "max_tasks");
    serialize_pool(archive, TK_POOL_TIMERS, "max_timers");
    serialize_pool(archive, TK_POOL_SIGNALS, "max_signals");
    serialize_pool(archive, TK_POOL_GROUPS, "max_groups");
    serialize_pool(archive, TK_POOL_ENTITIES, "max_entities");
}

static void serialize_group_fields(tk_archive *archive, tk_group_record *group) {
    tk_world *world = archive->world;
    tk_group handle = tk_group_handle(world, tk_ref_of(world, group));
    tk_archive_set_context(archive, "group", handle.slot, NULL);
    tk_archive_u32(archive, &group->now);
    tk_archive_bool(archive, &group->paused);
    uint32_t scene =
        tk_serialize_up_to(archive, group->scene == TK_NO_SCENE ? 0 : group->scene + 1U,
                           world->live.scene_depth, "scene");
    group->scene = (uint8_t)(scene ? scene - 1 : TK_NO_SCENE);
    uint32_t num =
        tk_serialize(archive, (uint32_t)group->speed_whole * group->speed_den + group->speed_part);
    uint32_t den = tk_serialize(archive, group->speed_den);
    if (archive->loading && tk_archive_ok(archive)) {
        group->speed_den = 1;
        tk_archive_check_status(archive, tk_group_set_speed(world, handle, num, den));
    }
    tk_archive_u16(archive, &group->phase);
    (void)tk_archive_check(archive, group->phase < group->speed_den, "fraction of a jiffy");
}

static tk_ref serialize_built_in_group(tk_archive *archive, tk_ref ref, uint32_t scene) {
    tk_group_record *group =
        tk_serialize_record(archive, TK_POOL_GROUPS, tk_at(archive->world, ref));
    if (!group || !tk_archive_check(archive, group->scene == scene, "group")) {
        return ref;
    }
    group->built_in = true;
    return tk_ref_of(archive->world, group);
}

static void serialize_scene(tk_archive *archive, tk_scene_record *scene, uint32_t depth) {
    tk_scene_def *def = &scene->def;
    tk_handler **handlers[] = {&def->exit, &def->pause, &def->resume};
    if (archive->loading) {
        *scene = (tk_scene_record){0};
    }
    def->name = tk_serialize_name(archive, def->name);
    tk_archive_set_context(archive, "scene", depth + 1, def->name);
    scene->group = serialize_built_in_group(archive, scene->group, depth);
    /* `enter` and `main` have done their work, so they need no names. */
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++) {
        *handlers[i] = tk_serialize_handler(archive, *handlers[i]);
    }
    if (def->exit || def->pause || def->resume) {
        def->data = tk_serialize_data(archive, def->data);
    }
}

void tk_serialize_groups(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_live *live = &world->live;
    uint32_t depth = tk_serialize_count(archive, live->scene_depth);
    uint32_t count =
        tk_serialize_record_list(archive, &live->groups, TK_POOL_GROUPS, offsetof(tk_record, link));
    if (!tk_archive_check(archive, depth && count > depth && count == TK_GROUPS(world)->live,
                          "group") ||
        !tk_archive_check_room(archive, depth, world->max_scenes, "max_scenes") ||
        !tk_archive_check_room(archive, count - depth - 1, world->max_groups, "max_groups")) {
        return;
    }
    live->scene_depth = (uint8_t)depth;
    TK_EACH_LINK (link, world, live->groups) {
        serialize_group_fields(archive, tk_group_of_link(link));
    }
    live->persistent_group = serialize_built_in_group(archive, live->persistent_group, TK_NO_SCENE);
    for (uint32_t i = 0; i < depth; i++) {
        serialize_scene(archive, &world->scenes[i], i);
    }
    if (archive->loading && tk_archive_ok(archive)) {
        tk_refresh_groups(world);
    }
}

static void serialize_handler_node(tk_archive *archive, tk_node *node, tk_handler **handler,
                                   intptr_t *data) {
    node->group = tk_serialize_group(archive, node->group);
    tk_archive_i32(archive, &node->priority);
    *handler = tk_serialize_handler(archive, *handler);
    *data = tk_serialize_data(archive, *data);
    (void)tk_archive_check(archive, *handler != NULL, "handler");
}

static void serialize_timer_number(tk_archive *archive, tk_timer_record *timer) {
    tk_world *world = archive->world;
    uint8_t scene = tk_group_of(world, &timer->node)->scene;
    tk_archive_u8(archive, &timer->node.number);
    if (!archive->loading || !timer->node.number ||
        !tk_archive_check_room(archive, timer->node.number, TK_TIMER_COUNT, "TK_TIMER_COUNT") ||
        !tk_archive_check(archive, scene != TK_NO_SCENE, "number")) {
        return;
    }
    tk_ref *held = &world->scenes[scene].numbered[timer->node.number - 1];
    (void)tk_archive_check(archive, !*held, "number");
    *held = tk_ref_of(world, timer);
    world->live.numbered_timers++;
}

static void serialize_timer(tk_archive *archive, tk_timer_record *timer) {
    tk_node *node = &timer->node;
    node->kind = TK_NODE_TIMER;
    serialize_handler_node(archive, node, &timer->handler, &timer->data);
    tk_serialize_node_flag(archive, node, TK_TIMER_PAUSED);
    tk_serialize_node_flag(archive, node, TK_TIMER_BATCHED);
    tk_serialize_node_flag(archive, node, TK_TIMER_BATCH_READY);
    tk_serialize_node_flag(archive, node, TK_TIMER_CATCHING_UP);
    tk_serialize_period(archive, &timer->period,
                        &tk_timer_extra_of(archive->world, timer)->remainder);
    serialize_timer_number(archive, timer);
    tk_serialize_schedule(archive, node);
    bool paused = (node->flags & TK_TIMER_PAUSED) != 0;
    tk_time now = paused ? 0 : tk_group_of(archive->world, node)->now;
    if (!tk_is_armed(archive->world, node)) {
        int32_t left = (int32_t)(node->due - now);
        tk_archive_i32(archive, &left);
        node->due = now + (uint32_t)left;
    }
    (void)tk_archive_check(
        archive, paused == !node->record.link.home && tk_lag_is_small(now, node->due), "due time");
}

/* Jobs have no handles, so their slots do not matter. */
static void serialize_jobs(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_pool *jobs = TK_JOBS(world);
    tk_job_record *job = NULL;
    uint32_t count = tk_serialize_count(archive, jobs->live);
    for (uint32_t i = 0;
         i < count && tk_archive_check_room(archive, count, jobs->capacity, "max_jobs"); i++) {
        job = archive->loading ? tk_pool_take(world, jobs) : tk_pool_next(world, jobs, job);
        if (archive->loading) {
            *job = (tk_job_record){.node = {.record.generation = 1, .kind = TK_NODE_JOB}};
        }
        tk_archive_set_context(archive, "job", i, NULL);
        serialize_handler_node(archive, &job->node, &job->handler, &job->data);
        tk_serialize_schedule(archive, &job->node);
        (void)tk_archive_check(archive, (job->node.flags & TK_NODE_QUEUED) != 0, "place");
    }
}

void tk_serialize_handlers(tk_archive *archive) {
    tk_world *world = archive->world;
    TK_EACH_RECORD (tk_timer_record, timer, world, TK_TIMERS(world)) {
        tk_archive_set_context(archive, "timer",
                               TK_HANDLE(tk_timer, world, TK_TIMERS(world), timer).slot, NULL);
        serialize_timer(archive, timer);
    }
    serialize_jobs(archive);
    TK_EACH_RECORD (tk_signal_record, signal, world, TK_SIGNALS(world)) {
        tk_archive_set_context(archive, "signal",
                               TK_HANDLE(tk_signal, world, TK_SIGNALS(world), signal).slot, NULL);
        tk_serialize_waiters(archive, &signal->waiters, TK_STATE_SIGNAL);
    }
}
