/* The System V x86-64 ABI. The switch itself is inline, in ticklet/private/switch_x86_64.h. */
#include "assembly.h"
#include "port.h"

#if TK_CPU_X86_64
/* clang-format off */
__asm__(TK_ASM_BEGIN(tk_port_task_entry)
        "    .cfi_startproc\n"
        "    .cfi_undefined rip\n"
        "    endbr64\n"
        "    popq %rax\n"
        "    popq %rdi\n"
        "    callq *%rax\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        TK_ASM_END(tk_port_task_entry));
/* clang-format on */

/* A new task's stack: what the first switch to it restores, then the entry function and its
 * argument. */
typedef struct first_frame {
    void (*resume_at)(void);
    void *rbp;
    void (*entry)(void *);
    void *argument;
} first_frame;

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    (void)base;
    first_frame *frame = tk_port_frame_below(top, 16, sizeof *frame);
    *frame = (first_frame){tk_port_task_entry, NULL, entry, argument};
    return frame;
}
#endif

#if (TK_CPU_X86_64 || TK_CPU_X86_64_WINDOWS) && TK_PRIVATE_GNU
bool tk_port_shadow_stack_active(void) {
    uint64_t pointer = 0;
    __asm__ volatile("rdsspq %0" : "+r"(pointer)); /* a no-op where there is none */
    return pointer != 0;
}
#endif
