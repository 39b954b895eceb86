/* Rollback for a network game. Each peer plays on with a guess at the other's input, and runs those
 * frames again when the truth arrives. Here the network is a delay of five frames. */
#include <stdio.h>
#include <ticklet/ticklet.h>

enum { PEERS = 2, LAG = 5, FRAMES = 300 };
enum { PULL = 1 };

typedef struct {
    int player, direction;
} tugger_args;

/* The game knows nothing of the network. */
TK_TASK(tugger, tugger_args) {
    tk_world *world = tk_world_of(self);
    int32_t *rope = tk_state(world);
    while (tk_next(self)) {
        if (tk_input(world, args->player) & PULL) {
            *rope += args->direction * tk_random_between(world, 1, 10);
            tk_wait(self, TK_MS(250)); /* out of breath */
        }
    }
}

static uint32_t hash_rope(const void *state, uint32_t hash) {
    return tk_hash_mix(hash, (uint32_t) * (const int32_t *)state);
}

static uint32_t buttons_of(int player, uint32_t frame) {
    return frame % (player == 0 ? 20 : 35) < 3 ? PULL : 0;
}

int main(void) {
    tk_world *worlds[PEERS];
    tk_rollback *peers[PEERS];
    for (int me = 0; me < PEERS; me++) {
        worlds[me] = tk_world_create(
            &(tk_world_def){.state_size = sizeof(int32_t), .hash_state = hash_rope, .seed = 1});
        if (!worlds[me]) {
            return 1;
        }
        TK_SPAWN(worlds[me], tugger, .player = 0, .direction = -1);
        TK_SPAWN(worlds[me], tugger, .player = 1, .direction = 1);
        peers[me] = tk_rollback_create(worlds[me], NULL);
        if (!peers[me]) {
            return 1;
        }
    }

    for (uint32_t frame = 1; frame <= FRAMES + LAG; frame++) {
        for (int me = 0; me < PEERS; me++) {
            if (frame > LAG) { /* the other's packet has come */
                tk_rollback_set_input(peers[me], 1 - me, frame - LAG,
                                      buttons_of(1 - me, frame - LAG));
            }
            if (frame <= FRAMES) {
                tk_rollback_set_input(peers[me], me, frame, buttons_of(me, frame));
                tk_rollback_step(peers[me]);
            }
        }
    }

    for (int me = 0; me < PEERS; me++) {
        tk_rollback_settle(peers[me]);
        printf("peer %d: the rope is at %d, after %u rollbacks\n", me,
               (int)*(int32_t *)tk_state(worlds[me]),
               (unsigned)tk_rollback_get(peers[me]).rollbacks);
    }
    puts(tk_hash(worlds[0]) == tk_hash(worlds[1]) ? "The peers agree." : "The peers differ.");
    for (int me = 0; me < PEERS; me++) {
        tk_rollback_destroy(peers[me]);
        tk_world_destroy(worlds[me]);
    }
    return 0;
}

/* It prints:
 *     peer 0: the rope is at -66, after 18 rollbacks
 *     peer 1: the rope is at -66, after 31 rollbacks
 *     The peers agree.
 */
