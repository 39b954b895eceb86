/* Usage: write_files SCRIPT OUTPUT.c
 * Plays the game on this machine, and writes its files as C arrays for the other ports. */
#include <stdio.h>

#include "game.h"
#include "support/edits.h"

static void write_file(FILE *out, const char *name, native_file file) {
    CHECK(file.bytes && file.size);
    (void)fprintf(out, "\nstatic const unsigned char %s_bytes[] = {", name);
    for (size_t i = 0; file.bytes && i < file.size; i++) {
        (void)fprintf(out, i % 24 ? "%u," : "\n%u,", file.bytes[i]);
    }
    (void)fprintf(out, "};\nconst native_file %s = {%s_bytes, sizeof %s_bytes, %luU, NULL};\n",
                  name, name, name, (unsigned long)file.last_hash);
}

static FILE *output;
static const char *script_path;
static native_file bytecode, save;
static const tk_module *const modules[] = SCRIPT_MODULES;

static void write_bytecode(void) {
    static tk_bytecode compiled; /* it lasts, for the save */
    compiled = tk_compile(&(tk_compile_def){
        .path = script_path, .modules = modules, .module_count = COUNT_OF(modules)});
    bytecode = (native_file){.bytes = compiled.bytes, .size = compiled.size};
    write_file(output, "bytecode_file", bytecode);
    char *native = tk_native_source(&(tk_native_source_def){.bytecode = compiled.bytes,
                                                            .bytecode_size = compiled.size,
                                                            .array_name = "bytecode_file_bytes"});
    CHECK(native && fputs(native, output) >= 0);
    tk_source_free(native);
}

static void write_replay(void) {
    tk_world *world = open_game(0xC0FFEE01);
    start_game(world);
    tk_recorder *recorder = tk_recorder_create(world, &(tk_recorder_def){.game = "ports"});
    play_game(world, GAME_STEPS);
    native_file file = {.last_hash = tk_hash(world)};
    file.bytes = tk_recorder_bytes(recorder, &file.size);
    write_file(output, "replay_file", file);
    tk_recorder_destroy(recorder);
    tk_world_destroy(world);
}

/* It is made in the middle of a race, a walk and a fade. */
static void write_save(void) {
    tk_world *world = open_game(0xC0FFEE02);
    start_scripted_game(world, load_script(world, bytecode));
    play_game(world, 36);
    static unsigned char bytes[8192];
    native_file file = {.bytes = bytes};
    CHECK(tk_save(world, &game_save_def, bytes, sizeof bytes, &file.size) == TK_OK);
    play_game(world, GAME_STEPS);
    file.last_hash = tk_hash(world);
    write_file(output, "save_file", file);
    save = file;
    tk_world_destroy(world);
}

static void write_patch(void) {
    static text_edit edits[] = {
        {"type Order", "type Order\nspicy as bool", 0},
        {"dim rings as long", "dim tips = [1.5], chimes as long was rings", 0},
        {"rings", "chimes", 0},
        {"delay time ms", "dim pan = \"iron\"\ndelay time ms", 0},
        {"delay(7)", "delay(6)", 0}};
    static edited_files files = {.edits = edits, .count = COUNT_OF(edits)};
    tk_bytecode compiled = tk_compile(&(tk_compile_def){.path = script_path,
                                                        .modules = modules,
                                                        .module_count = COUNT_OF(modules),
                                                        .read_file = read_edited,
                                                        .user = &files});
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        CHECK(edits[i].uses > 0);
    }
    native_file file = {.bytes = compiled.bytes, .size = compiled.size};
    tk_world *world = open_game(0);
    load_script(world, file);
    CHECK(tk_load(world, &game_save_def, save.bytes, save.size) == TK_OK);
    play_game(world, GAME_STEPS);
    file.last_hash = tk_hash(world);
    write_file(output, "patch_file", file);
    tk_world_destroy(world);
    tk_bytecode_free(compiled);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {{"bytecode", write_bytecode},
                                      {"replay", write_replay},
                                      {"save", write_save},
                                      {"patch", write_patch}};
    output = argc == 3 ? fopen(argv[2], "w") : NULL;
    if (!output) {
        (void)fputs("usage: write_files SCRIPT OUTPUT.c\n", stderr);
        return 2;
    }
    script_path = argv[1];
    (void)fputs("#include \"files/game.h\"\n", output);
    run_cases(cases, COUNT_OF(cases));
}
