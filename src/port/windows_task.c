/* Passes an exception that leaves a task to the process's unhandled-exception filter. */
#include "windows_task.h"

#include "windows_api.h"

#if TK_SYSTEM_WINDOWS
/* Returns only if the filter has mended the fault. */
static int filter_unhandled(EXCEPTION_POINTERS *exception) {
    LONG verdict = UnhandledExceptionFilter(exception);
    if (verdict == EXCEPTION_CONTINUE_SEARCH) { /* there is a debugger, and no handler is left */
        RaiseFailFastException(exception->ExceptionRecord, exception->ContextRecord, 0);
    }
    if (verdict != EXCEPTION_CONTINUE_EXECUTION) {
        (void)TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    }
    return EXCEPTION_CONTINUE_EXECUTION;
}

/* The thread's information block. Its first field is the chain of handlers. */
static void *thread_block(void) {
    void *block = NULL;
#if !TK_PRIVATE_GNU
    block = NtCurrentTeb();
#elif defined(_WIN64) /* GCC 12 takes NtCurrentTeb's small offset for a null pointer, and warns */
    __asm__("movq %%gs:0x30, %0" : "=r"(block));
#else
    __asm__("movl %%fs:0x18, %0" : "=r"(block));
#endif
    return block;
}

#if TK_CPU_X86
static tk_handler_link *volatile *first_handler_link(void) {
    return thread_block();
}

const tk_handler_link *tk_port_last_handler_link(void) {
    const tk_handler_link *link = *first_handler_link();
    while ((uintptr_t)link->next != UINTPTR_MAX) {
        link = link->next;
    }
    return link;
}
#else
void *tk_port_empty_handler_chain(void) {
    void *const *chain = thread_block();
    return *chain ? (void *)UINTPTR_MAX : NULL;
}
#endif

#ifdef _MSC_VER
#ifdef __clang__
#pragma clang diagnostic ignored "-Wlanguage-extension-token"
#endif

void tk_port_run_task(void (*entry)(void *), void *argument) {
    __try {
        entry(argument);
    } __except (filter_unhandled(GetExceptionInformation())) {
    }
}
#else
/* MinGW has no __try. On x64, the unwind data of tk_port_task_entry names this handler. */
EXCEPTION_DISPOSITION tk_port_on_unhandled(EXCEPTION_RECORD *record, void *frame, CONTEXT *context,
                                           void *dispatcher);

__attribute__((used)) EXCEPTION_DISPOSITION
tk_port_on_unhandled(EXCEPTION_RECORD *record, void *frame, CONTEXT *context, void *dispatcher) {
    (void)frame;
    (void)dispatcher;
    if (record->ExceptionFlags & (EXCEPTION_UNWINDING | EXCEPTION_EXIT_UNWIND)) {
        return ExceptionContinueSearch;
    }
    (void)filter_unhandled(&(EXCEPTION_POINTERS){record, context});
    return ExceptionContinueExecution;
}

void tk_port_run_task(void (*entry)(void *), void *argument) {
#if TK_CPU_X86
    tk_handler_link link = {*first_handler_link(), (void (*)(void))tk_port_on_unhandled};
    *first_handler_link() = &link;
    entry(argument);
    *first_handler_link() = link.next;
#else
    entry(argument);
#endif
}
#endif
#endif
