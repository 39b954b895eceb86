/* tk_save and tk_load: the order of the sections, and undoing a load that fails. */
#include "archive.h"
#include "core/debug/checkpoint.h"
#include "core/state/guard.h"
#include "core/state/heap.h"
#include "core/state/poison.h"
#include "core/state/profile_event.h"
#include "core/state/rules.h"
#include "core/task/task_end.h"
#include "core/task/task_run.h"
#include "core/task/time_limit.h"
#include "core/task/wait_group.h"
#include "core/world/effect.h"
#include "core/world/timer.h"
#include "patch/patch_apply.h"
#include "patch/reload_log.h"
#include "stage/stage_state.h"

#define TK_E_SAVE_ROOM TK_ERR_CAPACITY, "tk_save: the buffer has %zu bytes, but needs %zu"
#define TK_E_SAVE_NAME TK_ERR_ARGUMENT, "%s: the def's name %zu is empty, or the same as another"

#define SAVE_FORMAT                                                                                \
    ((tk_file_format){"save", "\x89TKS", TK_SAVE_VERSION,                                          \
                      "HEADWRLDPOOLGRPSSCRPTASKCALLTIESENTSSTAGGAME"})

static void serialize_head(tk_archive *archive) {
    const tk_save_def *def = archive->def;
    const char *wanted = def->game ? def->game : "";
    const char *game = tk_serialize_text(archive, wanted);
    archive->version = tk_serialize(archive, def->version);
    if (!tk_same_text(game, wanted)) {
        tk_archive_refuse(archive, TK_ERR_FORMAT, "the save is of \"%s\", not \"%s\"", game,
                          wanted);
    } else if (archive->version > def->version) {
        tk_archive_refuse(archive, TK_ERR_FORMAT,
                          "the save is of the game's version %u, newer than %u",
                          (unsigned)archive->version, (unsigned)def->version);
    }
}

static void serialize_game(tk_archive *archive) {
    tk_world *world = archive->world;
    if (archive->def->state) {
        archive->def->state(archive, world->state);
    } else if (world->state && !archive->loading) {
        tk_cannot_save(archive, "has a tk_state, and the def has no `state` to archive it", "");
    }
    for (size_t i = 0; !archive->def->state && !archive->loading && i < world->outside_count; i++) {
        if (world->outside[i].hash) { /* any other is only for show */
            tk_cannot_save(archive, "has outside state, and the def has no `state` to archive ",
                           world->outside[i].name);
        }
    }
    if (!archive->loading && archive->blocks != world->live.heap.game_blocks) {
        tk_archive_refuse(
            archive, TK_ERR_STATE,
            "the world has %u blocks from tk_alloc, and tk_archive_block was given %u",
            (unsigned)world->live.heap.game_blocks, (unsigned)archive->blocks);
    }
}

static void serialize_section(tk_archive *archive, const char *tag,
                              void (*serialize)(tk_archive *archive)) {
    if (!tk_archive_ok(archive)) {
        return;
    }
    tk_archive_set_context(archive, NULL, 0, NULL);
    if (!archive->loading) {
        size_t start = tk_begin_section(&archive->out, tag);
        serialize(archive);
        tk_end_section(&archive->out, start);
        return;
    }
    archive->in = tk_find_section(archive->sections, tag);
    if (archive->in.failed) {
        tk_archive_refuse(archive, TK_ERR_FORMAT, "the save is damaged: it has no section %s", tag);
        return;
    }
    serialize(archive);
    if (archive->in.left) {
        tk_archive_refuse(archive, TK_ERR_FORMAT, "the save's section %s holds more than was read",
                          tag);
    }
}

/* Treats a refused call as a lack of room. Where a call can also refuse its arguments,
 * tk_archive_check_status follows it and corrects the status. */
static void intercept_refusal(void *data, const char *message) {
    tk_archive *archive = data;
    tk_archive_refuse(archive, TK_ERR_CAPACITY, "%s", message);
    archive->world->interceptor.intercept = intercept_refusal;
}

static void serialize_contents(tk_archive *archive) {
    tk_world *world = archive->world;
    TK_ASSERT(!world->busy);
    world->busy++;
    world->interceptor = (tk_error_interceptor){intercept_refusal, archive};
    serialize_section(archive, "WRLD", tk_serialize_world);
    serialize_section(archive, "POOL", tk_serialize_pools);
    serialize_section(archive, "GRPS", tk_serialize_groups);
    serialize_section(archive, "SCRP", tk_serialize_scripts);
    serialize_section(archive, "TASK", tk_serialize_tasks);
    serialize_section(archive, "CALL", tk_serialize_handlers);
    serialize_section(archive, "TIES", tk_serialize_resources);
    tk_unmark_script_objects(archive);
    serialize_section(archive, "ENTS", tk_serialize_entities);
    serialize_section(archive, "STAG", tk_serialize_stage);
    if (archive->loading && tk_archive_ok(archive)) {
        tk_sort_schedules(world);
    }
    if (!archive->loading || tk_archive_ok(archive)) {
        tk_rebuild_ready_queue(world);
    }
    if (archive->loading) {
        tk_migrate_loaded_scripts(archive);
    }
    serialize_section(archive, "GAME", serialize_game);
    world->interceptor = (tk_error_interceptor){0};
    world->busy--;
}

static tk_status check_save_def(tk_world *world, const tk_save_def *def, const char *call) {
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (def->name_count && !def->names) {
        return tk_refuse(world, TK_E_NULL, call, "names");
    }
    for (size_t i = 0; i < def->name_count; i++) {
        const char *name = def->names[i].name;
        bool valid = name && *name && *name != '$';
        for (size_t earlier = 0; valid && earlier < i; earlier++) {
            valid = !tk_same_text(name, def->names[earlier].name);
        }
        if (!valid) {
            return tk_refuse(world, TK_E_SAVE_NAME, call, i);
        }
    }
    return TK_OK;
}

static const tk_save_def default_save_def = {0};

static tk_status report_archive_failure(const tk_archive *archive, const char *call) {
    return tk_refuse_at_length(archive->world, archive->status, call, archive->fault);
}

tk_status tk_save(tk_world *world, const tk_save_def *def, void *buffer, size_t capacity,
                  size_t *size) {
    static const char call[] = "tk_save";
    tk_archive archive = {.world = world,
                          .def = def ? def : &default_save_def,
                          .format_version = TK_SAVE_VERSION,
                          .out = {buffer, capacity, 0}};
    if (size) {
        *size = 0;
    }
    tk_status status = capacity && !buffer ? tk_refuse(world, TK_E_NULL, call, "buffer")
                                           : check_save_def(world, archive.def, call);
    if (status != TK_OK) {
        return status;
    }
    tk_begin_file(&archive.out, &SAVE_FORMAT);
    serialize_section(&archive, "HEAD", serialize_head);
    tk_number_queues(world);
    serialize_contents(&archive);
    if (archive.out.size > TK_LARGEST_FILE) {
        tk_archive_refuse(&archive, TK_ERR_CAPACITY, "the save would be over 2 GiB");
    }
    if (!tk_archive_ok(&archive)) {
        return report_archive_failure(&archive, call);
    }
    tk_end_file(&archive.out);
    if (size) {
        *size = archive.out.size;
    }
    bool fits = !buffer || archive.out.size <= capacity;
    return fits ? TK_OK : tk_refuse(world, TK_E_SAVE_ROOM, capacity, archive.out.size);
}

/* Removes everything but the loaded scripts. The host has pointers to those, so they stay in place.
 */
static void empty_world(tk_world *world) {
    tk_live *live = &world->live;
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_is_alive(task) && tk_has_stack(task)) {
            tk_stack_give(world, tk_fiber_of(task));
        }
    }
    for (void *block = tk_heap_next(world, NULL), *next = NULL; block; block = next) {
        next = tk_heap_next(world, block);
        if (!tk_is_script_block(world, block)) {
            tk_heap_give(world, block);
        }
    }
    tk_live empty = {.heap = live->heap,
                     .stacks_top = live->stacks_top,
                     .free_stacks = live->free_stacks,
                     .code_version = live->code_version,
                     .layers[TK_LAYER_VM] = live->layers[TK_LAYER_VM]};
    empty.heap.game_blocks = 0;
#ifdef TK_CHECKED
    empty.heap.name_blocks = 0;
#endif
    for (size_t i = 0; i < TK_POOL_COUNT; i++) {
        empty.pools[i] = tk_pool_emptied(&live->pools[i]);
    }
    *live = empty;
    world->effect_count = 0;
}

/* A feature installs its hooks when it is first used. A load bypasses that, so it installs them
 * all. */
static void install_optional_hooks(tk_world *world) {
    (void)world;
    TK_WILL_CALL(world, tk_drop_shown_effects);
    TK_WILL_CALL(world, tk_wait_group_member_ended);
    TK_WILL_CALL(world, tk_wait_group_time_out);
    TK_WILL_CALL(world, tk_stackless_release);
    TK_WILL_CALL(world, tk_stackless_resume);
    TK_WILL_CALL(world, tk_time_limit_expire);
    TK_WILL_CALL(world, tk_timers_queue_batch);
}

/* False if the load has failed, and then the world is in pieces. */
static bool replace_world(tk_archive *archive) {
    tk_world *world = archive->world;
    empty_world(world);
    tk_unpoison_world(world);
    serialize_contents(archive);
    if (!tk_archive_ok(archive)) {
        TK_TASKS(world)->used = 0; /* a restore reads the tasks, which may be half loaded */
        return false;
    }
    install_optional_hooks(world);
    tk_restart_tasks(archive);
    tk_poison_free_memory(world);
    tk_finish_loaded_scripts(archive);
    return tk_archive_ok(archive);
}

static void announce_lines(tk_world *world) {
    world->busy++;
    tk_announce_lines(world);
    world->busy--;
}

/* The checkpoint has the start of the scratch, and the patches have the rest. */
static tk_status load_over_checkpoint(tk_archive *archive, const tk_checkpoint *checkpoint) {
    tk_world *world = archive->world;
    tk_patch_job job;
    tk_job_begin(&job, archive->def->scratch, archive->def->scratch_size, checkpoint->size);
    archive->job = &job;
    if (replace_world(archive)) {
        tk_return_to_present_rules(world);
        world->restores++;
        world->loads++;
        tk_mark_timeline(world, TK_PLAYER_COUNT + 1, world->loads);
        tk_check_world(world);
        tk_profile(world, TK_PROFILE_RESTORED);
        announce_lines(world);
        tk_announce_patches(&job, world);
    } else {
        tk_checkpoint_undo(world, checkpoint);
    }
    tk_job_end(&job);
    archive->job = NULL;
    return tk_archive_ok(archive) ? TK_OK : report_archive_failure(archive, "tk_load");
}

tk_status tk_load(tk_world *world, const tk_save_def *def, const void *bytes, size_t size) {
    static const char call[] = "tk_load";
    def = def ? def : &default_save_def;
    tk_archive archive = {.world = world, .def = def, .loading = true};
    tk_status status =
        bytes ? check_save_def(world, def, call) : tk_refuse(world, TK_E_NULL, call, "bytes");
    if (status != TK_OK) {
        return status;
    }
    if (!tk_require_rewindable(world, call)) {
        return TK_ERR_STATE;
    }
    archive.format_version =
        tk_open_file(&SAVE_FORMAT, bytes, size, &archive.sections, archive.fault);
    if (!archive.format_version) {
        archive.status = TK_ERR_FORMAT;
    }
    serialize_section(&archive, "HEAD", serialize_head);
    if (!tk_archive_ok(&archive)) {
        return report_archive_failure(&archive, call);
    }
    tk_reload_if_rewound(world); /* or the save would be patched to code that is about to go */
    tk_checkpoint checkpoint;
    status = tk_checkpoint_take(world, &checkpoint, def->scratch, def->scratch_size, call);
    if (status == TK_OK) {
        status = load_over_checkpoint(&archive, &checkpoint);
        tk_checkpoint_free(&checkpoint);
    }
    return status;
}
