/* Skyraid on the desktop. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/desktop/options.h"
#include "host/desktop/png.h"
#include "soft/session.h"

#define SCREENSHOT_SCALE 2

typedef struct settings {
    bool headless, idle, tasks, stack_report;
    uint32_t frames, seed;
    const char *rate, *stage, *screenshot, *trace;
} settings;

static settings read_settings(int argc, char **argv) {
    settings chosen = {.frames = 1900, .seed = 1, .rate = "ntsc"};
    const host_option options[] = {
        {"--headless", NULL, "play on autopilot, with no window", .flag = &chosen.headless},
        {"--frames", "N", "how long to play with no window (1900)", .number = &chosen.frames},
        {"--idle", NULL, "with no window, leave the title screen alone", .flag = &chosen.idle},
        {"--seed", "S", "for the random numbers (1)", .number = &chosen.seed},
        {"--rate", "ntsc|pal", "60 or 50 frames a second (ntsc)", .text = &chosen.rate},
        {"--stage", "1|2|3", "skip the title and begin there", .text = &chosen.stage},
        {"--screenshot", "F.png", "write the last frame", .text = &chosen.screenshot},
        {"--tasks", NULL, "begin with the task tree shown", .flag = &chosen.tasks},
        {"--trace", "F.json", "write a trace for Perfetto", .text = &chosen.trace},
        {"--stack-report", NULL, "at the end, suggest stack sizes", .flag = &chosen.stack_report},
        {0}};
    host_parse_options(argc, argv, "skyraid",
                       "A vertical shooter. Arrows fly, Z fires, X slows time, Enter starts and "
                       "pauses,\nM mutes, Tab shows the tasks, F11 fills the screen and Escape "
                       "quits.\nA gamepad works too.",
                       options);
    return chosen;
}

static void start(tk_world *world, const settings *chosen) {
    if (chosen->stage) {
        sky_start_at_stage(world, chosen->stage[0] - '0');
    } else if (chosen->headless && !chosen->idle) {
        sky_start_at_stage(world, 1);
    } else {
        sky_start_at_title(world);
    }
}

static bool play_headless(sky_session *session, const settings *chosen) {
    for (uint32_t frame = 0; frame < chosen->frames; frame++) {
        uint32_t pad = chosen->idle ? 0 : sky_autopilot(session->world, &session->frame);
        if (sky_session_step(session, pad) != TK_OK) {
            return false;
        }
    }
    return true;
}

static bool write_screenshot(sky_session *session, const char *path) {
    static host_color pixels[SKY_WIDTH * SKY_HEIGHT];
    host_canvas canvas = {SKY_WIDTH, SKY_HEIGHT, pixels};
    sky_session_draw(session, &canvas);
    if (!host_write_png(&canvas, SCREENSHOT_SCALE, path)) {
        return false;
    }
    host_announce_file(path);
    return true;
}

static bool play(sky_session *session, settings *chosen) {
    tk_world *world = session->world;
    start(world, chosen);
    if (!chosen->headless) {
        host_app app = sky_session_app(session);
        host_result result = host_run(&app);
        if (result == HOST_FAILED) {
            return false;
        }
        if (result == HOST_NO_DISPLAY) {
            puts("There is no display, so Skyraid plays itself.");
            chosen->headless = true;
            chosen->screenshot = chosen->screenshot ? chosen->screenshot : "skyraid.png";
        }
    }
    if ((chosen->headless && !play_headless(session, chosen)) ||
        (chosen->screenshot && !write_screenshot(session, chosen->screenshot))) {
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

static bool play_with_tools(sky_session *session, settings *chosen) {
    tk_trace *trace = chosen->trace ? tk_trace_start(session->world, chosen->trace) : NULL;
    if (chosen->trace && !trace) {
        return false;
    }
    tk_stack_report *report = chosen->stack_report ? tk_stack_report_create(session->world) : NULL;
    session->shows_tasks = chosen->tasks;
    bool played = play(session, chosen);
    if (report) {
        tk_stack_report_print(report, print_line, NULL);
        tk_stack_report_destroy(report);
    }
    if (!tk_trace_finish(trace)) {
        fprintf(stderr, "skyraid: could not write all of %s\n", chosen->trace);
        return false;
    }
    return played;
}

int main(int argc, char **argv) {
    static sky_session session;
    settings chosen = read_settings(argc, argv);
    tk_world_def def = sky_world_def();
    def.frame = strcmp(chosen.rate, "pal") == 0 ? TK_PAL : TK_NTSC;
    def.seed = chosen.seed;
    def.measure_stacks = true;
    session.world = tk_world_create(&def);
    bool played = session.world && play_with_tools(&session, &chosen);
    tk_world_destroy(session.world);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
