/* Takes the input as another version of a running script, with its checksum put right. It is
 * compared, reloaded, saved, and reloaded away from. A refusal must leave the world alone. */
#include "scripts.h"

void fuzz_make_seeds(void) {
    for (int edited = 0; edited < 2; edited++) {
        fuzz_add_seed(fuzz_game(edited).bytes, fuzz_game(edited).size);
    }
}

static bool reload(tk_world *world, tk_script *script, tk_bytecode code) {
    tk_script_def def = fuzz_script_def(code);
    def.lost_tasks = (tk_lost_policy)(tk_frame(world) % 3);
    uint32_t before = tk_hash(world);
    bool reloaded = tk_script_reload(script, &def) == TK_OK;
    REQUIRE(reloaded || tk_hash(world) == before);
    tk_step(world);
    tk_step(world);
    return reloaded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t saved[1 << 16];
    tk_bytecode game = fuzz_game(false);
    tk_bytecode input = {fuzz_sealed_bytecode(data, size), size};
    (void)tk_script_diff(
        &(tk_script_diff_def){game.bytes, game.size, input.bytes, size, .user = NULL});
    (void)tk_script_diff(
        &(tk_script_diff_def){input.bytes, size, game.bytes, game.size, .user = NULL});
    if (!tk_bytecode_error(input.bytes, size)) {
        tk_world *world = tk_world_create(&(tk_world_def){.max_tasks = 16,
                                                          .max_timers = 8,
                                                          .max_entities = 8,
                                                          .max_runs = 100,
                                                          .heap_size = 1 << 16,
                                                          .on_error = fuzz_on_error});
        tk_script_def def = fuzz_script_def(game);
        tk_script *script = tk_script_load(world, &def);
        tk_script_spawn(script, "Main", NULL, 0);
        for (size_t frames = 1 + size % 9; frames > 0; frames--) {
            tk_step(world);
        }
        if (reload(world, script, input)) {
            size_t saved_size = 0;
            bool has_saved = tk_save(world, NULL, saved, sizeof saved, &saved_size) == TK_OK;
            if (reload(world, script, game) && has_saved) {
                (void)tk_load(world, NULL, saved, saved_size);
                tk_step(world);
            }
        }
        tk_world_destroy(world);
    }
    free(input.bytes);
    return 0;
}
