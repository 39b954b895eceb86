/* Channels over the system's pipes and sockets. */
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#endif
#include "channel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#define SEND_TIMEOUT_SECONDS 5
#define PIECE_SIZE 16384

#ifdef _WIN32
#include <io.h>
#include <winsock2.h>

typedef SOCKET native_socket;
typedef int io_size, address_size;
#define SEND_FLAGS 0

uint64_t tk_monotonic_ms(void) {
    return GetTickCount64();
}

static bool has_input(intptr_t socket) {
    if (socket == TK_NO_SOCKET) {
        DWORD size = 0; /* a failure means a file or a closed pipe, and neither blocks */
        return !PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), NULL, 0, NULL, &size, NULL) || size;
    }
    WSAPOLLFD entry = {(SOCKET)socket, POLLRDNORM, 0};
    return WSAPoll(&entry, 1, 0) != 0;
}

/* Windows cannot wait for a pipe and a socket at once. */
static bool await_input(intptr_t first, intptr_t second, int milliseconds) {
    for (DWORD start = GetTickCount(); !has_input(first) && !has_input(second); Sleep(1)) {
        if (milliseconds != TK_FOREVER && GetTickCount() - start >= (DWORD)milliseconds) {
            return false;
        }
    }
    return true;
}

static void prepare_stdio(void) {
    (void)_setmode(0, _O_BINARY);
    (void)_setmode(1, _O_BINARY);
}

static intptr_t new_socket(void) {
    WSADATA data;
    return WSAStartup(MAKEWORD(2, 2), &data) ? TK_NO_SOCKET
                                             : (intptr_t)socket(AF_INET, SOCK_STREAM, 0);
}

static void set_blocking(native_socket socket, bool blocks) {
    u_long never = !blocks;
    (void)ioctlsocket(socket, (long)FIONBIO, &never);
}

static void limit_sending(native_socket socket) {
    DWORD limit = SEND_TIMEOUT_SECONDS * 1000;
    (void)setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, (const char *)&limit, sizeof limit);
}

#define ADDRESS_OPTION SO_EXCLUSIVEADDRUSE
#define close_native_socket closesocket
#define read_stdin(bytes, size) _read(0, bytes, (unsigned)(size))
#define write_stdout(bytes, size) _write(1, bytes, (unsigned)(size))

#else
#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

typedef int native_socket;
typedef size_t io_size;
typedef socklen_t address_size;
#ifdef MSG_NOSIGNAL
#define SEND_FLAGS MSG_NOSIGNAL
#else
#define SEND_FLAGS 0
#endif

uint64_t tk_monotonic_ms(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static bool await_input(intptr_t first, intptr_t second, int milliseconds) {
    struct pollfd entries[] = {{first == TK_NO_SOCKET ? STDIN_FILENO : (int)first, POLLIN, 0},
                               {second == TK_NO_SOCKET ? STDIN_FILENO : (int)second, POLLIN, 0}};
    return poll(entries, first == second ? 1 : 2, milliseconds) > 0;
}

static void prepare_stdio(void) {
    (void)signal(SIGPIPE, SIG_IGN);
}

static intptr_t new_socket(void) {
    return socket(AF_INET, SOCK_STREAM, 0);
}

/* Every socket comes here, so this also keeps it from the programs that the game starts. */
static void set_blocking(native_socket socket, bool blocks) {
    (void)fcntl(socket, F_SETFL, blocks ? 0 : O_NONBLOCK);
    (void)fcntl(socket, F_SETFD, FD_CLOEXEC);
}

static void limit_sending(native_socket socket) {
    struct timeval limit = {.tv_sec = SEND_TIMEOUT_SECONDS};
    (void)setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
#ifdef SO_NOSIGPIPE
    (void)setsockopt(socket, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif
}

#define ADDRESS_OPTION SO_REUSEADDR /* so that a game can start again at once */
#define close_native_socket close
#define read_stdin(bytes, size) read(STDIN_FILENO, bytes, size)
#define write_stdout(bytes, size) write(STDOUT_FILENO, bytes, size)
#endif

tk_channel tk_channel_of_stdio(void) {
    prepare_stdio();
    return (tk_channel){.socket = TK_NO_SOCKET, .is_open = true};
}

void tk_socket_close(intptr_t socket) {
    if (socket != TK_NO_SOCKET) {
        (void)close_native_socket((native_socket)socket);
    }
}

void tk_channel_close(tk_channel *channel) {
    if (channel->is_open) {
        tk_socket_close(channel->socket);
        tk_message_reader_free(&channel->reader);
        channel->is_open = false;
    }
}

static void read_piece(tk_channel *channel) {
    char piece[PIECE_SIZE];
    errno = 0;
    long size = channel->socket == TK_NO_SOCKET
                    ? (long)read_stdin(piece, sizeof piece)
                    : (long)recv((native_socket)channel->socket, piece, sizeof piece, 0);
    if (size > 0 ? !tk_message_reader_feed(&channel->reader, piece, (size_t)size)
                 : errno != EINTR && errno != EAGAIN) {
        tk_channel_close(channel);
    }
}

tk_read_result tk_channel_receive(tk_channel *channel, int milliseconds, json_t **message) {
    *message = NULL;
    for (size_t taken = 0; channel->is_open; taken += PIECE_SIZE) {
        tk_read_result result = tk_message_reader_next(&channel->reader, message);
        if (result != TK_READ_NOTHING || taken > TK_MAX_CONTENT || /* a peer that never ends one */
            !await_input(channel->socket, channel->socket, taken ? 0 : milliseconds)) {
            return result;
        }
        read_piece(channel);
    }
    return TK_READ_CLOSED;
}

static bool write_all(const tk_channel *channel, const char *bytes, size_t size) {
    while (size) {
        errno = 0;
        long sent = channel->socket == TK_NO_SOCKET ? (long)write_stdout(bytes, size)
                                                    : (long)send((native_socket)channel->socket,
                                                                 bytes, (io_size)size, SEND_FLAGS);
        if (sent <= 0 && errno != EINTR) {
            return false;
        }
        bytes += sent > 0 ? sent : 0;
        size -= sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool tk_channel_send(tk_channel *channel, json_t *message) {
    size_t size = 0;
    char *bytes = channel->is_open && message ? tk_message_encode(message, &size) : NULL;
    if (!bytes || !write_all(channel, bytes, size)) {
        tk_channel_close(channel);
    }
    free(bytes);
    json_decref(message);
    return channel->is_open;
}

void tk_channel_await_either(const tk_channel *first, const tk_channel *second) {
    if (first->is_open && second->is_open) {
        (void)await_input(first->socket, second->socket, TK_FOREVER);
    }
}

static void turn_on(intptr_t socket, int level, int option) {
    const int on = 1;
    (void)setsockopt((native_socket)socket, level, option, (const char *)&on, sizeof on);
}

static tk_channel channel_of_socket(intptr_t socket) {
    if (socket != TK_NO_SOCKET) {
        set_blocking((native_socket)socket, true);
        limit_sending((native_socket)socket);
        turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
    }
    return (tk_channel){.socket = socket, .is_open = socket != TK_NO_SOCKET};
}

static struct sockaddr_in loopback_address(uint16_t port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

tk_channel tk_loopback_connect(uint16_t port) {
    struct sockaddr_in address = loopback_address(port);
    intptr_t socket = new_socket();
    if (socket != TK_NO_SOCKET &&
        connect((native_socket)socket, (struct sockaddr *)&address, sizeof address) != 0) {
        tk_socket_close(socket);
        socket = TK_NO_SOCKET;
    }
    return channel_of_socket(socket);
}

intptr_t tk_loopback_listen(uint16_t *port) {
    enum { BACKLOG = 4 };
    struct sockaddr_in address = loopback_address(*port);
    address_size size = sizeof address;
    intptr_t listener = new_socket();
    native_socket native = (native_socket)listener;
    if (listener == TK_NO_SOCKET) {
        return TK_NO_SOCKET;
    }
    turn_on(listener, SOL_SOCKET, ADDRESS_OPTION);
    set_blocking(native, false);
    if (bind(native, (struct sockaddr *)&address, size) != 0 || listen(native, BACKLOG) != 0 ||
        getsockname(native, (struct sockaddr *)&address, &size) != 0) {
        tk_socket_close(listener);
        return TK_NO_SOCKET;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

void tk_loopback_await(intptr_t listener) {
    (void)await_input(listener, listener, TK_FOREVER);
}

tk_channel tk_loopback_accept(intptr_t listener) {
    return channel_of_socket((intptr_t)accept((native_socket)listener, NULL, NULL));
}
