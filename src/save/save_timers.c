/* Saves and loads timers, jobs and signals: the CALL section. */
#include "archive.h"
#include "core/world/timer.h"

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
