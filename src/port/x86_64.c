/* The System V x86-64 ABI. The switch itself is inline, in ticklet/private/switch_x86_64.h. */
#include "port.h"

void tk_port_task_entry(void);

/* The outermost frame of every task. It has no return address, so backtraces end here. */
__asm__(".pushsection .text\n"
        ".globl tk_port_task_entry\n"
        ".hidden tk_port_task_entry\n"
        ".type tk_port_task_entry, @function\n"
        ".p2align 4\n"
        "tk_port_task_entry:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined rip\n"
        "    endbr64\n"
        "    popq %rax\n"
        "    popq %rdi\n"
        "    callq *%rax\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        ".size tk_port_task_entry, . - tk_port_task_entry\n"
        ".popsection\n");

typedef struct first_frame {
    void (*resume_at)(void);
    void *rbp;
    void (*entry)(void *);
    void *argument;
} first_frame;

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    (void)base;
    first_frame *frame = (first_frame *)top - 1;
    *frame = (first_frame){tk_port_task_entry, NULL, entry, argument};
    return frame;
}

bool tk_port_shadow_stack_active(void) {
    uint64_t pointer = 0;
    __asm__ volatile("rdsspq %0" : "+r"(pointer)); /* a no-op where there is none */
    return pointer != 0;
}
