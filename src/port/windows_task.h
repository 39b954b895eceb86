/* The outermost frame of a task on Windows. */
#ifndef TICKLET_PORT_WINDOWS_TASK_H
#define TICKLET_PORT_WINDOWS_TASK_H

#include "target.h"

#if TK_SYSTEM_WINDOWS
/* Calls entry(argument). An exception that nothing in the task handles goes to the process's
 * unhandled-exception filter, as on a thread's own stack. Crash reporters listen there. */
void tk_port_run_task(void (*entry)(void *), void *argument);

#if TK_CPU_X86
/* A link in the chain of exception handlers that 32-bit Windows keeps on the stack. */
typedef struct tk_handler_link {
    struct tk_handler_link *next;
    void (*handler)(void);
} tk_handler_link;

/* The last link of the running chain. Windows checks that a chain lies on the current stack and
 * ends in the system's own handler (SEHOP), so each task's chain ends in a copy of this link. */
const tk_handler_link *tk_port_last_handler_link(void);
#else
/* Windows x64 keeps no chain of handlers in the thread's block, but Wine and Proton do, and they
 * would call the host stack's handlers before a task's own. This is what a new task has there. */
void *tk_port_empty_handler_chain(void);
#endif
#endif

#endif
