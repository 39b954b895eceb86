/* Skyraid on the desktop. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ticklet/debugger.h>

#include "editing.h"
#include "finale/finale.h"
#include "host/desktop/options.h"
#include "host/desktop/png.h"
#include "setup.h"
#include "soft/playthrough.h"

#define SCREENSHOT_SCALE 2
#define GAME "Skyraid"

typedef struct settings {
    bool headless, idle, tasks, stack_report, sync_test, no_finale, two;
    uint32_t frames, seed, rewind;
    const char *rate, *stage, *screenshot, *trace, *record, *replay;
    sky_editing editing;
    sky_setup setup;
} settings;

static settings read_settings(int argc, char **argv) {
    settings chosen = {.frames = 1900, .seed = 1, .rate = "ntsc", .editing.port = TK_DEBUGGER_PORT};
    const host_option options[] = {
        {"--headless", NULL, "play on autopilot, with no window", .flag = &chosen.headless},
        {"--frames", "N", "how long to play with no window (1900)", .number = &chosen.frames},
        {"--idle", NULL, "with no window, leave the title screen alone", .flag = &chosen.idle},
        {"--seed", "S", "for the random numbers (1)", .number = &chosen.seed},
        {"--rate", "ntsc|pal", "60 or 50 frames a second (ntsc)", .text = &chosen.rate},
        {"--stage", "1|2|3|4", "skip the title; 4 is the last boss", .text = &chosen.stage},
        {"--two", NULL, "two players at one keyboard", .flag = &chosen.two},
        {"--no-finale", NULL, "end after stage 3, as the ROM does", .flag = &chosen.no_finale},
        {"--script", "FILE", "run this moth.tks, and reload it when it is saved",
         .text = &chosen.editing.path},
        {"--debug", NULL, "let an editor attach; with no window, wait for one",
         .flag = &chosen.editing.debug},
        {"--debug-port", "N", "on 127.0.0.1 (4711); 0 picks a free port",
         .number = &chosen.editing.port},
        {"--screenshot", "F.png", "write the last frame", .text = &chosen.screenshot},
        {"--record", "F", "write a replay of the game", .text = &chosen.record},
        {"--replay", "F", "play one back to its end, and check it", .text = &chosen.replay},
        {"--rewind", "N", "with no window, end by rewinding N frames", .number = &chosen.rewind},
        {"--sync-test", NULL, "run each frame twice, and compare", .flag = &chosen.sync_test},
        {"--tasks", NULL, "begin with the task tree shown", .flag = &chosen.tasks},
        {"--trace", "F.json", "write a trace for Perfetto", .text = &chosen.trace},
        {"--stack-report", NULL, "at the end, suggest stack sizes", .flag = &chosen.stack_report},
        {0}};
    host_parse_options(
        argc, argv, "skyraid",
        "A vertical shooter. Arrows fly, Z fires, X slows time, R rewinds, Enter starts\n"
        "and pauses, M mutes, Tab shows the tasks, F11 fills the screen and Escape asks\n"
        "whether to quit. A gamepad works too.",
        options);
    return chosen;
}

static sky_setup setup_of(const settings *chosen) {
    int stage = chosen->stage ? chosen->stage[0] - '0' : chosen->headless && !chosen->idle;
    return (sky_setup){.seed = chosen->seed,
                       .first_stage = (uint8_t)stage,
                       .has_finale = !chosen->no_finale,
                       .for_two = chosen->two,
                       .pal = strcmp(chosen->rate, "pal") == 0};
}

static bool play_headless(sky_playthrough *playthrough, const settings *chosen) {
    for (uint32_t frame = 0; frame < chosen->frames; frame++) {
        uint32_t pads[SKY_MAX_PLAYERS] = {0};
        for (int player = 0; !chosen->idle && player <= chosen->setup.for_two; player++) {
            pads[player] = sky_finale_autopilot(playthrough->world, &playthrough->frame, player);
        }
        playthrough->second_pad = pads[1];
        if (sky_playthrough_step(playthrough, pads[0]) != TK_OK) {
            return false;
        }
    }
    for (uint32_t frame = 0; frame < chosen->rewind && frame < chosen->frames; frame++) {
        sky_playthrough_rewind(playthrough);
    }
    return true;
}

static bool write_screenshot(sky_playthrough *playthrough, const char *path) {
    static host_color pixels[SKY_WIDTH * SKY_HEIGHT];
    host_canvas canvas = {SKY_WIDTH, SKY_HEIGHT, pixels};
    sky_playthrough_draw(playthrough, &canvas);
    if (!host_write_png(&canvas, SCREENSHOT_SCALE, path)) {
        return false;
    }
    host_announce_file(path);
    return true;
}

static bool play(sky_playthrough *playthrough, settings *chosen) {
    tk_world *world = playthrough->world;
    sky_setup_start(&chosen->setup, world);
    if (!chosen->headless) {
        host_app app = sky_playthrough_app(playthrough);
        host_result result = host_run(&app);
        if (result == HOST_FAILED || playthrough->failed) {
            return false;
        }
        if (result == HOST_NO_DISPLAY) {
            puts("There is no display, so Skyraid plays itself.");
            chosen->headless = true;
            chosen->screenshot = chosen->screenshot ? chosen->screenshot : "skyraid.png";
        }
    }
    if ((chosen->headless && !play_headless(playthrough, chosen)) ||
        (chosen->screenshot && !write_screenshot(playthrough, chosen->screenshot))) {
        return false;
    }
    printf("frames=%" PRIu32 " scene=%s score=%" PRId32 " hash=%08" PRIx32 "\n", tk_frame(world),
           tk_scene_name(world), tk_score(world, 0), tk_hash(world));
    return true;
}

static void print_line(const char *line, void *unused) {
    (void)unused;
    puts(line);
}

static bool play_with_tools(sky_playthrough *playthrough, settings *chosen) {
    tk_trace *trace = chosen->trace ? tk_trace_start(playthrough->world, chosen->trace) : NULL;
    if (chosen->trace && !trace) {
        return false;
    }
    tk_stack_report *report =
        chosen->stack_report ? tk_stack_report_create(playthrough->world) : NULL;
    playthrough->shows_tasks = chosen->tasks;
    bool played = play(playthrough, chosen);
    if (report) {
        tk_stack_report_print(report, print_line, NULL);
        tk_stack_report_destroy(report);
    }
    if (tk_trace_finish(trace) != TK_OK) {
        fprintf(stderr, "skyraid: could not write all of %s\n", chosen->trace);
        return false;
    }
    return played;
}

/* A game that went wrong is the one most worth a replay, so it is written however play ends. */
static bool play_recorded(sky_playthrough *playthrough, settings *chosen) {
    tk_world *world = playthrough->world;
    uint8_t setup[SKY_SETUP_SIZE];
    sky_setup_write(&chosen->setup, setup);
    tk_recorder_def def = {.game = GAME, .setup = setup, .setup_size = sizeof setup};
    tk_recorder *recorder = chosen->record ? tk_recorder_create(world, &def) : NULL;
    tk_sync_test *test = chosen->sync_test ? tk_sync_test_create(world, NULL) : NULL;
    playthrough->history = tk_history_create(world, NULL);
    bool played = playthrough->history && (recorder || !chosen->record) &&
                  (test || !chosen->sync_test) && play_with_tools(playthrough, chosen);
    if (recorder && tk_recorder_write(recorder, chosen->record) != TK_OK) {
        played = false;
    }
    tk_history_destroy(playthrough->history);
    tk_sync_test_destroy(test);
    tk_recorder_destroy(recorder);
    return played;
}

static tk_status play_back(tk_world *world, void *replay) {
    return tk_replay_over(replay, world) ? TK_OK : tk_replay_step(replay, world);
}

/* The replay's settings take the place of the command line's. */
static tk_replay *open_replay(settings *chosen) {
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.path = chosen->replay, .game = GAME});
    if (!replay) {
        return NULL;
    }
    tk_replay_info info = tk_replay_get(replay);
    bool known_rate =
        info.frame.den == 1 && (info.frame.num == TK_NTSC.num || info.frame.num == TK_PAL.num);
    if (!sky_setup_read(&chosen->setup, info.setup, info.setup_size) || !known_rate ||
        info.first_frame != 0) {
        fprintf(stderr, "skyraid: %s does not begin as a game does\n", chosen->replay);
        tk_replay_close(replay);
        return NULL;
    }
    chosen->frames = info.last_frame;
    chosen->setup.pal = info.frame.num == TK_PAL.num;
    chosen->setup.seed = info.seed;
    return replay;
}

static bool play_edited(sky_playthrough *playthrough, settings *chosen) {
    /* A replay holds no code, so it is made and played with the script that was built in. */
    if (chosen->record || chosen->replay) {
        chosen->editing.path = NULL;
    }
    chosen->editing.waits = chosen->headless; /* or the game would be over in a moment */
    bool played =
        sky_begin_editing(playthrough, &chosen->editing) && play_recorded(playthrough, chosen);
    sky_end_editing();
    return played;
}

int main(int argc, char **argv) {
    static sky_playthrough playthrough;
    static sky_finale finale;
    settings chosen = read_settings(argc, argv);
    chosen.setup = setup_of(&chosen);
    if (chosen.no_finale && chosen.setup.first_stage == SKY_FINALE_STAGE) {
        fputs("skyraid: --no-finale leaves out stage 4\n", stderr);
        return 2;
    }
    tk_replay *replay = chosen.replay ? open_replay(&chosen) : NULL;
    if (chosen.replay && !replay) {
        return EXIT_FAILURE;
    }
    playthrough.play_back = replay ? play_back : NULL;
    playthrough.play_back_user = replay;
    playthrough.shares_keyboard = chosen.two && !replay;
    playthrough.world = sky_setup_create_world(&chosen.setup, &finale);
    bool played = playthrough.world && play_edited(&playthrough, &chosen);
    tk_replay_close(replay);
    tk_world_destroy(playthrough.world);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
