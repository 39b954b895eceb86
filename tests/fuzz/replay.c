/* Opens the input as a replay, with its checksum put right, and plays it. */
#include "sealed.h"

enum { MOST_STEPS = 40 };

static void pilot(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    tk_entity ship = tk_appear(self, &(tk_entity_def){.name = "ship"});
    (void)args;
    while (tk_next(self)) {
        tk_entity_set_velocity(world, ship, (tk_vec){(tk_fixed)(tk_input(world, 0) >> 1), 0});
        if (tk_input(world, 1) & 1) {
            tk_entity_create(world, &(tk_entity_def){.lifetime = TK_MS(100)});
        }
    }
}

static tk_world *begin_game(tk_duration frame, uint32_t seed, tk_time start) {
    tk_world *world = tk_world_create(&(tk_world_def){.frame = frame,
                                                      .seed = seed,
                                                      .start = start,
                                                      .max_tasks = 2,
                                                      .input_words = 1 + seed % 3,
                                                      .max_entities = 8,
                                                      .heap_size = 4096,
                                                      .packed_stacks = true,
                                                      .stack_size = 16384,
                                                      .on_error = fuzz_on_error});
    if (world) {
        TK_SPAWN(world, pilot);
    }
    return world;
}

void fuzz_make_seeds(void) {
    for (uint32_t kind = 0; kind < 3; kind++) {
        tk_world *world = begin_game(TK_NTSC, kind, 0);
        tk_recorder *recorder = tk_recorder_create(
            world, &(tk_recorder_def){"game", "setup", 5, .check_every = kind == 2 ? 4 : 1,
                                      .hashes_only = kind == 1});
        for (uint32_t i = 0; i < 12; i++) {
            const uint32_t words[] = {i / 2 * 70001, i / 3, i % 4};
            tk_set_input_words(world, (int)i % 2, words, tk_input_word_count(world));
            tk_input_skip_all(world, i > 8);
            tk_step(world);
        }
        size_t size = 0;
        const void *bytes = tk_recorder_bytes(recorder, &size);
        fuzz_add_seed(bytes, size);
        tk_recorder_destroy(recorder);
        tk_world_destroy(world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = fuzz_sealed_copy(data, size);
    tk_replay *replay =
        tk_replay_open(&(tk_replay_def){.bytes = bytes, .size = size, .on_error = fuzz_on_error});
    free(bytes);
    if (!replay) {
        return 0;
    }
    tk_replay_info info = tk_replay_get(replay);
    tk_world *world = begin_game(info.frame, info.seed, info.start);
    for (int i = 0; world && i < MOST_STEPS && !tk_replay_over(replay, world); i++) {
        if (tk_replay_step(replay, world) == TK_ERR_DESYNC) {
            REQUIRE(tk_replay_difference(replay));
        }
    }
    tk_replay_close(replay);
    tk_world_destroy(world);
    return 0;
}
