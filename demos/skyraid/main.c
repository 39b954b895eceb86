/* Skyraid on the desktop. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "finale/finale.h"
#include "host/desktop/png.h"
#include "settings.h"

#define SCREENSHOT_SCALE 2
#define GAME "Skyraid"

static sky_netplay *netplay; /* or null */

static bool play_headless(sky_playthrough *playthrough, const sky_settings *chosen) {
    if (netplay) {
        return sky_netplay_fly(netplay, chosen->frames, chosen->speed, chosen->idle);
    }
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

/* With no display, a game that is all on this machine goes on with no window. */
static bool play_in_window(sky_playthrough *playthrough, sky_settings *chosen) {
    host_app app = sky_playthrough_app(playthrough);
    host_result result = host_run(&app);
    if (result == HOST_NO_DISPLAY && netplay) {
        fputs("skyraid: there is no display; add --headless to play a match on autopilot\n",
              stderr);
        return false;
    }
    if (result == HOST_NO_DISPLAY) {
        puts("There is no display, so Skyraid plays itself.");
        chosen->headless = true;
        chosen->screenshot = chosen->screenshot ? chosen->screenshot : "skyraid.png";
    }
    return result != HOST_FAILED && !playthrough->failed;
}

static bool play(sky_playthrough *playthrough, sky_settings *chosen) {
    tk_world *world = playthrough->world;
    sky_setup_start(&chosen->setup, world);
    if ((netplay && !sky_netplay_begin(netplay, playthrough)) ||
        (!chosen->headless && !play_in_window(playthrough, chosen)) ||
        (chosen->headless && !play_headless(playthrough, chosen)) ||
        (chosen->screenshot && !write_screenshot(playthrough, chosen->screenshot))) {
        return false;
    }
    if (netplay) {
        sky_netplay_report(netplay);
    }
    printf("frames=%" PRIu32 " scene=%s score=%" PRId32 " hash=%08" PRIx32 "\n", tk_frame(world),
           tk_scene_name(world), tk_score(world, 0), tk_hash(world));
    return true;
}

static void print_line(const char *line, void *unused) {
    (void)unused;
    puts(line);
}

static bool play_with_tools(sky_playthrough *playthrough, sky_settings *chosen) {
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
static bool play_recorded(sky_playthrough *playthrough, sky_settings *chosen) {
    tk_world *world = playthrough->world;
    uint8_t setup[SKY_SETUP_SIZE];
    sky_setup_write(&chosen->setup, setup);
    tk_recorder_def def = {
        .game = GAME, .setup = setup, .setup_size = sizeof setup, .focus_frame = chosen->focus};
    tk_recorder *recorder = chosen->record ? tk_recorder_create(world, &def) : NULL;
    tk_sync_test *test = chosen->sync_test ? tk_sync_test_create(world, NULL) : NULL;
    playthrough->history = netplay ? NULL : tk_history_create(world, NULL);
    bool played = (playthrough->history || netplay) && (recorder || !chosen->record) &&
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
static tk_replay *open_replay(sky_settings *chosen) {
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

static bool play_edited(sky_playthrough *playthrough, sky_settings *chosen) {
    bool played =
        sky_begin_editing(playthrough, &chosen->editing) && play_recorded(playthrough, chosen);
    sky_end_editing();
    return played;
}

int main(int argc, char **argv) {
    static sky_playthrough playthrough;
    static sky_finale finale;
    sky_settings chosen = sky_read_settings(argc, argv);
    tk_replay *replay = chosen.replay ? open_replay(&chosen) : NULL;
    netplay = chosen.is_networked ? sky_netplay_open(&chosen.netplay, &chosen.setup) : NULL;
    if ((chosen.replay && !replay) || (chosen.is_networked && !netplay)) {
        return EXIT_FAILURE;
    }
    playthrough.play_back = replay ? play_back : NULL;
    playthrough.play_back_user = replay;
    playthrough.shares_keyboard = chosen.setup.for_two && !replay && !netplay;
    playthrough.world = sky_setup_create_world(&chosen.setup, &finale);
    bool played = playthrough.world && play_edited(&playthrough, &chosen);
    sky_netplay_close(netplay);
    tk_replay_close(replay);
    tk_world_destroy(playthrough.world);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
