/* Memory, guard pages and messages on POSIX systems. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include "port.h"

#if TK_SYSTEM_POSIX
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Guard regions, from Linux 6.13 on. Unlike mprotect they split no mapping, so vm.max_map_count
 * does not limit the number of stacks. */
#if defined(__linux__) && !defined(MADV_GUARD_INSTALL)
#define MADV_GUARD_INSTALL 102
#define MADV_GUARD_REMOVE 103
#endif

/* MAP_NORESERVE is not in POSIX. FreeBSD lacks it, and reserves no swap for a mapping anyway. */
#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

/* Below this, huge pages would commit more than they save in TLB misses. */
#define HUGE_PAGE_THRESHOLD ((size_t)4 << 20)

#define LOG_LINE_SIZE 320

size_t tk_port_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* Stacks are opened one by one, because mlockall puts RAM behind every page that can be used. */
void *tk_port_map(size_t size, bool for_guarded_stacks) {
    int access = for_guarded_stacks ? PROT_NONE : PROT_READ | PROT_WRITE;
    void *memory = mmap(NULL, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    if (for_guarded_stacks) {
        (void)madvise(memory, size, MADV_NOHUGEPAGE);
    } else if (size >= HUGE_PAGE_THRESHOLD) {
        (void)madvise(memory, size, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void tk_port_unmap(void *memory, size_t size) {
    (void)munmap(memory, size);
}

#ifdef MADV_GUARD_INSTALL
/* Emulators such as qemu-user report success for any madvise, and do nothing. Advice that does not
 * exist shows them up, since a real kernel refuses it. */
static bool advice_is_heeded(void *page, size_t size) {
    static atomic_int heeded; /* zero until known */
    if (!heeded) {
        heeded = madvise(page, size, -1) == 0 ? -1 : 1;
    }
    return heeded > 0;
}
#endif

bool tk_port_guard(void *base, size_t size) {
    size_t page = tk_port_page_size();
    char *guard = (char *)base - page;
    /* The guard is opened too, so that the stack joins the mapping of the one below. */
    if (mprotect(guard, page + size, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
#ifdef MADV_GUARD_INSTALL
    if (advice_is_heeded(guard, page) && madvise(guard, page, MADV_GUARD_INSTALL) == 0) {
        return true;
    }
#endif
    return mprotect(guard, page, PROT_NONE) == 0;
}

void tk_port_unguard(void *memory, size_t size) {
#ifdef MADV_GUARD_REMOVE
    (void)madvise(memory, size, MADV_GUARD_REMOVE);
#endif
    (void)mprotect(memory, size, PROT_READ | PROT_WRITE);
}

static void write_error(const char *text, size_t size) {
    while (size) {
        ssize_t written = write(STDERR_FILENO, text, size);
        if (written > 0) {
            text += written;
            size -= (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            return; /* there is nowhere left to report it */
        }
    }
}

/* The overflow handler calls this, so it uses only what is safe in a signal handler. A line that
 * fits in the buffer is one write, which other threads cannot split. */
void tk_port_log(const char *message) {
    const char *parts[] = {"ticklet: ", message, "\n"};
    char line[LOG_LINE_SIZE];
    size_t used = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        for (const char *next = parts[i]; *next; next++) {
            if (used == sizeof line) {
                write_error(line, used);
                used = 0;
            }
            line[used++] = *next;
        }
    }
    write_error(line, used);
}

void tk_port_panic(const char *message) {
    tk_port_log(message);
    abort();
}

uint64_t tk_port_nanoseconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* The count tells apart the worlds of one process. The time and the process id tell processes
 * apart, forked ones too. */
void tk_port_nonce(uint32_t nonce[2]) {
    static atomic_uint count;
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    nonce[0] = atomic_fetch_add(&count, 1) + (uint32_t)getpid() * 0x9E3779B1U;
    nonce[1] = (uint32_t)now.tv_nsec + (uint32_t)now.tv_sec * 1000000000U;
}
#endif
