/* Private: tk_next as an inline jump from one task straight to the next. */
#ifndef TICKLET_PRIVATE_NEXT_H
#define TICKLET_PRIVATE_NEXT_H

#include "../base.h"
#include "switch.h"

/* An object in a world, as its offset from the world's start. */
#if TK_SMALL
typedef uint16_t tk_private_ref;
#else
typedef uint32_t tk_private_ref;
#endif

/* How many run slots ahead a stack is fetched: enough to cover a page walk and a miss to memory. */
#if TK_PRIVATE_GNU && !TK_BARE_METAL && !defined(__wasm__)
#define TK_PRIVATE_LOOKAHEAD 16
#define TK_PRIVATE_PREFETCH(address) __builtin_prefetch(address)
#elif defined(_MSC_VER) && defined(TK_BUILDING) && (defined(_M_X64) || defined(_M_IX86))
#include <xmmintrin.h>
#define TK_PRIVATE_LOOKAHEAD 16
#define TK_PRIVATE_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define TK_PRIVATE_LOOKAHEAD 0
#endif

/* A slot in the run list, which holds the tasks in tk_next in run order. Where sp is null, the
 * scheduler has to step in. */
typedef struct tk_private_run_slot {
    void *sp; /* null in a gap, at the end, and for a stackless task */
    tk_private_ref task;
#if TK_PRIVATE_LOOKAHEAD
    uint16_t self_hint, canary_hint; /* the low bits of their addresses, for prefetching */
#endif
} tk_private_run_slot;

#if TK_PRIVATE_LOOKAHEAD
/* The sum is of integers, as sp may be null. */
TK_INLINE void tk_private_fetch_line(const void *sp, uintptr_t line) {
    TK_PRIVATE_PREFETCH(
        TK_PRIVATE_RECAST(const void *, TK_PRIVATE_RECAST(uintptr_t, sp) + 64 * line));
}

/* Fetches the frames that a task reads first when it resumes. */
TK_INLINE void tk_private_fetch_stack(const void *sp) {
    tk_private_fetch_line(sp, 0);
    tk_private_fetch_line(sp, 1);
#if defined(_WIN32) || !defined(TK_PRIVATE_SWITCH) /* more saved registers lie in between */
    tk_private_fetch_line(sp, 2);
    tk_private_fetch_line(sp, 3);
    tk_private_fetch_line(sp, 4);
#endif
}

/* Where a stack crosses a multiple of 64 KiB this fetches the wrong line, which does no harm. */
TK_INLINE void tk_private_fetch_near(const void *sp, uint16_t hint) {
    uintptr_t high = TK_PRIVATE_RECAST(uintptr_t, sp) >> 16 << 16;
    TK_PRIVATE_PREFETCH(TK_PRIVATE_RECAST(const void *, high | hint));
}

/* Fetches all that a task reads between two calls of tk_next, however deep its frames are. */
TK_INLINE void tk_private_fetch_task(const tk_private_run_slot *slot) {
    const void *sp = slot->sp;
    tk_private_fetch_stack(sp);
    tk_private_fetch_near(sp, slot->self_hint);
    tk_private_fetch_near(sp, slot->canary_hint);
}
#else
#define tk_private_fetch_task(slot) ((void)0)
#endif

TK_BEGIN_DECLS
TK_API bool tk_private_next_slowly(tk_self *self);
TK_API bool tk_private_next_alerted(tk_self *self);
TK_END_DECLS

#ifdef TK_PRIVATE_SWITCH
/* The start of every tk_self. */
typedef struct __attribute__((may_alias)) tk_private_self {
    tk_private_run_slot **running; /* the world's first field: who is running */

    /* Holds this task's ref. On a packed stack it is the lowest word, so one comparison shows both
     * that this is the running task and that it has not overflowed. */
    const tk_private_ref *canary;

    uint8_t alert; /* nonzero after a dismissal or a tk_within */

    /* Unused here. These mirror tk_self, so that the fields below have the right offsets. */
    uint8_t others[3];
    tk_private_ref task;
    intptr_t value[8 / sizeof(intptr_t)];
    uint32_t remainder[2];

#ifdef TK_PRIVATE_GUESS_NEXT
    void *next_sp; /* the stack that this task last switched to; never null */
#endif
#if TK_DEBUG_TOOLS
    const char *place; /* the line and file of the current wait */
#endif
} tk_private_self;

/* In a catch block, or with an exception in flight, a task must put the thread's exceptions aside
 * before it switches. The world's second and third words point to them. */
#if defined(__cpp_exceptions) && !TK_BARE_METAL
TK_INLINE bool tk_private_has_exceptions(const void *world) {
    typedef const struct __attribute__((may_alias)) {
        void *caught;
        unsigned uncaught;
    } * exceptions;
    typedef exceptions __attribute__((may_alias)) word;
    exceptions thread = static_cast<const word *>(world)[1];
#ifdef _MSC_VER
    return thread->caught || *reinterpret_cast<const int *>(static_cast<const word *>(world)[2]);
#else
    return (reinterpret_cast<uintptr_t>(thread->caught) | thread->uncaught) != 0;
#endif
}
#endif

TK_INLINE bool tk_private_next(tk_self *self) {
    tk_private_self *head = TK_PRIVATE_CAST(tk_private_self *, TK_PRIVATE_CAST(void *, self));
    tk_private_run_slot *slot = *head->running;
    if (__builtin_expect(slot->task != *head->canary, 0)) {
        return tk_private_next_slowly(self);
    }
#if defined(__cpp_exceptions) && !TK_BARE_METAL
    if (__builtin_expect(tk_private_has_exceptions(head->running), 0)) {
        return tk_private_next_slowly(self);
    }
#endif
#ifdef TK_PRIVATE_GUESS_NEXT
    /* Finding the next stack takes three dependent loads. Last time's answer takes one, so the CPU
     * runs ahead with that guess while it checks it. */
    void *next_sp = head->next_sp;
    if (__builtin_expect(tk_private_differs(next_sp, &slot[1].sp), 0)) {
        next_sp = slot[1].sp;
        if (!next_sp) {
            return tk_private_next_slowly(self);
        }
        head->next_sp = next_sp;
    }
#else
    void *next_sp = slot[1].sp;
    if (__builtin_expect(!next_sp, 0)) {
        return tk_private_next_slowly(self);
    }
#endif
    *head->running = slot + 1;
    tk_private_fetch_task(&slot[TK_PRIVATE_LOOKAHEAD]);
    TK_PRIVATE_SWITCH_IN_CALLER(&slot->sp, next_sp);
    if (__builtin_expect(head->alert, 0)) {
        bool done = tk_private_next_alerted(self);
        __asm__ volatile(""); /* no tail call: the switch relies on its function making a call */
        return done;
    }
    return true;
}

/* A shared library must not bake these layouts into its users. */
#if !defined(TK_SHARED) && !defined(TK_NO_INLINE_SWITCH)
#define tk_next(self) tk_private_next(self)
#endif
#endif

#endif
