/* The RISC-V LP64 ABIs. gp and tp belong to the thread, so they are left alone. */
#include "assembly.h"
#include "port.h"

#if TK_CPU_RISCV64
#if defined(__riscv_float_abi_double)
#define EACH_FLOAT(op) EACH_SAVED(op "d fs\\n, 112 + 8 * \\n(sp)")
#elif defined(__riscv_float_abi_single)
#define EACH_FLOAT(op) EACH_SAVED(op "w fs\\n, 112 + 8 * \\n(sp)")
#elif defined(__riscv_float_abi_soft)
#define EACH_FLOAT(op)
#else
#error "Ticklet has no port for this floating-point ABI. See docs/porting.md"
#endif
#define EACH_SAVED(line) ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" line "\n.endr\n"

/* The registers that tk_port_switch saves on the stack, lowest address first. */
typedef struct switch_frame {
    uint64_t s0;
    void (*entry)(void *); /* s1 */
    void *argument;        /* s2 */
    uint64_t s3_to_s11[9];
    void (*resume_at)(void);
    uint64_t padding;
    uint64_t fs0_to_fs11[12];
} switch_frame;

/* clang-format off */
__asm__(TK_ASM_BEGIN(tk_port_switch)
        "    addi sp, sp, -208\n"
        EACH_SAVED("sd s\\n, 8 * \\n(sp)")
        "    sd ra, 96(sp)\n"
        EACH_FLOAT("fs")
        "    sd sp, (a0)\n"
        "    mv sp, a1\n"
        EACH_SAVED("ld s\\n, 8 * \\n(sp)")
        "    ld ra, 96(sp)\n"
        EACH_FLOAT("fl")
        "    addi sp, sp, 208\n"
        "    ret\n"
        TK_ASM_END(tk_port_switch)

        TK_ASM_BEGIN(tk_port_task_entry)
        "    .cfi_startproc\n"
        "    .cfi_undefined ra\n"
        "    mv a0, s2\n"
        "    jalr s1\n"
        "    unimp\n"
        "    .cfi_endproc\n"
        TK_ASM_END(tk_port_task_entry));
/* clang-format on */

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    (void)base;
    switch_frame *frame = tk_port_frame_below(top, 16, sizeof *frame);
    *frame = (switch_frame){.entry = entry, .argument = argument, .resume_at = tk_port_task_entry};
    return frame;
}
#endif
