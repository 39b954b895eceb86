/* Runs a playthrough's frames through a match, and tells the player how the match stands. */
#include "netplay.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../finale/finale.h"
#include "link.h"

enum { CONNECTING_STEP_MS = 16, NAP_MS = 2, FAREWELL_FRAMES = 180, PATIENT_STEPS = 30 };

struct sky_netplay {
    sky_link *link;
    tk_match *match;
    sky_playthrough *playthrough;
    tk_match_info told;  /* what has been printed */
    uint32_t idle_steps; /* in a row that ran no frame */
    char status[24];
};

static tk_status exchange(sky_netplay *net, uint32_t pad, uint32_t wait_ms) {
    sky_link_receive(net->link, net->match, wait_ms);
    tk_status status = tk_match_step(net->match, &pad, 1, sky_link_now_ms());
    sky_link_send(net->link, net->match);
    return status;
}

static bool await_setup(sky_netplay *net, sky_setup *setup) {
    while (tk_match_get(net->match).state == TK_MATCH_CONNECTING) {
        exchange(net, 0, CONNECTING_STEP_MS);
    }
    tk_match_info info = tk_match_get(net->match);
    if (info.state != TK_MATCH_NEEDS_WORLD) {
        return false;
    }
    setup->seed = info.seed;
    if (!sky_setup_read(setup, info.setup, info.setup_size) || !setup->for_two) {
        fputs("skyraid: the host's game does not begin as a game for two does\n", stderr);
        return false;
    }
    return true;
}

sky_netplay *sky_netplay_open(const sky_netplay_def *def, sky_setup *setup) {
    sky_netplay *net = calloc(1, sizeof *net);
    if (!net) {
        fputs("skyraid: out of memory\n", stderr);
        return NULL;
    }
    bool hosts = def->role == TK_ROLE_HOST;
    uint8_t bytes[SKY_SETUP_SIZE];
    sky_setup_write(setup, bytes);
    net->link = (hosts ? sky_link_listen : sky_link_connect)(def->address, def->port);
    net->match = tk_match_create(&(tk_match_def){.role = def->role,
                                                 .game = "Skyraid",
                                                 .host_peer = SKY_LINK_HOST,
                                                 .input_delay = def->input_delay,
                                                 .seed = setup->seed,
                                                 .setup = bytes,
                                                 .setup_size = sizeof bytes,
                                                 .dropped_input = SKY_GONE});
    if (!net->link || !net->match || (!hosts && !await_setup(net, setup))) {
        sky_netplay_close(net);
        return NULL;
    }
    if (hosts) {
        printf("Hosting on %s:%u\n", def->address, (unsigned)sky_link_port(net->link));
        fflush(stdout);
    }
    return net;
}

static void print_news(sky_netplay *net, const tk_match_info *info) {
    if (info->state == TK_MATCH_PLAYING && net->told.state != TK_MATCH_PLAYING) {
        puts(info->local_player < 0 ? "Watching"
             : info->local_player   ? "Playing, in the gold ship"
                                    : "Playing, in the silver ship");
    }
    for (int player = 0; player < info->players; player++) {
        if (info->dropped_at[player] != net->told.dropped_at[player]) {
            printf("Player %d left at frame %" PRIu32 "\n", player + 1, info->dropped_at[player]);
        }
    }
    fflush(stdout);
    net->told = *info;
}

static const char *notice_of(const sky_netplay *net, const tk_match_info *info) {
    uint32_t frame = tk_frame(net->playthrough->world);
    if (info->state == TK_MATCH_WAITING || net->idle_steps > PATIENT_STEPS) {
        return info->local_player < 0 ? "Waiting for the players" : "Waiting for the other player";
    }
    for (int player = 0; player < info->players; player++) {
        if (info->dropped_at[player] && frame - info->dropped_at[player] < FAREWELL_FRAMES) {
            return player ? "The gold ship has left" : "The silver ship has left";
        }
    }
    return NULL;
}

static void write_status(sky_netplay *net, const tk_match_info *info) {
    if (info->local_player < 0) {
        snprintf(net->status, sizeof net->status, "Watching");
    } else if (info->present > 1) {
        snprintf(net->status, sizeof net->status, "%s  %" PRIu32 " ms",
                 info->local_player ? "Gold" : "Silver", info->ping_ms[!info->local_player]);
    } else {
        net->status[0] = '\0';
    }
}

static tk_status step(void *user, uint32_t pad) {
    sky_netplay *net = user;
    sky_playthrough *playthrough = net->playthrough;
    tk_time before = tk_now(playthrough->world);
    tk_status status = exchange(net, pad, 0);

    size_t count = 0;
    const tk_effect *effects = tk_match_effects(net->match, &count);
    sky_playthrough_present(playthrough, before, effects, count);

    tk_match_info info = tk_match_get(net->match);
    net->idle_steps = info.frames_run ? 0 : net->idle_steps + 1;
    print_news(net, &info);
    write_status(net, &info);
    playthrough->notice = notice_of(net, &info);
    playthrough->over = info.state == TK_MATCH_OVER;
    return status;
}

bool sky_netplay_begin(sky_netplay *net, sky_playthrough *playthrough) {
    net->playthrough = playthrough;
    playthrough->step_match = step;
    playthrough->match = net;
    playthrough->status = net->status;
    return tk_match_set_world(net->match, playthrough->world) == TK_OK;
}

bool sky_netplay_fly(sky_netplay *net, uint32_t last_frame, uint32_t speed, bool idle) {
    sky_playthrough *game = net->playthrough;
    tk_pacer pacer;
    tk_pacer_init(&pacer, &(tk_pacer_def){.frame = tk_frame_length(game->world), .no_snap = true});
    tk_status status = tk_match_end(net->match, last_frame);
    for (uint32_t last = sky_link_now_ms(); status == TK_OK && !game->over;) {
        sky_link_receive(net->link, net->match, NAP_MS);
        uint32_t now = sky_link_now_ms();
        uint32_t steps = tk_pacer_advance(&pacer, (uint64_t)(now - last) * speed * 1000000);
        for (last = now; steps > 0 && status == TK_OK && !game->over; steps--) {
            int player = tk_match_get(net->match).local_player;
            bool flies = !idle && player >= 0;
            status = step(net, flies ? sky_finale_autopilot(game->world, &game->frame, player) : 0);
        }
    }
    return status == TK_OK;
}

void sky_netplay_report(const sky_netplay *net) {
    tk_match_info info = tk_match_get(net->match);
    printf("rollbacks=%" PRIu32 " frames_run_again=%" PRIu32 " stalls=%" PRIu32
           " sync_skips=%" PRIu32 "\n",
           info.rollbacks, info.frames_run_again, info.stalls, info.sync_skips);
}

void sky_netplay_close(sky_netplay *net) {
    if (!net) {
        return;
    }
    if (net->link && net->match) {
        tk_match_leave(net->match);
        sky_link_send(net->link, net->match);
    }
    tk_match_destroy(net->match);
    sky_link_close(net->link);
    free(net);
}
