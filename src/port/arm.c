/* 32-bit ARM, from the Game Boy Advance's ARMv4T on. The switch uses only Thumb-1's instructions,
 * so the same source assembles for every core, in ARM or Thumb state. */
#include "assembly.h"
#include "port.h"

#if TK_CPU_ARM
#ifdef __thumb__
#define ARM_STATE ".syntax unified\n.thumb\n.thumb_func\n"
#else
#define ARM_STATE ".syntax unified\n.arm\n"
#endif

#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
#define ARM_HAS_FPU 1
#define WITH_FPU(line) line
#else
#define ARM_HAS_FPU 0
#define WITH_FPU(line)
#endif

/* The registers that tk_port_switch saves on the stack, lowest address first. */
typedef struct switch_frame {
#if ARM_HAS_FPU
    uint32_t d8_to_d15[16];
#endif
    uint32_t r8, r9, r10, r11;
    void (*entry)(void *); /* r4 */
    void *argument;        /* r5 */
    uint32_t r6, r7;
    void (*resume_at)(void);
} switch_frame;

/* clang-format off */
__asm__(ARM_STATE TK_ASM_BEGIN(tk_port_switch)
        "    push {r4-r7, lr}\n"
        "    mov r4, r8\n"
        "    mov r5, r9\n"
        "    mov r6, r10\n"
        "    mov r7, r11\n"
        "    push {r4-r7}\n"
        WITH_FPU("vpush {d8-d15}\n")
        "    mov r2, sp\n"
        "    str r2, [r0]\n"
        "    mov sp, r1\n"
        WITH_FPU("vpop {d8-d15}\n")
        "    pop {r4-r7}\n"
        "    mov r8, r4\n"
        "    mov r9, r5\n"
        "    mov r10, r6\n"
        "    mov r11, r7\n"
        "    pop {r4-r7}\n"
        "    pop {r3}\n" /* on ARMv4T a pop to pc cannot change state */
        "    bx r3\n"
        TK_ASM_END(tk_port_switch)

        ARM_STATE TK_ASM_BEGIN(tk_port_task_entry)
        "    movs r0, r5\n"
        "    mov lr, r8\n" /* zero */
        "    bx r4\n"
        TK_ASM_END(tk_port_task_entry));
/* clang-format on */

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    uint32_t r9; /* a platform may use r9 as its static base or thread pointer */
    __asm__ volatile("mov %0, r9" : "=r"(r9));
    (void)base;
    switch_frame *frame = tk_port_frame_below(top, 8, sizeof *frame);
    *frame = (switch_frame){
        .r9 = r9, .entry = entry, .argument = argument, .resume_at = tk_port_task_entry};
    return frame;
}
#endif
