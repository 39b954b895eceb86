/* Skyraid for two over a network, with spectators. A build with no ENet has absent.c instead. */
#ifndef SKYRAID_NET_NETPLAY_H
#define SKYRAID_NET_NETPLAY_H

#include "../setup.h"
#include "../soft/playthrough.h"

typedef struct sky_netplay sky_netplay;

typedef struct sky_netplay_def {
    tk_match_role role;
    char address[256]; /* the host's */
    uint16_t port;
    uint32_t input_delay;
} sky_netplay_def;

/* A host offers `setup`. Anyone else waits here for the host to answer, and is given it. Null after
 * the cause has been printed. */
sky_netplay *sky_netplay_open(const sky_netplay_def *def, sky_setup *setup);

/* Takes over the steps of a playthrough whose world has been started. */
bool sky_netplay_begin(sky_netplay *net, sky_playthrough *playthrough);

/* Flies on autopilot until the match ends at that frame, at `speed` times the game's own pace. */
bool sky_netplay_fly(sky_netplay *net, uint32_t last_frame, uint32_t speed, bool idle);

/* Prints the match's figures. */
void sky_netplay_report(const sky_netplay *net);

/* Leaves the match, if it is not over. Null is ignored. */
void sky_netplay_close(sky_netplay *net);

#endif
