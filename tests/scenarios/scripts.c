/* Scenarios of a script that runs and rewinds, of bytecode at any alignment, and of native code. */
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
        tk_script *script = load_script(
            world, (native_file){.bytes = scratch + offset, .size = bytecode_file.size});
        tk_value result = {0};
        tk_value argument = tk_long_value(10);
        CHECK(tk_script_call(script, "fibonacci", &argument, 1, &result) == TK_OK);
        CHECK(result.as.number == 55);
        tk_script_spawn(script, "Main", NULL, 0);
        run_steps(world, 10);
        close_world(world);
    }
}

static int32_t call_with(tk_script *script, const char *routine, tk_value argument) {
    tk_value result = {0};
    CHECK(tk_script_call(script, routine, &argument, 1, &result) == TK_OK);
    return result.as.number;
}

/* Returns a mix of every frame's hash. */
static uint32_t play_script(const tk_native *as_c) {
    native_file file = bytecode_file;
    file.as_c = as_c;
    tk_world *world = open_world((tk_world_def){.seed = 5, .frame = TK_PAL, .max_entities = 2});
    tk_script *script = load_script(world, file);
    tk_value start = tk_fixed_value(TK_FIXED(-3));
    uint32_t hashes = 0;
    CHECK(tk_script_is_native(script) == (as_c != NULL));
    CHECK(call_with(script, "Fibonacci", tk_long_value(12)) == 144);
    CHECK(call_with(script, "Nearest", tk_long_value(100)) == 3);
    CHECK(call_with(script, "Digits", tk_string_value("L2x640")) == 4);
    tk_script_spawn(script, "Drone", &start, 1);
    tk_script_spawn(script, "Main", NULL, 0);
    for (int frame = 0; frame < 100; frame++) {
        run_steps(world, 1);
        hashes = tk_hash_mix(hashes, tk_hash(world));
    }
    close_world(world);
    return hashes;
}

void a_script_runs_as_native_code(void) {
    uint32_t interpreted = play_script(NULL);
    CHECK(play_script(&bytecode_file_bytes_native) == interpreted);
}
