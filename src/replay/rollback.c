/* Rollback for network play: runs ahead on guessed input, and when a guess proves wrong, restores a
 * snapshot and runs the frames again. */
#include "rollback_driver.h"

#include <stdlib.h>

#include "step_observer.h"

#define DEFAULT_ROLLBACK_FRAMES 8
#define DEFAULT_CHECKPOINT_EVERY 60

/* A power of two above TK_MAX_INPUT_LEAD, so that the confirmed frame has an entry too. */
#define INPUT_RING ((size_t)2 * TK_MAX_INPUT_LEAD)

typedef struct rollback_input {
    uint32_t known;   /* a bit for each player whose input is real, and MISPREDICTED */
    uint32_t lanes[]; /* tk_lane_count of them: real, or as they were last guessed */
} rollback_input;

/* A frame that has been run, and is not confirmed or is still kept. */
typedef struct rollback_frame {
    tk_buffer before; /* a snapshot, if it may be gone back to */
    tk_buffer
        effects; /* those given to the host so far; with confirmed_effects, those of its last run */
    uint32_t hash; /* after the frame, if it is a checkpoint */
} rollback_frame;

struct tk_rollback {
    tk_world *world;
    tk_rollback_def def;
    tk_rollback_info info;
    uint32_t kept; /* the length of `frames` */
    bool keeps_checkpoints;
    uint32_t oldest_needed; /* if so, the earliest that it may be asked to return to */
    uint32_t recycled;      /* the last frame whose snapshot's memory has been passed on */
    uint32_t all_known;     /* the value of `known` when every lane in use is real */
    uint32_t frame,
        restores; /* as the world had them last; if they differ, something else moved it */
    uint32_t code_changes, outside_changes; /* likewise */
    uint32_t complete;                      /* the last frame up to which all input is known */
    tk_buffer effects;
    size_t input_size;       /* of a rollback_input with its lanes */
    char *inputs;            /* a ring of INPUT_RING of those, which follows `frames` */
    rollback_frame frames[]; /* a ring */
};

static rollback_input *rollback_input_at(tk_rollback *rollback, uint32_t frame) {
    return (rollback_input *)(void *)(rollback->inputs + frame % INPUT_RING * rollback->input_size);
}

static rollback_frame *rollback_frame_at(tk_rollback *rollback, uint32_t frame) {
    return &rollback->frames[frame % rollback->kept];
}

tk_rollback *tk_rollback_create_keeping(tk_world *world, const tk_rollback_def *def, uint32_t kept,
                                        const char *call) {
    tk_rollback_def chosen = def ? *def : (tk_rollback_def){0};
    chosen.players = chosen.players ? chosen.players : 2;
    chosen.max_frames = chosen.max_frames ? chosen.max_frames : DEFAULT_ROLLBACK_FRAMES;
    chosen.hash_every = chosen.hash_every ? chosen.hash_every : DEFAULT_CHECKPOINT_EVERY;
    if (chosen.players < 1 || chosen.players > TK_PLAYER_COUNT) {
        tk_refuse(world, TK_E_ROLLBACK_PLAYERS, chosen.players, TK_PLAYER_COUNT);
        return NULL;
    }
    if (chosen.max_frames > TK_MAX_ROLLBACK_FRAMES) {
        tk_refuse(world, TK_E_OVER_LIMIT, call, "max_frames", (size_t)chosen.max_frames,
                  (size_t)TK_MAX_ROLLBACK_FRAMES);
        return NULL;
    }
    TK_ASSERT(!kept || kept > chosen.max_frames);
    uint32_t length = kept ? kept : chosen.max_frames + 1;
    size_t own_size = sizeof(tk_rollback) + length * sizeof(rollback_frame);
    size_t lanes_size = tk_lane_count(world) * sizeof(uint32_t);
    size_t input_size = sizeof(rollback_input) + lanes_size;
    tk_rollback *rollback = tk_new_observer(world, own_size + input_size * INPUT_RING, call);
    if (rollback) {
        tk_frame_input input = tk_frame_input_of(world);
        rollback->world = world;
        rollback->input_size = input_size;
        rollback->inputs = (char *)rollback + own_size;
        rollback->def = chosen;
        rollback->kept = length;
        rollback->keeps_checkpoints = kept != 0;
        rollback->all_known = (1U << chosen.players) - 1;
        rollback->all_known |= chosen.stage_input ? 1U << TK_STAGE_LANE : 0;
        rollback->frame = rollback->complete = rollback->info.confirmed = tk_frame(world);
        rollback->recycled = rollback->oldest_needed = rollback->frame;
        rollback->restores = world->restores;
        rollback->code_changes = world->code_changes;
        rollback->outside_changes = world->outside_changes;
        tk_copy(rollback_input_at(rollback, rollback->frame)->lanes, input.lanes, lanes_size);
    }
    return rollback;
}

tk_rollback *tk_rollback_create(tk_world *world, const tk_rollback_def *def) {
    return tk_rollback_create_keeping(world, def, 0, "tk_rollback_create");
}

void tk_rollback_destroy(tk_rollback *rollback) {
    if (!rollback) {
        return;
    }
    for (uint32_t i = 0; i < rollback->kept; i++) {
        tk_buffer_free(&rollback->frames[i].before);
        tk_buffer_free(&rollback->frames[i].effects);
    }
    tk_buffer_free(&rollback->effects);
    free(rollback);
}

/* This bit of `known` is set if the frame was run with a guess that has since proved wrong. */
#define MISPREDICTED (1U << TK_LANES)

static bool all_input_known(tk_rollback *rollback, uint32_t frame) {
    return (rollback_input_at(rollback, frame)->known & ~MISPREDICTED) == rollback->all_known;
}

static size_t words_of_player(const tk_rollback *rollback, int player) {
    return player == TK_ROLLBACK_STAGE ? 1 : tk_input_word_count(rollback->world);
}

static tk_status give_input(tk_rollback *rollback, int player, uint32_t frame,
                            const uint32_t *words, size_t count, const char *call) {
    tk_world *world = rollback->world;
    uint32_t confirmed = rollback->info.confirmed;
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (player < 0 || player >= TK_LANES || !(rollback->all_known >> player & 1)) {
        return tk_refuse(world, TK_E_PLAYER, player, rollback->def.players - 1);
    }
    size_t most = words_of_player(rollback, player);
    if (count > most) {
        return player == TK_ROLLBACK_STAGE
                   ? tk_refuse(world, TK_E_OVER_LIMIT, call, "the stage's count", count, most)
                   : tk_refuse(world, TK_E_INPUT_WORDS, call, count, most);
    }
    if (frame <= confirmed) {
        return TK_OK;
    }
    if (frame - confirmed > TK_MAX_INPUT_LEAD) {
        return tk_refuse(world, TK_E_INPUT_LEAD, (unsigned)frame, TK_MAX_INPUT_LEAD,
                         (unsigned)confirmed);
    }
    rollback_input *entry = rollback_input_at(rollback, frame);
    for (size_t word = 0; word < most; word++) {
        uint32_t *lane = &entry->lanes[tk_lane_of(player, word)];
        uint32_t value = word < count ? words[word] : 0;
        if (*lane != value) {
            if (entry->known >> player & 1) {
                return tk_refuse(world, TK_E_INPUT_CHANGED, player, (unsigned)frame);
            }
            entry->known |= frame <= rollback->frame ? MISPREDICTED : 0;
            *lane = value;
        }
    }
    entry->known |= 1U << player;
    while (all_input_known(rollback, rollback->complete + 1)) {
        rollback->complete++;
    }
    return TK_OK;
}

tk_status tk_rollback_set_input(tk_rollback *rollback, int player, uint32_t frame,
                                uint32_t buttons) {
    return give_input(rollback, player, frame, &buttons, 1, "tk_rollback_set_input");
}

tk_status tk_rollback_set_input_words(tk_rollback *rollback, int player, uint32_t frame,
                                      const uint32_t *words, size_t count) {
    static const char call[] = "tk_rollback_set_input_words";
    return count && !words ? tk_refuse(rollback->world, TK_E_NULL, call, "words")
                           : give_input(rollback, player, frame, words, count, call);
}

bool tk_rollback_ready(const tk_rollback *rollback) {
    return rollback->frame < rollback->complete + rollback->def.max_frames;
}

static void guess_missing_input(tk_rollback *rollback, uint32_t frame) {
    const rollback_input *earlier = rollback_input_at(rollback, frame - 1);
    rollback_input *entry = rollback_input_at(rollback, frame);
    entry->known &= ~MISPREDICTED;
    for (int lane = 0; lane < TK_LANES; lane++) {
        uint32_t guess = lane == TK_STAGE_LANE ? 0 : earlier->lanes[lane];
        if (entry->known >> lane & 1) {
            continue;
        }
        if (lane < rollback->def.players && rollback->def.predict) {
            guess = rollback->def.predict(rollback->world, lane, guess);
        }
        entry->lanes[lane] = guess;
        for (size_t word = 1; word < words_of_player(rollback, lane); word++) {
            entry->lanes[tk_lane_of(lane, word)] = earlier->lanes[tk_lane_of(lane, word)];
        }
    }
}

/* The values of the library's own effects, such as a save's slot, always count. */
static bool same_effect(const tk_effect *a, const tk_effect *b, bool any_value) {
    return a->at == b->at && a->kind == b->kind &&
           (a->value == b->value || (any_value && a->kind >= 0));
}

/* Drops each of `effects`, from index `from` on, that matches one of `given`. A match moves to the
 * front of `given`, among the `matched`, so that none is used twice. */
static void drop_given_effects(tk_buffer *effects, size_t from, tk_buffer *given, size_t *matched,
                               bool any_value) {
    tk_effect *fresh = TK_ITEMS(tk_effect, *effects);
    tk_effect *old = TK_ITEMS(tk_effect, *given);
    size_t kept = from;
    for (size_t i = from; i < TK_ITEM_COUNT(tk_effect, *effects); i++) {
        size_t match = *matched;
        while (match < TK_ITEM_COUNT(tk_effect, *given) &&
               !same_effect(&old[match], &fresh[i], any_value)) {
            match++;
        }
        if (match == TK_ITEM_COUNT(tk_effect, *given)) {
            fresh[kept++] = fresh[i];
        } else {
            tk_effect found = old[match];
            old[match] = old[*matched];
            old[(*matched)++] = found;
        }
    }
    effects->size = kept * sizeof *fresh;
}

/* Gives the host the effects that no earlier run of this frame gave. Those that are unchanged are
 * matched first, so that what is left over is the effect that is really new. */
static bool hand_out_new_effects(tk_rollback *rollback, tk_buffer *given) {
    tk_buffer *out = &rollback->effects;
    size_t count = 0;
    const tk_effect *effects = tk_effects(rollback->world, &count);
    size_t from = TK_ITEM_COUNT(tk_effect, *out);
    size_t matched = 0;
    if (!count) {
        return true;
    }
    if (!tk_buffer_reserve(given, count * sizeof *effects) ||
        !tk_buffer_append(out, effects, count * sizeof *effects)) {
        return false;
    }
    drop_given_effects(out, from, given, &matched, false);
    drop_given_effects(out, from, given, &matched, true);
    return tk_buffer_append(given, TK_ITEMS(tk_effect, *out) + from,
                            out->size - from * sizeof *effects);
}

static bool collect_effects(tk_rollback *rollback, rollback_frame *frame) {
    if (!rollback->def.confirmed_effects) {
        return hand_out_new_effects(rollback, &frame->effects);
    }
    size_t count = 0;
    const tk_effect *effects = tk_effects(rollback->world, &count);
    frame->effects.size = 0;
    return tk_buffer_append(&frame->effects, effects, count * sizeof *effects);
}

static bool is_checkpoint(const tk_rollback *rollback, uint32_t frame) {
    return rollback->def.hash_every != TK_OFF && frame % rollback->def.hash_every == 0;
}

static tk_status first_failure(tk_status earlier, tk_status later) {
    return earlier != TK_OK ? earlier : later;
}

/* Takes over the memory of a snapshot that is no longer needed. So there are only as many as the
 * network's delay calls for, and they stay in the cache. */
static tk_status snapshot_before(tk_rollback *rollback, uint32_t number, const char *call) {
    tk_buffer *own = &rollback_frame_at(rollback, number)->before;
    uint32_t spent = rollback->info.confirmed;
    if (rollback->keeps_checkpoints && rollback->oldest_needed < spent) {
        spent = rollback->oldest_needed;
    }

    /* The places of still older frames have gone to newer ones. */
    if (rollback->frame + 1 - rollback->recycled > rollback->kept) {
        rollback->recycled = rollback->frame + 1 - rollback->kept;
    }
    while (!own->bytes && rollback->recycled < spent) {
        tk_buffer *spare = &rollback_frame_at(rollback, ++rollback->recycled)->before;
        *own = *spare;
        *spare = (tk_buffer){0};
    }
    return tk_buffer_snapshot(own, rollback->world, call);
}

/* If the snapshot fails, the frame is not run. */
static tk_status run_rollback_frame(tk_rollback *rollback, const char *call) {
    tk_world *world = rollback->world;
    uint32_t number = tk_frame(world) + 1;
    rollback_frame *frame = rollback_frame_at(rollback, number);
    bool may_return = number > rollback->complete ||
                      (rollback->keeps_checkpoints && is_checkpoint(rollback, number - 1));
    tk_status status = may_return ? snapshot_before(rollback, number, call) : TK_OK;
    if (status != TK_OK) {
        return status;
    }
    guess_missing_input(rollback, number);
    tk_frame_input input = tk_frame_input_from(world, rollback_input_at(rollback, number)->lanes);
    if (!rollback->def.stage_input) {
        input.lanes[TK_STAGE_LANE] = tk_stage_input(world);
    }
    status = tk_set_frame_input(world, &input);
    status =
        first_failure(status, number <= rollback->frame ? tk_step_again(world) : tk_step(world));
    frame->hash = is_checkpoint(rollback, number) ? tk_hash(world) : 0;
    return collect_effects(rollback, frame) ? status : tk_refuse(world, TK_E_MALLOC, call);
}

static tk_status correct_guesses(tk_rollback *rollback, const char *call) {
    tk_world *world = rollback->world;
    uint32_t wrong = rollback->info.confirmed + 1;
    while (wrong <= rollback->frame &&
           !(rollback_input_at(rollback, wrong)->known & MISPREDICTED)) {
        wrong++;
    }
    if (wrong > rollback->frame) {
        return TK_OK;
    }
    const tk_buffer *snapshot = &rollback_frame_at(rollback, wrong)->before;
    tk_status status = tk_restore(world, snapshot->bytes, snapshot->size);
    rollback->restores = world->restores;
    rollback->info.rollbacks++;
    for (; wrong <= rollback->frame && tk_frame(world) + 1 == wrong; wrong++) {
        status = first_failure(status, run_rollback_frame(rollback, call));
        rollback->info.frames_run_again++;
    }
    return status;
}

static tk_status confirm_frames(tk_rollback *rollback, const char *call) {
    tk_rollback_info *info = &rollback->info;
    while (info->confirmed < rollback->complete && info->confirmed < tk_frame(rollback->world)) {
        rollback_frame *frame = rollback_frame_at(rollback, info->confirmed + 1);
        if (rollback->def.confirmed_effects &&
            !tk_buffer_append(&rollback->effects, frame->effects.bytes, frame->effects.size)) {
            return tk_refuse(rollback->world, TK_E_MALLOC, call);
        }
        frame->effects.size = 0;
        rollback_input_at(rollback, ++info->confirmed)->known = 0;
        if (is_checkpoint(rollback, info->confirmed)) {
            info->checkpoint = info->confirmed;
            info->hash = frame->hash;
        }
    }
    return TK_OK;
}

tk_status tk_rollback_drive(tk_rollback *rollback, bool advance, const char *call) {
    tk_world *world = rollback->world;
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    rollback->effects.size = 0;
    if (tk_frame(world) != rollback->frame || world->restores != rollback->restores ||
        world->code_changes != rollback->code_changes) {
        return tk_refuse(world, TK_E_WORLD_MOVED, call);
    }
    if (world->outside_changes != rollback->outside_changes) {
        return tk_refuse(world, TK_E_LATE_OUTSIDE, call);
    }
    if (advance && !tk_rollback_ready(rollback)) {
        return tk_refuse(world, TK_E_STALLED, (unsigned)rollback->complete + 1);
    }
    tk_status status = correct_guesses(rollback, call);
    status = first_failure(status, confirm_frames(rollback, call));
    if (advance && tk_frame(world) == rollback->frame) {
        status = first_failure(status, run_rollback_frame(rollback, call));
        rollback->frame = tk_frame(world);
        status = first_failure(status, confirm_frames(rollback, call));
    }
    return status;
}

tk_status tk_rollback_step(tk_rollback *rollback) {
    return tk_rollback_drive(rollback, true, "tk_rollback_step");
}

tk_status tk_rollback_settle(tk_rollback *rollback) {
    return tk_rollback_drive(rollback, false, "tk_rollback_settle");
}

uint32_t tk_rollback_frame(const tk_rollback *rollback) {
    return rollback->frame;
}

uint32_t tk_rollback_hash_at(tk_rollback *rollback, uint32_t frame) {
    TK_ASSERT(is_checkpoint(rollback, frame) && rollback->frame - frame < rollback->kept);
    return rollback_frame_at(rollback, frame)->hash;
}

void tk_rollback_forget_before(tk_rollback *rollback, uint32_t frame) {
    rollback->oldest_needed = frame;
}

tk_status tk_rollback_return_to(tk_rollback *rollback, uint32_t frame) {
    TK_ASSERT(frame <= rollback->info.confirmed && rollback->frame - frame <= rollback->kept);
    if (frame == rollback->frame) {
        return TK_OK;
    }
    const tk_buffer *snapshot = &rollback_frame_at(rollback, frame + 1)->before;
    tk_status status = tk_restore(rollback->world, snapshot->bytes, snapshot->size);
    if (status == TK_OK) {
        rollback->restores = rollback->world->restores;
        rollback->frame = rollback->info.confirmed = frame;
    }
    return status;
}

const tk_effect *tk_rollback_effects(const tk_rollback *rollback, size_t *count) {
    if (count) {
        *count = TK_ITEM_COUNT(tk_effect, rollback->effects);
    }
    return TK_ITEMS(const tk_effect, rollback->effects);
}

tk_rollback_info tk_rollback_get(const tk_rollback *rollback) {
    return rollback->info;
}
