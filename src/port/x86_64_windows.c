/* The Windows x64 ABI. The switch itself is inline, in ticklet/private/switch_x86_64.h. */
#include "assembly.h"
#include "port.h"

#if TK_CPU_X86_64_WINDOWS
/* A new task's stack: what the first switch to it restores, then the entry function and its
 * argument. */
typedef struct first_frame {
    void (*resume_at)(void);
    void *rbp;
    void *deallocation_stack, *stack_limit, *stack_base;
    void (*entry)(void *);
    void *argument;
} first_frame;

/* The unwinder stops at the return address of zero, which lies above the four slots that a callee
 * may use. */
/* clang-format off */
__asm__(TK_ASM_BEGIN(tk_port_task_entry)
        "    .seh_proc tk_port_task_entry\n"
        "    popq 0x1478(%rdx)\n"
        "    popq 0x10(%rdx)\n"
        "    popq 0x08(%rdx)\n"
        "    popq %rax\n"
        "    popq %rcx\n"
        "    pushq $0\n"
        "    pushq $0\n"
        "    subq $32, %rsp\n"
        "    .seh_stackalloc 32\n"
        "    .seh_endprologue\n"
        "    callq *%rax\n"
        "    ud2\n"
        "    .seh_endproc\n"
        TK_ASM_END(tk_port_task_entry));
/* clang-format on */

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    first_frame *frame = tk_port_frame_below(top, 16, sizeof *frame);
    *frame = (first_frame){.resume_at = tk_port_task_entry,
                           .deallocation_stack = base,
                           .stack_limit = base,
                           .stack_base = top,
                           .entry = entry,
                           .argument = argument};
    return frame;
}
#endif
