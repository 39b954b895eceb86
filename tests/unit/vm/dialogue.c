/* Tests of a script's dialogue as a host sees it: ids, held lines, saves, snapshots and replays. */
#include <stdlib.h>

#include "support/cases.h"
#include "support/script.h"

static const char story[] = "dim cook as actor\n"
                            "SUB WAIT Main\n"
                            "    cook = NewActor($\"Cook\", 0, 0)\n"
                            "    all\n"
                            "        cook: Hi. #hi\n"
                            "        : Rain.\n"
                            "    end all\n"
                            "    print Now\n"
                            "    jump Talk 2\n"
                            "END SUB\n"
                            "SUB WAIT Talk (n as long)\n"
                            "    cutscene\n"
                            "        vary\n"
                            "            cook: {n + 0}\n"
                            "            wait Leave\n"
                            "        end vary\n"
                            "    end cutscene\n"
                            "    choose\n"
                            "    option once: Again.\n"
                            "        jump Talk n + 1\n"
                            "    end choose\n"
                            "    print n, Now\n"
                            "END SUB\n"
                            "SUB WAIT Leave\n"
                            "    jump Door\n"
                            "END SUB\n"
                            "SUB WAIT Door\n"
                            "    : Bye. #bye\n"
                            "END SUB\n";

static tk_bytecode code;

static tk_world *begin_story(tk_world *world) {
    code = code.bytes ? code : compile_source(story, &tk_stage_module);
    tk_script_spawn(load_bytecode(world, code, &tk_stage_module), "Main", NULL, 0);
    return world;
}

/* The audio of #hi lasts two seconds, and that of #bye is shorter than its line. */
static void play_with_voices(tk_world *world, uint32_t last_frame) {
    while (tk_frame(world) < last_frame) {
        for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
            const char *id = tk_actor_line(world, actor).id;
            bool is_playing = (!strcmp(id, "hi") && tk_frame(world) < 120) ||
                              (!strcmp(id, "bye") && tk_frame(world) < 200);
            assert_int_equal(tk_input_hold_line(world, actor, is_playing), TK_OK);
        }
        if (tk_choice_count(world)) {
            tk_input_pick(world, 0);
        }
        run_steps(world, 1);
    }
}

TEST(a_replay_keeps_held_lines) {
    tk_recorder *recorder = tk_recorder_create(begin_story(world), NULL);
    play_with_voices(world, 300);
    assert_log("600 3 1275");
    tk_replay_def def = {0};
    def.bytes = tk_recorder_bytes(recorder, &def.size);
    tk_replay *replay = tk_replay_open(&def);
    tk_world *again = begin_story(tk_world_create(&(tk_world_def){0}));
    while (!tk_replay_over(replay, again)) {
        assert_int_equal(tk_replay_step(replay, again), TK_OK);
    }
    assert_log("600 3 1275");
    assert_int_equal(tk_hash(again), tk_hash(world));
    tk_world_destroy(again);
    tk_replay_close(replay);
    tk_recorder_destroy(recorder);
}

TEST(the_story_goes_on_from_a_save_and_a_snapshot_of_every_frame) {
    static uint8_t save[1 << 14];
    tk_world *loaded = begin_story(tk_world_create(&(tk_world_def){0}));
    play_with_voices(loaded, 300);
    uint32_t last_hash = tk_hash(loaded);
    begin_story(world);
    for (uint32_t frame = 1; frame < 270; frame++) {
        size_t size = 0;
        play_with_voices(world, frame);
        assert_int_equal(tk_save(world, NULL, save, sizeof save, &size), TK_OK);
        assert_int_equal(tk_load(loaded, NULL, save, size), TK_OK);
        assert_int_equal(tk_hash(loaded), tk_hash(world));
        void *snapshot = malloc(size = tk_snapshot_size(loaded));
        assert_int_equal(tk_snapshot(loaded, snapshot, size), TK_OK);
        for (int pass = 0; pass < 2; pass++) {
            play_with_voices(loaded, 300);
            assert_int_equal(tk_hash(loaded), last_hash);
            assert_int_equal(tk_restore(loaded, snapshot, size), TK_OK);
        }
        free(snapshot);
    }
    tk_world_destroy(loaded);
}

TEST(the_player_can_end_or_skip_a_held_line) {
    tk_actor cook = {0};
    run_steps(begin_story(world), 1);
    cook = tk_actor_next(world, cook);
    tk_input_hold_line(world, cook, true);
    run_steps(world, 200);
    assert_string_equal(tk_actor_line(world, cook).id, "hi");
    tk_input_next_line(world);
    run_steps(world, 1);
    assert_log("1005");
    tk_input_hold_line(world, cook, true);
    run_steps(world, 200);
    assert_string_equal(tk_actor_line(world, cook).text, "2");
    tk_input_skip(world);
    run_steps(world, 1);
    assert_int_equal(tk_choice_count(world), 1);
}

TEST(only_so_many_lines_can_be_held) {
    tk_actor last = {0};
    for (int i = 0; i <= TK_MAX_HELD_LINES; i++) {
        last = tk_actor_create(world, &(tk_actor_def){.name = "Extra"});
        tk_actor_start_line(world, last, "Rhubarb.");
        assert_int_equal(tk_input_hold_line(world, last, i < TK_MAX_HELD_LINES), TK_OK);
    }
    assert_harmless_refusal(tk_input_hold_line(world, last, true), TK_ERR_CAPACITY,
                            "over 16 lines");
    run_steps(world, 200);
    assert_null(tk_actor_line(world, last).text);
    assert_non_null(tk_actor_line(world, (tk_actor){last.slot - 1, last.generation}).text);
}

static void log_script_line(const tk_script_line *line, UNUSED void *user) {
    log_word("%d,%.4s,%d,%s,%s,%s,%s,%s:%u:%u", (int)line->kind, line->id, line->is_tagged,
             line->speaker, line->pattern, line->legend, line->routine, line->file,
             (unsigned)line->line, (unsigned)line->column);
}

TEST(bytecode_lists_its_lines_with_their_places) {
    begin_story(world);
    assert_int_equal(tk_bytecode_lines(code.bytes, code.size, log_script_line, NULL), 6);
    assert_log(
        "3,,0,,Cook,,Main,test.tks:3:21 0,hi,1,cook,Hi.,,Main,test.tks:5:9 "
        "1,main,0,,Rain.,,Main,test.tks:6:9 0,talk,0,cook,{1},{1} is n + 0,Talk,test.tks:14:13 "
        "2,talk,0,,Again.,,Talk,test.tks:19:16 1,bye,1,,Bye.,,Door,test.tks:28:5");
    assert_int_equal(tk_bytecode_lines(code.bytes, code.size - 1, log_script_line, NULL), 0);
}

static void log_host_call(tk_host_call *call) {
    log_word("host%d", (int)tk_arg_count(call));
}

static void begin_squawk(tk_host_call *call, UNUSED uint32_t *state) {
    log_word("%s", tk_arg_string(call, 1, NULL));
}

TEST(a_games_own_words_win_and_its_own_say_gets_plain_text) {
    static const tk_host_wait squawk = {begin_squawk, NULL, NULL};
    static const tk_binding bindings[] = {TK_BIND_FUNCTION("Jump(height as long)", log_host_call),
                                          TK_BIND_FUNCTION("Once()", log_host_call),
                                          TK_BIND_TYPE("bird"), TK_BIND_OBJECT("Polly as bird", 1),
                                          TK_BIND_WAIT("bird.Say(text as string)", &squawk)};
    static const tk_module module = TK_MODULE(bindings);
    static tk_bytecode own;
    own = compile_source("SUB WAIT Main\ndim n = 2\njump n\nonce\nPolly: {n} {n|nut|nuts}\nEND SUB",
                         &module);
    tk_script_spawn(load_bytecode(world, own, &module), "Main", NULL, 0);
    run_steps(world, 1);
    assert_log("host1 host0 2 nuts");
    assert_int_equal(tk_bytecode_lines(own.bytes, own.size, NULL, NULL), 0);
}
