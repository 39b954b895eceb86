/* The match resends what is lost and puts it in order, so ENet is asked to do neither. */
#include "link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <enet/enet.h>

/* More than a match admits, so that it can tell the rest why not. */
#define MOST_PEERS 32

/* So that a flood of packets cannot hold up a frame. */
#define MOST_EVENTS 256

struct sky_link {
    ENetHost *host;
};

static sky_link *open_link(const char *name, uint16_t port, bool listens) {
    sky_link *link = calloc(1, sizeof *link);
    if (!link || enet_initialize() != 0) {
        fputs("skyraid: cannot start ENet\n", stderr);
        free(link);
        return NULL;
    }
    ENetAddress address = {.port = port};
    if (enet_address_set_host(&address, name) != 0) {
        fprintf(stderr, "skyraid: cannot find an IPv4 address for %s\n", name);
        sky_link_close(link);
        return NULL;
    }
    link->host = enet_host_create(listens ? &address : NULL, listens ? MOST_PEERS : 1, 1, 0, 0);
    if (!link->host || (!listens && !enet_host_connect(link->host, &address, 1, 0))) {
        fprintf(stderr, "skyraid: cannot %s %s:%u: %s\n", listens ? "listen on" : "connect to",
                name, (unsigned)port, strerror(errno));
        sky_link_close(link);
        return NULL;
    }
    /* By default each peer may make ENet hold 32 MB. */
    link->host->maximumPacketSize = TK_MAX_PACKET_SIZE;
    link->host->maximumWaitingData = (size_t)MOST_EVENTS * TK_MAX_PACKET_SIZE;
    return link;
}

sky_link *sky_link_listen(const char *name, uint16_t port) {
    return open_link(name, port, true);
}

sky_link *sky_link_connect(const char *name, uint16_t port) {
    return open_link(name, port, false);
}

/* It does not disconnect first. The match has said goodbye, and on a disconnection the peer's ENet
 * would throw away those last packets, if they were still unread. */
void sky_link_close(sky_link *link) {
    if (link) {
        enet_host_destroy(link->host);
        enet_deinitialize();
        free(link);
    }
}

uint16_t sky_link_port(const sky_link *link) {
    return link->host->address.port;
}

uint32_t sky_link_now_ms(void) {
    return enet_time_get();
}

void sky_link_receive(sky_link *link, tk_match *match, uint32_t wait_ms) {
    ENetEvent event;
    for (int i = 0; i < MOST_EVENTS && enet_host_service(link->host, &event, wait_ms) > 0; i++) {
        uint64_t peer = (uint64_t)(event.peer - link->host->peers);
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            tk_match_receive(match, peer, event.packet->data, event.packet->dataLength,
                             sky_link_now_ms());
            enet_packet_destroy(event.packet);
        } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            tk_match_drop_peer(match, peer);
        } else { /* or ENet would drop packets on purpose whenever the ping rose */
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
        }
        wait_ms = 0;
    }
}

void sky_link_send(sky_link *link, tk_match *match) {
    for (tk_packet next; tk_match_next_packet(match, &next);) {
        ENetPacket *packet =
            enet_packet_create(next.bytes, next.size, ENET_PACKET_FLAG_UNSEQUENCED);
        if (packet && enet_peer_send(&link->host->peers[next.peer], 0, packet) != 0) {
            enet_packet_destroy(packet); /* the peer is not connected, so this one is lost */
        }
    }
    enet_host_flush(link->host);
}
