/* Records a replay: each change of input, and checks of the state that playback compares with. */
#include <stdlib.h>

#include "core/debug/state_visitor.h"
#include "io/file.h"
#include "replay_format.h"

/* A whole dump this often lets playback compare fields again soon after a seek. */
#define CHECKS_BETWEEN_WHOLE_DUMPS 600

/* By default a small world is dumped at every frame, within an allowance of bytes that comes to
 * less than 1 MB a minute. Any other is only hashed, and seldom, as a hash can cost four steps.
 * Sizes are counted in values, and never timed, so that every port writes the same file. */
#define SMALL_WORLD_VALUES 4096
#define FIRST_DUMP_BYTES 65536U
#define DUMP_BYTES_PER_JIFFY 42U
#define FRAMES_BETWEEN_HASHES 120

struct tk_recorder {
    tk_observer observer;
    tk_world *world;
    tk_buffer game, setup; /* copies from the def */
    uint32_t check_every;  /* zero to suit the world's size */
    uint32_t focus;
    bool hashes_only;

    bool begun;        /* a step has been recorded */
    const char *fault; /* why it has stopped, or null */
    uint32_t first_frame, last_frame;
    uint32_t confirmed;          /* the last frame that is not a match's guess, or UINT32_MAX */
    uint32_t loads;              /* the world's count of loads at the start */
    uint32_t code_version;       /* likewise */
    tk_time start;               /* tk_now at the first frame */
    tk_frame_input input;        /* of the last frame */
    tk_buffer changes, checks;   /* arrays of tk_input_change and tk_replay_check */
    tk_buffer timelines;         /* the world's live.timeline at each frame, from the first */
    tk_buffer dumps;             /* the checks' encoded dumps, end to end */
    tk_state_dump dump, earlier; /* of the last two checks */
    uint32_t relative_left;      /* how many more dumps may be relative before a whole one */
    tk_buffer file;              /* the finished replay */
};

static void require_recorder_memory(tk_recorder *recorder, bool got) {
    if (!got && !recorder->fault) {
        recorder->fault = "the system ran out of memory";
    }
}

static void record_check(tk_recorder *recorder, bool with_dump) {
    const tk_world *world = recorder->world;
    tk_replay_check check = {
        .frame = tk_frame(world), .hash = tk_hash(world), .start = recorder->dumps.size};
    if (!with_dump) {
        recorder->relative_left = 0;
    } else {
        bool whole = recorder->relative_left == 0;
        tk_state_dump spare = recorder->earlier;
        recorder->earlier = recorder->dump;
        recorder->dump = spare;
        recorder->relative_left =
            (whole ? CHECKS_BETWEEN_WHOLE_DUMPS : recorder->relative_left) - 1;
        require_recorder_memory(
            recorder,
            tk_state_dump_take(&recorder->dump, world, whole ? NULL : &recorder->earlier, false) &&
                tk_state_dump_write(&recorder->dump, &recorder->dumps));
        check.kind = whole ? TK_CHECK_WHOLE : TK_CHECK_RELATIVE;
        check.size = recorder->dumps.size - check.start;
    }
    require_recorder_memory(recorder, tk_buffer_append(&recorder->checks, &check, sizeof check));
}

typedef struct value_counter {
    tk_state_visitor visitor;
    size_t count;
} value_counter;

static void count_field(tk_state_visitor *out, const char *name, uint32_t value) {
    (void)name, (void)value;
    ((value_counter *)out)->count++;
}

static void skip_object(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name) {
    (void)out, (void)kind, (void)slot, (void)name;
}

/* Settles most large worlds without a walk. Bullets have few values, but those are dear digests. */
static bool has_many_records(const tk_world *world) {
    uint64_t values = 64 * (uint64_t)TK_ENTITIES(world)->live +
                      16 * ((uint64_t)TK_TASKS(world)->live + TK_TIMERS(world)->live) +
                      8 * (uint64_t)world->live.bullet_blocks;
    return values > SMALL_WORLD_VALUES;
}

static bool has_dump_bytes(const tk_recorder *recorder, size_t spare) {
    uint64_t jiffies = (tk_time)(tk_now(recorder->world) - recorder->start);
    return recorder->dumps.size + spare <= FIRST_DUMP_BYTES + jiffies * DUMP_BYTES_PER_JIFFY;
}

static bool can_start_dumping(const tk_recorder *recorder) {
    if (has_many_records(recorder->world) || !has_dump_bytes(recorder, FIRST_DUMP_BYTES / 2)) {
        return false;
    }
    value_counter counter = {{.object = skip_object, .field = count_field}, 0};
    tk_visit_world(recorder->world, &counter.visitor);
    return counter.count <= SMALL_WORLD_VALUES;
}

static bool can_go_on_dumping(const tk_recorder *recorder) {
    size_t count = TK_ITEM_COUNT(tk_replay_check, recorder->checks);
    return count && TK_ITEMS(tk_replay_check, recorder->checks)[count - 1].kind != TK_CHECK_HASH &&
           TK_ITEM_COUNT(tk_dumped_field, recorder->dump.fields) <= SMALL_WORLD_VALUES &&
           !has_many_records(recorder->world) && has_dump_bytes(recorder, 0);
}

/* The focus reaches back to the check before it. */
static bool is_in_focus(const tk_recorder *recorder, uint32_t frame) {
    uint32_t every = recorder->check_every == TK_OFF ? 0 : recorder->check_every;
    uint32_t reach = every > FRAMES_BETWEEN_HASHES ? every : FRAMES_BETWEEN_HASHES;
    return recorder->focus && frame <= recorder->focus && recorder->focus - frame <= reach;
}

/* The first frame is checked so that playback can tell if its world was built differently. */
static void check_if_due(tk_recorder *recorder) {
    uint32_t frame = tk_frame(recorder->world);
    uint32_t every = recorder->check_every;
    bool first = frame == recorder->first_frame;
    if (is_in_focus(recorder, frame) || (!every && can_go_on_dumping(recorder))) {
        record_check(recorder, true);
    } else if (!every && (first || frame % FRAMES_BETWEEN_HASHES == 0)) {
        record_check(recorder, can_start_dumping(recorder));
    } else if (every && every != TK_OFF && (first || frame % every == 0)) {
        record_check(recorder, !recorder->hashes_only);
    }
}

/* These two count the entries up to and including `frame`. */
static size_t changes_through(const tk_recorder *recorder, uint32_t frame) {
    size_t count = TK_ITEM_COUNT(tk_input_change, recorder->changes);
    while (count && TK_ITEMS(tk_input_change, recorder->changes)[count - 1].frame > frame) {
        count--;
    }
    return count;
}

static size_t checks_through(const tk_recorder *recorder, uint32_t frame) {
    size_t count =
        frame > recorder->first_frame ? TK_ITEM_COUNT(tk_replay_check, recorder->checks) : 0;
    while (count && TK_ITEMS(tk_replay_check, recorder->checks)[count - 1].frame > frame) {
        count--;
    }
    return count;
}

/* Drops what was recorded after `frame`, for when the world has been rewound. */
static void truncate_recording(tk_recorder *recorder, uint32_t frame) {
    size_t changes = changes_through(recorder, frame);
    size_t checks = checks_through(recorder, frame);
    if (checks < TK_ITEM_COUNT(tk_replay_check, recorder->checks)) {
        recorder->dumps.size = TK_ITEMS(tk_replay_check, recorder->checks)[checks].start;
        recorder->checks.size = checks * sizeof(tk_replay_check);
        recorder->relative_left = 0;
    }
    /* A change holds the bits that flipped, so applying it again undoes it. */
    for (size_t i = changes; i < TK_ITEM_COUNT(tk_input_change, recorder->changes); i++) {
        const tk_input_change *change = &TK_ITEMS(tk_input_change, recorder->changes)[i];
        recorder->input.lanes[change->lane] ^= change->value;
    }
    recorder->changes.size = changes * sizeof(tk_input_change);
}

static const char *fault_in_recording(const tk_recorder *recorder) {
    uint32_t frame = tk_frame(recorder->world);
    if (recorder->fault || !recorder->begun) {
        return recorder->fault;
    }
    if (recorder->loads != recorder->world->loads) {
        return "a save was loaded";
    }
    if (recorder->code_version != recorder->world->live.code_version) {
        return "a script was reloaded or unloaded";
    }
    if (frame < recorder->first_frame || frame > recorder->last_frame) {
        return "the world was restored to a frame outside it";
    }
    uint32_t recorded = TK_ITEMS(uint32_t, recorder->timelines)[frame - recorder->first_frame];
    return recorded == recorder->world->live.timeline
               ? NULL
               : "the world was restored to a snapshot that other input led to";
}

/* Keeps the present frame's timeline, and drops those of later frames. */
static void record_timeline(tk_recorder *recorder) {
    const tk_live *live = &recorder->world->live;
    recorder->timelines.size = (live->frame - recorder->first_frame) * sizeof live->timeline;
    require_recorder_memory(
        recorder, tk_buffer_append(&recorder->timelines, &live->timeline, sizeof live->timeline));
}

static void begin_recording(tk_recorder *recorder) {
    recorder->first_frame = recorder->last_frame = tk_frame(recorder->world);
    recorder->start = tk_now(recorder->world);
    recorder->loads = recorder->world->loads;
    recorder->code_version = recorder->world->live.code_version;
}

static void recorder_before_step(tk_observer *observer) {
    tk_recorder *recorder = (tk_recorder *)observer;
    uint32_t frame = tk_frame(recorder->world);
    tk_frame_input input = tk_frame_input_of(recorder->world);
    recorder->confirmed = UINT32_MAX; /* unless a match runs this step, and says otherwise */
    if (!recorder->begun) {
        begin_recording(recorder);
        record_timeline(recorder);
        recorder->begun = true;
    }
    recorder->fault = fault_in_recording(recorder);
    if (recorder->fault) {
        return;
    }
    truncate_recording(recorder, frame);
    for (uint32_t lane = 0; lane < tk_lane_count(recorder->world); lane++) {
        tk_input_change change = {frame + 1, lane, input.lanes[lane] ^ recorder->input.lanes[lane]};
        require_recorder_memory(recorder,
                                !change.value ||
                                    tk_buffer_append(&recorder->changes, &change, sizeof change));
    }
    recorder->input = input;
    recorder->last_frame = frame + 1;
    if (frame == recorder->first_frame) {
        check_if_due(recorder);
    }
}

static tk_status recorder_after_step(tk_observer *observer) {
    tk_recorder *recorder = (tk_recorder *)observer;
    if (!recorder->fault) {
        record_timeline(recorder);
        check_if_due(recorder);
    }
    return TK_OK;
}

static void recorder_on_confirmed(tk_observer *observer, uint32_t frame) {
    ((tk_recorder *)observer)->confirmed = frame;
}

static uint32_t last_frame_to_write(const tk_recorder *recorder) {
    uint32_t frame = tk_frame(recorder->world);
    frame = frame < recorder->confirmed ? frame : recorder->confirmed;
    return frame > recorder->first_frame ? frame : recorder->first_frame;
}

tk_recorder *tk_recorder_create(tk_world *world, const tk_recorder_def *def) {
    static const char call[] = "tk_recorder_create";
    tk_recorder_def chosen = def ? *def : (tk_recorder_def){0};
    const char *game = chosen.game ? chosen.game : "";
    if (chosen.setup_size && !chosen.setup) {
        tk_refuse(world, TK_E_NULL, call, "setup");
        return NULL;
    }
    tk_recorder *recorder = tk_new_observer(world, sizeof *recorder, call);
    if (!recorder) {
        return NULL;
    }
    recorder->observer = (tk_observer){.before_step = recorder_before_step,
                                       .after_step = recorder_after_step,
                                       .on_confirmed = recorder_on_confirmed};
    recorder->world = world;
    recorder->check_every = !chosen.check_every && chosen.hashes_only ? 1 : chosen.check_every;
    recorder->focus = chosen.focus_frame;
    recorder->hashes_only = chosen.hashes_only;
    tk_add_observer(world, &recorder->observer);
    if (!tk_buffer_append(&recorder->game, game, tk_size_of_text(game)) ||
        !tk_buffer_append(&recorder->setup, chosen.setup, chosen.setup_size)) {
        tk_recorder_destroy(recorder);
        tk_refuse(world, TK_E_MALLOC, call);
        return NULL;
    }
    return recorder;
}

void tk_recorder_destroy(tk_recorder *recorder) {
    if (!recorder ||
        !tk_remove_observer(recorder->world, &recorder->observer, "tk_recorder_destroy")) {
        return;
    }
    tk_buffer *buffers[] = {&recorder->game,     &recorder->setup, &recorder->changes,
                            &recorder->checks,   &recorder->dumps, &recorder->file,
                            &recorder->timelines};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
        tk_buffer_free(buffers[i]);
    }
    tk_state_dump_free(&recorder->dump);
    tk_state_dump_free(&recorder->earlier);
    free(recorder);
}

static void write_replay_head(const tk_recorder *recorder, tk_writer *out) {
    const tk_world *world = recorder->world;
    size_t section = tk_begin_section(out, "HEAD");
    tk_emit_text(out, (const char *)recorder->game.bytes);
    tk_emit_number(out, world->frame.num);
    tk_emit_number(out, world->frame.den);
    tk_emit_number(out, world->seed);
    tk_emit_number(out, recorder->start);
    tk_emit_number(out, recorder->first_frame);
    tk_emit_number(out, last_frame_to_write(recorder));
    tk_emit_number(out, (uint32_t)recorder->setup.size);
    tk_emit_bytes(out, recorder->setup.bytes, recorder->setup.size);
    if (tk_settles_on_period(world) || world->extra_input_words) {
        tk_emit_number(out, world->settle_every.num);
        tk_emit_number(out, world->settle_every.den);
    }
    if (world->extra_input_words) {
        tk_emit_number(out, (uint32_t)tk_input_word_count(world));
    }
    tk_end_section(out, section);
}

static void write_replay_input(const tk_recorder *recorder, tk_writer *out) {
    const tk_input_change *changes = TK_ITEMS(const tk_input_change, recorder->changes);
    size_t count = changes_through(recorder, last_frame_to_write(recorder));
    size_t section = tk_begin_section(out, "INPT");
    for (size_t i = 0; i < count; i++) {
        tk_emit_number(out, changes[i].frame - (i ? changes[i - 1].frame : recorder->first_frame));
        tk_emit_number(out, changes[i].lane);
        tk_emit_number(out, changes[i].value);
    }
    tk_end_section(out, section);
}

static void write_replay_checks(const tk_recorder *recorder, tk_writer *out) {
    const tk_replay_check *checks = TK_ITEMS(const tk_replay_check, recorder->checks);
    size_t count = checks_through(recorder, last_frame_to_write(recorder));
    size_t section = tk_begin_section(out, "chck");
    tk_emit_number(out, TK_HASH_VERSION);
    for (size_t i = 0; i < count; i++) {
        tk_emit_number(out, checks[i].frame - (i ? checks[i - 1].frame : recorder->first_frame));
        tk_emit_word(out, checks[i].hash);
        tk_emit_number(out, checks[i].kind);
        if (checks[i].kind != TK_CHECK_HASH) {
            tk_emit_number(out, (uint32_t)checks[i].size);
            tk_emit_bytes(out, recorder->dumps.bytes + checks[i].start, checks[i].size);
        }
    }
    tk_end_section(out, section);
}

static size_t write_replay(const tk_recorder *recorder, tk_writer *out) {
    tk_begin_file(out, &TK_REPLAY_FORMAT);
    write_replay_head(recorder, out);
    write_replay_input(recorder, out);
    write_replay_checks(recorder, out);
    tk_end_file(out);
    return out->size;
}

static tk_status finish_replay(tk_recorder *recorder, const char *call) {
    tk_world *world = recorder->world;
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (!recorder->begun) {
        begin_recording(recorder);
    }
    const char *fault = fault_in_recording(recorder);
    size_t size = fault ? 0 : write_replay(recorder, &(tk_writer){0});
    if (fault || size > TK_LARGEST_FILE) {
        return tk_refuse(world, TK_E_RECORDING, call, fault ? fault : "it is over 2 GiB");
    }
    recorder->file.size = 0;
    if (!tk_buffer_reserve(&recorder->file, size)) {
        return tk_refuse(world, TK_E_MALLOC, call);
    }
    (void)write_replay(recorder, &recorder->file);
    return TK_OK;
}

const void *tk_recorder_bytes(tk_recorder *recorder, size_t *size) {
    bool finished = finish_replay(recorder, "tk_recorder_bytes") == TK_OK;
    if (size) {
        *size = finished ? recorder->file.size : 0;
    }
    return finished ? recorder->file.bytes : NULL;
}

tk_status tk_recorder_write(tk_recorder *recorder, const char *path) {
    static const char call[] = "tk_recorder_write";
    tk_status status = finish_replay(recorder, call);
    return status == TK_OK ? tk_replace_file(recorder->world, path, &recorder->file, call) : status;
}
