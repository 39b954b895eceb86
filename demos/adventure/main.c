/* The adventure's command line: plays in a window, or headless from a file of clicks. */
#include <stdio.h>
#include <stdlib.h>

#include <ticklet/debugger.h>

#include "clicks.h"
#include "host/desktop/options.h"
#include "host/desktop/png.h"
#include "host/web/storage.h"
#include "play.h"

static void print_line(const char *name, const char *text) {
    printf("%s%s%s\n", name ? name : "", name && *name ? ": " : "", text);
}

#ifndef __EMSCRIPTEN__ /* a page has no files to edit, and is smaller without the compiler */
static tk_watcher *watcher;

static bool reload_if_edited(adventure *game) {
    tk_script_def def = adventure_script_def();
    return tk_watcher_reload(watcher, game->script, &def);
}

static void watch_source(adventure *game, const char *path) {
    tk_script_def def = adventure_script_def();
    watcher = tk_watcher_create(
        &(tk_compile_def){.path = path, .modules = def.modules, .module_count = def.module_count});
    game->reload_if_edited = reload_if_edited;
    (void)reload_if_edited(game); /* the source may be newer than the build */
}
#endif

#ifdef TICKLET_HAS_DEBUGGER
static tk_debugger *debugger;

static void poll_debugger(void) {
    tk_debugger_poll(debugger);
}

/* With no window the game is over in a moment, so it waits for the editor. */
static bool start_debugger(adventure *game, uint32_t port, bool waits) {
    if (port > UINT16_MAX) {
        fputs("adventure: --debug-port takes a number from 0 to 65535\n", stderr);
        return false;
    }
    debugger = tk_debugger_create(game->world, &(tk_debugger_def){.port = (uint16_t)port,
                                                                  .program = ADVENTURE_SOURCE,
                                                                  .wait_for_editor = waits});
    if (debugger) {
        game->poll_debugger = poll_debugger;
        printf("An editor can attach at 127.0.0.1:%u\n", (unsigned)tk_debugger_port(debugger));
        fflush(stdout);
    }
    return debugger != NULL;
}

static void end_debugger(void) {
    tk_debugger_destroy(debugger);
}
#else
static bool start_debugger(adventure *game, uint32_t port, bool waits) {
    (void)game, (void)port, (void)waits;
    fputs("adventure: this build has no debugger, which needs the Jansson library\n", stderr);
    return false;
}

static void end_debugger(void) {
}
#endif

static bool play_headless(adventure *game, const char *clicks, const char *screenshot) {
    static host_color pixels[ADVENTURE_WIDTH * ADVENTURE_HEIGHT];
    host_canvas canvas = {ADVENTURE_WIDTH, ADVENTURE_HEIGHT, pixels};
    game->transcribe = print_line;
    if (!play_clicks(game, clicks)) {
        return false;
    }
    if (screenshot) {
        game->pointer_x = -1;
        adventure_draw(game, &canvas);
        if (!host_write_png(&canvas, 3, screenshot)) {
            return false;
        }
        host_announce_file(screenshot);
    }
    return true;
}

static bool play_in_window(adventure *game, const char *screenshot) {
    host_result result = adventure_play(game);
    if (result != HOST_NO_DISPLAY) {
        return result == HOST_QUIT;
    }
    puts("There is no display, so the game plays its walkthrough.");
    return play_headless(game, ADVENTURE_WALKTHROUGH, screenshot ? screenshot : "adventure.png");
}

int main(int argc, char **argv) {
    static adventure game;
    const char *clicks = NULL;
    const char *screenshot = NULL;
    const char *save_path = "adventure.save";
    const char *source = NULL;
    bool german = false;
    bool headless = false;
    bool skip = false;
    bool debug = false;
    uint32_t port = TK_DEBUGGER_PORT;
    const host_option options[] = {
        {"--clicks", "FILE", "play this list with no window, and print what is said",
         .text = &clicks},
        {"--screenshot", "FILE", "with no window, write the last frame as a PNG",
         .text = &screenshot},
        {"--headless", NULL, "play the walkthrough with no window", .flag = &headless},
        {"--skip", NULL, "skip every cutscene", .flag = &skip},
        {"--german", NULL, "begin in German", .flag = &german},
        {"--save-file", "FILE", "for F5 and F9 (adventure.save)", .text = &save_path},
        {"--watch", "FILE", "run this adventure.tks, and reload it when it is saved",
         .text = &source},
        {"--debug", NULL, "let an editor attach; with no window, wait for one", .flag = &debug},
        {"--debug-port", "N", "on 127.0.0.1 (4711); 0 picks a free port", .number = &port},
        {0}};
    host_parse_options(
        argc, argv, "adventure",
        "The Last Light. Click to walk, look, take and talk, or to hurry a line. Esc skips a\n"
        "cutscene, F5 saves, F9 loads, L switches the language, M mutes, and Q offers to quit.",
        options);
    if (!adventure_open(&game, NULL)) {
        return EXIT_FAILURE;
    }
    if (german && !adventure_switch_language(&game)) {
        fprintf(stderr, "adventure: %s\n", game.notice);
        adventure_close(&game);
        return EXIT_FAILURE;
    }
    game.save_path = save_path;
#ifdef __EMSCRIPTEN__
    game.save = host_save_in_browser;
    game.load = host_load_from_browser;
#else
    game.save = tk_save_file;
    game.load = tk_load_file;
    if (source) {
        watch_source(&game, source);
    }
#endif
    clicks = headless && !clicks ? ADVENTURE_WALKTHROUGH : clicks;
    if (skip) {
        tk_input_skip_all(game.world, true);
    }
    bool played =
        (!debug || start_debugger(&game, port, clicks != NULL)) &&
        (clicks ? play_headless(&game, clicks, screenshot) : play_in_window(&game, screenshot));
    if (played) {
        printf("frames=%u hash=%08x\n", (unsigned)tk_frame(game.world),
               (unsigned)tk_hash(game.world));
    }
    end_debugger();
    adventure_close(&game);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
