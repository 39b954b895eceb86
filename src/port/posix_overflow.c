/* Turns a fault on a guard page into a message, and passes every other fault on. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include "port.h"

#if TK_SYSTEM_POSIX
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

/* Room for the kernel's frame, which holds every vector register, and for others' handlers. */
#define SIGNAL_STACK_SIZE ((size_t)256 << 10)

/* With any TLS model but initial-exec, glibc may allocate when a signal handler first reads a
 * variable. Other C libraries, such as musl, refuse to dlopen a library that uses initial-exec. */
#ifdef __GLIBC__
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define THREAD_LOCAL _Thread_local
#endif

typedef struct caught_signal {
    int number;
    bool installed;
    struct sigaction first, latest; /* the first and the latest handler that ours replaced */
} caught_signal;

static caught_signal caught[] = {{.number = SIGSEGV}, {.number = SIGBUS}};
static pthread_mutex_t install_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t signal_stack_key;
static atomic_bool have_key;

static THREAD_LOCAL tk_watch *watching;
static THREAD_LOCAL bool thread_ready;
static THREAD_LOCAL const siginfo_t *forwarded;
static THREAD_LOCAL uintptr_t forwarded_from;

/* On Linux the code of every signal that a process sends is zero or less. On macOS and the BSDs,
 * SI_USER and SI_QUEUE are positive. */
static bool sent_by_a_process(const siginfo_t *info) {
    return info->si_code <= 0 || info->si_code == SI_USER || info->si_code == SI_QUEUE;
}

/* A faulting instruction faults again when the handler returns, which gives a core dump with its
 * address. A signal that Linux raises by itself does not come again. */
static bool will_strike_again(int number, const siginfo_t *info) {
#ifdef __linux__
    if (info->si_code == SI_KERNEL || (number == SIGBUS && info->si_code == BUS_MCEERR_AO)) {
        return false;
    }
#endif
    (void)number;
    return !sent_by_a_process(info);
}

/* When a stack has no room for another signal's frame, Linux raises a SIGSEGV with no address. The
 * stack pointer tells whose stack that was. */
static const void *address_of_fault(int number, const siginfo_t *info, const ucontext_t *state) {
#if defined(__linux__) && TK_CPU_X86_64
    enum { GENERAL_PROTECTION = 13 }; /* such as by a wild pointer, which has no address either */
    struct sigcontext registers;
    tk_copy(&registers, &state->uc_mcontext, sizeof registers);
    if (number == SIGSEGV && info->si_code == SI_KERNEL && registers.trapno != GENERAL_PROTECTION) {
        return (const void *)registers.rsp;
    }
#elif defined(__linux__) && TK_CPU_AARCH64
    if (number == SIGSEGV && info->si_code == SI_KERNEL) {
        return (const void *)state->uc_mcontext.sp;
    }
#else
    (void)number;
    (void)state;
#endif
    return info->si_addr;
}

static void call_handler(const struct sigaction *action, int number, siginfo_t *info, void *state) {
    if (action->sa_handler == SIG_IGN && sent_by_a_process(info)) {
        return; /* ignored as asked */
    }
    bool has_handler = action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
    if (!has_handler || ((unsigned)action->sa_flags & (unsigned)SA_RESETHAND)) {
        (void)signal(number, SIG_DFL);
    }
    if (!has_handler) {
        if (!will_strike_again(number, info)) {
            (void)raise(number);
        }
    } else if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, state);
    } else {
        action->sa_handler(number);
    }
}

static void on_fault(int number, siginfo_t *info, void *state) {
    char text[256];
    const void *address = address_of_fault(number, info, state);
    for (const tk_watch *watch = watching; watch && !sent_by_a_process(info);
         watch = watch->outer) {
        if (watch->explain(watch->world, address, text, sizeof text)) {
            tk_port_panic(text);
        }
    }
    /* A handler that was installed between the creation of two worlds may pass the fault back to
     * ours. If it does, go to the handler that we first replaced, or the two would loop. */
    const caught_signal *entry = &caught[number == SIGBUS];
    uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
    bool circling = forwarded == info && depth < forwarded_from;
    forwarded = info;
    forwarded_from = depth;
    call_handler(circling ? &entry->first : &entry->latest, number, info, state);
    forwarded = NULL;
}

/* Checked for each world, because test runners and crash reporters replace handlers. */
void tk_port_catch_overflows(void) {
    (void)pthread_mutex_lock(&install_lock);
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
        caught_signal *entry = &caught[i];
        struct sigaction current;
        if (sigaction(entry->number, NULL, &current) != 0) {
            continue;
        }
        if (current.sa_sigaction != on_fault) {
            entry->latest = current;
            entry->first = entry->installed ? entry->first : current;
            entry->installed = true;
        }
        struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
        ours.sa_mask = entry->latest.sa_mask;
        ours.sa_flags |= entry->latest.sa_flags & (SA_NODEFER | SA_RESTART);
        (void)sigaction(entry->number, &ours, NULL);
    }
    (void)pthread_mutex_unlock(&install_lock);
}

static void drop_signal_stack(void *memory) {
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == memory) {
        stack_t none = {.ss_flags = SS_DISABLE, .ss_size = SIGNAL_STACK_SIZE};
        (void)sigaltstack(&none, NULL);
    }
    tk_port_unmap(memory, SIGNAL_STACK_SIZE);
}

static void create_key(void) {
    have_key = pthread_key_create(&signal_stack_key, drop_signal_stack) == 0;
}

/* A full stack has no room for the handler, so each thread that steps a world needs an alternate
 * signal stack. */
static void give_thread_a_signal_stack(void) {
    stack_t current;
    if (sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE)) {
        return;
    }
    (void)pthread_once(&key_once, create_key);
    void *memory = have_key ? tk_port_map(SIGNAL_STACK_SIZE, false) : NULL;
    if (!memory) {
        return;
    }
    stack_t ours = {.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE};
    if (sigaltstack(&ours, NULL) != 0 || pthread_setspecific(signal_stack_key, memory) != 0) {
        drop_signal_stack(memory);
    }
}

/* The library may be part of a plug-in that is being unloaded, and the handler's code would go with
 * it. Threads keep their signal stacks, for use if it is loaded again. */
__attribute__((destructor)) static void stop_catching_overflows(void) {
    if (pthread_mutex_trylock(&install_lock) != 0) {
        return; /* another thread is making a world, so this is an exit, not an unload */
    }
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
        struct sigaction current;
        if (sigaction(caught[i].number, NULL, &current) == 0 && current.sa_sigaction == on_fault) {
            (void)sigaction(caught[i].number, &caught[i].latest, NULL);
        }
    }
    if (atomic_exchange(&have_key, false)) {
        (void)pthread_key_delete(signal_stack_key);
    }
    (void)pthread_mutex_unlock(&install_lock);
}

void tk_port_watch_begin(tk_watch *watch) {
    if (!thread_ready) {
        thread_ready = true;
        give_thread_a_signal_stack();
    }
    watch->outer = watching;
    watching = watch;
}

void tk_port_watch_end(const tk_watch *watch) {
    watching = watch->outer;
}
#endif
