/* Scenarios of a script that runs and rewinds, and of bytecode at any alignment. */
#include "scenarios.h"
#include "script.h"

static void join_script(tk_self *self, void *script) {
    tk_invocation invocation = {.script = script, .routine = "Main"};
    tk_task_def def = tk_script_task(&invocation);
    tk_call(self, &def);
    trace(tk_world_of(self), "Main: %s %d", tk_outcome_name(tk_why(self)), tk_abort_code(self));
}

void a_script_runs_and_rewinds(void) {
    tk_world *world = open_world((tk_world_def){.seed = 3, .frame = TK_PAL, .max_entities = 2});
    tk_script *script = load_script(world, bytecode_file);
    tk_spawn(world, &(tk_task_def){.fn = join_script, .pointer = script});
    run_steps(world, 30);
    trace_hash(world);
    CHECK(tk_snapshot(world, scratch, sizeof scratch) == TK_OK);
    run_steps(world, 70);
    uint32_t future = tk_hash(world);

    CHECK(tk_restore(world, scratch, sizeof scratch) == TK_OK);
    run_steps(world, 70);
    CHECK(tk_hash(world) == future && tk_world_usage(world).tasks == 0);
    close_world(world);
}

/* Bytecode runs in place, where a 68000 could not read a word at every other address. */
void a_script_runs_at_any_alignment(void) {
    for (size_t offset = 0; offset < 2 && bytecode_file.size < sizeof scratch; offset++) {
        for (size_t i = 0; i < bytecode_file.size; i++) {
            scratch[offset + i] = bytecode_file.bytes[i];
        }
        tk_world *world = open_world((tk_world_def){.max_entities = 2});
        tk_script *script =
            load_script(world, (native_file){.bytes = scratch + offset, bytecode_file.size});
        tk_value result = {0};
        tk_value argument = tk_long_value(10);
        CHECK(tk_script_call(script, "fibonacci", &argument, 1, &result) == TK_OK);
        CHECK(result.as.number == 55);
        tk_script_spawn(script, "Main", NULL, 0);
        run_steps(world, 10);
        close_world(world);
    }
}
