/* The Windows x64 ABI. The switch itself is inline, in ticklet/private/switch_x86_64.h, or for MSVC
 * in msvc_switch.asm. */
#include "assembly.h"
#include "port.h"
#include "windows_task.h"

#if TK_CPU_X86_64_WINDOWS && TK_PRIVATE_GNU
/* A new task's stack: what the first switch to it restores, then the entry function and its
 * argument. */
typedef struct first_frame {
    void (*resume_at)(void);
    void *rbp;
    void *deallocation_stack, *stack_limit, *stack_base, *exception_list;
    void (*run)(void (*)(void *), void *);
    void (*entry)(void *);
    void *argument;
    void *no_return_address[2];
} first_frame;

#ifdef _MSC_VER
#define UNHANDLED_EXCEPTIONS
#else
#define UNHANDLED_EXCEPTIONS ".seh_handler tk_port_on_unhandled, @except\n"
#endif

/* The unwinder stops at the return address of zero, which lies above the four slots that a callee
 * may use. */
/* clang-format off */
__asm__(TK_ASM_BEGIN(tk_port_task_entry)
        "    .seh_proc tk_port_task_entry\n"
        UNHANDLED_EXCEPTIONS
        "    popq 0x1478(%rdx)\n"
        "    popq 0x10(%rdx)\n"
        "    popq 0x08(%rdx)\n"
        "    popq (%rdx)\n"
        "    popq %rax\n"
        "    popq %rcx\n"
        "    popq %rdx\n"
        "    subq $32, %rsp\n"
        "    .seh_stackalloc 32\n"
        "    .seh_endprologue\n"
        "    callq *%rax\n"
        "    ud2\n"
        "    .seh_endproc\n"
        TK_ASM_END(tk_port_task_entry));
/* clang-format on */
#elif TK_CPU_X86_64_WINDOWS
/* What the switch in msvc_switch.asm saves, lowest address first. */
typedef struct first_frame {
    uint64_t xmm6_to_xmm15[20];
    void *deallocation_stack, *stack_limit, *stack_base, *exception_list;
    uint64_t padding;
    uint64_t r15_to_r12[4];
    void *argument;                        /* rdi */
    void (*entry)(void *);                 /* rsi */
    void (*run)(void (*)(void *), void *); /* rbx */
    void *rbp;
    void (*resume_at)(void);
    void *no_return_address[2];
} first_frame;
#endif

#if TK_CPU_X86_64_WINDOWS
void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    first_frame *frame = tk_port_frame_below(top, 16, sizeof *frame);
    *frame = (first_frame){.resume_at = tk_port_task_entry,
                           .deallocation_stack = base,
                           .stack_limit = base,
                           .stack_base = top,
                           .exception_list = tk_port_empty_handler_chain(),
                           .run = tk_port_run_task,
                           .entry = entry,
                           .argument = argument};
    return frame;
}
#endif
