/* A seeded simulation of machines that play the arena, each by a clock of its own, over a network
 * that loses, delays, repeats and reorders packets. A machine's peer number is its index. */
#ifndef TESTS_UNIT_MATCH_NETWORK_H
#define TESTS_UNIT_MATCH_NETWORK_H

#include "arena.h"
#include "support/cases.h"

enum { MOST_MACHINES = 8, MOST_IN_FLIGHT = 512, FRAME_US = 16667, SECOND = 60 /* frames */ };

typedef struct flight {
    uint64_t due_us;
    int from;
    tk_packet *packet;
} flight;

typedef struct machine {
    tk_match *match;
    tk_match_def def;
    tk_world *world;
    arena arena;
    tk_recorder *recorder;
    uint32_t input_words, seed_error;
    void (*prepare)(tk_world *world); /* may be null */
    uint32_t load_frames;             /* how long it takes to build its world */
    bool stopped, records;
    uint32_t speed; /* of its clock, in 10,000ths */
    uint32_t clock_offset;
    uint64_t next_step_us;
    tk_status status; /* of its last step */
    uint32_t effects; /* a hash of all that it has been given */
    uint64_t bytes_sent;
    flight inbox[MOST_IN_FLIGHT];
    size_t inbox_count;
} machine;

typedef struct network {
    uint32_t dice;
    uint32_t loss, duplicates;    /* in a hundred */
    uint32_t delay_ms, jitter_ms; /* one way, and either side of that */
    uint32_t drift;               /* the most that a clock is fast or slow, in 10,000ths */
    uint32_t input_words;
    uint32_t last_frame;                    /* zero to play on */
    bool mesh;                              /* the joining players add each other */
    bool cut[MOST_MACHINES][MOST_MACHINES]; /* from, to */
    void (*tap)(struct network *net, int from, const tk_packet *packet); /* may be null */

    uint64_t now_us;
    int count;
    uint32_t widest_gap; /* between the frames of two players, at any moment */
    machine machines[MOST_MACHINES];
} network;

static network net;

static inline tk_match_info info_of(int index) {
    return tk_match_get(net.machines[index].match);
}

static inline uint32_t frame_of(int index) {
    return net.machines[index].world ? tk_frame(net.machines[index].world) : 0;
}

static inline uint32_t clock_of(const machine *own) {
    return own->clock_offset + (uint32_t)(net.now_us * own->speed / 10000000);
}

static inline void switch_off(machine *own) {
    tk_recorder_destroy(own->recorder);
    tk_world_destroy(own->world);
    tk_match_destroy(own->match);
    free(own->arena.weights);
    while (own->inbox_count) {
        free(own->inbox[--own->inbox_count].packet);
    }
    memset(own, 0, sizeof *own);
}

static inline void close_network(void) {
    for (int i = 0; i < net.count; i++) {
        switch_off(&net.machines[i]);
    }
    memset(&net, 0, sizeof net);
}

/* Takes the network's fields. */
#define OPEN_NETWORK(...) (close_network(), net = (network){__VA_ARGS__})

/* Clocks are by turns slow and fast, and each wraps within half a minute. */
static inline machine *switch_on(int index, tk_match_def def) {
    machine *own = &net.machines[index];
    def.game = def.game ? def.game : "Arena 1.0";
    def.on_error = ignore_refusal;
    def.dropped_input = ARENA_GONE;
    own->def = def;
    own->match = tk_match_create(&def);
    assert_non_null(own->match);
    own->input_words = net.input_words ? net.input_words : 2;
    own->speed = 10000 - net.drift + (uint32_t)(index * 3 % 4) * 2 * net.drift / 3;
    own->clock_offset = 0U - roll(&net.dice, 30000);
    own->next_step_us = net.now_us + roll(&net.dice, FRAME_US);
    return own;
}

/* Each takes the def's fields. */
#define HOST(...) switch_on(net.count++, (tk_match_def){.role = TK_ROLE_HOST, __VA_ARGS__})
#define PLAYER(...) switch_on(net.count++, (tk_match_def){.role = TK_ROLE_GUEST, __VA_ARGS__})
#define SPECTATOR(...)                                                                             \
    switch_on(net.count++, (tk_match_def){.role = TK_ROLE_SPECTATOR, __VA_ARGS__})

static inline void post(int from, const tk_packet *packet) {
    assert_in_range(packet->peer, 0, MOST_MACHINES - 1);
    machine *to = &net.machines[packet->peer];
    if (net.cut[from][packet->peer] || !to->match || to->inbox_count == MOST_IN_FLIGHT ||
        roll(&net.dice, 100) < net.loss) {
        return;
    }
    uint32_t delay_us =
        (net.delay_ms - net.jitter_ms) * 1000 + roll(&net.dice, net.jitter_ms * 2000 + 1);
    tk_packet *copy = malloc(sizeof *copy);
    assert_non_null(copy);
    *copy = *packet;
    to->inbox[to->inbox_count++] = (flight){net.now_us + delay_us, from, copy};
}

static inline void deliver_due(machine *own) {
    size_t kept = 0;
    for (size_t i = 0; i < own->inbox_count; i++) {
        flight next = own->inbox[i];
        if (next.due_us > net.now_us) {
            own->inbox[kept++] = next;
        } else {
            tk_match_receive(own->match, (uint64_t)next.from, next.packet->bytes, next.packet->size,
                             clock_of(own));
            free(next.packet);
        }
    }
    own->inbox_count = kept;
}

static inline void build_world(int index) {
    machine *own = &net.machines[index];
    own->world = arena_open(&own->arena, info_of(index).seed + own->seed_error, own->input_words);
    if (own->prepare) {
        own->prepare(own->world);
    }
    own->recorder = own->records ? tk_recorder_create(own->world, NULL) : NULL;
    assert_int_equal(tk_match_set_world(own->match, own->world), TK_OK);
    if (net.last_frame) {
        assert_int_equal(tk_match_end(own->match, net.last_frame), TK_OK);
    }
    for (int peer = 0; net.mesh && own->def.role == TK_ROLE_GUEST && peer < TK_MAX_MATCH_PLAYERS;
         peer++) {
        assert_true(peer == index || tk_match_add_peer(own->match, (uint64_t)peer) == TK_OK);
    }
}

static inline uint32_t mix_effects(uint32_t hash, const tk_effect *effects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = tk_hash_mix(tk_hash_mix(hash, effects[i].at), (uint32_t)effects[i].value);
    }
    return hash;
}

static inline void step_machine(int index) {
    machine *own = &net.machines[index];
    uint32_t words[TK_MAX_INPUT_WORDS];
    size_t count = 0;
    deliver_due(own);
    if (info_of(index).state == TK_MATCH_NEEDS_WORLD && own->load_frames-- == 0) {
        build_world(index);
    }
    arena_input(words, info_of(index).local_player & 3, frame_of(index) + 1 + own->def.input_delay);
    uint32_t before = frame_of(index);
    own->status = tk_match_step(own->match, words, own->input_words, clock_of(own));
    if (own->status == TK_OK && frame_of(index) >= before) {
        assert_int_equal(info_of(index).frames_run, frame_of(index) - before);
    }
    const tk_effect *effects = tk_match_effects(own->match, &count);
    own->effects = mix_effects(own->effects, effects, count);
    for (tk_packet packet; tk_match_next_packet(own->match, &packet);) {
        own->bytes_sent += packet.size;
        if (net.tap) {
            net.tap(&net, index, &packet);
        }
        post(index, &packet);
        if (roll(&net.dice, 100) < net.duplicates) {
            post(index, &packet);
        }
    }
}

static inline void note_gap(void) {
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (int i = 0; i < net.count; i++) {
        if (net.machines[i].def.role != TK_ROLE_SPECTATOR && !net.machines[i].stopped) {
            least = frame_of(i) < least ? frame_of(i) : least;
            most = frame_of(i) > most ? frame_of(i) : most;
        }
    }
    net.widest_gap = most - least > net.widest_gap ? most - least : net.widest_gap;
}

/* Lets this many frames of true time pass. */
static inline void pass_frames(uint32_t frames) {
    uint64_t end_us = net.now_us + (uint64_t)frames * FRAME_US;
    for (;;) {
        machine *next = net.machines;
        for (machine *own = next; own < net.machines + net.count; own++) {
            next = own->next_step_us < next->next_step_us ? own : next;
        }
        if (next->next_step_us >= end_us) {
            break;
        }
        net.now_us = next->next_step_us;
        next->next_step_us += (uint64_t)FRAME_US * 10000 / next->speed;
        if (!next->stopped) {
            step_machine((int)(next - net.machines));
            note_gap();
        }
    }
    net.now_us = end_us;
}

#define PASS_UNTIL(condition)                                                                      \
    for (uint32_t passed = 0; !(condition); passed++) {                                            \
        assert_true(passed < 60000);                                                               \
        pass_frames(1);                                                                            \
    }

static inline bool all_over(void) {
    for (int i = 0; i < net.count; i++) {
        if (!net.machines[i].stopped && info_of(i).state != TK_MATCH_OVER) {
            return false;
        }
    }
    return true;
}

/* Adds players to a host one at a time, so that each one's number is its index. */
static inline void gather_players(uint32_t input_delay) {
    while (net.count < info_of(0).players) {
        PLAYER(.input_delay = input_delay,
               .confirmed_effects = net.machines[0].def.confirmed_effects);
        PASS_UNTIL(info_of(net.count - 1).local_player >= 0);
        assert_int_equal(info_of(net.count - 1).local_player, net.count - 1);
    }
}

typedef struct outcome {
    uint32_t hash, effects;
} outcome;

/* Plays the same input in one world, with no match and no rollback. */
static inline outcome play_without_network(const tk_match_info *info, uint32_t frames) {
    arena own = {0};
    outcome result = {0};
    uint32_t count = net.machines[0].input_words;
    tk_world *world = arena_open(&own, info->seed, count);
    for (uint32_t frame = 1; frame <= frames; frame++) {
        for (int player = 0; player < info->players; player++) {
            uint32_t words[TK_MAX_INPUT_WORDS] = {0};
            if (info->dropped_at[player] && frame >= info->dropped_at[player]) {
                words[0] = ARENA_GONE;
            } else if (frame > net.machines[player].def.input_delay) {
                arena_input(words, player, frame);
            }
            tk_set_input_words(world, player, words, count);
        }
        size_t effect_count = 0;
        assert_int_equal(tk_step(world), TK_OK);
        const tk_effect *effects = tk_effects(world, &effect_count);
        result.effects = mix_effects(result.effects, effects, effect_count);
    }
    result.hash = tk_hash(world);
    tk_world_destroy(world);
    free(own.weights);
    return result;
}

/* The machine must have finished with the game that its drops imply, and with no error. */
static inline void assert_finished(int index) {
    const machine *own = &net.machines[index];
    tk_match_info info = info_of(index);
    assert_string_equal(own->arena.message, "");
    assert_int_equal(info.ending, TK_ENDING_FINISHED);
    assert_int_equal(own->status, TK_OK);
    assert_int_equal(info.confirmed, frame_of(index));
    assert_true(!net.last_frame || info.confirmed == net.last_frame);
    outcome expected = play_without_network(&info, info.confirmed);
    assert_int_equal(tk_hash(own->world), expected.hash);
    if (own->def.confirmed_effects || own->def.role == TK_ROLE_SPECTATOR) {
        assert_int_equal(own->effects, expected.effects);
    }
}

static inline void assert_all_finish_alike(void) {
    int first = -1;
    PASS_UNTIL(all_over());
    for (int i = 0; i < net.count; i++) {
        if (!net.machines[i].stopped) {
            first = first < 0 ? i : first;
            assert_finished(i);
            assert_int_equal(tk_hash(net.machines[i].world), tk_hash(net.machines[first].world));
        }
    }
}

static inline void assert_ended(int index, tk_match_ending ending, const char *text) {
    PASS_UNTIL(info_of(index).state == TK_MATCH_OVER);
    assert_string_equal(info_of(index).message, text);
    assert_int_equal(info_of(index).ending, ending);
}

#endif
