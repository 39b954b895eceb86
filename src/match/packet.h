/* A match's packets, as structs and as bytes. docs/formats.md explains them. */
#ifndef TICKLET_MATCH_PACKET_H
#define TICKLET_MATCH_PACKET_H

#include <ticklet/match.h>

#include "core/base/byte_stream.h"

#define TK_PROTOCOL_VERSION 1

/* The magic and the CRC. */
#define TK_PACKET_SEAL_SIZE 8

#define TK_REASON_SIZE 192

/* In a packet, it stands for a spectator where a player's number would. */
#define TK_SPECTATOR TK_MAX_MATCH_PLAYERS

/* A packet has a stream for each player's input, and then one for its sender's hashes. */
#define TK_HASH_STREAM TK_MAX_MATCH_PLAYERS
#define TK_STREAM_COUNT (TK_HASH_STREAM + 1)

#define TK_NO_FRAME UINT32_MAX

/* The longest time that a packet may speak of. */
#define TK_LONGEST_TRIP_MS 60000

typedef enum tk_packet_kind {
    TK_PACKET_HELLO,   /* to the host: which game and release this is */
    TK_PACKET_REFUSAL, /* to anyone: why it has no place in the match */
    TK_PACKET_WELCOME, /* from the host: its choices */
    TK_PACKET_JOIN,    /* to the host: the world that was built from them */
    TK_PACKET_UPDATE,  /* both ways, at every step from then on */
    TK_PACKET_PROBE,   /* after a desync: asks about a part of a state dump */
    TK_PACKET_SAMPLE,  /* the answer */
    TK_PACKET_VERDICT  /* the difference that was found */
} tk_packet_kind;

typedef struct tk_hello {
    uint32_t protocol, major, minor, patch, rules;
    bool spectator;
    char game[TK_MAX_GAME_NAME + 1];
} tk_hello;

typedef struct tk_refusal {
    uint32_t ending; /* a tk_match_ending */
    char reason[TK_REASON_SIZE];
} tk_refusal;

/* The host's choices. */
typedef struct tk_terms {
    uint32_t players, seed, max_frames, dropped_input;
    uint32_t hash_every; /* zero for none */
    uint32_t setup_size;
    const uint8_t *setup;
} tk_terms;

/* What must be the same in every world before it runs. */
typedef enum tk_fact {
    TK_FACT_SCRIPTS,
    TK_FACT_INPUT_WORDS,
    TK_FACT_FRAME_NUM,
    TK_FACT_FRAME_DEN,
    TK_FACT_SETTLE_NUM,
    TK_FACT_SETTLE_DEN,
    TK_FACT_SEED,
    TK_FACT_FIRST_FRAME,
    TK_FACT_HASH,
    TK_FACT_COUNT
} tk_fact;

typedef struct tk_join_request {
    bool spectator;
    uint32_t facts[TK_FACT_COUNT];
} tk_join_request;

enum {
    TK_UPDATE_ECHO = 1,    /* echo_ms and least_transit are set */
    TK_UPDATE_STARTED = 2, /* the players are fixed */
    TK_UPDATE_DONE = 4,    /* the sender has finished; from the leader, every player has */
    TK_UPDATE_LEAVING = 8
};

typedef struct tk_update {
    uint32_t flags;
    uint32_t from, to;
    uint32_t sent_ms;       /* by the sender's clock */
    uint32_t echo_ms;       /* the receiver's latest sent_ms, plus the time since that arrived */
    uint32_t least_transit; /* of the receiver's packets; see time_sync.c */
    int32_t position;       /* frames run; negative in the countdown */
    uint32_t lead;          /* over the slowest third player, in 16ths of a frame */
    uint32_t last_frame;
    uint32_t present, spectators;
    uint32_t gone; /* a bit for each player */
    uint32_t dropped_at[TK_MAX_MATCH_PLAYERS], ping_ms[TK_MAX_MATCH_PLAYERS];
    uint32_t acks[TK_STREAM_COUNT];
    tk_reader runs; /* the rest of the packet. A writer appends them itself */
} tk_update;

/* A sample repeats its probe, and adds the rest. */
typedef struct tk_probe {
    uint32_t frame, offset, span;
    uint32_t objects; /* in the whole dump */
    uint32_t size;
    const uint8_t *bytes;
} tk_probe;

typedef struct tk_verdict {
    uint32_t leader, suspect; /* the two players who disagree */
    tk_difference difference;
} tk_verdict;

typedef struct tk_message {
    uint32_t kind;     /* a tk_packet_kind */
    uint32_t match_id; /* the host's nonce; zero in a hello */
    uint32_t token;    /* the joining machine's nonce; zero between two that have joined */
    uint32_t sequence; /* counts a link's packets from 1; zero where there is no link */
    union {
        tk_hello hello;
        tk_refusal refusal;
        tk_terms terms;
        tk_join_request join;
        tk_update update;
        tk_probe probe;
        tk_verdict verdict;
    };
} tk_message;

/* What became of a packet that arrived. */
typedef enum tk_fate { TK_FATE_ACCEPTED, TK_FATE_GARBLED, TK_FATE_STALE, TK_FATE_FOREIGN } tk_fate;

/* Copies text without its control characters, since what a peer sends goes into logs. */
void tk_copy_printable(char *text, size_t capacity, const char *source);

/* Checks the packet's form and the range of each field. The message points into the bytes. */
tk_fate tk_packet_read(tk_message *message, const void *bytes, size_t size);

/* Returns a writer that has the message, for any runs to follow. The message is not changed. */
tk_writer tk_packet_begin(tk_packet *packet, tk_message *message);

/* Fills in the checksum of what the writer holds, and returns its size. */
size_t tk_packet_seal(tk_writer *out);

#endif
