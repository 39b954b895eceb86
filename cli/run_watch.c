/* --watch for `ticklet run`: keeps to the wall clock, and reloads the script when it is saved. */
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#endif
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <poll.h>
#endif

#include "cli.h"

#define POLL_PERIOD_MS 100

#ifdef _WIN32
static uint64_t wall_clock_ms(void) {
    return GetTickCount64();
}

static void sleep_ms(uint64_t ms) {
    Sleep((DWORD)ms);
}

/* A pipe cannot be waited for, so a read of one blocks until there is an answer. */
static bool input_comes_within(int ms) {
    return WaitForSingleObject(GetStdHandle(STD_INPUT_HANDLE), (DWORD)ms) != WAIT_TIMEOUT;
}
#else
static uint64_t wall_clock_ms(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void sleep_ms(uint64_t ms) {
    (void)poll(NULL, 0, (int)ms);
}

static bool input_comes_within(int ms) {
    return poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, ms) != 0;
}
#endif

static bool reload_if_saved(run_state *run) {
    bool had_failed = run->failed;
    (void)fflush(stdout);
    run->watch.polled_ms = wall_clock_ms();
    bool reloaded = tk_watcher_reload(run->watch.watcher, run->script, &run->script_def);
    run->failed = had_failed; /* a refused edit is no fault of the run */
    if (reloaded) {
        (void)fprintf(stderr, "%s: reloaded\n", run->path);
    }
    return reloaded;
}

void pace_and_reload(run_state *run) {
    watch_state *watch = &run->watch;
    tk_duration frame = tk_frame_length(run->world);
    uint64_t now = wall_clock_ms();
    watch->due_ms += 1000.0 * frame.num / frame.den / TK_JIFFIES_PER_SECOND;
    if (watch->due_ms > (double)now) {
        (void)fflush(stdout);
        sleep_ms((uint64_t)watch->due_ms - now);
    } else if (watch->due_ms < (double)(now - POLL_PERIOD_MS)) {
        watch->due_ms = (double)now; /* time spent at a prompt is not made up */
    }
    if (now - watch->polled_ms >= POLL_PERIOD_MS) {
        (void)reload_if_saved(run);
    }
}

bool await_input_or_reload(run_state *run) {
    while (run->watch.watcher && !input_comes_within(POLL_PERIOD_MS)) {
        if (reload_if_saved(run)) {
            return false;
        }
    }
    return true;
}

static tk_bytecode await_edit(tk_watcher *watcher, const char *path) {
    tk_bytecode bytecode = {0};
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s: waiting for an edit, to run it again; Ctrl+C ends\n", path);
    while (!bytecode.bytes) {
        sleep_ms(POLL_PERIOD_MS);
        bytecode = tk_watcher_poll(watcher);
    }
    return bytecode;
}

int watch_command(const options *opts) {
    tk_watcher *watcher = tk_watcher_create(&(tk_compile_def){.path = opts->files[0],
                                                              .modules = cli_modules,
                                                              .module_count = cli_module_count,
                                                              .needs_main = !opts->start});
    (void)setvbuf(stdin, NULL, _IONBF, 0); /* or answers would hide from input_comes_within */
    tk_bytecode bytecode = tk_watcher_poll(watcher);
    int status = run_bytecode(opts, bytecode, watcher);
    while (watcher && !opts->has_frames && !ferror(stdout)) {
        status = run_bytecode(opts, await_edit(watcher, opts->files[0]), watcher);
    }
    tk_watcher_destroy(watcher);
    return status;
}
