/* Keeps the players' frames together. Each packet says where its sender was, and its age gives
 * where the sender is now. This machine's own waits count at once, so it does not wait too often.
 *
 * Half the ping is too noisy to serve as that age. A packet's *transit* is its arrival less its
 * sending, each by its own clock. The clocks' offset cancels in the sum of the two directions'
 * least transits, which is the quickest round trip. A packet's age is half of that, plus however
 * much its transit is above the least. */
#include "time_sync.h"

#include "peer_link.h"

/* How many measurements each average spans. */
#define TRIPS_AVERAGED 32
#define SIGHTINGS_AVERAGED 4

/* Transits are in these parts of a millisecond. To follow a clock that drifts, or a route that gets
 * longer, the least creeps up by a part each millisecond. The creep gains another part for each
 * CREEP_MS in which no packet has been that quick. */
#define TRANSIT_UNIT 64
#define CREEP_MS 1000

#define TRIPS_BEFORE_START 4
#define TRIP_UNIT 256
#define LEAD_UNIT (TK_WHOLE_FRAME / 16)
#define SHORTEST_COUNTDOWN 10
#define LONGEST_COUNTDOWN 300

/* An error this large is no jitter: the other machine has stopped or jumped. */
#define POSITION_JUMP (8 * TK_WHOLE_FRAME)

/* A smaller lead is given up at every other step, which is harder to see. */
#define LARGE_LEAD (3 * TK_WHOLE_FRAME)

static int64_t frames_in_ms(const tk_match *match, uint32_t ms) {
    return match->frames_per_ms * tk_earlier(ms, TK_LONGEST_TRIP_MS);
}

static int64_t own_position(const tk_match *match) {
    uint32_t run = match->frame - match->facts[TK_FACT_FIRST_FRAME];
    return ((int64_t)run - match->countdown) * TK_WHOLE_FRAME;
}

static int64_t position_now(const tk_match *match, const tk_peer_timing *timing) {
    return timing->position + frames_in_ms(match, tk_ms_since(match, timing->arrived_ms));
}

/* Over the slowest partner but `except`, which may be null. Zero if none has been sighted. */
static int64_t lead_over_slowest(const tk_match *match, const tk_peer_link *except) {
    int64_t slowest = INT64_MAX;
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        if (link != except && link->timing.sightings && tk_is_partner(match, link->player)) {
            int64_t position = position_now(match, &link->timing);
            slowest = position < slowest ? position : slowest;
        }
    }
    return slowest == INT64_MAX ? 0 : own_position(match) - slowest;
}

static int64_t clamp_count(int64_t count, int64_t least, int64_t most) {
    return count < least ? least : count > most ? most : count;
}

void tk_write_timing(const tk_match *match, const tk_peer_link *link, tk_update *update) {
    int64_t lead = tk_is_leading(match) ? lead_over_slowest(match, link) : 0;
    update->flags |= link->timing.heard ? TK_UPDATE_ECHO : 0;
    update->sent_ms = match->now_ms;
    update->echo_ms = link->timing.sent_ms + tk_ms_since(match, link->timing.arrived_ms);
    update->least_transit = link->timing.least_transit;
    update->position = (int32_t)(own_position(match) / TK_WHOLE_FRAME);
    update->lead = (uint32_t)clamp_count(lead / LEAD_UNIT, 0, UINT32_MAX);
}

static void note_round_trip(tk_peer_timing *timing, uint32_t ms) {
    if (ms <= TK_LONGEST_TRIP_MS) {
        timing->trips += timing->trips < TRIPS_AVERAGED;
        timing->trip += ((int64_t)ms * TRIP_UNIT - timing->trip) / timing->trips;
    }
}

/* Returns the packet's age in milliseconds. */
static uint32_t note_transit(const tk_match *match, tk_peer_timing *timing,
                             const tk_update *update) {
    uint32_t transit = (match->now_ms - update->sent_ms) * TRANSIT_UNIT;
    uint32_t creep = 1 + tk_ms_since(match, timing->least_ms) / CREEP_MS;
    uint32_t excess =
        transit - timing->least_transit - creep * tk_ms_since(match, timing->arrived_ms);
    excess = timing->heard && excess <= INT32_MAX ? excess : 0;
    timing->least_transit = transit - excess;
    timing->least_ms = excess ? timing->least_ms : match->now_ms;
    uint32_t quickest = timing->least_transit + update->least_transit;
    quickest = update->flags & TK_UPDATE_ECHO && quickest <= INT32_MAX ? quickest : 0;
    return (quickest / 2 + excess) / TRANSIT_UNIT;
}

/* The leader gives its lead over the others too, so that all keep pace with the slowest. */
static void note_position(const tk_match *match, tk_peer_timing *timing, const tk_update *update,
                          uint32_t age_ms) {
    int64_t reported = update->position * TK_WHOLE_FRAME - update->lead * LEAD_UNIT;
    int64_t expected = position_now(match, timing);
    int64_t error = reported + frames_in_ms(match, age_ms) - expected;
    if (error > POSITION_JUMP || error < -POSITION_JUMP) {
        timing->sightings = 0;
    }
    timing->sightings += timing->sightings < SIGHTINGS_AVERAGED;
    expected += error / timing->sightings;

    /* The average would lag behind a game that steps faster than its clock. */
    timing->position = expected > reported ? expected : reported;
}

void tk_read_timing(const tk_match *match, tk_peer_link *link, const tk_update *update) {
    uint32_t age_ms = note_transit(match, &link->timing, update);
    if (update->flags & TK_UPDATE_ECHO) {
        note_round_trip(&link->timing, tk_ms_since(match, update->echo_ms));
    }
    if (update->flags & TK_UPDATE_STARTED) {
        note_position(match, &link->timing, update, age_ms);
    }
    link->timing.heard = true;
    link->timing.sent_ms = update->sent_ms;
    link->timing.arrived_ms = match->now_ms;
}

uint32_t tk_ping_ms(const tk_peer_link *link) {
    return (uint32_t)((link->timing.trip + TRIP_UNIT / 2) / TRIP_UNIT);
}

bool tk_is_measured(const tk_peer_link *link) {
    return link->timing.trips >= TRIPS_BEFORE_START;
}

uint32_t tk_plan_countdown(const tk_match *match) {
    if (!tk_is_hosting(match)) {
        int64_t host = position_now(match, &match->links[0].timing);
        return (uint32_t)clamp_count(1 - host / TK_WHOLE_FRAME, 0, LONGEST_COUNTDOWN);
    }
    uint32_t longest = 0;
    TK_EACH_OPEN_LINK (const tk_peer_link, link, match) {
        longest = link->player == TK_SPECTATOR ? longest : tk_later(longest, tk_ping_ms(link));
    }
    int64_t steps = SHORTEST_COUNTDOWN + frames_in_ms(match, 2 * longest) / TK_WHOLE_FRAME;
    return (uint32_t)clamp_count(steps, 0, LONGEST_COUNTDOWN);
}

int32_t tk_advantage(const tk_match *match) {
    int64_t lead = lead_over_slowest(match, NULL);
    lead += lead < 0 ? -TK_WHOLE_FRAME / 2 : TK_WHOLE_FRAME / 2;
    return (int32_t)clamp_count(lead / TK_WHOLE_FRAME, INT32_MIN, INT32_MAX);
}

/* The lead is taken before this step's frame, so waiting leaves the machine no worse than level.
 * The other side then sees a whole frame of margin, and noise does not have both sides wait. */
bool tk_should_wait(const tk_match *match) {
    return lead_over_slowest(match, NULL) > (match->waited ? LARGE_LEAD : 0);
}
