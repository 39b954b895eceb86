/* Overflows a task's stack, which must end the program with a message that names the task.
 * The build picks the way: OVERFLOW_ and then guard, leap, signal, tagged, canary or calls. */
#define _DEFAULT_SOURCE
#include "harness.h"

#define STACK_SIZE 2048

#if defined(OVERFLOW_guard) || defined(OVERFLOW_leap) || defined(OVERFLOW_signal) ||               \
    defined(OVERFLOW_tagged)
#define PACKED false
#define DEPTH 10000
#else
#define PACKED true
#define DEPTH 40
#endif

#if defined(OVERFLOW_leap)
/* One frame, far larger than the guard, of which only the far end is used. */
static int dive(tk_self *self, int depth) {
    static volatile size_t far_end; /* given a constant index, Clang keeps only that byte */
    volatile char frame[150000];
    frame[far_end] = (char)depth;
    tk_next(self);
    return frame[far_end];
}
#elif defined(OVERFLOW_signal)
#include <signal.h>

static volatile sig_atomic_t heard;

static void hear(int number) {
    heard = number;
}

/* The stack runs out first for the kernel, which puts a large frame on it for each signal. */
static int dive(tk_self *self, int depth) { /* NOLINT(misc-no-recursion) */
    volatile char frame[64];
    frame[0] = (char)depth;
    heard = 0;
    (void)raise(SIGUSR1);
    return heard ? dive(self, depth - 1) + frame[0] : 0;
}
#elif defined(OVERFLOW_calls)
/* On WebAssembly these frames take none of the task's stack until it waits. */
static int dive(tk_self *self, int depth) { /* NOLINT(misc-no-recursion) */
    static int (*volatile again)(tk_self *, int) = dive;
    return depth < -4 * DEPTH ? tk_next(self) : again(self, depth - 1) * 3 + depth;
}
#elif defined(OVERFLOW_canary)
/* One frame, all written. Many small ones could leave the canary in a gap, such as the 32 bytes
 * that Windows x64 keeps for each call. */
static int dive(tk_self *self, int depth) {
    (void)self;
    volatile char frame[STACK_SIZE + 1024];
    for (size_t i = 0; i < sizeof frame; i++) {
        frame[i] = (char)depth;
    }
    return frame[0];
}
#else
static int dive(tk_self *self, int depth) { /* NOLINT(misc-no-recursion) */
    volatile char frame[64];
    for (size_t i = 0; i < sizeof frame; i++) {
        frame[i] = (char)depth;
    }
    int below = depth ? dive(self, depth - 1) : 0;
    return below + frame[0];
}
#endif

static void diver(tk_self *self, void *unused) {
    (void)unused;
    static int (*volatile start)(tk_self *, int) = dive;
    tk_next(self);
    start(self, DEPTH);
    tk_next(self);
}

static void idler(tk_self *self, void *unused) {
    (void)unused;
    while (tk_next(self)) {
    }
}

#ifdef OVERFLOW_tagged
#include <stdlib.h>
#include <sys/prctl.h>

/* Memory as Android's malloc gives it, with a tag in the pointer's top byte. */
static void use_tagged_memory(tk_world_def *def) {
    CHECK(prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE, 0, 0, 0) == 0);
    def->memory_size = (size_t)8 << 20;
    def->memory = (void *)((uintptr_t)malloc(def->memory_size) | (uintptr_t)0xB4 << 56);
}
#endif

int main(void) {
    tk_world_def def = {.packed_stacks = PACKED, .max_tasks = 16};
#ifdef OVERFLOW_tagged
    use_tagged_memory(&def);
#endif
#ifdef OVERFLOW_signal
    (void)signal(SIGUSR1, hear);
    (void)raise(SIGUSR1); /* so that it is bound */
#endif
    tk_world *world = open_world(def);
    /* The overflow runs into this one's stack. The other follows the diver in the chain. */
    tk_spawn(world, &(tk_task_def){TK_WITH(idler), .stack_size = PACKED ? 8192 : 1 << 20});
    tk_spawn(world, &(tk_task_def){TK_WITH(diver), .stack_size = STACK_SIZE});
    TK_SPAWN(world, idler);
    run_steps(world, 2);
    say("the overflow went unnoticed");
    board_exit(true);
}
