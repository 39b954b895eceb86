/* The step's side of the interrupt queue. */
#ifndef TICKLET_CORE_WORLD_INTERRUPT_H
#define TICKLET_CORE_WORLD_INTERRUPT_H

#include "core/state/world_state.h"

/* With one core, an interrupt sees memory in program order, and old CPUs have no fence. */
#if TK_BARE_METAL
#define TK_LOAD_SHARED(place) (*(place))
#define TK_STORE_SHARED(place, value) (*(place) = (value))
#define TK_COMPILER_FENCE() __asm__ volatile("" ::: "memory")
#elif !TK_PRIVATE_GNU /* x86 keeps these volatile accesses in order by itself */
void _ReadWriteBarrier(void);
#pragma intrinsic(_ReadWriteBarrier)
#define TK_LOAD_SHARED(place) (*(place))
#define TK_STORE_SHARED(place, value) (*(place) = (value))
#define TK_COMPILER_FENCE() _ReadWriteBarrier()
#else
#define TK_LOAD_SHARED(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define TK_STORE_SHARED(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define TK_COMPILER_FENCE() ((void)0)
#endif

static inline bool tk_interrupts_pending(const tk_interrupts *queue) {
    return TK_LOAD_SHARED(&queue->write_at) != queue->read_at ||
           TK_LOAD_SHARED(&queue->dropped) != queue->dropped_reported;
}

/* Posts what interrupts have queued. What does not fit among the jobs stays for the next step. */
void tk_interrupts_deliver(tk_world *world);

#endif
