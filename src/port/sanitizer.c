#include "sanitizer.h"

#if TK_SANITIZER_SUPPORT
/* Weak, so that they are null in a program without ASan. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WEAK __attribute__((weak, visibility("default")))
WEAK void __sanitizer_start_switch_fiber(void **fake_stack, const void *base, size_t size);
WEAK void __sanitizer_finish_switch_fiber(void *fake_stack, const void **base, size_t *size);
WEAK void __asan_unpoison_memory_region(const volatile void *memory, size_t size);
WEAK void *__asan_get_current_fake_stack(void);
/* NOLINTEND(bugprone-reserved-identifier) */

#define UNCHECKED __attribute__((no_sanitize_address))

bool tk_sanitizer_present(void) {
    return __sanitizer_start_switch_fiber && __asan_get_current_fake_stack;
}

bool tk_sanitizer_moves_locals(void) {
    return __asan_get_current_fake_stack() != NULL;
}

UNCHECKED void tk_sanitizer_leave(void **fake_stack, tk_stack_bounds to) {
    __sanitizer_start_switch_fiber(fake_stack, to.base, to.size);
}

UNCHECKED void tk_sanitizer_arrive(void *fake_stack, tk_stack_bounds *from) {
    __sanitizer_finish_switch_fiber(fake_stack, from ? &from->base : NULL,
                                    from ? &from->size : NULL);
}

UNCHECKED void tk_sanitizer_abandon(void *fake_stack, tk_stack_bounds stack) {
    __asan_unpoison_memory_region(stack.base, stack.size);
    if (!fake_stack) {
        return;
    }
    /* ASan frees a fake stack only as its owner leaves for good, so act out a last visit. */
    void *own_fake_stack = NULL;
    tk_stack_bounds own = {0};
    tk_sanitizer_leave(&own_fake_stack, stack);
    tk_sanitizer_arrive(fake_stack, &own);
    tk_sanitizer_leave(NULL, own);
    tk_sanitizer_arrive(own_fake_stack, NULL);
}

UNCHECKED void tk_sanitizer_copy(void *to, const void *from, size_t size) {
    volatile unsigned char *target = to; /* or the loop becomes a memcpy, which ASan checks */
    const unsigned char *source = from;
    for (size_t i = 0; i < size; i++) {
        target[i] = source[i];
    }
}
#else
typedef int tk_sanitizer_absent; /* ISO C forbids an empty file */
#endif
