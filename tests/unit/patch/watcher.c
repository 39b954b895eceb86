/* When a watcher compiles, and who frees what it compiles. */
#include "rig.h"

static const char *main_text, *room_text;
static int errors;

static const char *read_text(const char *path, size_t *size, UNUSED void *user) {
    const char *text = strcmp(path, "game.tks") == 0 ? main_text : room_text;
    *size = text ? strlen(text) : 0;
    return text;
}

static void count_error(UNUSED const tk_diagnostic *diagnostic, void *count) {
    ++*(int *)count;
}

static tk_watcher *watch_game(void) {
    main_text = "include \"room.tks\"\nSUB WAIT Main\ndo\ndelay 1 sec\nprint WORD\nloop\nEND SUB";
    room_text = "const WORD = 1";
    errors = 0;
    return tk_watcher_create(&(tk_compile_def){.path = "game.tks",
                                               .modules = rig_modules,
                                               .module_count = COUNT_OF(rig_modules),
                                               .on_diagnostic = count_error,
                                               .read_file = read_text,
                                               .user = &errors});
}

static bool compiles(tk_watcher *watcher) {
    tk_bytecode code = tk_watcher_poll(watcher);
    tk_bytecode_free(code);
    return code.size > 0;
}

TEST(a_watcher_compiles_once_its_files_have_changed_and_settled) {
    tk_watcher *watcher = watch_game();
    assert_true(compiles(watcher));
    assert_false(compiles(watcher) || compiles(watcher));
    room_text = "";
    assert_false(compiles(watcher));
    room_text = "const WORD = 2";
    assert_false(compiles(watcher));
    assert_true(compiles(watcher));
    assert_int_equal(errors, 0);

    room_text = NULL;
    assert_false(compiles(watcher) || compiles(watcher));
    int reported = errors;
    assert_true(reported > 0);
    assert_false(compiles(watcher) || compiles(watcher));
    assert_int_equal(errors, reported);
    room_text = "const WORD = 3";
    assert_true(compiles(watcher) || compiles(watcher));
    tk_watcher_destroy(watcher);
}

TEST(a_watcher_reloads_a_script_and_keeps_it_after_an_error) {
    tk_watcher *watcher = watch_game();
    tk_bytecode first = tk_watcher_poll(watcher);
    tk_script_def def = def_of(first);
    tk_script *script = load_code(world, first);
    tk_script_spawn(script, "Main", NULL, 0);
    static const char *const rooms[] = {"const WORD = 2", "const", "const WORD = 4"};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        room_text = rooms[i];
        assert_false(tk_watcher_reload(watcher, script, &def));
        assert_int_equal(tk_watcher_reload(watcher, script, &def), i != 1);
        run_steps(world, 61);
    }
    assert_log("2 2 4");
    tk_watcher_destroy(watcher);
    tk_bytecode_free(first);
}
