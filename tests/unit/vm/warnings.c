/* Run-time warnings, as a game hears them. */
#include "core/state/rules.h"
#include "support/script.h"

static tk_world *world;
static tk_bytecode bytecode;

static void log_warning(tk_world *warned, const tk_fault *warning) {
    assert_non_null(strstr(warning->message, "no walkbox"));
    log_at(warned, "line%u", (unsigned)warning->places->line);
}

static void start_main(const char *source) {
    tk_script_def def = def_with_modules(&tk_stage_module);
    world = open_world(NULL);
    bytecode = compile_source(source, &tk_stage_module);
    def.bytecode = bytecode.bytes;
    def.bytecode_size = bytecode.size;
    def.on_warning = log_warning;
    tk_script_spawn(tk_script_load(world, &def), "Main", NULL, 0);
}

static int unload(void **state) {
    (void)state;
    close_world(world);
    tk_bytecode_free(bytecode);
    return 0;
}

/* Box 2 exists, though there is no way to it. */
static void each_place_warns_once(void **state) {
    (void)state;
    start_main("sub wait Main\n Walkbox 1, 0, 0, 9, 9\n Walkbox 2, 50, 0, 59, 9\n"
               "dim a = NewActor(\"a\", 1, 1)\n do\n"
               "wait a.WalkTo 2\n wait a.WalkTo 3\n wait a.WalkTo 4\n delay(1)\n loop\n end sub");
    run_steps(world, 10);
    assert_log("line7@0 line8@0");
}

static void the_first_rules_refuse_an_empty_choice(void **state) {
    (void)state;
    start_main("sub wait Main\n wait Choose(\"\")\n end sub");
    world->rules_behind = TK_RULES_VERSION - 1;
    run_steps(world, 1);
    assert_refused(TK_ERR_SCRIPT, "every option is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(each_place_warns_once, unload),
        cmocka_unit_test_teardown(the_first_rules_refuse_an_empty_choice, unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
