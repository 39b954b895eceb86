/* 32-bit x86, in the System V and the Windows ABI. MSVC takes the switch from msvc_switch.asm. */
#include "assembly.h"
#include "port.h"
#include "windows_task.h"

#if TK_CPU_X86
/* Exceptions and stack probes read four fields of the thread's information block (TEB), so a
 * suspended stack holds those too. */
#if TK_SYSTEM_WINDOWS
#define PUSH_TEB "pushl %fs:0\n pushl %fs:4\n pushl %fs:8\n pushl %fs:0xE0C\n"
#define POP_TEB "popl %fs:0xE0C\n popl %fs:8\n popl %fs:4\n popl %fs:0\n"
#else
#define PUSH_TEB
#define POP_TEB
#endif

/* clang-format off */
#if TK_PRIVATE_GNU
__asm__(TK_ASM_BEGIN(tk_port_switch)
        "    movl 4(%esp), %eax\n"
        "    movl 8(%esp), %edx\n"
        "    pushl %ebp\n"
        "    pushl %ebx\n"
        "    pushl %esi\n"
        "    pushl %edi\n"
        PUSH_TEB
        "    movl %esp, (%eax)\n"
        "    movl %edx, %esp\n"
        POP_TEB
        "    popl %edi\n"
        "    popl %esi\n"
        "    popl %ebx\n"
        "    popl %ebp\n"
        "    ret\n"
        TK_ASM_END(tk_port_switch));
#endif
/* clang-format on */

#if TK_SYSTEM_WINDOWS
/* A new task's stack: what the first switch to it restores, a call of tk_port_run_task, and the
 * end of its chain of exception handlers. */
typedef struct first_frame {
    void *deallocation_stack, *stack_limit, *stack_base;
    tk_handler_link *exception_list;
    void *edi, *esi, *ebx, *ebp;
    void (*resume_at)(void (*)(void *), void *);
    void *no_return_address;
    void (*entry)(void *);
    void *argument;
    tk_handler_link last_link;
} first_frame;

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    first_frame *frame = tk_port_frame_below(top, 16, sizeof *frame);
    *frame = (first_frame){.deallocation_stack = base,
                           .stack_limit = base,
                           .stack_base = top,
                           .exception_list = &frame->last_link,
                           .resume_at = tk_port_run_task,
                           .entry = entry,
                           .argument = argument,
                           .last_link = *tk_port_last_handler_link()};
    return frame;
}
#else
/* clang-format off */
__asm__(TK_ASM_BEGIN(tk_port_task_entry)
        "    .cfi_startproc\n"
        "    .cfi_undefined eip\n"
        "    calll *%esi\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        TK_ASM_END(tk_port_task_entry));
/* clang-format on */

/* A new task's stack: what the first switch to it restores, then the entry function's argument,
 * which is aligned to 16 bytes. */
typedef struct first_frame {
    void *edi;
    void (*entry)(void *); /* esi */
    void *ebx, *ebp;
    void (*resume_at)(void);
    void *argument;
    void *padding[3];
} first_frame;

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    (void)base;
    first_frame *frame = tk_port_frame_below(top, 16, sizeof *frame);
    *frame = (first_frame){.entry = entry, .resume_at = tk_port_task_entry, .argument = argument};
    return frame;
}
#endif
#endif
