/* Stands in for netplay.c in a build with no ENet. Nothing opens, so the rest is never called. */
#include <stdio.h>

#include "netplay.h"

sky_netplay *sky_netplay_open(const sky_netplay_def *def, sky_setup *setup) {
    (void)def, (void)setup;
    fputs("skyraid: this build has no network play, which needs the ENet library\n", stderr);
    return NULL;
}

bool sky_netplay_begin(sky_netplay *net, sky_playthrough *playthrough) {
    (void)net, (void)playthrough;
    return false;
}

bool sky_netplay_fly(sky_netplay *net, uint32_t last_frame, uint32_t speed, bool idle) {
    (void)net, (void)last_frame, (void)speed, (void)idle;
    return false;
}

void sky_netplay_report(const sky_netplay *net) {
    (void)net;
}

void sky_netplay_close(sky_netplay *net) {
    (void)net;
}
