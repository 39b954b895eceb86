/* All that the core needs from a CPU and an operating system. */
#ifndef TICKLET_PORT_PORT_H
#define TICKLET_PORT_PORT_H

#include <ticklet/base.h>

#include "libc.h"
#include "target.h"

/* The CPU. */

/* Builds a first frame below `top` and returns its stack pointer. Switching to that calls
 * entry(argument), which never returns. All that a suspended task needs lies between its stack
 * pointer and `top`, since a snapshot copies no more. */
void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument);

/* Saves the stack pointer and resumes another. */
#include <ticklet/private/switch.h>
#ifdef TK_PRIVATE_SWITCH
#define tk_port_switch(save, to) TK_PRIVATE_SWITCH(save, to)
#define tk_port_leave(save, to) TK_PRIVATE_SWITCH_IN_CALLER(save, to) /* never returns */
#else
void tk_port_switch(void **save, void *to);
#define tk_port_leave(save, to) tk_port_switch(save, to)
#endif

/* True if the CPU checks returns against a second stack, which a switch would leave behind. */
#if TK_CPU_X86_64 || TK_CPU_X86_64_WINDOWS || TK_CPU_AARCH64
bool tk_port_shadow_stack_active(void);
#else
#define tk_port_shadow_stack_active() false
#endif

/* For tk_port_prepare: the address of a frame of `size` bytes below `top`, whose end has the ABI's
 * alignment. */
static inline void *tk_port_frame_below(void *top, size_t alignment, size_t size) {
    return (char *)top - ((uintptr_t)top & (alignment - 1)) - size;
}

/* An address without the tag that a 64-bit allocator, such as Android's, may put in its top byte.
 * The system reports a fault's address with no tag. */
static inline uintptr_t tk_port_untagged(const void *address) {
    return (uintptr_t)address & (uintptr_t)(UINT64_MAX >> 8);
}

/* The operating system. Bare metal has only the first three functions. */

void tk_port_log(const char *message);
TK_NORETURN void tk_port_panic(const char *message);

/* A number that no other world has had, in this process or any other. */
void tk_port_nonce(uint32_t nonce[2]);

/* Registered while a world steps. On a memory fault, `explain` writes a message and returns true if
 * the address shows that a task's stack overflowed. */
typedef struct tk_watch {
    bool (*explain)(const tk_world *world, const void *address, char *text, size_t capacity);
    const tk_world *world;
    struct tk_watch *outer; /* the enclosing watch, since a task may step another world */
} tk_watch;

#if !TK_BARE_METAL
/* Zeroed, page-aligned memory that is committed as it is touched, or null. Memory for guarded
 * stacks is only address space, until tk_port_guard readies a part of it. */
void *tk_port_map(size_t size, bool for_guarded_stacks);
void tk_port_unmap(void *memory, size_t size);

/* The finest clock that never goes back. Only the difference of two readings has a meaning. */
uint64_t tk_port_nanoseconds(void);
#endif

#if TK_GUARD_PAGES
/* The size of a guard, and the unit of guarded stacks. */
size_t tk_port_page_size(void);

/* Readies a stack of whole pages, and makes the page below it fault. */
bool tk_port_guard(void *base, size_t size);

/* Hands memory that had stacks in it back to the host. */
void tk_port_unguard(void *memory, size_t size);

/* Call the first for each new world, and the other two around each step. */
void tk_port_catch_overflows(void);
void tk_port_watch_begin(tk_watch *watch);
void tk_port_watch_end(const tk_watch *watch);
#endif

#endif
