/* WebAssembly, whose call stack no code can reach. Asyncify unwinds a task's calls into memory, and
 * rewinds them later.
 *
 * Only tasks unwind. The host calls each one through JavaScript, which stops the unwinding there,
 * so the host's own calls and return values are never disturbed. The unwound calls are then kept
 * just below the task's C stack, where a snapshot finds them as it would on any other CPU. */
#include "port.h"

#if TK_CPU_WASM
#include <emscripten/em_js.h>
#include <emscripten/emscripten.h>
#include <emscripten/stack.h>

/* Bytes at the end of a stack that are kept free for canaries. */
#define STACK_MARGIN 32

/* The buffer into which Asyncify unwinds calls, in Asyncify's own layout. It fills upward. */
typedef struct call_buffer {
    char *at, *end;
} call_buffer;

/* Where a suspended task's stack pointer points. Its calls follow, and then its C stack. */
typedef struct suspended_task {
    void (*entry)(void *);
    void *argument;
    char *base, *top, *c_stack; /* the stack's bounds, and the C stack pointer */
    size_t calls_size;          /* bytes of unwound calls; zero before the first run */
} suspended_task;

/* What the host's saved stack pointer points to while a task runs. */
typedef struct waiting_host {
    void (*no_entry)(void *); /* null, where a suspended_task has its entry */
    void **task_sp;           /* where to save the task's stack pointer once it has unwound */
    call_buffer calls;
} waiting_host;

/* clang-format off */
#ifdef EM_JS_DEPS
EM_JS_DEPS(ticklet, "$stackSave,$stackRestore")
#endif

/* Runs a task until it has unwound, and returns its C stack pointer. A program that is linked with
 * -sSTACK_OVERFLOW_CHECK=2 has a second pair of limits, and checks each frame against them. */
EM_JS(char *, tk_port_run_task, (char *c_stack, call_buffer *calls, void *entry, void *argument,
                                 char *top, char *base, char *host_top, char *host_end), {
    if (typeof Asyncify == 'undefined' || !Asyncify.State) { /* JSPI's Asyncify has no states */
        abort('ticklet: tasks with a stack need the link option -sASYNCIFY, without -sJSPI');
    }
    var hostStack = stackSave();
    var setLimits = Module['___set_stack_limits'];
    if (setLimits) {
        setLimits(top, base);
    }
    stackRestore(c_stack);
    if (calls) {
        Module['tkRewinding'] = true;
        _asyncify_start_rewind(calls);
    }
    _tk_port_call_entry(entry, argument);
    var taskStack = stackSave();
    _asyncify_stop_unwind();
    if (setLimits) {
        setLimits(host_top, host_end);
    }
    stackRestore(hostStack);
    return taskStack;
})

/* Emscripten knows by the prefix that this import unwinds. */
EM_JS(void, __asyncjs__tk_port_unwind, (call_buffer *calls), { /* NOLINT(bugprone-reserved-*) */
    if (Module['tkRewinding']) {
        Module['tkRewinding'] = false;
        _asyncify_stop_rewind();
    } else {
        _asyncify_start_unwind(calls);
    }
})
/* clang-format on */

void tk_port_call_entry(void (*entry)(void *), void *argument);

EMSCRIPTEN_KEEPALIVE void tk_port_call_entry(void (*entry)(void *), void *argument) {
    entry(argument);
}

static void run_from_host(void **save, suspended_task *suspended) {
    suspended_task task = *suspended;
    char *calls_end = (char *)(suspended + 1) + task.calls_size;
    call_buffer calls = {calls_end, calls_end};

    /* The size of the calls is known only afterwards, so they go to the host's unused stack. */
    char *host_top = (char *)emscripten_stack_get_base();
    char *host_end = (char *)emscripten_stack_get_end();
    char *scratch = host_end + STACK_MARGIN;
    waiting_host host = {.calls = {scratch, (char *)emscripten_stack_get_current()}};
    *save = &host;

    emscripten_stack_set_limits(task.top, task.base);
    task.c_stack = tk_port_run_task(task.c_stack, task.calls_size ? &calls : NULL,
                                    (void *)(uintptr_t)task.entry, task.argument, task.top,
                                    task.base, host_top, host_end);
    emscripten_stack_set_limits(host_top, host_end);

    task.calls_size = (size_t)(host.calls.at - scratch);
    suspended = tk_port_frame_below(task.c_stack - task.calls_size, 4, sizeof task);
    bool fits = (char *)suspended >= task.base + STACK_MARGIN;
    if (fits) {
        *suspended = task;
        tk_copy(suspended + 1, scratch, task.calls_size);
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the task set it, through `save` */
    *host.task_sp = fits ? (void *)suspended : task.base; /* the core reports that as an overflow */
}

void tk_port_switch(void **save, void *to) {
    waiting_host *host = to;
    if (host->no_entry) {
        run_from_host(save, to);
        return;
    }
    host->task_sp = save;
    __asyncjs__tk_port_unwind(&host->calls);
}

void *tk_port_prepare(void *base, void *top, void (*entry)(void *), void *argument) {
    char *c_stack = tk_port_frame_below(top, 16, 0);
    suspended_task *task = (suspended_task *)(void *)c_stack - 1;
    *task = (suspended_task){entry, argument, base, c_stack, c_stack, 0};
    return task;
}
#endif
