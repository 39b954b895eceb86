/* Saves of worlds without scripts. tests/record has those with. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>

#include "files.h"
#include "workshop.h"

#ifdef __linux__
#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

static file_image saved, changed;

static tk_world *open_empty_workshop(void) {
    tk_world_def def = workshop_def();
    return open_world(&def);
}

static tk_world *open_workshop(uint32_t frames) {
    tk_world *world = open_empty_workshop();
    start_workshop(world);
    while (tk_frame(world) < frames) {
        assert_int_equal(step_workshop(world), TK_OK);
    }
    return world;
}

static void save_image(tk_world *world, const tk_save_def *def, file_image *file) {
    assert_int_equal(tk_save(world, def, file->bytes, sizeof file->bytes, &file->size), TK_OK);
}

static void every_frame_loads_with_the_same_future(void **state) {
    (void)state;
    enum { FRAMES = 400, AHEAD = 60 };
    static uint32_t hashes[FRAMES + AHEAD + 1];
    tk_world *world = open_workshop(0);
    for (hashes[0] = tk_hash(world); tk_frame(world) < FRAMES + AHEAD;) {
        assert_int_equal(step_workshop(world), TK_OK);
        hashes[tk_frame(world)] = tk_hash(world);
    }
    close_world(world);

    tk_world_def roomy = workshop_def();
    roomy.max_tasks = roomy.max_entities = roomy.max_timers = 300;
    roomy.seed = 99;
    world = open_workshop(0);
    tk_world *other = open_world(&roomy);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        save_image(world, &workshop_save, &saved);
        assert_int_equal(tk_hash(world), hashes[frame]);
        assert_int_equal(tk_load(other, &workshop_save, saved.bytes, saved.size), TK_OK);
        assert_int_equal(tk_hash(other), hashes[frame]);
        save_image(other, &workshop_save, &changed);
        assert_int_equal(changed.size, saved.size);
        assert_memory_equal(changed.bytes, saved.bytes, saved.size);
        for (uint32_t later = frame + 1; later <= frame + AHEAD; later++) {
            assert_int_equal(step_workshop(other), TK_OK);
            assert_int_equal(tk_hash(other), hashes[later]);
        }
        assert_int_equal(step_workshop(world), TK_OK);
    }
    assert_int_equal(tk_restore_count(other), FRAMES);
    close_world(other);
    close_world(world);
}

static void chime(tk_world *world, intptr_t data) {
    log_at(world, "chime%d", (int)data);
}

static void greet(tk_self *self, void *args) {
    log_at(tk_world_of(self), "%s", (const char *)args);
    tk_wait(self, TK_SEC(1));
}

static void a_task_starts_again_and_time_suits_the_new_rate(void **state) {
    (void)state;
    static char hello[] = "hello";
    static const tk_save_name names[] = {TK_SAVE_HANDLER(chime), TK_SAVE_TASK(greet, 0, NULL),
                                         TK_SAVE_OBJECT(hello)};
    const tk_save_def def = {.names = names, .name_count = COUNT_OF(names)};
    tk_world *world = open_world(NULL);
    tk_task task =
        tk_spawn(world, &(tk_task_def){.fn = greet, .name = "greeter", .pointer = hello});
    tk_timer_start(world, &(tk_timer_def){.delay = TK_JIFFIES(23), .handler = chime, .data = -4});
    run_steps(world, 2);
    tk_effect_emit(world, 7, 8);
    save_image(world, &def, &saved);
    close_world(world);

    world =
        open_world(&(tk_world_def){.frame = TK_PAL, .packed_stacks = true, .stack_size = 32768});
    assert_int_equal(tk_load(world, &def, saved.bytes, saved.size), TK_OK);
    assert_string_equal(tk_task_name(world, task), "greeter");
    run_steps(world, 1);
    size_t count = 0;
    assert_int_equal(tk_effects(world, &count)->value, 8);
    assert_int_equal(count, 1);
    run_steps(world, 2);
    assert_log("hello@10 chime-4@23");
    assert_int_equal(tk_now(world), 28);
    close_world(world);
}

static void assert_unsavable(tk_world *world, const tk_save_def *def, const char *message) {
    uint32_t hash = tk_hash(world);
    assert_int_equal(tk_save(world, def, NULL, 0, NULL), TK_ERR_STATE);
    assert_refused(TK_ERR_STATE, message);
    assert_int_equal(tk_hash(world), hash);
    run_steps(world, 2);
    close_world(world);
}

static void awkward(tk_self *self, void *args) {
    tk_defer_copy(self, chime, &args, sizeof args);
    tk_linger(self);
}

static void what_cannot_be_saved_is_named(void **state) {
    (void)state;
    static const tk_save_name names[] = {TK_SAVE_HANDLER(chime), TK_SAVE_TASK(awkward, 0, NULL)};
    const tk_save_def def = {.names = names, .name_count = COUNT_OF(names)};
    tk_world *deferring = open_world(NULL);
    tk_spawn(deferring, &(tk_task_def){.fn = awkward});
    run_steps(deferring, 1);
    assert_unsavable(deferring, &def, "has a tk_defer_copy");
    tk_world *world = open_world(NULL);
    tk_spawn(world, &(tk_task_def){.fn = greet, .name = "greeter", .pointer = "hi"});
    assert_unsavable(world, &def,
                     "tk_save: task 0 (greeter) has a C function with no TK_SAVE_TASK");
    world = open_world(NULL);
    tk_spawn(world,
             &(tk_task_def){.fn = awkward, .args = "abc", .args_size = 4, .persistent = true});
    assert_unsavable(world, &def, "has args that its TK_SAVE_TASK does not describe");
    world = open_world(NULL);
    tk_post(world, 0, chime, 0);
    assert_unsavable(world, NULL, "job 0 has a handler with no TK_SAVE_HANDLER");
    world = open_world(NULL);
    tk_scene_change(world, &(tk_scene_def){.name = "cave", .exit = chime});
    assert_unsavable(world, NULL, "scene 1 (cave) has a handler with no");
    world = open_world(&(tk_world_def){.state_size = 4});
    assert_unsavable(world, NULL, "the world has a tk_state, and the def has no `state`");
    world = open_world(NULL);
    tk_free(world, tk_realloc(world, tk_realloc(world, NULL, 1), 999));
    tk_alloc(world, 4);
    assert_unsavable(world, NULL, "1 blocks from tk_alloc, and tk_archive_block was given 0");
#if INTPTR_MAX > INT32_MAX
    world = open_world(NULL);
    tk_timer_start(world, &(tk_timer_def){.handler = chime, .data = (intptr_t)1 << 40});
    assert_unsavable(world, &def, "timer 0 has data that is neither a 32-bit number nor");
#endif
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    static const tk_save_name twice[] = {TK_SAVE_HANDLER(chime), TK_SAVE_HANDLER(chime)};
    tk_world *world = open_world(NULL);
    size_t size = 0;
    assert_int_equal(tk_save(world, NULL, NULL, 0, &size), TK_OK);
    assert_int_equal(tk_save(world, NULL, saved.bytes, size - 1, &saved.size), TK_ERR_CAPACITY);
    assert_refused(TK_ERR_CAPACITY, "the buffer has");
    assert_int_equal(saved.size, size);
    assert_int_equal(tk_save(world, NULL, saved.bytes, size, NULL), TK_OK);
    tk_save(world, &(tk_save_def){.names = twice, .name_count = 2}, NULL, 0, NULL);
    assert_refused(TK_ERR_ARGUMENT, "name 1 is empty, or the same as another");
    tk_load(world, NULL, NULL, 0);
    assert_refused(TK_ERR_ARGUMENT, "bytes is null");
    tk_save_def def = {.scratch = changed.bytes, .scratch_size = 10};
    tk_load(world, &def, saved.bytes, size);
    assert_refused(TK_ERR_CAPACITY, "raise scratch_size");
    def.scratch_size = sizeof changed.bytes;
    assert_int_equal(tk_load(world, &def, saved.bytes, size), TK_OK);
    close_world(world);
}

static void assert_load_refused(tk_world *world, const tk_save_def *def, tk_status status,
                                const char *cause) {
    uint32_t hash = tk_hash(world);
    assert_int_equal(tk_load(world, def, changed.bytes, changed.size), status);
    assert_refused(status, cause);
    assert_int_equal(tk_hash(world), hash);
    assert_int_equal(tk_restore_count(world), 0);
    changed = saved;
}

static void a_refused_load_gives_its_cause_and_changes_nothing(void **state) {
    (void)state;
    tk_world *world = open_workshop(270);
    tk_world *untouched = open_workshop(77);
    save_image(world, &workshop_save, &saved);
    close_world(world);
    world = open_workshop(77);
    changed = saved;
    for (size_t size = 0; size < saved.size; size += 7) {
        changed.size = size;
        assert_load_refused(world, &workshop_save, TK_ERR_FORMAT, "tk_load: the save is cut short");
    }
    changed.bytes[100] ^= 1;
    assert_load_refused(world, &workshop_save, TK_ERR_FORMAT, "its checksum is wrong");
    changed.bytes[3] = 'R';
    assert_load_refused(world, &workshop_save, TK_ERR_FORMAT, "this is not a save");
    changed.bytes[4] = 3;
    assert_load_refused(world, &workshop_save, TK_ERR_FORMAT, "version 3, newer than");
    add_empty_section(&changed, "NEXT");
    assert_load_refused(world, &workshop_save, TK_ERR_FORMAT, "needs a newer release");
    tk_save_def def = workshop_save;
    def.game = "other";
    assert_load_refused(world, &def, TK_ERR_FORMAT, "the save is of \"workshop\", not \"other\"");
    def = workshop_save;
    def.version = 1;
    assert_load_refused(world, &def, TK_ERR_FORMAT, "the game's version 2, newer than 1");
    def = workshop_save;
    def.name_count = 1;
    assert_load_refused(world, &def, TK_ERR_FORMAT, "which is not among the def's names");
    def = workshop_save;
    def.state = NULL;
    assert_load_refused(world, &def, TK_ERR_FORMAT, "section GAME holds more than was read");

    size_t counts[2];
    const tk_effect *effects = tk_effects(world, &counts[0]);
    assert_memory_equal(effects, tk_effects(untouched, &counts[1]), sizeof *effects);
    assert_true(counts[0] > 0 && counts[0] == counts[1]);
    for (int i = 0; i < 100; i++) {
        step_workshop(world);
        step_workshop(untouched);
    }
    assert_int_equal(tk_hash(world), tk_hash(untouched));
    close_world(untouched);
    close_world(world);

    const tk_world_def small[] = {{.max_tasks = 1},  {.max_entities = 1}, {.max_groups = TK_OFF},
                                  {.max_scenes = 1}, {.heap_size = 700},  {.stack_memory = TK_OFF}};
    const char *const fields[] = {"raise max_tasks",  "raise max_entities", "raise max_groups",
                                  "raise max_scenes", "raise heap_size",    "raise stack_memory"};
    for (size_t i = 0; i < COUNT_OF(small); i++) {
        tk_world_def chosen = small[i];
        chosen.state_size = sizeof(workshop);
        world = open_world(&chosen);
        assert_load_refused(world, &workshop_save, TK_ERR_CAPACITY, fields[i]);
        close_world(world);
    }
}

static void ignore_refusal(tk_world *world, tk_status status, const char *message) {
    (void)world, (void)status, (void)message;
}

static void any_byte_may_be_wrong_under_a_right_checksum(void **state) {
    (void)state;
    size_t counts[2] = {0, 0};
    tk_world_def def = workshop_def();
    def.on_error = ignore_refusal;
    def.max_runs = 1000;
    tk_world *world = open_workshop(130);
    save_image(world, &workshop_save, &saved);
    close_world(world);
    world = open_world(&def);
    for (uint32_t i = 0; i < 4 * saved.size; i++) {
        uint32_t dice = tk_hash_mix(3, i);
        uint8_t *byte = &changed.bytes[16 + i % (saved.size - 16)];
        copy_image(&changed, saved.bytes, saved.size);
        *byte = (uint8_t)(dice & 256 ? *byte ^ 1U << dice % 8 : dice % 5);
        reseal(&changed);
        uint32_t hash = tk_hash(world);
        bool loaded = tk_load(world, &workshop_save, changed.bytes, changed.size) == TK_OK;
        assert_true(loaded || tk_hash(world) == hash);
        counts[loaded]++;
        for (int step = 0; step < (loaded ? 12 : 1); step++) {
            step_workshop(world);
        }
    }
    assert_true(counts[0] > 500 && counts[1] > 500);
    close_world(world);
}

static void checkpoint(tk_self *self, void *args) {
    (void)args;
    tk_cutscene_begin(self);
    tk_wait(self, TK_SEC(1));
    tk_request_save(tk_world_of(self), 3);
    tk_wait(self, TK_SEC(1));
}

static void a_request_survives_a_skip(void **state) {
    (void)state;
    int32_t slot = 0;
    tk_world *world = open_world(NULL);
    tk_spawn(world, &(tk_task_def){.fn = checkpoint});
    tk_input_skip_all(world, true);
    tk_step_skipping(world, 1000);
    assert_true(tk_save_requested(world, &slot) && slot == 3 && tk_frame(world) == 60);
    tk_step_skipping(world, 1000);
    assert_false(tk_save_requested(world, NULL));
    close_world(world);
}

#ifdef __linux__
static size_t clear_folder(const char *path) {
    size_t files = 0;
    DIR *folder = opendir(path);
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        files += unlinkat(dirfd(folder), entry->d_name, 0) == 0;
    }
    closedir(folder);
    return files;
}

/* A limit on the size of files stands in for a full disk or, by its signal, for a kill. */
static int save_under_a_limit(tk_world *world, const char *path, void (*on_limit)(int)) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, on_limit);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
        _exit((int)tk_save_file(world, &workshop_save, path));
    }
    waitpid(child, &status, 0);
    return status;
}

static void a_full_disk_or_a_kill_leaves_the_old_save_whole(void **state) {
    (void)state;
    char folder[] = "savesXXXXXX";
    char path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/slot", folder);
    tk_world *world = open_workshop(50);
    uint32_t hash = tk_hash(world);
    for (int killed = 0; killed < 2; killed++) {
        assert_int_equal(tk_save_file(world, &workshop_save, path), TK_OK);
        step_workshop(world);
        int status = save_under_a_limit(world, path, killed ? SIG_DFL : SIG_IGN);
        assert_true(killed ? WIFSIGNALED(status) : WEXITSTATUS(status) == TK_ERR_FILE);
        assert_int_equal(tk_load_file(world, &workshop_save, path), TK_OK);
        assert_int_equal(tk_hash(world), hash);
        assert_int_equal(clear_folder(folder), 1 + killed);
    }
    tk_save_file(world, &workshop_save, folder);
    assert_refused(TK_ERR_FILE, "it is not a plain file");
    tk_load_file(world, &workshop_save, folder);
    assert_refused(TK_ERR_FILE, "cannot read");
    rmdir(folder);
    tk_save_file(world, &workshop_save, path);
    assert_refused(TK_ERR_FILE, "cannot write");
    close_world(world);
}
#endif

typedef struct widths {
    uint64_t u64;
    int64_t i64;
    uint32_t u32;
    int32_t i32;
    uint16_t u16;
    int16_t i16;
    uint8_t u8;
    int8_t i8;
    bool flag;
    char bytes[1];
} widths;

static void archive_widths(tk_archive *archive, void *state) {
    widths *all = state;
    tk_archive_u64(archive, &all->u64);
    tk_archive_i64(archive, &all->i64);
    tk_archive_u32(archive, &all->u32);
    tk_archive_i32(archive, &all->i32);
    tk_archive_u16(archive, &all->u16);
    tk_archive_i16(archive, &all->i16);
    tk_archive_u8(archive, &all->u8);
    tk_archive_i8(archive, &all->i8);
    tk_archive_bool(archive, &all->flag);
    tk_archive_bytes(archive, all->bytes, sizeof all->bytes);
}

static void every_width_keeps_its_extremes(void **state) {
    static const widths cases[] = {
        {UINT64_MAX, INT64_MAX, UINT32_MAX, INT32_MAX, UINT16_MAX, INT16_MAX, 255, 127, true, {9}},
        {UINT64_C(1) << 32, INT64_MIN, 1, INT32_MIN, 1, INT16_MIN, 1, -128, false, {0}},
        {1, -1, 0, -1, 0, -1, 0, -1, true, {'x'}}};
    const tk_save_def def = {.state = archive_widths};
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint8_t bytes[1024];
        size_t size = 0;
        tk_world *world = open_world(&(tk_world_def){.state_size = sizeof(widths)});
        memcpy(tk_state(world), &cases[i], sizeof(widths));
        assert_int_equal(tk_save(world, &def, bytes, sizeof bytes, &size), TK_OK);
        memset(tk_state(world), 0, sizeof(widths));
        assert_int_equal(tk_load(world, &def, bytes, size), TK_OK);
        assert_memory_equal(tk_state(world), &cases[i], sizeof(widths));
        close_world(world);
    }
}

/* Version 2 of this game added the gems. */
static void archive_purse(tk_archive *archive, void *data) {
    uint32_t *coins_and_gems = data;
    tk_archive_u32(archive, &coins_and_gems[0]);
    if (tk_archive_version(archive) >= 2) {
        tk_archive_u32(archive, &coins_and_gems[1]);
    } else if (tk_archive_loading(archive)) {
        coins_and_gems[1] = 1;
    }
}

static void a_newer_game_reads_an_older_save(void **state) {
    (void)state;
    tk_world *world = open_world(&(tk_world_def){.state_size = 2 * sizeof(uint32_t)});
    uint32_t *purse = tk_state(world);
    for (uint32_t version = 1; version <= 2; version++) {
        char bytes[1024];
        size_t size = 0;
        tk_save_def def = {.version = version, .state = archive_purse};
        purse[0] = 30;
        purse[1] = 40;
        assert_int_equal(tk_save(world, &def, bytes, sizeof bytes, &size), TK_OK);
        assert_int_equal(purse[1], 40);
        purse[0] = purse[1] = 0;
        def.version = 2;
        assert_int_equal(tk_load(world, &def, bytes, size), TK_OK);
        assert_int_equal(purse[0], 30);
        assert_int_equal(purse[1], version == 1 ? 1 : 40);
    }
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_loads_with_the_same_future),
        cmocka_unit_test(a_task_starts_again_and_time_suits_the_new_rate),
        cmocka_unit_test(what_cannot_be_saved_is_named),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(a_refused_load_gives_its_cause_and_changes_nothing),
        cmocka_unit_test(any_byte_may_be_wrong_under_a_right_checksum),
        cmocka_unit_test(a_request_survives_a_skip),
        cmocka_unit_test(every_width_keeps_its_extremes),
        cmocka_unit_test(a_newer_game_reads_an_older_save),
#ifdef __linux__
        cmocka_unit_test(a_full_disk_or_a_kill_leaves_the_old_save_whole),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
