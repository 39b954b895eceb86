/* For tests of patches. One text gives both versions of a script: {old|new} is an edit, and a
 * semicolon is a line's end. */
#ifndef TESTS_UNIT_PATCH_RIG_H
#define TESTS_UNIT_PATCH_RIG_H

#include <stdlib.h>

#include "support/cases.h"
#include "support/script.h"

enum { OLD, NEW };

/* A host's wait that logs when it begins and when it is cancelled. It lasts `n` seconds. */
static void begin_hum(tk_host_call *call, uint32_t *state) {
    state[0] = (uint32_t)tk_arg_long(call, 0);
    log_word("hum%u", (unsigned)state[0]);
}

static void resume_hum(tk_host_call *call, uint32_t *state) {
    if (!tk_host_woken(call)) {
        tk_host_sleep(call, TK_SEC(state[0]));
    }
    tk_return_long(call, (int32_t)state[0]);
}

static void cancel_hum(UNUSED tk_host_call *call, uint32_t *state) {
    log_word("~hum%u", (unsigned)state[0]);
}

/* A bound C task, which reads its text before a second's wait and uses it after. */
static void echo(tk_self *self, tk_host_call *call) {
    const char *text = tk_arg_string(call, 0, NULL);
    tk_defer(self, SAY("~echo"));
    tk_wait(self, TK_SEC(1));
    log_word("%s", text);
    tk_return_string(call, tk_arg_string(call, 0, NULL));
}

static const tk_host_wait hum = {begin_hum, resume_hum, cancel_hum};
static const tk_binding rig_bindings[] = {TK_BIND_WAIT("Hum(n as long) as long", &hum),
                                          TK_BIND_TASK("Echo(text as string) as string", echo)};
static const tk_module rig_module = TK_MODULE(rig_bindings);
static const tk_module *const rig_modules[] = {
    &tk_core_module,  &tk_timer_module,  &tk_scene_module, &tk_string_module,
    &tk_stage_module, &tk_entity_module, &rig_module};

static inline tk_bytecode compile_named(const char *path, const char *text, int version) {
    static char source[8192];
    size_t length = 0;
    int side = -1;
    for (; *text; text++) {
        if (*text == '{' || *text == '|' || *text == '}') {
            side = *text == '{' ? OLD : *text == '|' ? NEW : -1;
        } else if (side < 0 || side == version) {
            source[length++] = (char)(*text == ';' ? '\n' : *text == '`' ? '"' : *text);
        }
    }
    source[length] = '\0';
    tk_bytecode code = tk_compile(&(tk_compile_def){.path = path,
                                                    .source = source,
                                                    .modules = rig_modules,
                                                    .module_count = COUNT_OF(rig_modules)});
    assert_non_null(code.bytes);
    return code;
}

static inline tk_bytecode compile_version(const char *text, int version) {
    return compile_named("game.tks", text, version);
}

/* Logs "!rerun" and so on. */
static inline void log_note(UNUSED tk_world *world, const tk_patch_note *note) {
    static const char *const kinds[] = {"dropped", "defaulted", "rerun",
                                        "skipped", "guessed",   "lost"};
    log_word("!%s", kinds[note->kind]);
}

static inline tk_script_def def_of(tk_bytecode code) {
    return (tk_script_def){.bytecode = code.bytes,
                           .bytecode_size = code.size,
                           .modules = rig_modules,
                           .module_count = COUNT_OF(rig_modules),
                           .on_print = log_printed_line,
                           .on_patch = log_note};
}

static inline tk_script *load_code(tk_world *world, tk_bytecode code) {
    tk_script_def def = def_of(code);
    tk_script *script = tk_script_load(world, &def);
    assert_non_null(script);
    return script;
}

static inline tk_status reload_code(tk_script *script, tk_bytecode code) {
    tk_script_def def = def_of(code);
    return tk_script_reload(script, &def);
}

static inline saved_world write_save(tk_world *world) {
    saved_world save = {0};
    assert_int_equal(tk_save(world, NULL, NULL, 0, &save.size), TK_OK);
    save.bytes = malloc(save.size);
    assert_int_equal(tk_save(world, NULL, save.bytes, save.size, &save.size), TK_OK);
    return save;
}

#endif
