/* A match: network play for 2 to 4 players and their spectators, on top of rollback. It takes and
 * gives packets, and owns no socket and no clock. Packets may be lost, repeated or reordered. */
#ifndef TICKLET_MATCH_H
#define TICKLET_MATCH_H

#include "input.h"
#include "rollback.h"
#include "sync_test.h"

/* One machine's part in a match. Player 0 hosts, and passes on everyone's input. The other players
 * are *guests*. Nothing else may step, restore or change the match's world.
 *
 * A *peer* is the game's own number for another machine, such as an index or a packed address.
 * `now_ms` is any steady clock of this machine's, in milliseconds. It may wrap. */
typedef struct tk_match tk_match;

#define TK_MAX_MATCH_PLAYERS 4
#define TK_MAX_SPECTATORS 32
#define TK_MAX_SPECTATOR_FRAMES 16777216
#define TK_MAX_MATCH_TIMEOUT 86400000 /* milliseconds */
#define TK_MAX_INPUT_DELAY 16         /* frames */
#define TK_MAX_GAME_NAME 63           /* bytes */
#define TK_MAX_MATCH_SETUP 1024       /* bytes */
#define TK_MAX_PACKET_SIZE 1200       /* bytes */

typedef enum tk_match_role { TK_ROLE_HOST, TK_ROLE_GUEST, TK_ROLE_SPECTATOR } tk_match_role;

/* A zero field picks its default. The match copies what the def points to. */
typedef struct tk_match_def {
    tk_match_role role;
    const char *game;     /* the game's name and version, which must be the same on every machine */
    uint64_t host_peer;   /* for a guest or a spectator: the peer that hosts */
    uint32_t input_delay; /* frames by which this player's input is put off. Default: none */
    uint32_t timeout_ms;  /* a peer that is silent for this long is gone. Default: 5000 */

    /* As in tk_rollback_def. */
    bool confirmed_effects;
    uint32_t (*predict)(tk_world *world, int player, uint32_t earlier);

    /* Called, with a null world, until the match has a world. After that the world's on_error is
     * called. By default the message is logged. */
    void (*on_error)(tk_world *world, tk_status status, const char *message);

    /* The remaining fields are the host's to choose. Other machines ignore their own. */
    int players; /* the match starts when this many are there, counting the host. Default: 2 */
    uint32_t seed;
    const void *setup; /* whatever else is needed to build the same world, such as the level */
    size_t setup_size;

    /* How far a world may run ahead of known input. One step may run that many frames again.
     * Default: 24 for two players, and else 48. */
    uint32_t max_frames;
    uint32_t hash_every; /* frames between compared hashes, or TK_OFF for none. Default: 1 */

    /* The first word of a dropped player's input, from the frame of the drop on. The other words
     * are zero. Set aside a bit for this, and the game's logic can see who has gone. */
    uint32_t dropped_input;

    uint32_t max_spectators; /* or TK_OFF for none. Default: 8 */

    /* How many frames of input the host keeps. A spectator runs the game from its start, so it can
     * join until the match is this old. TK_OFF admits none once play has begun. Default: 216,000,
     * which is an hour at 60 Hz. */
    uint32_t spectator_frames;
} tk_match_def;

typedef enum tk_match_state {
    TK_MATCH_CONNECTING,  /* the host has not answered yet */
    TK_MATCH_NEEDS_WORLD, /* build one from the info's seed and setup, for tk_match_set_world */
    TK_MATCH_WAITING,     /* for the other players, or for the moment at which all start */
    TK_MATCH_PLAYING,
    TK_MATCH_OVER /* send the packets that are left, and then destroy the match */
} tk_match_state;

/* Why a match is over on this machine. */
typedef enum tk_match_ending {
    TK_ENDING_NONE,
    TK_ENDING_FINISHED,   /* the world is at the last frame, with everyone's real input */
    TK_ENDING_LEFT,       /* by tk_match_leave */
    TK_ENDING_DESYNC,     /* see tk_match_difference */
    TK_ENDING_NO_HOST,    /* it never answered, or it left before play began, or left a spectator */
    TK_ENDING_DROPPED,    /* by the host, or by a guest who took over when the host went */
    TK_ENDING_FULL,       /* refused: there is no place left */
    TK_ENDING_TOO_LATE,   /* refused: play has begun, or a spectator is past spectator_frames */
    TK_ENDING_WRONG_GAME, /* refused: the def's `game` is not the host's */
    TK_ENDING_WRONG_LIBRARY, /* refused: the library's release or rules are not the host's */
    TK_ENDING_WRONG_SCRIPTS, /* refused: the world's scripts are not the host's */
    TK_ENDING_WRONG_WORLD    /* refused: the world differs in some other way before it has run */
} tk_match_ending;

/* Frames are values of tk_frame. The pointers last as long as the match, but the message may
 * change at any call. */
typedef struct tk_match_info {
    tk_match_state state;
    tk_match_ending ending;

    /* The ending in words. Until then, on the host, why it last refused someone. Never null. */
    const char *message;

    /* The host's choices, from TK_MATCH_NEEDS_WORLD on. */
    int players;
    uint32_t seed;
    const void *setup; /* aligned for any type */
    size_t setup_size;

    int local_player; /* this machine's number; -1 for a spectator, or until it has a place */
    int present;      /* players who have joined and have not gone, counting the host */
    int spectators;   /* who are watching now */

    uint32_t confirmed;  /* the last frame that has been run with everyone's real input */
    uint32_t frames_run; /* new frames that the last tk_match_step ran */

    /* For each player. */
    uint32_t dropped_at[TK_PLAYER_COUNT]; /* the first frame without that player, or zero */
    uint32_t ping_ms[TK_PLAYER_COUNT];    /* the round trip from here */
    uint64_t peer[TK_PLAYER_COUNT]; /* zero unless this machine exchanges packets with that one */

    /* Frames by which this machine leads the slowest other player. A spectator's is the number of
     * confirmed frames that it has still to run, negated. */
    int32_t advantage;

    /* Counts so far. */
    uint32_t rollbacks, frames_run_again;
    uint32_t stalls;     /* steps that ran no frame because input was missing */
    uint32_t sync_skips; /* steps that ran no frame so that a slower player could catch up */
    uint32_t packets_sent, packets_accepted;
    uint32_t packets_garbled; /* discarded: cut short, damaged, or saying what cannot be true */
    uint32_t packets_stale;   /* discarded: a repeat, or too old to matter */
    uint32_t packets_foreign; /* discarded: of another program, match or peer */
} tk_match_info;

typedef struct tk_packet {
    uint64_t peer; /* where to send it */
    size_t size;
    uint8_t bytes[TK_MAX_PACKET_SIZE];
} tk_packet;

TK_BEGIN_DECLS

/* A null def hosts with all defaults. Null if refused. */
TK_API tk_match *tk_match_create(const tk_match_def *def);

/* May be called before or after the world is destroyed. Null is ignored. */
TK_API void tk_match_destroy(tk_match *match);

/* Gives the match its world, in the state TK_MATCH_NEEDS_WORLD, which a host is in from the start.
 * Load the scripts and start the game first, in the same way on every machine: the host refuses a
 * world that differs from its own. */
TK_API tk_status tk_match_set_world(tk_match *match, tk_world *world);

/* Hands over a packet that has arrived. Returns false if it was discarded, which is counted and is
 * no error. It never runs the world, and never allocates. */
TK_API bool tk_match_receive(tk_match *match, uint64_t peer, const void *bytes, size_t size,
                             uint32_t now_ms);

/* Use in place of tk_step, once a frame and in every state. `input` is this player's words of
 * input; any that are left out are zero. tk_stage_input, such as a pick or a skip, is sent
 * with it.
 *
 * It corrects wrong predictions, and then runs the next frame, unless this machine must wait. Then
 * `input` is not used, and the info's frames_run is 0, so keep a brief press for the next step. A
 * spectator that is behind runs up to 16 frames.
 *
 * After any ending but TK_ENDING_FINISHED and TK_ENDING_LEFT, it tells on_error once, and returns
 * TK_ERR_DESYNC, TK_ERR_FORMAT for a TK_ENDING_WRONG_ one, or else TK_ERR_NETWORK. */
TK_API tk_status tk_match_step(tk_match *match, const uint32_t *input, size_t count,
                               uint32_t now_ms);

/* Gives the next packet to send, or returns false. After each step, call it until it does. */
TK_API bool tk_match_next_packet(tk_match *match, tk_packet *packet);

/* Use in place of tk_effects; see tk_rollback_effects. A spectator that hurries gets the effects of
 * every frame that it has run. */
TK_API const tk_effect *tk_match_effects(const tk_match *match, size_t *count);

/* Ends the match for everyone at `frame`, or at the last frame for which this player has given
 * input, if that is later. So 0 means as soon as can be. If several players ask, the earliest frame
 * holds. Go on stepping until the match is over: every world is then at that frame. A spectator
 * ends only its own watching. Refused until the match has a world. */
TK_API tk_status tk_match_end(tk_match *match, uint32_t frame);

/* Leaves at once. The others need not wait for a time-out, if the last packets are sent. */
TK_API void tk_match_leave(tk_match *match);

/* Lets two guests exchange packets directly, if both call this, at any time. Input then
 * takes the shorter way, and the two stay together if the host goes. A known peer is ignored. */
TK_API tk_status tk_match_add_peer(tk_match *match, uint64_t peer);

/* Treats a peer as gone without waiting for its time-out: for when the transport says so, or to
 * throw someone out. The host drops that player at one frame on every machine. A player who loses
 * the host plays on, with any added peers. An unknown peer is ignored. */
TK_API void tk_match_drop_peer(tk_match *match, uint64_t peer);

TK_API tk_match_info tk_match_get(const tk_match *match);

/* After TK_ENDING_DESYNC, the first thing that differed, and otherwise null. `expected` is the
 * host's value, and `actual` is that of the machine that disagreed with it. The world of
 * each of those two is left at that frame. */
TK_API const tk_difference *tk_match_difference(const tk_match *match);

TK_END_DECLS

#endif
