/* Carries a match's packets over ENet. A peer's number is its place in ENet's table. */
#ifndef SKYRAID_NET_LINK_H
#define SKYRAID_NET_LINK_H

#include <ticklet/match.h>

/* The only peer of a link that has connected. */
#define SKY_LINK_HOST 0

typedef struct sky_link sky_link;

/* Both return null after printing the cause. To listen, port 0 picks a free one. */
sky_link *sky_link_listen(const char *name, uint16_t port);
sky_link *sky_link_connect(const char *name, uint16_t port);

void sky_link_close(sky_link *link);

uint16_t sky_link_port(const sky_link *link);
uint32_t sky_link_now_ms(void);

/* Gives the match all that has arrived. If nothing has, it waits for up to `wait_ms`. */
void sky_link_receive(sky_link *link, tk_match *match, uint32_t wait_ms);

/* Sends all that the match has to send. */
void sky_link_send(sky_link *link, tk_match *match);

#endif
