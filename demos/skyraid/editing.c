/* Live reload and the debugger, in the builds that have them. */
#include "editing.h"

#include <stdio.h>

#include <ticklet/debugger.h>

#include "finale/finale.h"

#ifndef __EMSCRIPTEN__ /* a page has no files to edit, and is smaller without the compiler */
enum { FRAMES_PER_POLL = 10 };

static tk_watcher *watcher;

static bool start_watcher(const char *path) {
    tk_script_def def = sky_finale_script_def();
    watcher = tk_watcher_create(
        &(tk_compile_def){.path = path, .modules = def.modules, .module_count = def.module_count});
    return watcher != NULL;
}

static void poll_watcher(tk_world *world) {
    const sky_finale *finale = tk_user(world);
    tk_script_def def = sky_finale_script_def();
    if (watcher && sky_in_finale(world) && tk_frame(world) % FRAMES_PER_POLL == 0 &&
        tk_watcher_reload(watcher, finale->script, &def)) {
        puts("Reloaded");
    }
}
#else
static bool start_watcher(const char *path) {
    (void)path;
    fputs("skyraid: this build cannot watch files\n", stderr);
    return false;
}
#endif

#ifdef TICKLET_HAS_DEBUGGER
static tk_debugger *debugger;

static bool start_debugger(tk_world *world, const sky_editing *chosen) {
    if (chosen->port > UINT16_MAX) {
        fputs("skyraid: --debug-port takes a number from 0 to 65535\n", stderr);
        return false;
    }
    debugger = tk_debugger_create(world, &(tk_debugger_def){.port = (uint16_t)chosen->port,
                                                            .program = MOTH_SOURCE,
                                                            .wait_for_editor = chosen->waits});
    if (debugger) {
        printf("An editor can attach at 127.0.0.1:%u\n", (unsigned)tk_debugger_port(debugger));
        fflush(stdout);
    }
    return debugger != NULL;
}
#else
static bool start_debugger(tk_world *world, const sky_editing *chosen) {
    (void)world, (void)chosen;
    fputs("skyraid: this build has no debugger, which needs the Jansson library\n", stderr);
    return false;
}
#endif

static void poll_tools(tk_world *world) {
    (void)world;
#ifndef __EMSCRIPTEN__
    poll_watcher(world);
#endif
#ifdef TICKLET_HAS_DEBUGGER
    tk_debugger_poll(debugger);
#endif
}

bool sky_begin_editing(sky_playthrough *playthrough, const sky_editing *chosen) {
    playthrough->before_step = poll_tools;
    return (!chosen->path || start_watcher(chosen->path)) &&
           (!chosen->debug || start_debugger(playthrough->world, chosen));
}

void sky_end_editing(void) {
#ifndef __EMSCRIPTEN__
    tk_watcher_destroy(watcher);
#endif
#ifdef TICKLET_HAS_DEBUGGER
    tk_debugger_destroy(debugger);
#endif
}
