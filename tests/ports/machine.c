/* What a switch must keep: registers, the stack's alignment, and what the system relies on. */
#include "core/base/ref.h"
#include "harness.h"
#include "port/assembly.h"
#include "port/port.h"
#include "registers.h"

#if !TK_BARE_METAL
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#endif
#ifdef _WIN32
#include <windows.h>
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): these take types and names */
#ifdef NO_NAMED_REGISTERS
#define DECLARE(name, type, constraint) type name = given.name;
#else
#define DECLARE(name, type, constraint) register type name __asm__(#name) = given.name;
#endif
#define FIELD(name, type, constraint) type name;
#define INVENT(name, type, constraint) given.name = (type)(seed += 0x01010101U);
#define PIN(name, type, constraint) __asm__ volatile("" : "+" constraint(name));
#define KEEP(name, type, constraint) found.name = name;
#define COMPARE(name, type, constraint) check(found.name == given.name, #name " is kept", __LINE__);
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct register_file {
    EACH_REGISTER(FIELD)
} register_file;

#ifdef __m68k__
/* GCC does not let a variable live in a6, its frame pointer. */
uint32_t call_with_a6(bool (*pause)(void *), void *subject, uint32_t a6);
__asm__(".text\n"
        "call_with_a6:\n"
        "    move.l %a6, -(%sp)\n"
        "    move.l 16(%sp), %a6\n"
        "    move.l 8(%sp), %a0\n"
        "    move.l 12(%sp), -(%sp)\n"
        "    jsr (%a0)\n"
        "    addq.l #4, %sp\n"
        "    move.l %a6, %d0\n"
        "    move.l (%sp)+, %a6\n"
        "    rts\n");
#endif

/* Calls `pause` with a value of its own in every register that the call must keep. */
static void hold_registers(uint32_t seed, bool (*volatile pause)(void *), void *volatile subject) {
    volatile register_file given;
    volatile register_file found;
    EACH_REGISTER(INVENT) {
        EACH_REGISTER(DECLARE)
        EACH_REGISTER(PIN)
#ifdef __m68k__
        CHECK(call_with_a6(pause, subject, given.d2 + 1) == given.d2 + 1);
#else
        (void)pause(subject);
#endif
        EACH_REGISTER(PIN)
        EACH_REGISTER(KEEP)
    }
    EACH_REGISTER(COMPARE)
}

static bool next_inline(void *self) {
    return tk_next(self);
}

static bool next_by_call(void *self) {
    return (tk_next)(self);
}

static bool sleep_briefly(void *self) {
    return tk_wait(self, TK_JIFFIES(1));
}

static bool step_once(void *world) {
    return tk_step(world) == TK_OK;
}

TK_TASK(register_holder, uint32_t) {
    hold_registers(*args + 1, next_inline, self);
    hold_registers(*args + 2, next_inline, self);
    hold_registers(*args + 3, next_by_call, self);
    hold_registers(*args + 4, sleep_briefly, self);
}

static void registers_survive(void) {
    tk_world *world = open_world((tk_world_def){0});
    for (uint32_t i = 1; i <= 3; i++) {
        TK_SPAWN(world, register_holder, i << 12);
    }
    for (uint32_t i = 0; i < 5; i++) {
        hold_registers(i << 20, step_once, world);
    }
    CHECK(tk_world_usage(world).tasks == 0);
    tk_world_destroy(world);
}

/* The compiler takes the ABI at its word, and so does nothing to align this local. */
static __attribute__((noinline)) bool stack_is_aligned(void) {
    _Alignas(STACK_ALIGNMENT) char local[STACK_ALIGNMENT];
    char *volatile address = local;
    return (uintptr_t)address % STACK_ALIGNMENT == 0;
}

static void check_alignment(tk_self *self, void *args) {
    CHECK(stack_is_aligned() && (uintptr_t)args % TK_ALIGN == 0);
    tk_next(self);
    CHECK(stack_is_aligned());
}

static void stacks_are_aligned(void) {
    const size_t least = TK_BARE_METAL ? 600 : 9000;
    for (int packed = 0; packed < 2; packed++) {
        tk_world *world = open_world((tk_world_def){.packed_stacks = packed, .stack_size = least});
        for (size_t size = 1; size < 20; size += 3) {
            tk_spawn(world, &(tk_task_def){.fn = check_alignment,
                                           .args = scratch + 1,
                                           .args_size = size,
                                           .stack_size = least + size});
        }
        CHECK(tk_world_usage(world).tasks == 7);
        run_steps(world, 2);
        CHECK(tk_world_usage(world).tasks == 0);
        tk_world_destroy(world);
    }
}

#if !TK_BARE_METAL
static void use_the_system(tk_self *self, void *unused) {
    (void)unused;
    jmp_buf landing;
    if (!setjmp(landing)) {
        tk_next(self);
        longjmp(landing, 1);
    }
    char text[32];
    (void)snprintf(text, sizeof text, "%.3f", tk_now(tk_world_of(self)) / 3.0);
    CHECK(strcmp(text, "3.333") == 0);
#ifdef _WIN32
    OutputDebugStringA("this raises an exception, and catches it on the same stack");
#endif
#if defined(_WIN64) && !defined(TK_SHARED)
    void *frames[32];
    USHORT depth = CaptureStackBackTrace(0, COUNT_OF(frames), frames, NULL);
    depth = (USHORT)(depth - (depth && !frames[depth - 1])); /* Wine lists the zero at the end */
    DWORD64 image = 0;
    const RUNTIME_FUNCTION *outermost =
        depth ? RtlLookupFunctionEntry((DWORD64)frames[depth - 1], &image, NULL) : NULL;
    CHECK(outermost && image + outermost->BeginAddress == (DWORD64)tk_port_task_entry);
#endif
}

static void tasks_can_use_the_system(void) {
    tk_world *world = open_world((tk_world_def){0});
    TK_SPAWN(world, use_the_system);
    TK_SPAWN(world, use_the_system);
    run_steps(world, 2);
    CHECK(tk_world_usage(world).tasks == 0);
    tk_world_destroy(world);
}
#endif

#ifdef __arm__
static void *outer_sp, *inner_sp;

static void report_r9(void *found) {
    __asm__ volatile("mov %0, r9" : "=r"(*(uint32_t *)found));
    tk_port_switch(&inner_sp, outer_sp);
}

/* A platform may keep the base of its data there, or of the thread's. */
static void a_new_stack_inherits_r9(void) {
    volatile uint32_t found = 0;
    register uint32_t r9 __asm__("r9") = 0x12345678;
    __asm__ volatile("" : "+r"(r9));
    void *sp = tk_port_prepare(scratch, scratch + 512, report_r9, (void *)(uintptr_t)&found);
    tk_port_switch(&outer_sp, sp);
    __asm__ volatile("" : "+r"(r9));
    CHECK(found == 0x12345678);
}
#endif

int main(void) {
    static const test_case cases[] = {
        {"registers_survive", registers_survive},
        {"stacks_are_aligned", stacks_are_aligned},
#if !TK_BARE_METAL
        {"tasks_can_use_the_system", tasks_can_use_the_system},
#endif
#ifdef __arm__
        {"a_new_stack_inherits_r9", a_new_stack_inherits_r9},
#endif
    };
    run_cases(cases, COUNT_OF(cases));
}
