/* Evaluates the input as a debugger's expression, which must leave the world as it was. */
#include <string.h>

#include "debugger/value.h"
#include "seeds.h"
#include "vm/script_tracer.h"

static const char source[] =
    "type Hero\n name as string\n x as fixed\n bag(2) as long\nend type\n"
    "dim party(1) as Hero, grid(2, 2) as string, n = 5, s = \"text\"\n"
    "dim cook = NewActor(\"Cook\", 1, 2), t as task, time = 2 sec\n"
    "dim m as map(string, long)\nenum Mood\n CALM, CROSS\nend enum\nSUB Idle\nEND SUB\n";

void fuzz_make_seeds(void) {
    static const char *const seeds[] = {
        "party(1).bag(n mod 2) * -0x1F / 2.5 >= party.Length and not t <> none or Idle = none",
        "Mid(s & \"a\"\"b\", 2) & grid(1, 2) & UBound(grid) & Max(1, 0.5) & InStr(s, Chr(n))",
        "m.Contains(s) & m(s) & Mood.CALM & CROSS & Visits(Idle)",
        "cook.Name & cook.X & t.Name & WaitErr & Now & EASE_LINEAR & Pow(n, 3) & Sqrt(-1)"};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        fuzz_add_seed(seeds[i], strlen(seeds[i]));
    }
}

static tk_dbg_program *shared_program(void) {
    static const tk_module *const modules[] = {&tk_core_module,   &tk_string_module,
                                               &tk_math_module,   &tk_scene_module,
                                               &tk_entity_module, &tk_stage_module};
    static tk_script_tracer tracer;
    static tk_dbg_program program;
    static tk_bytecode bytecode;
    if (!program.script) {
        size_t count = sizeof modules / sizeof *modules;
        tk_world *world = tk_world_create(&(tk_world_def){0});
        bytecode = tk_compile(
            &(tk_compile_def){.source = source, .modules = modules, .module_count = count});
        tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = bytecode.bytes,
                                                                   .bytecode_size = bytecode.size,
                                                                   .modules = modules,
                                                                   .module_count = count});
        REQUIRE(script && tk_dbg_open_program(&program, &script->bytecode, NULL));
        program.script = script;
        tk_set_script_tracer(world, &tracer);
    }
    return &program;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tk_patch_job memory = {0};
    tk_dbg_evaluator evaluator = {.call.program = shared_program(), .memory = &memory};
    const tk_world *world = evaluator.call.program->script->world;
    uint32_t hash = tk_hash(world);
    size_t heap_used = world->live.heap.used;
    char *expression = calloc(1, size + 1);
    REQUIRE(expression);
    memcpy(expression, data, size);
    bool is_well_formed = tk_dbg_check_syntax(&evaluator, expression);
    tk_dbg_value value = tk_dbg_evaluate(&evaluator, expression);
    tk_dbg_text text = TK_DBG_TEXT(64);
    tk_dbg_write_value(&text, evaluator.call.program, &value);
    REQUIRE(is_well_formed || *evaluator.error);
    REQUIRE(text.length && text.length == strlen(text.bytes));
    REQUIRE(tk_hash(world) == hash && world->live.heap.used == heap_used);
    tk_job_end(&memory);
    free(expression);
    return 0;
}
