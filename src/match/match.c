/* A match's life: creating it, the order of its step, ending it, and its figures. */
#include <stdlib.h>
#include <string.h>

#include <ticklet/cutscene.h>

#include "desync.h"
#include "drop.h"
#include "ending.h"
#include "frames.h"
#include "handshake.h"
#include "peer_link.h"
#include "replay/rollback_driver.h"
#include "time_sync.h"
#include "traffic.h"

#define DEFAULT_FRAMES_PER_LEG 24 /* enough for 200 ms, with jitter and heavy loss */
#define DEFAULT_TIMEOUT_MS 5000
#define DEFAULT_SPECTATORS 8
#define DEFAULT_SPECTATOR_FRAMES 216000

#define TK_E_MATCH_ROLE TK_ERR_ARGUMENT, "tk_match_create: role is %d, which is no tk_match_role"
#define TK_E_HOST_PEER                                                                             \
    TK_ERR_ARGUMENT,                                                                               \
        "tk_match_create: host_peer is set, so role must be TK_ROLE_GUEST or TK_ROLE_SPECTATOR"
#define TK_E_MATCH_PLAYERS TK_ERR_ARGUMENT, "tk_match_create: players is %d; it must be 2 to %d"
#define TK_E_NOT_NEEDED                                                                            \
    TK_ERR_STATE, "tk_match_set_world: the match's state is not TK_MATCH_NEEDS_WORLD"
#define TK_E_NO_WORLD TK_ERR_STATE, "tk_match_end: the match has no world yet"
#define TK_E_NOT_JOINING                                                                           \
    TK_ERR_STATE, "tk_match_add_peer: only a match with the role TK_ROLE_GUEST can add a peer"
#define TK_E_PEERS_FULL TK_ERR_CAPACITY, "tk_match_add_peer: the limit is %d peers"

static uint32_t default_or_off(uint32_t value, uint32_t usual) {
    return value == TK_OFF ? 0 : value ? value : usual;
}

static tk_match_def fill_in_match_def(const tk_match_def *given) {
    tk_match_def def = given ? *given : (tk_match_def){0};
    if (def.role != TK_ROLE_HOST) {
        def = (tk_match_def){def.role,       def.game,
                             def.host_peer,  def.input_delay,
                             def.timeout_ms, def.confirmed_effects,
                             def.predict,    .on_error = def.on_error};
    }
    def.game = def.game ? def.game : "";
    def.timeout_ms = def.timeout_ms ? def.timeout_ms : DEFAULT_TIMEOUT_MS;
    def.players = def.players ? def.players : 2;
    def.max_frames =
        def.max_frames ? def.max_frames : DEFAULT_FRAMES_PER_LEG * (def.players > 2 ? 2U : 1U);
    def.hash_every = default_or_off(def.hash_every, 1);
    def.max_spectators = default_or_off(def.max_spectators, DEFAULT_SPECTATORS);
    def.spectator_frames = default_or_off(def.spectator_frames, DEFAULT_SPECTATOR_FRAMES);
    return def;
}

static bool check_match_def(const tk_match_def *def, const tk_world_def *listener,
                            const char *call) {
    const struct {
        const char *name;
        size_t value, most;
    } limits[] = {{"the length of game", strlen(def->game), TK_MAX_GAME_NAME},
                  {"input_delay", def->input_delay, TK_MAX_INPUT_DELAY},
                  {"timeout_ms", def->timeout_ms, TK_MAX_MATCH_TIMEOUT},
                  {"setup_size", def->setup_size, TK_MAX_MATCH_SETUP},
                  {"max_frames", def->max_frames, TK_MAX_ROLLBACK_FRAMES},
                  {"max_spectators", def->max_spectators, TK_MAX_SPECTATORS},
                  {"spectator_frames", def->spectator_frames, TK_MAX_SPECTATOR_FRAMES}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        if (limits[i].value > limits[i].most) {
            tk_refuse_def(listener, TK_E_OVER_LIMIT, call, limits[i].name, limits[i].value,
                          limits[i].most);
            return false;
        }
    }
    if ((unsigned)def->role > TK_ROLE_SPECTATOR) {
        tk_refuse_def(listener, TK_E_MATCH_ROLE, (int)def->role);
    } else if (def->role == TK_ROLE_HOST && def->host_peer) {
        tk_refuse_def(listener, TK_E_HOST_PEER);
    } else if (def->players < 2 || def->players > TK_MAX_MATCH_PLAYERS) {
        tk_refuse_def(listener, TK_E_MATCH_PLAYERS, def->players, TK_MAX_MATCH_PLAYERS);
    } else if (def->setup_size && !def->setup) {
        tk_refuse_def(listener, TK_E_NULL, call, "setup");
    } else {
        return true;
    }
    return false;
}

/* Tells this match's packets from those of any other between the same peers. Never zero. */
static uint32_t new_match_nonce(void) {
    uint32_t nonce[2];
    tk_port_nonce(nonce);
    return tk_hash_mix(tk_hash_mix(0, nonce[0]), nonce[1]) | 1;
}

static void begin_hosting(tk_match *match) {
    const tk_match_def *def = &match->def;
    match->id = new_match_nonce();
    match->info.state = TK_MATCH_NEEDS_WORLD;
    match->terms = (tk_terms){.players = (uint32_t)def->players,
                              .seed = def->seed,
                              .max_frames = def->max_frames,
                              .dropped_input = def->dropped_input,
                              .hash_every = def->hash_every,
                              .setup_size = (uint32_t)def->setup_size,
                              .setup = match->setup};
    if (def->setup_size) {
        memcpy(match->setup, def->setup, def->setup_size);
    }
}

tk_match *tk_match_create(const tk_match_def *def) {
    static const char call[] = "tk_match_create";
    tk_match_def chosen = fill_in_match_def(def);
    tk_world_def listener = {.on_error = chosen.on_error};
    if (!check_match_def(&chosen, &listener, call)) {
        return NULL;
    }
    tk_match *match = calloc(1, sizeof *match);
    uint8_t *setup = calloc(1, TK_MAX_MATCH_SETUP);
    if (!match || !setup) {
        free(match);
        free(setup);
        tk_refuse_def(&listener, TK_E_MALLOC, call);
        return NULL;
    }
    match->def = chosen;
    match->setup = setup;
    match->last_frame = TK_NO_FRAME;
    tk_copy_printable(match->game, sizeof match->game, chosen.game);
    if (tk_is_hosting(match)) {
        begin_hosting(match);
    } else {
        match->me = TK_UNKNOWN_PLAYER;
        tk_link_open(match, chosen.host_peer, new_match_nonce(), 0);
    }
    return match;
}

void tk_match_destroy(tk_match *match) {
    if (match) {
        tk_free_frames(match);
        tk_buffer_free(&match->effects);
        tk_buffer_free(&match->inquiry.encoded);
        tk_state_dump_free(&match->inquiry.dump);
        free(match->setup);
        free(match);
    }
}

tk_status tk_match_set_world(tk_match *match, tk_world *world) {
    static const char call[] = "tk_match_set_world";
    if (!world) {
        return tk_match_refuse(match, TK_E_NULL, call, "world");
    }
    if (match->info.state != TK_MATCH_NEEDS_WORLD) {
        return tk_refuse(world, TK_E_NOT_NEEDED);
    }
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (!tk_prepare_frames(match, world, call)) {
        return TK_ERR_CAPACITY;
    }
    tk_note_facts(match, world);
    match->world = world;
    match->frames_per_ms = TK_WHOLE_FRAME * TK_JIFFIES_PER_SECOND * world->frame.den /
                           ((int64_t)1000 * world->frame.num);
    match->info.state = TK_MATCH_WAITING;
    match->clock_runs = false; /* building the world may have taken longer than a time-out */
    return TK_OK;
}

static void set_match_clock(tk_match *match, uint32_t now_ms) {
    match->now_ms = now_ms;
    if (!match->clock_runs) {
        match->clock_runs = true;
        match->sent_ms = now_ms - TK_LONGEST_TRIP_MS;
        match->links[0].heard_ms = now_ms;
    }
}

/* A follower goes once its leader says that all are done. The leader stays until all have gone,
 * since they may not have heard that yet. */
static bool may_finish(const tk_match *match) {
    const tk_peer_link *leader = tk_link_of_player(match, tk_leader(match));
    if (!tk_is_leading(match)) {
        return !leader || leader->done || match->stops_watching;
    }
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        if (link->player != TK_UNKNOWN_PLAYER && !tk_link_is_silent(match, link)) {
            return false;
        }
    }
    return true;
}

static void conclude_finished(tk_match *match) {
    tk_match_conclude(match, TK_ENDING_FINISHED, "the match has finished at frame %u",
                      (unsigned)match->frame);
}

static tk_status review_ending(tk_match *match) {
    tk_status status = TK_OK;
    bool at_end = match->info.confirmed == match->last_frame;
    bool host_lost = tk_is_watching(match) && match->links[0].state != TK_LINK_OPEN;
    bool verified = match->verified == match->hashes.have || host_lost;
    if (at_end && verified && !match->done && match->inquiry.stage == TK_INQUIRY_NONE) {
        status = tk_rollback_return_to(match->rollback, match->last_frame);
        match->frame = match->last_frame;
        match->done = true;
    }
    if (match->done && may_finish(match)) {
        conclude_finished(match);
    } else if (host_lost && !tk_spectator_can_go_on(match)) {
        tk_match_conclude(match, TK_ENDING_NO_HOST, "the host has gone");
    }
    return status;
}

/* The stage's input must reach every world at the same frame, so it is taken out of this one. If
 * no frame takes it now it is put back, and the game's next calls add to it. */
static tk_status play_step(tk_match *match, const uint32_t *input, size_t count) {
    uint32_t record[TK_MAX_RECORD_WORDS] = {tk_stage_input(match->world)};
    tk_status status = TK_OK;
    if (count) {
        memcpy(record + 1, input, count * sizeof *input);
    }
    tk_set_stage_input(match->world, 0);
    if (tk_world_may_run(match) && !match->done) {
        status = tk_run_frames(match, record);
    }
    tk_review_hashes(match);
    tk_status ended = review_ending(match);
    if (tk_world_may_run(match) && !tk_is_watching(match) && match->frame < match->last_frame) {
        tk_set_stage_input(match->world, record[0]);
    }
    return status != TK_OK ? status : ended;
}

tk_status tk_match_step(tk_match *match, const uint32_t *input, size_t count, uint32_t now_ms) {
    static const char call[] = "tk_match_step";
    tk_world *world = match->world;
    if (count && !input) {
        return tk_match_refuse(match, TK_E_NULL, call, "input");
    }
    if (world && count > tk_input_word_count(world)) {
        return tk_refuse(world, TK_E_INPUT_WORDS, call, count, tk_input_word_count(world));
    }
    if (world && !tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    uint32_t frame = match->frame;
    tk_status status = TK_OK;
    match->effects.size = 0;
    set_match_clock(match, now_ms);
    if (!tk_is_over(match) && match->info.state != TK_MATCH_NEEDS_WORLD) {
        tk_review_drops(match);
        tk_start_when_ready(match);
    }
    if (!tk_is_over(match) && match->started) {
        status = play_step(match, input, count);
    }
    match->info.frames_run = tk_later(match->frame, frame) - frame;
    tk_plan_packets(match, match->frame != frame);
    return match->info.ending > TK_ENDING_LEFT ? tk_match_report_ending(match) : status;
}

const tk_effect *tk_match_effects(const tk_match *match, size_t *count) {
    if (count) {
        *count = TK_ITEM_COUNT(tk_effect, match->effects);
    }
    return TK_ITEMS(const tk_effect, match->effects);
}

/* Nobody can have confirmed a frame for which this player has given no input. */
tk_status tk_match_end(tk_match *match, uint32_t frame) {
    if (!match->world) {
        return tk_match_refuse(match, TK_E_NO_WORLD);
    }
    uint32_t given = match->me < TK_SPECTATOR ? match->inputs[match->me].have : match->frame;
    if (tk_later(frame, given) < match->last_frame) {
        match->last_frame = tk_later(frame, given);
        match->stops_watching = tk_is_watching(match);
    }
    return TK_OK;
}

void tk_match_leave(tk_match *match) {
    if (match->done) {
        conclude_finished(match);
    } else {
        tk_match_conclude(match, TK_ENDING_LEFT, "this machine has left the match");
    }
}

tk_status tk_match_add_peer(tk_match *match, uint64_t peer) {
    if (match->def.role != TK_ROLE_GUEST) {
        return tk_match_refuse(match, TK_E_NOT_JOINING);
    }
    bool added = tk_link_of_peer(match, peer) || tk_link_open(match, peer, 0, TK_UNKNOWN_PLAYER);
    return added ? TK_OK : tk_match_refuse(match, TK_E_PEERS_FULL, TK_MAX_LINKS - 1);
}

void tk_match_drop_peer(tk_match *match, uint64_t peer) {
    tk_peer_link *link = tk_link_of_peer(match, peer);
    if (link && link->state == TK_LINK_OPEN) {
        tk_link_cut(match, link, "the other side has closed the link");
    }
}

static uint32_t ping_to_player(const tk_match *match, uint32_t player) {
    const tk_peer_link *direct = tk_link_of_player(match, player);
    const tk_peer_link *leader = tk_link_of_player(match, tk_leader(match));
    if (direct) {
        return tk_ping_ms(direct);
    }
    bool by_leader = leader && player != match->me && !tk_has_gone(match, player);
    return by_leader ? tk_ping_ms(leader) + match->leader_ping_ms[player] : 0;
}

tk_match_info tk_match_get(const tk_match *match) {
    tk_match_info info = match->info;
    info.message = match->message;
    info.players = (int)match->terms.players;
    info.seed = match->terms.seed;
    info.setup = match->setup;
    info.setup_size = match->terms.setup_size;
    info.local_player = match->me < TK_SPECTATOR ? (int)match->me : -1;
    info.spectators = (int)(tk_is_hosting(match) ? tk_count_links(match, true) : match->spectators);
    info.present = (int)(tk_is_hosting(match) ? 1 + tk_count_links(match, false) : match->present);
    info.present = match->started ? info.players : info.present;
    for (uint32_t player = 0; player < match->terms.players; player++) {
        /* One who leaves at the end has missed no frame. */
        bool at_end = match->inputs[player].have >= match->last_frame ||
                      match->dropped_at[player] > match->last_frame;
        info.dropped_at[player] = at_end ? 0 : match->dropped_at[player];
        info.present -= tk_has_gone(match, player) && !at_end;
        info.ping_ms[player] = ping_to_player(match, player);
        const tk_peer_link *link = tk_link_of_player(match, player);
        info.peer[player] = link ? link->peer : 0;
    }
    if (match->started && tk_is_watching(match)) {
        info.advantage =
            -(int32_t)(tk_later(tk_complete_frame(match), match->frame) - match->frame);
    } else if (match->started) {
        info.advantage = tk_advantage(match);
    }
    return info;
}

const tk_difference *tk_match_difference(const tk_match *match) {
    return match->info.ending == TK_ENDING_DESYNC ? &match->inquiry.verdict.difference : NULL;
}
