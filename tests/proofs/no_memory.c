/* Fails each of the library's calls to malloc and mmap in turn. The linker routes them here. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "support/cases.h"

static long until_failure = -1, blocks, refusals;

static bool fails(void) {
    return until_failure >= 0 && until_failure-- == 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__real_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);
void *__wrap_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *block);
void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);

void *__wrap_realloc(void *block, size_t size) {
    if (fails()) {
        return NULL;
    }
    blocks += !block;
    return __real_realloc(block, size);
}

void *__wrap_malloc(size_t size) {
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size) {
    void *block = __wrap_realloc(NULL, count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void __wrap_free(void *block) {
    blocks -= block != NULL;
    __real_free(block);
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    return fails() ? MAP_FAILED : __real_mmap(at, size, protection, flags, file, offset);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void count_refusal(UNUSED tk_world *world, UNUSED tk_status status, const char *message) {
    if (strstr(message, "memory") || strstr(message, "the system has no")) {
        refusals++;
    } else if (!strstr(message, "match: frame 9 differs")) { /* which use_match plants */
        log_word("%s", message);
    }
}

TK_TASK(counter, int) {
    while (tk_next(self)) {
        tk_entity_create(tk_world_of(self), &(tk_entity_def){.lifetime = TK_MS(100)});
    }
}

static tk_task counting;

static tk_world *begin_game(void) {
    tk_world *world = tk_world_create(&(tk_world_def){
        .max_tasks = 8, .packed_stacks = true, .stack_size = 32768, .on_error = count_refusal});
    if (world) {
        counting = TK_SPAWN(world, counter, 0);
    }
    return world;
}

/* Whatever fails beside it, the world itself keeps its course. */
static void play_on(tk_world *world) {
    for (uint32_t frame = 1; frame <= 20; frame++) {
        tk_set_input(world, 0, frame);
        (void)tk_step(world);
        assert_int_equal(tk_frame(world), frame);
    }
    assert_int_equal(tk_world_usage(world).entities, 6);
}

static void fail_each_allocation(void (*use)(tk_world *world)) {
    long turn = 0;
    for (bool failed = true; failed; turn++) {
        until_failure = turn;
        blocks = refusals = 0;
        tk_world *world = begin_game();
        if (world) {
            use(world);
        }
        tk_world_destroy(world);
        failed = until_failure < 0;
        until_failure = -1;
        assert_log("");
        assert_int_equal(refusals > 0, failed);
        assert_int_equal(blocks, 0);
    }
    assert_true(turn > 2);
}

static void count_apology(const char *line, UNUSED void *data) {
    refusals += strstr(line, "out of memory") != NULL;
}

static void use_debugging_tools(tk_world *world) {
    tk_trace *trace = tk_trace_start(world, "/dev/null");
    tk_stack_report *report = tk_stack_report_create(world);
    play_on(world);
    if (report) {
        tk_stack_report_print(report, count_apology, NULL);
    }
    tk_stack_report_destroy(report);
    assert_int_equal(tk_trace_finish(trace), TK_OK);
}

static void use_history_and_sync_test(tk_world *world) {
    tk_history *history = tk_history_create(world, NULL);
    tk_sync_test *test = tk_sync_test_create(world, &(tk_sync_test_def){.depth = 2});
    play_on(world);
    tk_sync_test_destroy(test);
    tk_history_destroy(history);
}

static void use_replays(tk_world *world) {
    static const char path[] = "no_memory.replay";
    tk_recorder *recorder = tk_recorder_create(
        world, &(tk_recorder_def){.game = "game", .setup = "setup", .setup_size = 5});
    play_on(world);
    bool written = recorder && tk_recorder_write(recorder, path) == TK_OK;
    tk_recorder_destroy(recorder);
    tk_replay *replay =
        written ? tk_replay_open(&(tk_replay_def){.path = path, .on_error = count_refusal}) : NULL;
    tk_world *other = replay ? begin_game() : NULL;
    for (int i = 0; other && i < 20; i++) {
        assert_int_equal(tk_replay_step(replay, other), TK_OK);
    }
    /* With no room to explain a difference, playing still checks the hash, and owes no message. */
    refusals += other && until_failure < 0;
    tk_replay_close(replay);
    tk_world_destroy(other);
}

static void use_rollback(tk_world *world) {
    tk_rollback *rollback = tk_rollback_create(world, NULL);
    for (uint32_t frame = 1; rollback && frame <= 20; frame++) {
        tk_rollback_set_input(rollback, 0, frame, frame);
        if (frame > 2) {
            tk_rollback_set_input(rollback, 1, frame - 2, frame);
        }
        if (tk_rollback_step(rollback) != TK_OK) {
            assert_int_equal(tk_rollback_step(rollback), TK_OK);
        }
    }
    tk_rollback_destroy(rollback);
}

static void step_match(tk_match *match, tk_world *world, tk_match *other, uint32_t now_ms) {
    if (tk_match_get(match).state == TK_MATCH_NEEDS_WORLD) {
        (void)tk_match_set_world(match, world);
    }
    (void)tk_match_step(match, &now_ms, 1, now_ms);
    for (tk_packet packet; tk_match_next_packet(match, &packet);) {
        tk_match_receive(other, 0, packet.bytes, packet.size, now_ms);
    }
}

static void stray(tk_world *world, intptr_t value) {
    tk_effect_emit(world, 1, 1);
    tk_hash_note(world, (uint32_t)value);
}

/* Plays up to a desync, so that the search for it runs out of memory too. */
static void use_match(tk_world *world) {
    tk_world *worlds[] = {world, begin_game()};
    tk_match *matches[2];
    for (int i = 0; i < 2; i++) {
        matches[i] = tk_match_create(&(tk_match_def){.role = i ? TK_ROLE_GUEST : TK_ROLE_HOST,
                                                     .on_error = count_refusal,
                                                     .max_frames = 2,
                                                     .spectator_frames = 1});
        if (worlds[i]) {
            tk_timer_start(worlds[i],
                           &(tk_timer_def){.delay = TK_MS(150), .handler = stray, .data = i});
        }
    }
    for (uint32_t step = 0; step < 120 && worlds[1] && matches[0] && matches[1]; step++) {
        step_match(matches[step % 2], worlds[step % 2], matches[1 - step % 2], step * 8);
    }
    assert_true(refusals || tk_match_difference(matches[1])->kind[0]);
    tk_match_destroy(matches[0]);
    tk_match_destroy(matches[1]);
    tk_world_destroy(worlds[1]);
}

static void rest(tk_self *self, UNUSED void *args) {
    tk_wait(self, TK_SEC(9));
}

/* A refused load leaves the world as it was, and a refused save leaves the last one whole. */
static void use_saves(tk_world *world) {
    static const char path[] = "no_memory.save";
    static const tk_save_name names[] = {TK_SAVE_LOOP(rest, 0, NULL)};
    static const tk_save_def def = {.names = names, .name_count = COUNT_OF(names)};
    static uint32_t on_disk;
    play_on(world);
    tk_kill(world, counting);
    for (int round = 0; round < 2; round++) {
        TK_SPAWN(world, rest);
        (void)tk_step(world);
        uint32_t hash = tk_hash(world);
        bool saved = tk_save_file(world, &def, path) == TK_OK;
        assert_int_equal(tk_hash(world), hash);
        on_disk = saved ? hash : on_disk;
        (void)tk_step(world);
        hash = tk_hash(world);
        if (on_disk) {
            bool loaded = tk_load_file(world, &def, path) == TK_OK;
            assert_int_equal(tk_hash(world), loaded ? on_disk : hash);
        }
        assert_int_equal(tk_step(world), TK_OK);
    }
}

static void count_diagnostic(const tk_diagnostic *diagnostic, UNUSED void *user) {
    count_refusal(NULL, TK_ERR_CAPACITY, diagnostic->message);
}

static void use_the_compiler(UNUSED tk_world *world) {
    static const tk_module *const modules[] = {&tk_core_module, &tk_string_module};
    tk_bytecode bytecode = tk_compile(&(tk_compile_def){.path = TEST_SCRIPT,
                                                        .modules = modules,
                                                        .module_count = 2,
                                                        .on_diagnostic = count_diagnostic});
    assert_int_equal(bytecode.bytes == NULL, refusals > 0);
    tk_bytecode_free(bytecode);
}

TEST(the_compiler) {
    fail_each_allocation(use_the_compiler);
}

TEST(the_debugging_tools) {
    run_steps(world, 1); /* gives this thread its signal stack, which it can do without */
    fail_each_allocation(use_debugging_tools);
}

TEST(histories_and_the_sync_test) {
    fail_each_allocation(use_history_and_sync_test);
}

TEST(replays) {
    fail_each_allocation(use_replays);
}

TEST(saves) {
    fail_each_allocation(use_saves);
}

TEST(rollback) {
    fail_each_allocation(use_rollback);
}

TEST(a_match) {
    fail_each_allocation(use_match);
}

static tk_world *open_with_heap(size_t size) {
    return tk_world_create(&(tk_world_def){
        .max_tasks = 8, .packed_stacks = true, .heap_size = size, .on_error = ignore_refusal});
}

static const tk_module *const story_modules[] = {
    &tk_core_module, &tk_string_module, &tk_entity_module, &tk_bullet_module, &tk_stage_module};

static tk_script *load_story(tk_world *world, tk_bytecode bytecode) {
    return tk_script_load(world, &(tk_script_def){.bytecode = bytecode.bytes,
                                                  .bytecode_size = bytecode.size,
                                                  .modules = story_modules,
                                                  .module_count = COUNT_OF(story_modules),
                                                  .stack_size = 512});
}

/* The world's own heap runs out at each block in turn: of a script, and then of its save. */
TEST(a_script_and_its_save_in_a_heap_that_grows) {
    static const char source[] = "dim title as string\n"
                                 "sub wait Main\n"
                                 "    title = \"Act \" & Now\n"
                                 "    dim seats(20) as long\n"
                                 "    Walkbox 1, 0, 0, 100, 40\n"
                                 "    dim ann = NewActor(\"Ann\", 10, 10)\n"
                                 "    dim e = NewEntity(0, 0, 0)\n"
                                 "    start e.Follow 6, 0, 0, 20, 0\n"
                                 "    start ann.Say title\n"
                                 "    start ann.WalkToXY 90, 10\n"
                                 "    seats(0) = wait Choose(\"Yes\", title)\n"
                                 "end sub\n";
    static char save[4096];
    static char bare_save[4096];
    size_t size = 0;
    size_t bare_size = 0;
    tk_bytecode bytecode = tk_compile(&(tk_compile_def){.path = "story.tks",
                                                        .source = source,
                                                        .modules = story_modules,
                                                        .module_count = COUNT_OF(story_modules)});
    tk_world *whole = open_with_heap(1 << 16);
    assert_int_equal(tk_save(whole, NULL, bare_save, sizeof bare_save, &bare_size), TK_OK);
    tk_script_spawn(load_story(whole, bytecode), "Main", NULL, 0);
    run_steps(whole, 3);
    assert_int_equal(tk_save(whole, NULL, save, sizeof save, &size), TK_OK);

    int refused_scripts = 0;
    int refused_saves = 0;
    tk_status status = TK_ERR_CAPACITY;
    for (size_t heap = 16; status != TK_OK; heap += 8) {
        tk_world *small = open_with_heap(heap);
        uint32_t empty = tk_hash(small);
        if (!load_story(small, bytecode)) {
            refused_scripts++;
            assert_int_equal(tk_hash(small), empty);
            assert_int_equal(tk_save(small, NULL, NULL, 0, NULL), TK_OK);
            assert_int_equal(tk_load(small, NULL, bare_save, bare_size), TK_OK);
        } else {
            uint32_t before = tk_hash(small);
            status = tk_load(small, NULL, save, size);
            refused_saves += status != TK_OK;
            assert_true(status == TK_OK || status == TK_ERR_CAPACITY);
            assert_int_equal(tk_hash(small), status == TK_OK ? tk_hash(whole) : before);
        }
        assert_int_equal(tk_step(small), TK_OK);
        tk_world_destroy(small);
    }
    assert_true(refused_scripts > 10 && refused_saves > 10);
    tk_world_destroy(whole);
    tk_bytecode_free(bytecode);
}
