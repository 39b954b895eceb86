/* Compiles source and runs bytecode, for the fuzz targets that take scripts. */
#define _DEFAULT_SOURCE
#include "scripts.h"

#include <glob.h>
#include <string.h>

#include "core/base/crc32.h"
#include "vm/bytecode_reader.h"

enum { STEPS = 8, LARGEST_SEED = 4096 };

static void reverse_items(tk_host_call *call) {
    for (size_t i = tk_arg_length(call, 0); i-- > 0;) {
        tk_value item = tk_arg_item(call, 0, i);
        REQUIRE(item.type != TK_VALUE_STRING || strlen(item.as.string) < 1 << 20);
        tk_return_item(call, item);
    }
}

static const tk_binding array_bindings[] = {
    TK_BIND_FUNCTION("Reverse(items as long()) as long()", reverse_items),
    TK_BIND_FUNCTION("Reverse(items as string()) as string()", reverse_items),
    TK_BIND_FUNCTION("Reverse(items as task()) as task()", reverse_items)};
static const tk_module array_module = TK_MODULE(array_bindings);

const tk_module *const fuzz_modules[FUZZ_MODULE_COUNT] = {
    &tk_core_module,   &tk_timer_module,  &tk_scene_module, &tk_string_module, &tk_math_module,
    &tk_entity_module, &tk_bullet_module, &tk_stage_module, &tk_room_module,   &array_module};

static void read_diagnostic(const tk_diagnostic *diagnostic, void *errors) {
    REQUIRE(strlen(diagnostic->code) && strstr(diagnostic->text, diagnostic->message));
    *(int *)errors += !diagnostic->is_warning;
}

static const char *read_include(const char *path, size_t *size, void *user) {
    static const char text[] = "const Included = 7\n";
    (void)user;
    *size = sizeof text - 1;
    return strlen(path) % 4 ? text : NULL;
}

tk_bytecode fuzz_compile(const uint8_t *source, size_t size) {
    int errors = 0;
    tk_bytecode bytecode = tk_compile(&(tk_compile_def){.path = "fuzz.tks",
                                                        .source = size ? (const char *)source : "",
                                                        .source_size = size,
                                                        .modules = fuzz_modules,
                                                        .module_count = FUZZ_MODULE_COUNT,
                                                        .on_diagnostic = read_diagnostic,
                                                        .read_file = read_include,
                                                        .user = &errors});
    REQUIRE((bytecode.bytes == NULL) == (errors > 0));
    return bytecode;
}

static void write_word(uint8_t *at, uint32_t word) {
    for (int i = 0; i < 4; i++) {
        at[i] = (uint8_t)(word >> 8 * i);
    }
}

uint8_t *fuzz_sealed_bytecode(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_copy(data, size);
    if (size >= TK_HEADER_SIZE) {
        write_word(bytes + TK_HEADER_FILE_SIZE, (uint32_t)size);
        write_word(bytes + TK_HEADER_CHECKSUM,
                   tk_crc32(0, bytes + TK_HEADER_GLOBAL_WORDS, size - TK_HEADER_GLOBAL_WORDS));
    }
    return bytes;
}

/* A sound program is refused too, if it declares what no module binds. */
static void note_damage(tk_world *world, tk_status status, const char *message) {
    fuzz_on_error(world, status, message);
    *(bool *)tk_user(world) |= status == TK_ERR_FORMAT && strstr(message, "damaged");
}

static void read_print(tk_world *world, const char *line, size_t length) {
    (void)world;
    REQUIRE(memchr(line, 1, length) != line + length);
}

static void read_task_line(const char *line, void *data) {
    (void)data;
    REQUIRE(*line);
}

static uint32_t run_some_steps(tk_world *world) {
    for (int i = 0; i < STEPS / 2; i++) {
        if (tk_choice_count(world)) {
            tk_input_pick(world, 0);
        }
        tk_step(world);
    }
    tk_tasks_print(world, read_task_line, NULL);
    return tk_hash(world);
}

bool fuzz_run_bytecode(const uint8_t *bytes, size_t size) {
    static char memory[1 << 19];
    static char snapshot[1 << 19];
    bool damaged = false;
    tk_world *world = tk_world_create(&(tk_world_def){.frame = TK_MS(250),
                                                      .max_tasks = 16,
                                                      .max_timers = 8,
                                                      .max_jobs = 8,
                                                      .max_signals = 8,
                                                      .max_entities = 8,
                                                      .max_groups = 2,
                                                      .max_scenes = 3,
                                                      .max_effects = 8,
                                                      .max_runs = 40,
                                                      .heap_size = 1 << 16,
                                                      .packed_stacks = true,
                                                      .stack_size = 16384,
                                                      .stack_memory = 1 << 16,
                                                      .memory = memory,
                                                      .memory_size = sizeof memory,
                                                      .user = &damaged,
                                                      .on_error = note_damage});
    tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = bytes,
                                                               .bytecode_size = size,
                                                               .modules = fuzz_modules,
                                                               .module_count = FUZZ_MODULE_COUNT,
                                                               .on_print = read_print,
                                                               .stack_size = 4096,
                                                               .max_instructions = 2000});
    if (script) {
        tk_script_spawn(script, "Main", NULL, 0);
        (void)run_some_steps(world);
        REQUIRE(tk_snapshot(world, snapshot, sizeof snapshot) == TK_OK);
        uint32_t hash = run_some_steps(world);
        REQUIRE(tk_restore(world, snapshot, sizeof snapshot) == TK_OK);
        REQUIRE(run_some_steps(world) == hash);
    }
    tk_world_destroy(world);
    return !damaged;
}

void fuzz_each_test_script(void (*visit)(const uint8_t *source, size_t size)) {
    static uint8_t source[LARGEST_SEED];
    glob_t found;
    REQUIRE(glob(TEST_SCRIPTS "/*/*.tks", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "rb");
        REQUIRE(file);
        size_t size = fread(source, 1, sizeof source, file);
        fclose(file);
        if (size < sizeof source) {
            visit(source, size);
        }
    }
    globfree(&found);
    static const char arrays[] =
        "SUB WAIT Main\ndim n = Reverse([1, 2]), s = Reverse([\"a\" & Now])\n"
        "delay(1)\nprint n(0), s(0), Reverse([ThisTask]).Length\nEND SUB\n";
    visit((const uint8_t *)arrays, sizeof arrays - 1);
}
