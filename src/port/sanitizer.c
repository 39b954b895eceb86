/* Calls AddressSanitizer and valgrind, when they are present, so that they can follow a switch
 * between task stacks. */
#include "sanitizer.h"

#if TK_SANITIZER_SUPPORT
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#endif

#if defined(RUNNING_ON_VALGRIND) && !defined(NVALGRIND)
#define TK_IF_VALGRIND(request) request
#else
#define TK_IF_VALGRIND(request)
#endif

/* Weak, so that they are null in a program without ASan. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WEAK __attribute__((weak, visibility("default")))
WEAK void __sanitizer_start_switch_fiber(void **fake_stack, const void *base, size_t size);
WEAK void __sanitizer_finish_switch_fiber(void *fake_stack, const void **base, size_t *size);
WEAK void __asan_poison_memory_region(const volatile void *memory, size_t size);
WEAK void __asan_unpoison_memory_region(const volatile void *memory, size_t size);
WEAK void *__asan_get_current_fake_stack(void);
/* NOLINTEND(bugprone-reserved-identifier) */

#define UNCHECKED __attribute__((no_sanitize_address))

static bool has_asan(void) {
    return __sanitizer_start_switch_fiber && __asan_get_current_fake_stack;
}

bool tk_sanitizer_present(void) {
    return has_asan() TK_IF_VALGRIND(|| RUNNING_ON_VALGRIND);
}

#if TK_POISONS
void tk_sanitizer_poison(const void *memory, size_t size) {
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(memory, size);
    }
}

void tk_sanitizer_unpoison(const void *memory, size_t size) {
    if (__asan_unpoison_memory_region) {
        __asan_unpoison_memory_region(memory, size);
    }
}
#endif

unsigned tk_sanitizer_register(tk_stack_bounds stack) {
    unsigned registration = 0;
    (void)stack;
    TK_IF_VALGRIND(registration =
                       VALGRIND_STACK_REGISTER(stack.base, (uintptr_t)stack.base + stack.size - 1));
    return registration;
}

void tk_sanitizer_deregister(unsigned registration) {
    (void)registration;
    TK_IF_VALGRIND(VALGRIND_STACK_DEREGISTER(registration));
}

bool tk_sanitizer_moves_locals(void) {
    return has_asan() && __asan_get_current_fake_stack() != NULL;
}

UNCHECKED void tk_sanitizer_leave(void **fake_stack, tk_stack_bounds to) {
    if (__sanitizer_start_switch_fiber) {
        __sanitizer_start_switch_fiber(fake_stack, to.base, to.size);
    }
}

UNCHECKED void tk_sanitizer_arrive(void *fake_stack, tk_stack_bounds *from) {
    if (__sanitizer_finish_switch_fiber) {
        __sanitizer_finish_switch_fiber(fake_stack, from ? &from->base : NULL,
                                        from ? &from->size : NULL);
    }
}

UNCHECKED void tk_sanitizer_abandon(void *fake_stack, tk_stack_bounds stack) {
    TK_IF_VALGRIND((void)VALGRIND_MAKE_MEM_UNDEFINED(stack.base, stack.size));
    if (__asan_unpoison_memory_region) {
        __asan_unpoison_memory_region(stack.base, stack.size);
    }
    if (!fake_stack) {
        return;
    }
    /* ASan frees a fake stack only when its owner switches away for the last time. So tell it of a
     * switch to the task, and of a last one back. */
    void *own_fake_stack = NULL;
    tk_stack_bounds own = {0};
    tk_sanitizer_leave(&own_fake_stack, stack);
    tk_sanitizer_arrive(fake_stack, &own);
    tk_sanitizer_leave(NULL, own);
    tk_sanitizer_arrive(own_fake_stack, NULL);
}

UNCHECKED void tk_sanitizer_copy(void *to, const void *from, size_t size) {
    volatile unsigned char *target =
        to; /* volatile, or the loop becomes a memcpy that ASan checks */
    const unsigned char *source = from;
    for (size_t i = 0; i < size; i++) {
        target[i] = source[i];
    }
    /* Padding and unset locals are copied too, and then checksummed. */
    TK_IF_VALGRIND((void)VALGRIND_MAKE_MEM_DEFINED(to, size));
}

UNCHECKED const char *tk_sanitizer_skip(const char *from, const char *end, unsigned char byte) {
    typedef size_t __attribute__((may_alias, aligned(1))) word;
    TK_IF_VALGRIND(VALGRIND_DISABLE_ERROR_REPORTING);
    while (end - from >= (ptrdiff_t)sizeof(word) &&
           *(const word *)from == (size_t)-1 / 0xFF * byte) {
        from += sizeof(word);
    }
    while (from < end && (unsigned char)*from == byte) {
        from++;
    }
    TK_IF_VALGRIND(VALGRIND_ENABLE_ERROR_REPORTING);
    TK_IF_VALGRIND((void)VALGRIND_MAKE_MEM_DEFINED(&from, sizeof from));
    return from;
}
#else
typedef int tk_sanitizer_absent; /* ISO C forbids an empty file */
#endif
