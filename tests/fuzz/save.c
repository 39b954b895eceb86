/* Loads the input as a save, with its checksum put right, into a world of C, one of a script
 * and one of an edited copy of that script. A refusal must leave the world alone. What is accepted
 * must run. */
#include "scripts.h"
#include "sealed.h"
#include "unit/record/workshop.h"

enum game { IN_C, IN_SCRIPT, IN_EDITED_SCRIPT };

static const tk_save_def *save_def_of(bool scripted) {
    return scripted ? NULL : &workshop_save;
}

static tk_world *begin_game(enum game scripted) {
    tk_world_def def = workshop_def();
    def.on_error = fuzz_on_error;
    def.max_runs = 2000;
    def.input_words = 2;
    def.heap_size = 1 << 16;
    if (!scripted) {
        tk_world *world = tk_world_create(&def);
        start_workshop(world);
        return world;
    }
    def.state_size = 0;
    def.hash_state = NULL;
    tk_world *world = tk_world_create(&def);
    tk_script_def script_def = fuzz_script_def(fuzz_game(scripted == IN_EDITED_SCRIPT));
    tk_script *script = tk_script_load(world, &script_def);
    REQUIRE(script && !TK_IS_NONE(tk_script_spawn(script, "Main", NULL, 0)));
    return world;
}

static uint8_t saved[1 << 16];

void fuzz_make_seeds(void) {
    for (int scripted = 0; scripted < 2; scripted++) {
        tk_world *world = begin_game((enum game)scripted);
        for (int frame = 0; frame < (scripted ? 8 : 300); frame++) {
            size_t size = 0;
            if (scripted || frame % 25 == 0) {
                REQUIRE(tk_save(world, save_def_of(scripted), saved, sizeof saved, &size) == TK_OK);
                fuzz_add_seed(saved, size);
            }
            tk_set_input_words(world, 3, (const uint32_t[]){0, (uint32_t)frame % 2}, 2);
            (scripted ? tk_step : step_workshop)(world);
        }
        tk_world_destroy(world);
    }
}

static void try_load(enum game scripted, const uint8_t *bytes, size_t size) {
    const tk_save_def *def = save_def_of(scripted);
    tk_world *world = begin_game(scripted);
    uint32_t before = tk_hash(world);
    if (tk_load(world, def, bytes, size) != TK_OK) {
        REQUIRE(tk_hash(world) == before);
    } else {
        for (int i = 0; i < 6; i++) {
            tk_step(world);
        }
        uint32_t hash = tk_hash(world);
        if (tk_save(world, def, saved, sizeof saved, &size) == TK_OK &&
            tk_load(world, def, saved, size) == TK_OK) {
            REQUIRE(tk_hash(world) == hash);
        }
    }
    tk_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_sealed_copy(data, size);
    try_load(IN_C, bytes, size);
    try_load(IN_SCRIPT, bytes, size);
    try_load(IN_EDITED_SCRIPT, bytes, size);
    free(bytes);
    return 0;
}
