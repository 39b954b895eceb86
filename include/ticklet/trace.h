/* Two tools on top of the profiler hooks: a trace for Perfetto, and a report on stack sizes. Unlike
 * the runtime, they need libc. Start and finish them outside steps. */
#ifndef TICKLET_TRACE_H
#define TICKLET_TRACE_H

#include "inspect.h"

typedef struct tk_trace tk_trace;
typedef struct tk_stack_report tk_stack_report;

/* The stack use of one task function, over all the tasks that ran it. */
typedef struct tk_stack_advice {
    tk_task_fn *fn;
    const char *name;  /* the name of the first such task */
    size_t tasks;      /* how many tasks ran the function */
    size_t stack_size; /* the largest that any was given */
    size_t peak;       /* the most bytes that any used */
    size_t suggested;  /* 1.5 times the peak, rounded up */
} tk_stack_advice;

TK_BEGIN_DECLS

/* Writes all that the world runs to a file, in Chrome's trace-event JSON. Null if refused. */
TK_API tk_trace *tk_trace_start(tk_world *world, const char *path);

/* Closes the file and frees the trace, before or after its world is destroyed. TK_ERR_FILE if the
 * trace is incomplete, as when the disk is full. Null does nothing. */
TK_API tk_status tk_trace_finish(tk_trace *trace);

/* Collects the peak stack use of tasks. The world needs measure_stacks or packed_stacks. Null if
 * refused. */
TK_API tk_stack_report *tk_stack_report_create(tk_world *world);

/* Returns the advice so far, highest peak first, including live tasks. It lasts until the world
 * next changes or the report is next used. */
TK_API const tk_stack_advice *tk_stack_report_advice(tk_stack_report *report, size_t *count);

/* Prints the advice as a table. With no writer, the lines are logged. */
TK_API void tk_stack_report_print(tk_stack_report *report, tk_line_writer *write, void *user);

/* May be called before or after the world is destroyed. Null is ignored. */
TK_API void tk_stack_report_destroy(tk_stack_report *report);

TK_END_DECLS

#endif
