/* Loads a scenario's bytecode, and sends what the script prints to the trace. */
#include "script.h"

static void trace_line(tk_world *world, const char *line, size_t length) {
    char text[100];
    size_t count = 0;
    for (; count < length && count < sizeof text - 1; count++) {
        /* BlastEm's log has only ASCII. */
        text[count] = (char)(line[count] & 0x80 ? 'a' + (line[count] & 15) : line[count]);
    }
    text[count] = '\0';
    trace(world, "%s", text);
}

static void trace_note(tk_world *world, const tk_patch_note *note) {
    trace(world, "%s", tk_patch_kind_name(note->kind));
}

tk_script *load_script(tk_world *world, native_file bytecode) {
    static const tk_module *const modules[] = SCRIPT_MODULES;
    tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = bytecode.bytes,
                                                               .bytecode_size = bytecode.size,
                                                               .modules = modules,
                                                               .module_count = COUNT_OF(modules),
                                                               .on_print = trace_line,
                                                               .stack_size = 512,
                                                               .on_patch = trace_note,
                                                               .native = bytecode.as_c});
    if (!script) {
        board_exit(false);
    }
    return script;
}
