/* What is particular to reloading and unloading, and to saves of several scripts. */
#include "rig.h"

#define TICKER "dim n as long;SUB WAIT Main;do;delay 1 sec;n = n + 1;print `{a|b}` & n;loop;END SUB"

static int released;

static void free_released(UNUSED tk_world *world, const void *bytecode, size_t size) {
    assert_null(tk_bytecode_error(bytecode, size));
    released++;
    tk_bytecode_free((tk_bytecode){(uint8_t *)(uintptr_t)bytecode, size});
}

static tk_script_def freeing_def(const char *text, int version) {
    tk_script_def def = def_of(compile_version(text, version));
    def.on_release = free_released;
    return def;
}

static tk_script *start_freeing(tk_world *world, const char *text) {
    tk_script_def def = freeing_def(text, OLD);
    tk_script *script = tk_script_load(world, &def);
    tk_script_spawn(script, "Main", NULL, 0);
    released = 0;
    return script;
}

static void reload_freeing(tk_script *script, const char *text, int version) {
    tk_script_def def = freeing_def(text, version);
    assert_int_equal(tk_script_reload(script, &def), TK_OK);
}

TEST(c_tasks_and_bound_c_tasks_keep_running) {
    static const char text[] =
        "SUB WAIT Main;{|dim pad = 1};print wait Echo(`hello`) & `{.|!}`;END SUB";
    tk_script *script = start_freeing(world, text);
    TK_SPAWN(world, sleeper, "c", 450, 0);
    run_steps(world, 30);
    reload_freeing(script, "SUB WAIT Main;dim pad = 1;print wait Echo(`hello`) & `.`;END SUB", OLD);
    assert_int_equal(released, 1);
    run_steps(world, 90);
    assert_log("!defaulted hello ~echo@300 hello. c:done@450 ~c@450");
    tk_script_unload(script);
}

TEST(a_changed_call_of_a_bound_c_task_kills_it) {
    static const char text[] = "SUB WAIT Main;wait Echo(`{one|two}`);END SUB";
    tk_script *script = start_freeing(world, text);
    run_steps(world, 30);
    reload_freeing(script, text, NEW);
    run_steps(world, 90);
    assert_log("~echo@150 !rerun two ~echo@450");
    assert_int_equal(tk_world_usage(world).tasks, 0);
    tk_script_unload(script);
}

TEST(reloading_many_times_takes_no_more_memory) {
    static const char text[] =
        "type T;{a as long|b as string};end type;dim t(9) as T, s = `{x|y}`;"
        "SUB Tick;END SUB;SUB WAIT Main;Every 1 sec, Tick;do;delay {1|2} sec;loop;END SUB";
    tk_script *script = start_freeing(world, text);
    size_t bytes[2] = {0};
    for (int i = 1; i <= 200; i++) {
        tk_script_def def = freeing_def(text, i % 2);
        run_steps(world, 1);
        assert_int_equal(tk_script_reload(script, &def), TK_OK);
        assert_log("!dropped !defaulted !rerun");
        bytes[i > 10] = tk_world_usage(world).heap_bytes;
    }
    assert_in_range(bytes[1], bytes[0] - 64,
                    bytes[0] + 64); /* a block may keep a small remainder */
    assert_int_equal(released, 200);
    tk_script_unload(script);
}

TEST(a_history_rewinds_to_before_a_reload_and_plays_on_in_the_new_code) {
    tk_script *script = start_freeing(world, TICKER);
    tk_history *history = tk_history_create(world, NULL);
    run_steps(world, 100);
    uint32_t old_hash = tk_hash(world);
    run_steps(world, 35);
    reload_freeing(script, TICKER, NEW);
    run_steps(world, 50);
    uint32_t new_hash = tk_hash(world);
    assert_log("a1 a2 b3");

    assert_int_equal(tk_history_seek(history, 100), TK_OK);
    assert_int_equal(tk_hash(world), old_hash);
    assert_int_equal(tk_history_seek(history, 185), TK_OK);
    assert_int_equal(tk_hash(world), new_hash);
    assert_int_equal(tk_history_seek(history, 100), TK_OK);
    run_steps(world, 25);
    assert_log("b2");
    new_hash = tk_hash(world);
    assert_int_equal(tk_history_seek(history, 125), TK_OK);
    assert_int_equal(tk_hash(world), new_hash);

    assert_int_equal(released, 0);
    tk_history_destroy(history);
    run_steps(world, 1);
    assert_int_equal(released, 1);
    tk_script_unload(script);
}

TEST(a_snapshot_from_before_a_reload_is_restored_unless_its_bytecode_was_released) {
    tk_bytecode code[] = {compile_version(TICKER, OLD), compile_version(TICKER, NEW)};
    tk_script *script = load_code(world, code[OLD]);
    tk_script_spawn(script, "Main", NULL, 0);
    run_steps(world, 30);
    saved_world first = save_world(world);
    assert_int_equal(reload_code(script, code[NEW]), TK_OK);
    assert_int_equal(tk_restore(world, first.bytes, first.size), TK_OK);
    run_steps(world, 60);
    assert_log("b1");

    reload_freeing(script, TICKER, OLD);
    saved_world second = save_world(world);
    assert_int_equal(reload_code(script, code[NEW]), TK_OK);
    assert_harmless_refusal(tk_restore(world, second.bytes, second.size) == TK_ERR_FORMAT,
                            TK_ERR_FORMAT, "on_release");
    tk_script_unload(script);
    free(first.bytes);
    free(second.bytes);
    tk_bytecode_free(code[OLD]);
    tk_bytecode_free(code[NEW]);
}

TEST_IN(a_refused_reload_changes_nothing, .heap_size = 100000) {
    static const char *const edits[][2] = {
        {"dim z as long, q = 1 / z;", "q could not be given its first value"},
        {"dim big(99999) as long;", "big could not be given its first value"}};
    tk_script *script = start_freeing(world, TICKER);
    run_steps(world, 30);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        char text[200];
        (void)snprintf(text, sizeof text, "dim a = NewActor(`a`, 0, 0);%s%s", edits[i][0], TICKER);
        tk_bytecode code = compile_version(text, NEW);
        uint32_t before = fingerprint(world);
        assert_int_equal(reload_code(script, code), TK_ERR_SCRIPT);
        assert_refused(TK_ERR_SCRIPT, "game.tks:2");
        assert_refused(TK_ERR_SCRIPT, edits[i][1]);
        assert_int_equal(fingerprint(world), before);
        tk_bytecode_free(code);
    }
    assert_harmless_refusal(tk_script_reload(script, NULL), TK_ERR_ARGUMENT, "def");
    assert_harmless_refusal(reload_code(script, (tk_bytecode){(uint8_t[]){1}, 1}), TK_ERR_FORMAT,
                            "not bytecode");
    run_steps(world, 30);
    assert_log("a1");
    assert_int_equal(released, 0);
    tk_script_unload(script);
}

TEST(a_task_def_outlasts_a_reload) {
    static const char text[] = "SUB Main;END SUB;SUB Late(n as long);{|dim a = n, b = n, c = n, d "
                               "= n, e = `e`};print n;END SUB";
    tk_script *script = start_freeing(world, text);
    tk_value argument = tk_long_value(4);
    tk_invocation invocation = {script, "Late", &argument, 1};
    tk_task_def def = tk_script_task(&invocation);
    reload_freeing(script, text, NEW);
    tk_spawn(world, &def);
    run_steps(world, 1);
    assert_log("4");
    reload_freeing(script, "SUB Main;END SUB", OLD);
    assert_harmless_refusal(TK_IS_NONE(tk_spawn(world, &def)), TK_ERR_ARGUMENT, "no routine Late");
    tk_script_unload(script);
}

TEST(unloading_ends_all_that_is_the_scripts_and_frees_its_place) {
    static const char text[] =
        "dim s = [`a` & Now];SUB Tick;print `tick`;END SUB;SUB WAIT Idle;delay 9 sec;END SUB;"
        "SUB Tidy;print `tidy`;start Idle;END SUB;"
        "SUB WAIT Main;Every 1 sec, Tick;defer Tidy;wait Echo(`never`);END SUB";
    size_t bytes = 0;
    for (int i = 0; i < 2 * TK_MAX_SCRIPTS; i++) {
        tk_script *script = start_freeing(world, text);
        run_steps(world, 1);
        assert_int_equal(tk_script_unload(script), TK_OK);
        assert_int_equal(released, 1);
        char expected[40];
        (void)snprintf(expected, sizeof expected, "~echo@%u tidy", (unsigned)tk_now(world));
        assert_log(expected);
        tk_usage usage = tk_world_usage(world);
        assert_int_equal(usage.tasks + usage.timers, 0);
        bytes = bytes ? bytes : usage.heap_bytes;
        assert_int_equal(usage.heap_bytes, bytes);
    }
}

TEST(a_script_whose_globals_fail_leaves_nothing_behind) {
    uint32_t before = fingerprint(world);
    tk_bytecode code = compile_version(
        "SUB Tick;END SUB;dim t = After(1 sec, Tick), z as long, q = Random(1, 9) / z", OLD);
    tk_script_def def = def_of(code);
    assert_null(tk_script_load(world, &def));
    assert_refused(TK_ERR_SCRIPT, "game.tks:3");
    tk_bytecode_free(code);
    assert_int_equal(fingerprint(world), before);
    run_steps(world, 90);
}

TEST(the_hash_sees_which_routine_a_timer_will_call) {
    tk_bytecode code = compile_version("SUB Win;END SUB;SUB Lose;END SUB;SUB A;After 1 sec, "
                                       "Win;END SUB;SUB B;After 1 sec, Lose;END SUB",
                                       OLD);
    tk_script *script = load_code(world, code);
    saved_world start = save_world(world);
    tk_script_call(script, "A", NULL, 0, NULL);
    uint32_t winning = tk_hash(world);
    restore_world(world, start);
    tk_script_call(script, "B", NULL, 0, NULL);
    assert_int_not_equal(tk_hash(world), winning);
    tk_script_unload(script);
    tk_bytecode_free(code);
}

TEST(scripts_in_a_save_are_matched_by_name_and_a_game_can_add_one) {
    static const char timed[] =
        "dim n = 0;SUB Tick;print `tick`, n;END SUB;SUB Main;n = 5;After 1 sec, Tick;END SUB";
    tk_bytecode code[] = {
        compile_named("a/clock.tks", timed, OLD), compile_named("ticker.tks", TICKER, OLD),
        compile_named("b/ticker.tks", TICKER, NEW),
        compile_named("extra.tks", "dim s = NewSignal();SUB Main;print s.IsAlive;END SUB", OLD)};
    tk_script *clock = load_code(world, code[0]);
    tk_script *ticker_script = load_code(world, code[1]);
    tk_script_spawn(clock, "Main", NULL, 0);
    tk_script_spawn(ticker_script, "Main", NULL, 0);
    run_steps(world, 30);
    saved_world save = write_save(world);
    tk_script_unload(clock);
    tk_script_unload(ticker_script);

    tk_script *extra = load_code(world, code[3]);
    ticker_script = load_code(world, code[2]);
    load_code(world, code[3]);
    assert_harmless_refusal(tk_load(world, NULL, save.bytes, save.size), TK_ERR_FORMAT,
                            "the script clock");
    load_code(world, code[0]);
    assert_int_equal(tk_load(world, NULL, save.bytes, save.size), TK_OK);
    tk_script_call(extra, "Main", NULL, 0, NULL);
    run_steps(world, 30);
    assert_log("true tick 5 b1");
    assert_true(tk_script_has(ticker_script, "Main"));
    free(save.bytes);
    /* The world still runs these, so they are left to the end of the program. */
    static tk_bytecode kept[COUNT_OF(code)];
    memcpy(kept, code, sizeof code);
}

TEST(each_bytecode_is_released_once_by_the_time_that_its_world_has_gone) {
    for (int reloads = 0; reloads < 3; reloads++) {
        for (int rewinds = 0; rewinds < 2; rewinds++) {
            tk_world *own = tk_world_create(NULL);
            tk_script *script = start_freeing(own, TICKER);
            tk_history *history = tk_history_create(own, NULL);
            for (int i = 0; i < reloads; i++) {
                run_steps(own, 9);
                reload_freeing(script, TICKER, NEW);
            }
            run_steps(own, 9);
            assert_int_equal(rewinds ? tk_history_seek(history, 5) : TK_OK, TK_OK);
            tk_world_destroy(own);
            tk_history_destroy(history);
            assert_int_equal(released, reloads + 1);
        }
    }
}

TEST(a_load_after_a_rewind_goes_into_the_latest_code) {
    static const char text[] =
        "{|dim k as long};SUB WAIT Main;do;delay 1 sec;{|k = k + 1;print k};loop;END SUB";
    tk_script *script = start_freeing(world, text);
    tk_history *history = tk_history_create(world, NULL);
    run_steps(world, 30);
    reload_freeing(script, text, NEW);
    run_steps(world, 120);
    saved_world save = write_save(world);
    assert_int_equal(tk_history_seek(history, 10), TK_OK);
    assert_int_equal(tk_load(world, NULL, save.bytes, save.size), TK_OK);
    run_steps(world, 60);
    assert_log("!defaulted 1 2 !defaulted 3");
    tk_history_destroy(history);
    free(save.bytes);
}
