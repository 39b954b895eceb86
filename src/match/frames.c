/* Runs a match's world through rollback, and collects the hashes of the frames that it confirms. */
#include "frames.h"

#include "replay/rollback_driver.h"
#include "time_sync.h"

/* A spectator leaves this many frames unplayed, to ride out lost packets. It hurries through more.
 */
#define SPECTATOR_SLACK 12
#define MOST_FRAMES_IN_A_STEP 16

/* The index in `fed`. */
#define STAGE_FEED TK_MAX_MATCH_PLAYERS

static const char match_step_call[] = "tk_match_step";

void tk_free_frames(tk_match *match) {
    for (size_t player = 0; player < TK_MAX_MATCH_PLAYERS; player++) {
        tk_stream_free(&match->inputs[player]);
        tk_stream_free(&match->their_hashes[player]);
    }
    tk_stream_free(&match->hashes);
    tk_rollback_destroy(match->rollback);
    match->rollback = NULL;
}

static bool make_streams(tk_match *match, const tk_world *world) {
    uint32_t every = match->terms.hash_every;
    uint32_t first = tk_frame(world);
    uint32_t width = 1 + (uint32_t)tk_input_word_count(world);
    uint32_t history =
        tk_is_hosting(match) && match->def.max_spectators ? match->def.spectator_frames : 0;
    match->verified = every ? first / every : 0;
    bool made = tk_stream_init(&match->hashes, 1, match->verified, every ? history / every : 0);
    for (uint32_t player = 0; player < match->terms.players; player++) {
        made = made && tk_stream_init(&match->inputs[player], width, first, history) &&
               tk_stream_init(&match->their_hashes[player], 1, match->verified, 0);
        match->fed[player] = first;
    }
    match->frame = match->info.confirmed = match->fed[STAGE_FEED] = first;
    return made;
}

bool tk_prepare_frames(tk_match *match, tk_world *world, const char *call) {
    const tk_terms *terms = &match->terms;
    tk_rollback_def def = {.players = (int)terms->players,
                           .stage_input = true,
                           .max_frames = terms->max_frames,
                           .hash_every = terms->hash_every ? terms->hash_every : TK_OFF,
                           .confirmed_effects = match->def.confirmed_effects,
                           .predict = match->def.predict};

    /* A hash comes a round trip after its frame, and each way may take max_frames. */
    bool keeps = terms->hash_every && !tk_is_watching(match);
    match->kept = keeps ? 2 * terms->max_frames + match->def.input_delay + 2 : TK_STREAM_WINDOW;
    match->rollback = tk_rollback_create_keeping(world, &def, keeps ? match->kept : 0, call);
    if (match->rollback && !make_streams(match, world)) {
        tk_free_frames(match);
        tk_refuse(world, TK_E_MALLOC, call);
    }
    return match->rollback != NULL;
}

/* The last frame for which the player's input is known. After a drop, that is every frame. */
static uint32_t input_known_until(const tk_match *match, uint32_t player) {
    uint32_t have = match->inputs[player].have;
    return match->dropped_at[player] == have + 1 ? TK_NO_FRAME : have;
}

uint32_t tk_complete_frame(const tk_match *match) {
    uint32_t complete = match->last_frame;
    for (uint32_t player = 0; player < match->terms.players; player++) {
        complete = tk_earlier(complete, input_known_until(match, player));
    }
    return complete;
}

/* If several players use the stage in one frame, the lowest-numbered has its way. */
static uint32_t stage_input_at(const tk_match *match, uint32_t frame) {
    uint32_t word = 0;
    for (uint32_t player = 0; player < match->terms.players && !word; player++) {
        const tk_stream *input = &match->inputs[player];
        word = frame <= input->have ? tk_stream_at(input, frame)[0] : 0;
    }
    return word;
}

static void feed_player(tk_match *match, uint32_t player, uint32_t frame) {
    const tk_stream *input = &match->inputs[player];
    if (frame <= input->have) {
        tk_rollback_set_input_words(match->rollback, (int)player, frame,
                                    tk_stream_at(input, frame) + 1, input->width - 1);
    } else {
        tk_rollback_set_input(match->rollback, (int)player, frame, match->terms.dropped_input);
    }
}

/* Gives all known input up to the next frame. */
static void feed_rollback(tk_match *match) {
    uint32_t horizon = tk_earlier(match->frame + 1, match->last_frame);
    for (uint32_t player = 0; player < match->terms.players; player++) {
        while (match->fed[player] < tk_earlier(horizon, input_known_until(match, player))) {
            feed_player(match, player, ++match->fed[player]);
        }
    }
    while (match->fed[STAGE_FEED] < tk_earlier(horizon, tk_complete_frame(match))) {
        uint32_t frame = ++match->fed[STAGE_FEED];
        tk_rollback_set_input(match->rollback, TK_ROLLBACK_STAGE, frame,
                              stage_input_at(match, frame));
    }
}

static void note_confirmed_frames(tk_match *match) {
    tk_rollback_info info = tk_rollback_get(match->rollback);
    uint32_t every = match->terms.hash_every;
    match->info.confirmed = info.confirmed;
    match->info.rollbacks = info.rollbacks;
    match->info.frames_run_again = info.frames_run_again;
    while (every && match->hashes.have < info.confirmed / every) {
        uint32_t hash = tk_rollback_hash_at(match->rollback, (match->hashes.have + 1) * every);
        tk_stream_append(&match->hashes, &hash);
    }
    for (tk_observer *observer = match->world->observers; observer; observer = observer->next) {
        if (observer->on_confirmed) {
            observer->on_confirmed(observer, info.confirmed);
        }
    }
}

static uint32_t first_unverified_frame(const tk_match *match) {
    uint64_t frame = ((uint64_t)match->verified + 1) * match->terms.hash_every;
    return frame && frame < TK_NO_FRAME ? (uint32_t)frame : TK_NO_FRAME;
}

static tk_status drive_world(tk_match *match, bool advance) {
    size_t count = 0;
    feed_rollback(match);
    tk_rollback_forget_before(match->rollback, first_unverified_frame(match));
    tk_status status = tk_rollback_drive(match->rollback, advance, match_step_call);
    const tk_effect *effects = tk_rollback_effects(match->rollback, &count);
    match->frame = tk_rollback_frame(match->rollback);
    note_confirmed_frames(match);
    if (count && !tk_buffer_append(&match->effects, effects, count * sizeof *effects)) {
        return tk_refuse(match->world, TK_E_MALLOC, match_step_call);
    }
    return status;
}

/* The next frame must not push out the snapshot of a checkpoint that may yet prove to differ. */
static bool may_outrun_hashes(const tk_match *match) {
    return match->frame < (uint64_t)first_unverified_frame(match) + match->kept;
}

bool tk_spectator_can_go_on(const tk_match *match) {
    return match->frame < tk_complete_frame(match) && may_outrun_hashes(match);
}

static tk_status run_as_spectator(tk_match *match) {
    uint32_t complete = tk_later(tk_complete_frame(match), match->frame);
    uint32_t backlog = complete - match->frame;
    uint32_t frames =
        backlog > SPECTATOR_SLACK ? backlog - SPECTATOR_SLACK : tk_earlier(backlog, 1);
    tk_status status = TK_OK;
    match->info.stalls +=
        !backlog && match->info.state == TK_MATCH_PLAYING && match->frame < match->last_frame;
    frames = tk_earlier(frames, MOST_FRAMES_IN_A_STEP);
    for (; frames && status == TK_OK && tk_spectator_can_go_on(match); frames--) {
        match->info.state = TK_MATCH_PLAYING;
        status = drive_world(match, true);
    }
    return status;
}

/* Input is given for input_delay frames ahead. The frames before the first of those get none. */
static void give_own_input(tk_match *match, uint32_t *record) {
    static const uint32_t none[TK_MAX_RECORD_WORDS] = {0};
    tk_stream *own = &match->inputs[match->me];
    uint32_t frame = match->frame + 1 + match->def.input_delay;
    while (own->have < tk_earlier(frame - 1, match->last_frame)) {
        tk_stream_append(own, none);
    }
    if (own->have < tk_earlier(frame, match->last_frame)) {
        tk_stream_append(own, record);
        record[0] = 0;
    }
}

static bool should_advance(tk_match *match) {
    if (match->frame >= match->last_frame) {
        return false;
    }
    match->waited = tk_should_wait(match);
    if (match->countdown) {
        match->countdown -= !match->waited;
        return false;
    }
    match->info.state = TK_MATCH_PLAYING;
    feed_rollback(match);
    bool stalled = !tk_rollback_ready(match->rollback) || !may_outrun_hashes(match);
    match->info.stalls += stalled;
    match->info.sync_skips += match->waited && !stalled;
    return !stalled && !match->waited;
}

tk_status tk_run_frames(tk_match *match, uint32_t *record) {
    if (tk_is_watching(match)) {
        return run_as_spectator(match);
    }
    bool advance = should_advance(match);
    if (advance) {
        give_own_input(match, record);
    }
    return drive_world(match, advance);
}
