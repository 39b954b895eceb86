/* Compiles a script and loads it into a new world, for the script benchmarks. */
#include "script_world.h"

script_world script_world_open(const char *source, const tk_module *host, uint32_t max_tasks) {
    const tk_module *modules[] = {&tk_core_module, host};
    size_t count = host ? 2 : 1;
    script_world opened = {
        .bytecode = tk_compile(&(tk_compile_def){
            .path = "bench.tks", .source = source, .modules = modules, .module_count = count}),
        .world = tk_world_create(&(tk_world_def){.max_tasks = max_tasks, .stack_memory = TK_OFF})};
    bench_require(opened.bytecode.bytes && opened.world, "a world and bytecode");
    opened.script =
        tk_script_load(opened.world, &(tk_script_def){.bytecode = opened.bytecode.bytes,
                                                      .bytecode_size = opened.bytecode.size,
                                                      .modules = modules,
                                                      .module_count = count});
    bench_require(opened.script != NULL, "a script");
    return opened;
}

void script_world_close(script_world *opened) {
    tk_world_destroy(opened->world);
    tk_bytecode_free(opened->bytecode);
}
