/* Plays a replay: parses the file, gives the world each frame's input, and reports the first frame
 * whose state differs from the recording. */
#include <stdlib.h>

#include "core/base/duration.h"
#include "core/debug/state_visitor.h"
#include "io/file.h"
#include "replay_format.h"

struct tk_replay {
    tk_buffer file;
    tk_replay_info info;
    tk_buffer changes, checks; /* arrays of tk_input_change and tk_replay_check */
    uint32_t hash_version;

    /* The input after the first changes_made changes. */
    tk_frame_input input;
    size_t changes_made;

    tk_state_dump dump, earlier;   /* of the world, at the last two checks */
    const tk_replay_check *dumped; /* the check at which `dump` was taken, or null */
    tk_difference difference;      /* the first one found */
    bool has_difference;
};

static const char replay_open_call[] = "tk_replay_open";

static bool read_replay_head(tk_replay_info *info, tk_reader in, uint32_t version) {
    info->game = tk_fetch_text(&in);
    info->frame.num = tk_fetch_number(&in);
    info->frame.den = tk_fetch_number(&in);
    info->seed = tk_fetch_number(&in);
    info->start = tk_fetch_number(&in);
    info->first_frame = tk_fetch_number(&in);
    info->last_frame = tk_fetch_number(&in);
    info->setup_size = tk_fetch_number(&in);
    info->setup = tk_fetch_bytes(&in, info->setup_size);
    info->input_words = 1;
    if (version >= 2 && in.left) {
        info->settle_every.num = tk_fetch_number(&in);
        info->settle_every.den = tk_fetch_number(&in);
        in.failed |= info->settle_every.num ? tk_duration_fault(info->settle_every) != NULL
                                            : info->settle_every.den || !in.left;
    }
    if (version >= 2 && in.left) {
        info->input_words = tk_fetch_number(&in);
        in.failed |= info->input_words < 2 || info->input_words > TK_MAX_INPUT_WORDS;
    }
    return !in.failed && !in.left && info->first_frame <= info->last_frame && info->frame.num &&
           !tk_duration_fault(info->frame);
}

static uint32_t fetch_later_frame(tk_reader *in, const tk_replay_info *info, uint32_t frame) {
    uint32_t gap = tk_fetch_number(in);
    in->failed |= gap > info->last_frame - frame;
    return frame + gap;
}

/* The caller has reserved room for every change, since none is shorter than three bytes. */
static bool read_replay_input(tk_replay *replay, tk_reader in, uint32_t version) {
    uint32_t lanes = version >= 2 ? TK_LANES_FOR(replay->info.input_words) : TK_LANES;
    tk_input_change change = {.frame = replay->info.first_frame};
    while (in.left && !in.failed) {
        change.frame = fetch_later_frame(&in, &replay->info, change.frame);
        change.lane = tk_fetch_number(&in);
        change.value = tk_fetch_number(&in);
        in.failed |= change.lane >= lanes || change.frame == replay->info.first_frame;
        tk_emit_bytes(&replay->changes, &change, in.failed ? 0 : sizeof change);
    }
    return !in.failed;
}

static tk_status read_replay_checks(tk_replay *replay, tk_reader in) {
    tk_replay_check check = {.frame = replay->info.first_frame};
    replay->hash_version = tk_fetch_number(&in);
    if (replay->hash_version != TK_HASH_VERSION && replay->hash_version != TK_SERIAL_HASH_VERSION) {
        return TK_OK;
    }
    while (in.left) {
        uint32_t before = check.frame;
        check.frame = fetch_later_frame(&in, &replay->info, before);
        check.hash = tk_fetch_word(&in);
        check.kind = tk_fetch_number(&in);
        check.size = check.kind == TK_CHECK_HASH ? 0 : tk_fetch_number(&in);
        check.start = (size_t)(in.at - replay->file.bytes);
        if (!tk_fetch_bytes(&in, check.size) || check.kind > TK_CHECK_RELATIVE ||
            (replay->info.checked && check.frame == before)) {
            return TK_ERR_FORMAT;
        }
        if (!tk_buffer_append(&replay->checks, &check, sizeof check)) {
            return TK_ERR_CAPACITY;
        }
        replay->info.checked = true;
    }
    return TK_OK;
}

/* The highest value that the rules lane has in any frame up to `last`. */
static uint32_t newest_rules(const tk_replay *replay, uint32_t last) {
    const tk_input_change *changes = TK_ITEMS(const tk_input_change, replay->changes);
    size_t count = TK_ITEM_COUNT(tk_input_change, replay->changes);
    uint32_t rules = 0;
    uint32_t newest = 0;
    for (size_t i = 0; i < count && changes[i].frame <= last; i++) {
        rules ^= changes[i].lane == TK_RULES_LANE ? changes[i].value : 0;
        newest = rules > newest ? rules : newest;
    }
    return newest;
}

static bool parse_replay(tk_replay *replay, const char *game, const tk_world_def *listener) {
    char fault[TK_MESSAGE_SIZE];
    tk_reader sections;
    uint32_t version =
        tk_open_file(&TK_REPLAY_FORMAT, replay->file.bytes, replay->file.size, &sections, fault);
    if (!version) {
        tk_refuse_def(listener, TK_E_BAD_REPLAY, fault);
        return false;
    }
    tk_reader input = tk_find_section(sections, "INPT");
    tk_status status = TK_ERR_FORMAT;
    if (input.left / 3 > SIZE_MAX / sizeof(tk_input_change) ||
        !tk_buffer_reserve(&replay->changes, input.left / 3 * sizeof(tk_input_change))) {
        status = TK_ERR_CAPACITY;
    } else if (read_replay_head(&replay->info, tk_find_section(sections, "HEAD"), version) &&
               read_replay_input(replay, input, version)) {
        status = read_replay_checks(replay, tk_find_section(sections, "chck"));
    }
    if (status == TK_ERR_CAPACITY) {
        tk_refuse_def(listener, TK_E_MALLOC, replay_open_call);
    } else if (status != TK_OK) {
        tk_refuse_def(listener, TK_E_BAD_REPLAY, "the replay is damaged: a value is out of range");
    } else if (newest_rules(replay, UINT32_MAX) >= TK_RULES_VERSION) {
        tk_refuse_def(listener, TK_E_BAD_REPLAY, "the replay follows the rules of a newer release");
    } else if (game && !tk_same_text(game, replay->info.game)) {
        tk_refuse_def(listener, TK_E_OTHER_GAME, replay->info.game, game);
    } else {
        return true;
    }
    return false;
}

tk_replay *tk_replay_open(const tk_replay_def *def) {
    tk_world_def listener = {.on_error = def ? def->on_error : NULL};
    if (!def || (!def->path && !def->bytes)) {
        tk_refuse_def(&listener, TK_E_NULL, replay_open_call, def ? "path" : "def");
        return NULL;
    }
    tk_replay *replay = calloc(1, sizeof *replay);
    const char *cause = NULL;
    if (!replay || (!def->path && !tk_buffer_append(&replay->file, def->bytes, def->size))) {
        tk_refuse_def(&listener, TK_E_MALLOC, replay_open_call);
    } else if (def->path && (cause = tk_read_whole_file(def->path, &replay->file, 0)) != NULL) {
        tk_refuse_def(&listener, TK_E_FILE, replay_open_call, "read", def->path, cause);
    } else if (parse_replay(replay, def->game, &listener)) {
        return replay;
    }
    tk_replay_close(replay);
    return NULL;
}

void tk_replay_close(tk_replay *replay) {
    if (replay) {
        tk_buffer_free(&replay->file);
        tk_buffer_free(&replay->changes);
        tk_buffer_free(&replay->checks);
        tk_state_dump_free(&replay->dump);
        tk_state_dump_free(&replay->earlier);
        free(replay);
    }
}

tk_replay_info tk_replay_get(const tk_replay *replay) {
    return replay->info;
}

/* A change holds the bits that flipped, so the same XOR applies it and undoes it. */
static void seek_replay_input(tk_replay *replay, uint32_t frame) {
    const tk_input_change *changes = TK_ITEMS(const tk_input_change, replay->changes);
    size_t count = TK_ITEM_COUNT(tk_input_change, replay->changes);
    size_t made = replay->changes_made;
    for (; made > 0 && changes[made - 1].frame > frame; made--) {
        replay->input.lanes[changes[made - 1].lane] ^= changes[made - 1].value;
    }
    for (; made < count && changes[made].frame <= frame; made++) {
        replay->input.lanes[changes[made].lane] ^= changes[made].value;
    }
    replay->changes_made = made;
}

static const tk_replay_check *find_replay_check(const tk_replay *replay, uint32_t frame) {
    const tk_replay_check *checks = TK_ITEMS(const tk_replay_check, replay->checks);
    size_t low = 0;
    size_t high = TK_ITEM_COUNT(tk_replay_check, replay->checks);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (checks[middle].frame == frame) {
            return &checks[middle];
        }
        *(checks[middle].frame < frame ? &low : &high) = middle + (checks[middle].frame < frame);
    }
    return NULL;
}

static tk_status report_replay_difference(const tk_replay *replay, const tk_world *world,
                                          const tk_replay_check *check) {
    char advice[TK_MESSAGE_SIZE] = "";
    bool follows_a_check = check != TK_ITEMS(const tk_replay_check, replay->checks) &&
                           check[-1].frame + 1 == check->frame;
    if (check->frame == replay->info.first_frame) {
        tk_format(advice, sizeof advice, "; %s",
                  world->rules_behind
                      ? "build the world as it was recorded, after tk_replay_prepare"
                      : "the world was not built as it was for the recording");
    } else if (!follows_a_check || !replay->difference.kind[0]) {
        tk_format(advice, sizeof advice,
                  "; for the first frame and field, record a good playback with focus_frame %u",
                  (unsigned)check->frame);
    }
    return tk_report_difference(world, &replay->difference, "replay", advice);
}

static tk_status check_replay_frame(tk_replay *replay, const tk_world *world) {
    const tk_replay_check *check = find_replay_check(replay, tk_frame(world));
    if (!check || replay->has_difference) {
        return TK_OK;
    }
    bool is_relative =
        check->kind == TK_CHECK_RELATIVE && replay->dumped && replay->dumped + 1 == check;
    tk_state_dump spare = replay->earlier;
    replay->earlier = replay->dump;
    replay->dump = spare;
    const tk_state_dump *earlier = is_relative ? &replay->earlier : NULL;
    bool dumped = (is_relative || check->kind == TK_CHECK_WHOLE) &&
                  tk_state_dump_take(&replay->dump, world, earlier, false);
    bool is_serial = replay->hash_version == TK_SERIAL_HASH_VERSION;
    uint32_t hash = is_serial ? tk_serial_hash(world) : tk_hash(world);
    replay->dumped = dumped ? check : NULL;
    if (hash == check->hash) {
        return TK_OK;
    }
    tk_reader written = {replay->file.bytes + check->start, check->size, false};
    if (!dumped || tk_state_dump_matches(&replay->dump, earlier, written, &replay->difference)) {
        replay->difference =
            (tk_difference){.field = "the hash", .expected = check->hash, .actual = hash};
    }
    replay->difference.frame = check->frame;
    replay->has_difference = true;
    return report_replay_difference(replay, world, check);
}

tk_status tk_replay_prepare(const tk_replay *replay, tk_world *world) {
    if (!tk_require_idle(world, "tk_replay_prepare")) {
        return TK_ERR_STATE;
    }
    if (replay->info.first_frame < replay->info.last_frame) {
        world->rules_behind = tk_rules_behind(newest_rules(replay, replay->info.first_frame + 1));
        world->rules_borrowed = false;
    }
    return TK_OK;
}

tk_status tk_replay_step(tk_replay *replay, tk_world *world) {
    const tk_replay_info *info = &replay->info;
    uint32_t frame = tk_frame(world);
    if (!tk_require_idle(world, "tk_replay_step")) {
        return TK_ERR_STATE;
    }
    if (frame < info->first_frame || frame >= info->last_frame) {
        return tk_refuse(world, TK_E_OUTSIDE_REPLAY, (unsigned)frame, (unsigned)info->first_frame,
                         (unsigned)info->last_frame);
    }
    if (info->input_words > tk_input_word_count(world)) {
        return tk_refuse(world, TK_E_INPUT_WORDS, "tk_replay_step", (size_t)info->input_words,
                         tk_input_word_count(world));
    }
    seek_replay_input(replay, frame + 1);
    world->rules_behind = tk_rules_behind(replay->input.lanes[TK_RULES_LANE]);
    world->rules_borrowed = true;
    tk_status entered = tk_set_frame_input(world, &replay->input);
    tk_status before = frame == info->first_frame ? check_replay_frame(replay, world) : TK_OK;
    world->in_recorded_step = true;
    tk_status stepped = tk_step(world);
    world->in_recorded_step = false;
    tk_status after = check_replay_frame(replay, world);
    return before != TK_OK ? before : after != TK_OK ? after : entered != TK_OK ? entered : stepped;
}

bool tk_replay_over(const tk_replay *replay, const tk_world *world) {
    return tk_frame(world) >= replay->info.last_frame;
}

const tk_difference *tk_replay_difference(const tk_replay *replay) {
    return replay->has_difference ? &replay->difference : NULL;
}
