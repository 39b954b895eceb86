/* The state of a match, and the smallest questions and changes that all its parts share.
 *
 * The *leader* is the lowest-numbered player who has not gone, so at first it is the host. It has a
 * link to each of its *followers*. It passes on input, compares hashes and decides drops. */
#ifndef TICKLET_MATCH_MATCH_STATE_H
#define TICKLET_MATCH_MATCH_STATE_H

#include "packet.h"
#include "replay/state_dump.h"
#include "stream.h"

#define TK_MAX_LINKS (TK_MAX_MATCH_PLAYERS - 1 + TK_MAX_SPECTATORS)
#define TK_MAX_REPLIES 8

/* A machine's last packets cannot be acknowledged, so they are sent this many times. */
#define TK_LAST_COPIES 5

/* The number of a player who has no place yet, or of an added peer that has not spoken. */
#define TK_UNKNOWN_PLAYER (TK_SPECTATOR + 1)

/* A *position* is a count of frames, in these parts of a frame. */
#define TK_WHOLE_FRAME ((int64_t)65536)

typedef enum tk_link_state { TK_LINK_UNUSED, TK_LINK_OPEN, TK_LINK_CLOSED } tk_link_state;

/* What is known of another machine's clock and pace. */
typedef struct tk_peer_timing {
    uint32_t sent_ms, arrived_ms; /* of its newest packet, by its clock and by this machine's */
    uint32_t least_transit;       /* of its recent packets; see time_sync.c */
    uint32_t least_ms;            /* when a packet last had that */
    uint32_t trips;               /* round trips that have been measured, up to a few */
    int64_t trip;                 /* their average, in 256ths of a millisecond */
    uint32_t sightings;           /* of its position, up to a few */
    int64_t position;             /* at arrived_ms */
    bool heard;
} tk_peer_timing;

/* This machine's tie to another. A closed link is kept, to know its late packets. */
typedef struct tk_peer_link {
    tk_link_state state;
    const char *why_cut; /* null unless this machine closed it */
    uint64_t peer;
    uint32_t token;
    uint32_t player; /* or TK_SPECTATOR, or TK_UNKNOWN_PLAYER */

    uint32_t sequence; /* of the last packet sent */
    uint32_t newest;   /* the highest sequence received */
    uint64_t seen;     /* bit n is set if `newest` - n has been received */
    uint32_t heard_ms;
    tk_peer_timing timing;

    /* What the other machine has reported. */
    uint32_t acks[TK_STREAM_COUNT];
    uint32_t gone;
    bool done;

    /* What this step has still to send. */
    uint32_t sent[TK_STREAM_COUNT]; /* the last record of each stream that it has sent */
    uint32_t updates_left;
    bool inquiry_due;
} tk_peer_link;

/* A welcome or a refusal that waits to be sent. It needs no link. */
typedef struct tk_reply {
    uint64_t peer;
    uint32_t token;
    uint32_t copies;    /* zero if the entry is free */
    tk_refusal refusal; /* with TK_ENDING_NONE for a welcome */
} tk_reply;

typedef enum tk_inquiry_stage {
    TK_INQUIRY_NONE,
    TK_INQUIRY_AWAITED,   /* this follower has seen a hash differ, and waits to be probed */
    TK_INQUIRY_ANSWERING, /* it has been */
    TK_INQUIRY_PROBING,   /* this leader narrows the difference down */
    TK_INQUIRY_COMPARING, /* it has the bytes that differ */
    TK_INQUIRY_TELLING    /* it has the verdict, and sends it to everyone */
} tk_inquiry_stage;

/* The search for the field behind a desync. */
typedef struct tk_inquiry {
    tk_inquiry_stage stage;
    uint32_t progress_ms; /* when it last got further */
    tk_verdict verdict;   /* at first only the frame and the hashes */
    tk_probe probe;       /* the latest */
    tk_state_dump dump;
    tk_buffer encoded; /* the dump, without its count of objects; empty until it is taken */
    uint8_t sample[TK_MAX_PACKET_SIZE];
} tk_inquiry;

struct tk_match {
    tk_match_def def; /* with its defaults filled in */
    tk_terms terms;
    char game[TK_MAX_GAME_NAME + 1];
    uint8_t *setup; /* TK_MAX_MATCH_SETUP bytes, from malloc for their alignment */
    uint32_t id;    /* the host's nonce, or zero until that is known */

    tk_match_info info; /* its state, its ending and its counts; tk_match_get works out the rest */
    char message[TK_MESSAGE_SIZE];
    bool ending_reported;

    uint32_t now_ms, sent_ms;
    bool clock_runs; /* false until a step has started the time-outs */
    bool greeting_due;
    tk_peer_link links[TK_MAX_LINKS]; /* on a joining machine, the host's is first */
    tk_reply replies[TK_MAX_REPLIES];

    uint32_t me;        /* this player, or TK_SPECTATOR, or TK_UNKNOWN_PLAYER */
    bool started;       /* the players are fixed */
    uint32_t countdown; /* steps until the first frame */
    bool waited;        /* in the last step, for a slower player */
    uint32_t gone;      /* a bit for each player who is no longer listened to */
    uint32_t dropped_at[TK_MAX_MATCH_PLAYERS]; /* for those, once it is agreed */
    uint32_t last_frame;                       /* or TK_NO_FRAME */
    bool stops_watching;                       /* this spectator chose the last frame itself */
    bool done; /* it is at the last frame, and every hash has matched */

    /* As the leader has reported them. */
    uint32_t present, spectators, leader_ping_ms[TK_MAX_MATCH_PLAYERS];

    tk_world *world;
    tk_rollback *rollback;
    uint32_t facts[TK_FACT_COUNT];
    int64_t frames_per_ms; /* as a position */
    uint32_t frame;        /* the world's, which may have been destroyed since */
    uint32_t kept;         /* how many frames the world may run past an unverified checkpoint */
    tk_buffer effects;

    /* A record of input is the stage's word, and then the player's words. */
    tk_stream inputs[TK_MAX_MATCH_PLAYERS];
    uint32_t fed[TK_MAX_MATCH_PLAYERS + 1]; /* the last frame given to rollback; then the stage's */

    /* Checkpoint n is frame n * hash_every. */
    tk_stream hashes, their_hashes[TK_MAX_MATCH_PLAYERS];
    uint32_t verified; /* the last checkpoint that has matched */
    tk_inquiry inquiry;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define TK_EACH_OPEN_LINK(type, link, match)                                                       \
    for (type * (link) = (match)->links; (link) < (match)->links + TK_MAX_LINKS; (link)++)         \
        if ((link)->state == TK_LINK_OPEN)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t tk_earlier(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t tk_later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* Zero if `then` is in fact the later time. */
static inline uint32_t tk_ms_since(const tk_match *match, uint32_t then) {
    return match->now_ms - then <= INT32_MAX ? match->now_ms - then : 0;
}

static inline bool tk_is_hosting(const tk_match *match) {
    return match->def.role == TK_ROLE_HOST;
}

static inline bool tk_is_watching(const tk_match *match) {
    return match->def.role == TK_ROLE_SPECTATOR;
}

static inline bool tk_is_over(const tk_match *match) {
    return match->info.state == TK_MATCH_OVER;
}

static inline bool tk_has_gone(const tk_match *match, uint32_t player) {
    return match->gone >> player & 1;
}

static inline uint32_t tk_leader_without(uint32_t gone) {
    uint32_t player = 0;
    while (gone >> player & 1) {
        player++;
    }
    return player;
}

static inline uint32_t tk_leader(const tk_match *match) {
    return tk_leader_without(match->gone);
}

static inline bool tk_is_leading(const tk_match *match) {
    return tk_leader(match) == match->me;
}

/* Whether this machine depends on that player: its leader, or one of its followers. */
static inline bool tk_is_partner(const tk_match *match, uint32_t player) {
    return player < match->terms.players && player != match->me && !tk_has_gone(match, player) &&
           (tk_is_leading(match) || player == tk_leader(match));
}

#endif
