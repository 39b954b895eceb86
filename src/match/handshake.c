/* Checks that a joining machine runs the host's game, and gives it a place or the reason why not.
 */
#include "handshake.h"

#include <string.h>

#include "core/state/rules.h"
#include "ending.h"
#include "peer_link.h"
#include "time_sync.h"
#include "vm/loaded_script.h"

static const tk_hello own_release = {.protocol = TK_PROTOCOL_VERSION,
                                     .major = TK_VERSION_MAJOR,
                                     .minor = TK_VERSION_MINOR,
                                     .patch = TK_VERSION_PATCH,
                                     .rules = TK_RULES_VERSION};

void tk_note_facts(tk_match *match, const tk_world *world) {
    uint32_t *facts = match->facts;
    facts[TK_FACT_SCRIPTS] = 0;
    TK_EACH_SCRIPT (script, world) {
        facts[TK_FACT_SCRIPTS] = tk_hash_mix(facts[TK_FACT_SCRIPTS], script->bytecode.fingerprint);
    }
    facts[TK_FACT_INPUT_WORDS] = (uint32_t)tk_input_word_count(world);
    facts[TK_FACT_FRAME_NUM] = world->frame.num;
    facts[TK_FACT_FRAME_DEN] = world->frame.den;
    facts[TK_FACT_SETTLE_NUM] = world->settle_every.num;
    facts[TK_FACT_SETTLE_DEN] = world->settle_every.den;
    facts[TK_FACT_SEED] = world->seed;
    facts[TK_FACT_FIRST_FRAME] = tk_frame(world);
    facts[TK_FACT_HASH] = tk_hash(world);
}

void tk_write_greeting(const tk_match *match, tk_message *message) {
    if (match->world) {
        message->kind = TK_PACKET_JOIN;
        message->join.spectator = tk_is_watching(match);
        memcpy(message->join.facts, match->facts, sizeof match->facts);
    } else {
        message->kind = TK_PACKET_HELLO;
        message->hello = own_release;
        message->hello.spectator = tk_is_watching(match);
        memcpy(message->hello.game, match->game, sizeof match->game);
    }
}

/* Each of the checks that follow returns false once it has filled in a refusal. */
static TK_FORMAT(3, 4) bool turn_away(tk_refusal *refusal, tk_match_ending ending,
                                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_format_list(refusal->reason, sizeof refusal->reason, format, &arguments);
    va_end(arguments);
    refusal->ending = ending;
    return false;
}

static bool check_hello(const tk_match *match, const tk_hello *hello, tk_refusal *refusal) {
    const tk_hello *own = &own_release;
    if (!tk_same_text(hello->game, match->game)) {
        return turn_away(refusal, TK_ENDING_WRONG_GAME,
                         "the game is \"%s\", and the host's is \"%s\"", hello->game, match->game);
    }
    if (hello->major != own->major || hello->minor != own->minor || hello->patch != own->patch) {
        return turn_away(refusal, TK_ENDING_WRONG_LIBRARY,
                         "the library's release is %u.%u.%u, and the host's is %d.%d.%d",
                         (unsigned)hello->major, (unsigned)hello->minor, (unsigned)hello->patch,
                         TK_VERSION_MAJOR, TK_VERSION_MINOR, TK_VERSION_PATCH);
    }
    return (hello->rules == own->rules && hello->protocol == own->protocol) ||
           turn_away(refusal, TK_ENDING_WRONG_LIBRARY,
                     "the library has rules %u and protocol %u, and the host's has %d and %d",
                     (unsigned)hello->rules, (unsigned)hello->protocol, TK_RULES_VERSION,
                     TK_PROTOCOL_VERSION);
}

static bool check_facts(const tk_match *match, const uint32_t *facts, tk_refusal *refusal) {
    static const char *const names[TK_FACT_COUNT] = {
        "",          "input_words",      "frame.num",
        "frame.den", "settle_every.num", "settle_every.den",
        "seed",      "tk_frame",         "tk_hash before the first frame"};
    if (facts[TK_FACT_SCRIPTS] != match->facts[TK_FACT_SCRIPTS]) {
        return turn_away(refusal, TK_ENDING_WRONG_SCRIPTS, "the scripts are not the host's");
    }
    for (size_t i = 0; i < TK_FACT_COUNT; i++) {
        if (facts[i] != match->facts[i]) {
            return turn_away(refusal, TK_ENDING_WRONG_WORLD,
                             "the world's %s is %u, and the host's is %u", names[i],
                             (unsigned)facts[i], (unsigned)match->facts[i]);
        }
    }
    return true;
}

static bool check_room(const tk_match *match, bool spectator, tk_refusal *refusal) {
    uint32_t age = match->info.confirmed - match->facts[TK_FACT_FIRST_FRAME];
    uint32_t places = spectator ? match->def.max_spectators : match->terms.players - 1;
    if (tk_is_over(match) || match->inquiry.stage != TK_INQUIRY_NONE) {
        return turn_away(refusal, TK_ENDING_TOO_LATE, "the match is over");
    }
    if (tk_count_links(match, spectator) >= places) {
        return turn_away(refusal, TK_ENDING_FULL, "the match has no place for another %s",
                         spectator ? "spectator" : "player");
    }
    if (!spectator) {
        return !match->started || turn_away(refusal, TK_ENDING_TOO_LATE, "play has begun");
    }
    return age <= match->def.spectator_frames ||
           turn_away(refusal, TK_ENDING_TOO_LATE,
                     "the match is %u frames old, and the host's spectator_frames is %u",
                     (unsigned)age, (unsigned)match->def.spectator_frames);
}

static uint32_t free_place(const tk_match *match) {
    uint32_t player = 1;
    while (tk_link_of_player(match, player)) {
        player++;
    }
    return player;
}

tk_fate tk_read_greeting(tk_match *match, uint64_t peer, const tk_message *message) {
    const tk_peer_link *known = tk_link_of_peer(match, peer);
    bool joins = message->kind == TK_PACKET_JOIN;
    bool spectator = joins ? message->join.spectator : message->hello.spectator;
    if (!tk_is_hosting(match) || message->match_id != (joins ? match->id : 0)) {
        return TK_FATE_FOREIGN;
    }
    if (known && known->token == message->token) {
        return TK_FATE_STALE;
    }

    /* A game that has been restarted waits until its old link has timed out. */
    bool must_wait = known && known->state == TK_LINK_OPEN;
    tk_reply reply = {.peer = peer, .token = message->token, .copies = 1};
    bool fits = joins ? !match->world || check_facts(match, message->join.facts, &reply.refusal)
                      : check_hello(match, &message->hello, &reply.refusal);
    fits = fits && (must_wait || check_room(match, spectator, &reply.refusal));
    if (fits && joins && match->world && !must_wait) {
        tk_link_open(match, peer, message->token, spectator ? TK_SPECTATOR : free_place(match));
    } else {
        tk_queue_reply(match, &reply);
    }
    if (!fits && !tk_is_over(match)) {
        tk_format(match->message, sizeof match->message, "refused a %s: %s",
                  spectator ? "spectator" : "player", reply.refusal.reason);
    }
    return TK_FATE_ACCEPTED;
}

tk_fate tk_read_welcome(tk_match *match, const tk_message *message) {
    if (match->me != TK_UNKNOWN_PLAYER) {
        return TK_FATE_STALE;
    }
    match->links[0].heard_ms = match->now_ms;
    if (match->info.state == TK_MATCH_CONNECTING) {
        match->id = message->match_id;
        match->terms = message->terms;
        match->terms.setup = memcpy(match->setup, message->terms.setup, message->terms.setup_size);
        match->info.state = TK_MATCH_NEEDS_WORLD;
        match->greeting_due = false;
    }
    return TK_FATE_ACCEPTED;
}

tk_fate tk_read_refusal(tk_match *match, tk_peer_link *link, const tk_refusal *refusal) {
    bool dropped = refusal->ending == TK_ENDING_DROPPED;
    if (match->me != TK_UNKNOWN_PLAYER && !dropped) {
        return TK_FATE_STALE; /* it answers a greeting from before there was a place */
    }
    link->state = TK_LINK_CLOSED;
    if (link->player == tk_leader(match) && !match->done) {
        tk_match_conclude(match, (tk_match_ending)refusal->ending, "%s: %s",
                          dropped ? "dropped" : "refused", refusal->reason);
    }
    return TK_FATE_ACCEPTED;
}

void tk_start_when_ready(tk_match *match) {
    if (match->started || !tk_is_hosting(match)) {
        return;
    }
    for (uint32_t player = 1; player < match->terms.players; player++) {
        const tk_peer_link *link = tk_link_of_player(match, player);
        if (!link || !tk_is_measured(link)) {
            return;
        }
    }
    match->started = true;
    match->countdown = tk_plan_countdown(match);
}
