/* A stream of framed messages: standard input and output, or a TCP connection on loopback. */
#ifndef TICKLET_PROTOCOL_CHANNEL_H
#define TICKLET_PROTOCOL_CHANNEL_H

#include <stdint.h>

#include "framing.h"

#define TK_FOREVER (-1)
#define TK_NO_SOCKET ((intptr_t)-1)

/* A zeroed channel is closed. */
typedef struct tk_channel {
    tk_message_reader reader; /* its `error` says why a message was bad */
    intptr_t socket;          /* TK_NO_SOCKET for standard input and output */
    bool is_open;
} tk_channel;

/* Nothing else may then use standard input or output. The process ignores SIGPIPE from here on. */
tk_channel tk_channel_of_stdio(void);

/* Waits for one message: not at all with zero milliseconds, or with no limit for TK_FOREVER. It may
 * return TK_READ_NOTHING early. With TK_READ_MESSAGE, the caller owns `*message`. */
tk_read_result tk_channel_receive(tk_channel *channel, int milliseconds, json_t **message);

/* Takes over the message, which may be null. If the peer has gone, or a socket's peer reads nothing
 * for five seconds, the channel closes and the result is false. */
bool tk_channel_send(tk_channel *channel, json_t *message);

/* Waits until either has new bytes or has ended. First receive all that each has buffered. */
void tk_channel_await_either(const tk_channel *first, const tk_channel *second);

/* For timing polls. It counts from no particular moment. */
uint64_t tk_monotonic_ms(void);

/* Harmless if it is closed already. */
void tk_channel_close(tk_channel *channel);

/* These use 127.0.0.1, and can use no other address. A failure gives a closed channel or
 * TK_NO_SOCKET. A `*port` of zero picks a free port, and is set to it. Accepting does not wait. */
tk_channel tk_loopback_connect(uint16_t port);
intptr_t tk_loopback_listen(uint16_t *port);
tk_channel tk_loopback_accept(intptr_t listener);
void tk_loopback_await(intptr_t listener); /* until there is a connection to accept */
void tk_socket_close(intptr_t socket);

#endif
