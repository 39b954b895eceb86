/* A game outside the tree, whose script is native code. */
#include <stdio.h>

#ifdef TWO_FILES
#include "ticklet.h"
#else
#include <ticklet/ticklet.h>
#endif

extern const unsigned char script_bell[];
extern const unsigned long script_bell_size;
extern const tk_native script_bell_native;

static void print_line(tk_world *world, const char *line, size_t length) {
    (void)world;
    printf("%.*s\n", (int)length, line);
}

int main(void) {
    const tk_module *const modules[] = {&tk_core_module, &tk_math_module, &tk_string_module};
    tk_world *world = tk_world_create(NULL);
    tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = script_bell,
                                                               .bytecode_size = script_bell_size,
                                                               .native = &script_bell_native,
                                                               .modules = modules,
                                                               .module_count = 3,
                                                               .on_print = print_line});
    if (!tk_script_is_native(script)) {
        return 1;
    }
    tk_script_spawn(script, "Main", NULL, 0);
    for (int i = 0; i < 60; i++) {
        tk_step(world);
    }
    tk_world_destroy(world);
    return 0;
}
