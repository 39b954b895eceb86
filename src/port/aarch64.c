/* The AArch64 procedure call standard. x18 belongs to the platform, so it is left alone. */
#include "assembly.h"
#include "port.h"

#if TK_CPU_AARCH64
/* The registers that tk_port_switch saves on the stack, lowest address first. */
typedef struct switch_frame {
    void (*entry)(void *); /* x19 */
    void *argument;        /* x20 */
    uint64_t x21_to_x29[9];
    void (*resume_at)(void);
    uint64_t d8_to_d15[8];
} switch_frame;

/* clang-format off */
__asm__(TK_ASM_BEGIN(tk_port_switch)
        "    hint #34\n" /* bti c, a no-op on CPUs without it */
        "    stp x19, x20, [sp, #-160]!\n"
        "    stp x21, x22, [sp, #16]\n"
        "    stp x23, x24, [sp, #32]\n"
        "    stp x25, x26, [sp, #48]\n"
        "    stp x27, x28, [sp, #64]\n"
        "    stp x29, x30, [sp, #80]\n"
        "    stp d8, d9, [sp, #96]\n"
        "    stp d10, d11, [sp, #112]\n"
        "    stp d12, d13, [sp, #128]\n"
        "    stp d14, d15, [sp, #144]\n"
        "    mov x2, sp\n"
        "    str x2, [x0]\n"
        "    mov sp, x1\n"
        "    ldp x21, x22, [sp, #16]\n"
        "    ldp x23, x24, [sp, #32]\n"
        "    ldp x25, x26, [sp, #48]\n"
        "    ldp x27, x28, [sp, #64]\n"
        "    ldp x29, x30, [sp, #80]\n"
        "    ldp d8, d9, [sp, #96]\n"
        "    ldp d10, d11, [sp, #112]\n"
        "    ldp d12, d13, [sp, #128]\n"
        "    ldp d14, d15, [sp, #144]\n"
        "    ldp x19, x20, [sp], #160\n"
        "    ret\n"
        TK_ASM_END(tk_port_switch)

        TK_ASM_BEGIN(tk_port_task_entry)
        "    .cfi_startproc\n"
        "    .cfi_undefined x30\n"
        "    mov x0, x20\n"
        "    blr x19\n"
        "    brk #0\n"
        "    .cfi_endproc\n"
        TK_ASM_END(tk_port_task_entry));
/* clang-format on */

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    (void)base;
    switch_frame *frame = tk_port_frame_below(top, 16, sizeof *frame);
    *frame = (switch_frame){.entry = entry, .argument = argument, .resume_at = tk_port_task_entry};
    return frame;
}

bool tk_port_shadow_stack_active(void) {
    register uint64_t absent __asm__("x16") = 1;
    __asm__ volatile("hint #40" : "+r"(absent)); /* chkfeat, a no-op on CPUs without it */
    return !absent;
}
#endif
