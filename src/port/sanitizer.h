/* Tells AddressSanitizer and valgrind about task stacks. ASan is found in any program that has it,
 * however Ticklet was built. Valgrind needs its header to be there when Ticklet is built. */
#ifndef TICKLET_PORT_SANITIZER_H
#define TICKLET_PORT_SANITIZER_H

#include <ticklet/base.h>

#if defined(__ELF__) && !TK_BARE_METAL
#define TK_SANITIZER_SUPPORT 1
#else
#define TK_SANITIZER_SUPPORT 0
#endif

#ifdef __has_feature
#define TK_HAS_FEATURE(feature) __has_feature(feature)
#else
#define TK_HAS_FEATURE(feature) 0
#endif

/* Whether a world's free memory is poisoned. That adds a call to each take and give, so a release
 * build does it only if the library itself is compiled with ASan. */
#if TK_SANITIZER_SUPPORT &&                                                                        \
    (defined(TK_CHECKED) || defined(__SANITIZE_ADDRESS__) || TK_HAS_FEATURE(address_sanitizer))
#define TK_POISONS 1
#define TK_UNSANITIZED __attribute__((no_sanitize_address))

/* ASan reports any use of poisoned memory. In a program without ASan these do nothing. */
void tk_sanitizer_poison(const void *memory, size_t size);
void tk_sanitizer_unpoison(const void *memory, size_t size);
#else
#define TK_POISONS 0
#define TK_UNSANITIZED
#define tk_sanitizer_poison(memory, size) ((void)(memory), (void)(size))
#define tk_sanitizer_unpoison(memory, size) ((void)(memory), (void)(size))
#endif

typedef struct tk_stack_bounds {
    const void *base;
    size_t size;
} tk_stack_bounds;

#if TK_SANITIZER_SUPPORT
bool tk_sanitizer_present(void);

/* True if locals live on ASan's fake stacks, where a snapshot cannot reach them. */
bool tk_sanitizer_moves_locals(void);

/* Call these around each run of a task. Otherwise valgrind would mistake a switch to a nearby stack
 * for a large frame. */
unsigned tk_sanitizer_register(tk_stack_bounds stack);
void tk_sanitizer_deregister(unsigned registration);

/* Call these just before and just after a switch. `from` may be null. */
void tk_sanitizer_leave(void **fake_stack, tk_stack_bounds to);
void tk_sanitizer_arrive(void *fake_stack, tk_stack_bounds *from);

/* Forgets the frames of a task that will never return from them. */
void tk_sanitizer_abandon(void *fake_stack, tk_stack_bounds stack);

/* A copy that may read the poisoned gaps between locals. */
void tk_sanitizer_copy(void *to, const void *from, size_t size);

/* Returns the first byte that differs from `byte`, or `end`. It may read a stack below its stack
 * pointer. */
const char *tk_sanitizer_skip(const char *from, const char *end, unsigned char byte);
#endif

#endif
