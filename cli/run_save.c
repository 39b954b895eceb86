/* --save and --load for `ticklet run`. The save also holds the run's rates. */
#include "cli.h"

/* The version of the run's own state that added the period of settling. */
#define FIRST_WITH_SETTLING 1

static void archive_run(tk_archive *archive, void *state) {
    run_state *run = tk_user(tk_archive_world(archive));
    tk_duration frame = tk_frame_length(run->world);
    (void)state;
    tk_archive_u32(archive, &frame.num);
    tk_archive_u32(archive, &frame.den);
    if (!frame.num || !tk_duration_valid(frame) || frame.num / frame.den > TK_JIFFIES_PER_SECOND) {
        tk_archive_fail(archive, "the save's rate is not one that --rate takes");
    }
    run->saved_frame = frame;
    if (tk_archive_version(archive) >= FIRST_WITH_SETTLING) {
        tk_duration period = tk_settle_period(run->world);
        tk_archive_u32(archive, &period.num);
        tk_archive_u32(archive, &period.den);
        if (period.num && !tk_duration_valid(period)) {
            tk_archive_fail(archive, "the save's period is not one that --settle-every takes");
        }
        run->saved_settle_every = period;
    }
}

static const tk_save_def save_def = {
    .game = "ticklet run", .version = FIRST_WITH_SETTLING, .state = archive_run};

bool save_run(run_state *run) {
    run->has_saved = true;
    return tk_save_file(run->world, &save_def, run->opts->save) == TK_OK;
}

/* While it loads, error messages name the save and not the script. */
bool load_run(run_state *run) {
    const char *script = run->path;
    run->path = run->opts->load;
    bool loaded = tk_load_file(run->world, &save_def, run->path) == TK_OK;
    run->path = script;
    return loaded;
}
