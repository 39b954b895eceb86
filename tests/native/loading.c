/* When a script runs as native code, and when it is refused or goes back to its bytecode. */
#include <stdio.h>
#include <string.h>

#include "player.h"
#include "vm/script_tracer.h"

/* The first of optimized_programs. */
#define SEED 101

static tk_bytecode compile_edit(const char *before, const char *after) {
    static char source[1 << 17];
    (void)snprintf(source, sizeof source, "%s%s%s", before, random_script(SEED), after);
    tk_bytecode bytecode = tk_compile(&(tk_compile_def){.path = "edited.tks",
                                                        .source = source,
                                                        .modules = all_modules,
                                                        .module_count = MODULE_COUNT});
    assert_non_null(bytecode.bytes);
    return bytecode;
}

static tk_script_def native_def_with(tk_bytecode bytecode) {
    tk_script_def def = script_def_of(optimized_programs, true);
    def.bytecode = bytecode.bytes;
    def.bytecode_size = bytecode.size;
    return def;
}

TEST(native_code_from_other_bytecode_is_refused) {
    tk_script_def def = script_def_of(plain_programs, true);
    def.native = plain_programs[1].native;
    assert_harmless_refusal(!tk_script_load(world, &def), TK_ERR_FORMAT,
                            "made from other bytecode");

    /* An edit that leaves every size alone. */
    static char source[1 << 16];
    (void)snprintf(source, sizeof source, "%s", random_script(SEED));
    strstr(source, "* 977")[4] = '8';
    tk_bytecode edited = tk_compile(&(tk_compile_def){.path = "edited.tks",
                                                      .source = source,
                                                      .modules = all_modules,
                                                      .module_count = MODULE_COUNT});
    def = native_def_with(edited);
    assert_harmless_refusal(!tk_script_load(world, &def), TK_ERR_FORMAT,
                            "made from other bytecode");
    tk_bytecode_free(edited);
}

static void return_seven(tk_host_call *call) {
    tk_return_long(call, 7);
}

TEST(native_code_is_refused_if_the_game_replaces_what_it_has_inline) {
    static const tk_binding bindings[] = {TK_BIND_FUNCTION("Abs(x as long) as long", return_seven)};
    static const tk_module own = TK_MODULE(bindings);
    const tk_module *modules[MODULE_COUNT + 1] = {[MODULE_COUNT] = &own};
    memcpy(modules, all_modules, sizeof all_modules);
    tk_script_def def = script_def_of(&optimized_programs[1], true);
    def.modules = modules;
    def.module_count = COUNT_OF(modules);
    assert_harmless_refusal(!tk_script_load(world, &def), TK_ERR_FORMAT, "replaces a built-in");
}

static void step_both(player both[2]) {
    for (int frame = 0; frame < 5; frame++) {
        step_player(&both[0]);
        step_player(&both[1]);
        assert_int_equal(tk_hash(both[0].world), tk_hash(both[1].world));
        assert_int_equal(both[0].told, both[1].told);
    }
}

static void reload_both(player both[2], tk_bytecode bytecode, bool is_native) {
    tk_script_def def = native_def_with(bytecode);
    assert_int_equal(tk_script_reload(both[1].script, &def), TK_OK);
    assert_true(tk_script_is_native(both[1].script) == is_native);
    def.native = NULL;
    assert_int_equal(tk_script_reload(both[0].script, &def), TK_OK);
    step_both(both);
}

TEST(a_reload_is_interpreted_for_as_long_as_the_code_differs) {
    tk_bytecode commented = compile_edit("' a comment\n", "");
    tk_bytecode edited = compile_edit("dim extra = \"new\"\n", "sub Extra2\nprint 1\nend sub\n");
    player both[2];
    for (int i = 0; i < 2; i++) {
        open_player(&both[i], optimized_programs, i, (player_limits){0});
        start_player(&both[i]);
    }
    step_both(both);
    reload_both(both, commented, true);
    reload_both(both, edited, false);
    reload_both(both, commented, true);
    close_player(&both[0]);
    close_player(&both[1]);
    tk_bytecode_free(commented);
    tk_bytecode_free(edited);
}

typedef struct counting_tracer {
    tk_script_tracer tracer;
    int instructions;
} counting_tracer;

static bool count_instruction(tk_script_tracer *tracer, UNUSED const tk_vm *vm) {
    return ++((counting_tracer *)tracer)->instructions > 0;
}

static void ignore_fault(UNUSED tk_script_tracer *tracer, UNUSED const tk_vm *vm,
                         UNUSED const char *message) {
}

TEST(a_debugger_sees_every_instruction_until_it_leaves) {
    counting_tracer tracers[2];
    player both[2];
    for (int i = 0; i < 2; i++) {
        tracers[i] = (counting_tracer){{count_instruction, ignore_fault, NULL}, 0};
        open_player(&both[i], optimized_programs, i, (player_limits){0});
        start_player(&both[i]);
        step_player(&both[i]);
        tk_set_script_tracer(both[i].world, &tracers[i].tracer);
    }
    step_both(both);
    assert_false(tk_script_is_native(both[1].script));
    assert_true(tracers[0].instructions > 0);
    assert_int_equal(tracers[1].instructions, tracers[0].instructions);
    tk_set_script_tracer(both[1].world, NULL);
    assert_true(tk_script_is_native(both[1].script));
    step_both(both);
    close_player(&both[0]);
    close_player(&both[1]);
}

TEST(only_sound_bytecode_and_a_c_name_are_translated) {
    const program *source = plain_programs;
    assert_null(tk_native_source(NULL));
    assert_null(tk_native_source(
        &(tk_native_source_def){source->bytecode, source->size - 1, "name", false}));
    const char *const names[] = {NULL, "", "2nd", "a b", "a*/", "é"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_null(tk_native_source(
            &(tk_native_source_def){source->bytecode, source->size, names[i], false}));
    }
    assert_false(tk_script_is_native(NULL));
}
