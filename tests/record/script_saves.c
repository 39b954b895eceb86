/* Usage: record_script_saves SCRIPT...
 * Saves each script at each frame, or at a sample of them, and loads that into a world that has
 * never run. The hashes and the rest of the output must be those of a run with no save. */
#include <stdio.h>
#include <stdlib.h>

#include "unit/record/files.h"

#define MOST_FRAMES 20000
#define MOST_SAVES 120
#define DAMAGED_LOADS 150

static const tk_module *const modules[] = {&tk_core_module,   &tk_timer_module, &tk_scene_module,
                                           &tk_string_module, &tk_math_module,  &tk_entity_module,
                                           &tk_bullet_module, &tk_stage_module, &tk_room_module};

/* What each step of a run with no save printed and left, as hashes. */
static uint32_t outputs[MOST_FRAMES + 1], hashes[MOST_FRAMES + 1];
static uint32_t output;
static file_image saved, changed;
static char **paths;

static void hear(const char *text) {
    do {
        output = tk_hash_mix(output, (unsigned char)*text);
    } while (*text++);
}

static void hear_print(tk_world *world, const char *line, size_t length) {
    (void)world, (void)length;
    hear(line);
}

static void hear_error(tk_world *world, tk_status status, const char *message) {
    (void)world, (void)status;
    hear(message);
}

static void hear_speech(const tk_world *world, tk_actor actor, const char *text, void *user) {
    (void)world, (void)actor, (void)user;
    hear(text);
}

static void ignore_diagnostic(const tk_diagnostic *diagnostic, void *user) {
    (void)diagnostic, (void)user;
}

/* Null if the script fails as it is loaded. */
static tk_world *open_script(tk_bytecode bytecode, bool start) {
    tk_world *world = tk_world_create(
        &(tk_world_def){.heap_size = 8 << 20, .max_runs = 20000, .on_error = hear_error});
    tk_set_speech_listener(world, hear_speech, NULL);
    tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = bytecode.bytes,
                                                               .bytecode_size = bytecode.size,
                                                               .modules = modules,
                                                               .module_count = COUNT_OF(modules),
                                                               .on_print = hear_print,
                                                               .max_instructions = 100000});
    if (!script) {
        tk_world_destroy(world);
        return NULL;
    }
    if (start) {
        tk_script_spawn(script, "Main", NULL, 0);
    }
    return world;
}

static bool step_script(tk_world *world) {
    size_t options = tk_choice_count(world);
    if (options && tk_frame(world) % 3 == 0 &&
        tk_choice_option(world, tk_frame(world) / 3 % options)) {
        tk_input_pick(world, tk_frame(world) / 3 % options);
    }
    output = 0;
    return tk_step(world) == TK_OK;
}

static uint32_t run_with_no_save(tk_world *world) {
    hashes[0] = tk_hash(world);
    for (uint32_t frame = 1; frame <= MOST_FRAMES; frame++) {
        if (!step_script(world)) {
            return frame - 1;
        }
        outputs[frame] = output;
        hashes[frame] = tk_hash(world);
        if (tk_world_at_rest(world) && !tk_choice_count(world)) {
            return frame;
        }
    }
    return MOST_FRAMES;
}

static void check_the_rest(const char *path, tk_bytecode bytecode, uint32_t last) {
    tk_world *world = open_script(bytecode, false);
    assert_int_equal(tk_load(world, NULL, saved.bytes, saved.size), TK_OK);
    uint32_t first = tk_frame(world);
    assert_int_equal(tk_hash(world), hashes[first]);
    for (uint32_t frame = first + 1; frame <= last; frame++) {
        step_script(world);
        bool hashed = frame < first + 10 || frame == last;
        if (output != outputs[frame] || (hashed && tk_hash(world) != hashes[frame])) {
            fail_msg("%s, saved at frame %u, differs at %u", path, (unsigned)first,
                     (unsigned)frame);
        }
    }
    tk_world_destroy(world);
}

/* Gives how many were refused. */
static size_t load_damaged(tk_world *world, uint32_t count) {
    size_t refused = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t dice = tk_hash_mix(tk_hash_mix(i, (uint32_t)saved.size), tk_hash(world));
        copy_image(&changed, saved.bytes, saved.size);
        uint8_t *byte = &changed.bytes[16 + (dice >> 9) % (saved.size - 16)];
        *byte = (uint8_t)(dice & 256 ? *byte ^ 1U << dice % 8 : dice % 5);
        reseal(&changed);
        uint32_t hash = tk_hash(world);
        if (tk_load(world, NULL, changed.bytes, changed.size) != TK_OK) {
            assert_int_equal(tk_hash(world), hash);
            refused++;
        }
        for (int step = 0; step < 5; step++) {
            step_script(world);
        }
    }
    return refused;
}

static void each_script_goes_on_from_each_save(void **state) {
    (void)state;
    size_t scripts = 0;
    size_t saves = 0;
    size_t refused = 0;
    for (char **path = paths; *path; path++) {
        tk_bytecode bytecode = tk_compile(&(tk_compile_def){.path = *path,
                                                            .modules = modules,
                                                            .module_count = COUNT_OF(modules),
                                                            .needs_main = true,
                                                            .on_diagnostic = ignore_diagnostic});
        tk_world *world = bytecode.bytes ? open_script(bytecode, true) : NULL;
        if (!world) {
            tk_bytecode_free(bytecode);
            continue;
        }
        uint32_t last = run_with_no_save(world);
        tk_world_destroy(world);
        world = open_script(bytecode, true);
        tk_world *victim = open_script(bytecode, false);
        for (uint32_t frame = 0; frame <= last; frame++) {
            if (last < MOST_SAVES || frame < 8 || tk_hash_mix(1, frame) % last < MOST_SAVES) {
                assert_int_equal(tk_save(world, NULL, saved.bytes, sizeof saved.bytes, &saved.size),
                                 TK_OK);
                check_the_rest(*path, bytecode, last);
                refused += load_damaged(victim, 4 + DAMAGED_LOADS / (last + 1));
                saves++;
            }
            assert_int_equal(tk_hash(world), hashes[frame]);
            step_script(world);
        }
        tk_world_destroy(victim);
        tk_world_destroy(world);
        tk_bytecode_free(bytecode);
        scripts++;
    }
    print_message("%zu saves of %zu scripts; %zu damaged ones refused\n", saves, scripts, refused);
    assert_true(scripts >= 10 && refused > 0);
}

/* Or the comparison above would miss such errors. */
static void a_refusal_in_a_built_in_reaches_on_error(void **state) {
    (void)state;
    tk_bytecode bytecode =
        tk_compile(&(tk_compile_def){.path = "a.tks",
                                     .source = "sub Main\nWalkbox 1, 9, 9, 0, 0\nend sub\n",
                                     .modules = modules,
                                     .module_count = COUNT_OF(modules)});
    tk_world *world = open_script(bytecode, true);
    step_script(world);
    assert_int_not_equal(output, 0);
    tk_world_destroy(world);
    tk_bytecode_free(bytecode);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_script_goes_on_from_each_save),
                                       cmocka_unit_test(a_refusal_in_a_built_in_reaches_on_error)};
    if (argc < 2) {
        print_error("Usage: %s SCRIPT...\n", argv[0]);
        return 2;
    }
    paths = argv + 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
