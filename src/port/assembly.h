/* The directives that begin and end a function in file-scope assembly, for each object format. */
#ifndef TICKLET_PORT_ASSEMBLY_H
#define TICKLET_PORT_ASSEMBLY_H

#if defined(__APPLE__)
#define TK_ASM_BEGIN(name) ".text\n.private_extern _" #name "\n.p2align 4\n_" #name ":\n"
#define TK_ASM_END(name) ""
#elif defined(_WIN32) && !defined(_WIN64)
#define TK_ASM_BEGIN(name)                                                                         \
    ".text\n.globl _" #name "\n.def _" #name "; .scl 2; .type 32; .endef\n.p2align 4\n_" #name ":" \
    "\n"
#define TK_ASM_END(name) ""
#elif defined(_WIN32)
#define TK_ASM_BEGIN(name)                                                                         \
    ".text\n.globl " #name "\n.def " #name "; .scl 2; .type 32; .endef\n.p2align 4\n" #name ":\n"
#define TK_ASM_END(name) ""
#else
/* A section of its own lets the linker drop it. */
#define TK_ASM_BEGIN(name)                                                                         \
    ".pushsection .text." #name ", \"ax\"\n.globl " #name "\n.hidden " #name "\n.type " #name      \
    ", STT_FUNC\n.p2align 2\n" #name ":\n"
#define TK_ASM_END(name) ".size " #name ", . - " #name "\n.popsection\n"
#endif

/* The outermost frame of every task. It has no return address, so backtraces end there. */
void tk_port_task_entry(void);

#endif
