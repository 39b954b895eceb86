/* Stands in for the part of MSVC's C runtime that is linked into each program and DLL. The rest is
 * in ucrtbase.dll. */
#include "runtime.h"

#include <stdint.h>
#include <stdlib.h>

#pragma comment(lib, "ucrtbase")
#pragma comment(lib, "kernel32")
#pragma comment(lib, "ntdll")

typedef void handler(void);

int _fltused;

/* /GS puts this on the stack, and checks it before a return. */
uintptr_t __security_cookie = 0x2B992DDF;

/* It must keep every register that may hold a result. */
__attribute__((naked)) void __fastcall __security_check_cookie(uintptr_t cookie) {
#ifdef _WIN64
    __asm__("cmpq __security_cookie(%rip), %rcx\n jne 1f\n ret\n1: ud2");
#else
    __asm__("cmpl ___security_cookie, %ecx\n jne 1f\n ret\n1: ud2");
#endif
}

/* The stack probe, which a function calls with the size of a large frame in rax. Like Microsoft's,
 * it touches each new page that lies below the limit in the thread's block. Wine's touches none. */
#ifdef _WIN64
__attribute__((naked)) void __chkstk(void) {
    __asm__("    leaq 8(%rsp), %r10\n"
            "    subq %rax, %r10\n"
            "    movq %gs:0x10, %r11\n"
            "1:  cmpq %r11, %r10\n"
            "    jae 2f\n"
            "    subq $4096, %r11\n"
            "    testb %al, (%r11)\n"
            "    jmp 1b\n"
            "2:  ret");
}
#else
/* This one touches every page, and moves the stack pointer too. */
__attribute__((naked)) void _chkstk(void) {
    __asm__("    pushl %ecx\n"
            "    leal 8(%esp), %ecx\n"
            "1:  cmpl $4096, %eax\n"
            "    jb 2f\n"
            "    subl $4096, %ecx\n"
            "    testb %al, (%ecx)\n"
            "    subl $4096, %eax\n"
            "    jmp 1b\n"
            "2:  subl %eax, %ecx\n"
            "    testb %al, (%ecx)\n"
            "    movl %esp, %eax\n"
            "    movl %ecx, %esp\n"
            "    movl (%eax), %ecx\n"
            "    jmpl *4(%eax)");
}
#endif

/* The linker sorts these sections by name. */
__attribute__((section(".CRT$XCA"))) handler *const first_initializer = NULL;
__attribute__((section(".CRT$XCZ"))) handler *const last_initializer = NULL;

void run_initializers(void) {
    handler *const *volatile at = &first_initializer;
    for (; at != &last_initializer; at++) {
        if (*at) {
            (*at)();
        }
    }
}

/* Each module has a list of its own. */
static handler *exit_handlers[32];
static size_t exit_handler_count;

static int add_exit_handler(handler *function) {
    if (exit_handler_count == sizeof exit_handlers / sizeof *exit_handlers) {
        return -1;
    }
    exit_handlers[exit_handler_count++] = function;
    return 0;
}

/* Wine's header declares atexit as imported. */
#ifdef _WIN64
int (*const __imp_atexit)(handler *) = add_exit_handler;
#else
int (*const _imp__atexit)(handler *) = add_exit_handler;
#endif

void run_exit_handlers(void) {
    while (exit_handler_count) {
        exit_handlers[--exit_handler_count]();
    }
}
