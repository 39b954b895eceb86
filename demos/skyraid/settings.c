/* Reads the command line, and refuses options that do not go together. */
#include "settings.h"

#include <string.h>

#include <ticklet/debugger.h>

#include "host/desktop/options.h"

#define PROGRAM "skyraid"
#define MOST_SPEED 20

/* The options that take more than copying. */
typedef struct raw_options {
    bool no_finale, two, has_frames;
    const char *rate, *stage, *host, *join, *watch;
    uint32_t delay;
} raw_options;

static void choose_setup(sky_settings *chosen, const raw_options *said) {
    sky_setup *setup = &chosen->setup;
    int stage = said->stage ? said->stage[0] - '0' : chosen->headless && !chosen->idle;
    if (said->no_finale && stage == SKY_FINALE_STAGE) {
        host_refuse_usage(PROGRAM, "--no-finale leaves out stage 4");
    }
    setup->first_stage = (uint8_t)stage;
    setup->has_finale = !said->no_finale;
    setup->for_two = said->two || chosen->is_networked;
    setup->pal = strcmp(said->rate, "pal") == 0;
}

/* Only a host may leave out the address, or give port 0. */
static void choose_address(sky_settings *chosen, const char *option, const char *text) {
    sky_netplay_def *def = &chosen->netplay;
    bool hosts = def->role == TK_ROLE_HOST;
    const char *colon = strrchr(text, ':');
    const char *address = colon ? text : chosen->headless ? "127.0.0.1" : "0.0.0.0";
    size_t length = colon ? (size_t)(colon - text) : strlen(address);
    uint32_t port = 0;
    if (!host_read_number(colon ? colon + 1 : text, &port) || port > UINT16_MAX || length == 0 ||
        length >= sizeof def->address || (!hosts && (!colon || port == 0))) {
        host_refuse_usage(PROGRAM, "%s takes %s, with a port from %d to 65535, not '%s'", option,
                          hosts ? "PORT or ADDRESS:PORT" : "ADDRESS:PORT", !hosts, text);
    }
    memcpy(def->address, address, length);
    def->port = (uint16_t)port;
}

static void refuse_beside(const char *option, bool is_given, const char *other) {
    if (is_given) {
        host_refuse_usage(PROGRAM, "%s does not go with %s", other, option);
    }
}

static void choose_netplay(sky_settings *chosen, const raw_options *said) {
    const char *option = said->host ? "--host" : said->join ? "--join" : "--watch";
    refuse_beside(option, said->host && said->join, "--join");
    refuse_beside(option, (said->host || said->join) && said->watch, "--watch");
    refuse_beside(option, said->two, "--two");
    refuse_beside(option, chosen->replay != NULL, "--replay");
    refuse_beside(option, chosen->rewind != 0, "--rewind");
    refuse_beside(option, chosen->sync_test, "--sync-test");
    refuse_beside(option, chosen->editing.debug, "--debug");
    if (said->delay > TK_MAX_INPUT_DELAY) {
        host_refuse_usage(PROGRAM, "--delay takes a number from 0 to %d", TK_MAX_INPUT_DELAY);
    }
    if (chosen->speed < 1 || chosen->speed > MOST_SPEED) {
        host_refuse_usage(PROGRAM, "--speed takes a number from 1 to %d", MOST_SPEED);
    }
    chosen->netplay.role = said->host   ? TK_ROLE_HOST
                           : said->join ? TK_ROLE_GUEST
                                        : TK_ROLE_SPECTATOR;
    chosen->netplay.input_delay =
        chosen->headless ? 0 : said->delay; /* the autopilot expects none */
    if (said->watch && !said->has_frames) { /* a spectator stays to the end */
        chosen->frames = UINT32_MAX;
    }
    choose_address(chosen, option, said->host ? said->host : said->join ? said->join : said->watch);
}

sky_settings sky_read_settings(int argc, char **argv) {
    sky_settings chosen = {
        .frames = 1900, .setup.seed = 1, .editing.port = TK_DEBUGGER_PORT, .speed = 1};
    raw_options said = {.rate = "ntsc", .delay = 2};
    const host_option options[] = {
        {"--headless", NULL, "play on autopilot, with no window", .flag = &chosen.headless},
        {"--frames", "N", "how long to play with no window (1900)", .number = &chosen.frames,
         .is_given = &said.has_frames},
        {"--idle", NULL, "with no window, leave the title screen alone", .flag = &chosen.idle},
        {"--seed", "S", "for the random numbers (1)", .number = &chosen.setup.seed},
        {"--rate", "ntsc|pal", "60 or 50 frames a second (ntsc)", .text = &said.rate},
        {"--stage", "1|2|3|4", "skip the title; 4 is the last boss", .text = &said.stage},
        {"--two", NULL, "two players at one keyboard", .flag = &said.two},
        {"--host", "[ADDRESS:]PORT", "wait for a second player; port 0 picks a free one",
         .text = &said.host},
        {"--join", "ADDRESS:PORT", "be the second player", .text = &said.join},
        {"--watch", "ADDRESS:PORT", "look on", .text = &said.watch},
        {"--delay", "N", "frames of input delay over a network (2)", .number = &said.delay},
        {"--speed", "N", "with no window, play a match N times as fast (1)",
         .number = &chosen.speed},
        {"--no-finale", NULL, "end after stage 3, as the ROM does", .flag = &said.no_finale},
        {"--script", "FILE", "run this moth.tks, and reload it when it is saved",
         .text = &chosen.editing.path},
        {"--debug", NULL, "let an editor attach; with no window, wait for one",
         .flag = &chosen.editing.debug},
        {"--debug-port", "N", "on 127.0.0.1 (4711); 0 picks a free port",
         .number = &chosen.editing.port},
        {"--screenshot", "F.png", "write the last frame", .text = &chosen.screenshot},
        {"--record", "F", "write a replay of the game", .text = &chosen.record},
        {"--replay", "F", "play one back to its end, and check it", .text = &chosen.replay},
        {"--focus", "N", "record the frames up to N in full detail", .number = &chosen.focus},
        {"--rewind", "N", "with no window, end by rewinding N frames", .number = &chosen.rewind},
        {"--sync-test", NULL, "run each frame twice, and compare", .flag = &chosen.sync_test},
        {"--tasks", NULL, "begin with the task tree shown", .flag = &chosen.tasks},
        {"--trace", "F.json", "write a trace for Perfetto", .text = &chosen.trace},
        {"--stack-report", NULL, "at the end, suggest stack sizes", .flag = &chosen.stack_report},
        {0}};
    host_parse_options(
        argc, argv, PROGRAM,
        "A vertical shooter. Arrows fly, Z fires, X slows time, R rewinds, Enter starts\n"
        "and pauses, M mutes, Tab shows the tasks, F11 fills the screen and Escape asks\n"
        "whether to quit. A gamepad works too.",
        options);

    chosen.is_networked = said.host || said.join || said.watch;
    if (chosen.is_networked) {
        choose_netplay(&chosen, &said);
    }
    choose_setup(&chosen, &said);

    /* Neither a replay nor a match carries code, so both use the script that was built in. */
    if (chosen.record || chosen.replay || chosen.is_networked) {
        chosen.editing.path = NULL;
    }
    chosen.editing.waits = chosen.headless; /* or the game would be over in a moment */
    return chosen;
}
