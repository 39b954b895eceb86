/* Reads the files that write.c made on the machine that runs the tests. */
#include "game.h"

static void a_save_loads(void) {
    tk_world *world = open_game(0);
    load_script(world, bytecode_file);
    CHECK(tk_load(world, &game_save_def, save_file.bytes, save_file.size) == TK_OK);

    /* Saved again, it is the same to the byte, at an odd address too. */
    unsigned char *again = scratch + 1;
    size_t size = 0;
    CHECK(tk_save(world, &game_save_def, again, sizeof scratch - 1, &size) == TK_OK);
    size_t same = 0;
    while (same < save_file.size && again[same] == save_file.bytes[same]) {
        same++;
    }
    CHECK(size == save_file.size && same == size);

    play_game(world, GAME_STEPS);
    CHECK(tk_hash(world) == save_file.last_hash);
    tk_world_destroy(world);
}

static void a_save_loads_in_an_edited_script(void) {
    tk_world *world = open_game(0);
    load_script(world, patch_file);
    CHECK(tk_load(world, &game_save_def, save_file.bytes, save_file.size) == TK_OK);
    play_game(world, GAME_STEPS);
    CHECK(tk_hash(world) == patch_file.last_hash);
    tk_world_destroy(world);
}

#if !TK_BARE_METAL
static tk_status play_replay(tk_replay *replay, tk_world *world) {
    tk_status status = TK_OK;
    start_game(world);
    while (status == TK_OK && !tk_replay_over(replay, world)) {
        status = tk_replay_step(replay, world);
    }
    return status;
}

static void a_replay_plays(void) {
    tk_replay *replay = tk_replay_open(
        &(tk_replay_def){.bytes = replay_file.bytes, .size = replay_file.size, .game = "ports"});
    CHECK(replay && tk_replay_get(replay).checked);
    if (!replay) {
        return;
    }
    tk_world *world = open_game(tk_replay_get(replay).seed);
    CHECK(play_replay(replay, world) == TK_OK);
    CHECK(tk_frame(world) == GAME_STEPS && tk_hash(world) == replay_file.last_hash);
    tk_world_destroy(world);

    world = open_game(tk_replay_get(replay).seed);
    tk_hash_note(world, 1);
    CHECK(play_replay(replay, world) == TK_ERR_DESYNC);
    tk_world_destroy(world);
    tk_replay_close(replay);
}
#endif

int main(void) {
    static const test_case cases[] = {
        {"a_save_loads", a_save_loads},
        {"a_save_loads_in_an_edited_script", a_save_loads_in_an_edited_script},
#if !TK_BARE_METAL
        {"a_replay_plays", a_replay_plays},
#endif
    };
    run_cases(cases, COUNT_OF(cases));
}
