/* Memory and messages under Emscripten, which has no guard pages. */
#include "port.h"

#if TK_SYSTEM_EMSCRIPTEN
#include <emscripten/emscripten.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define BLOCK_ALIGN 64

void *tk_port_map(size_t size, bool for_guarded_stacks) {
    (void)for_guarded_stacks;
    size_t whole = (size + BLOCK_ALIGN - 1) / BLOCK_ALIGN * BLOCK_ALIGN;
    void *memory = whole < size ? NULL : aligned_alloc(BLOCK_ALIGN, whole);
    if (memory) {
        tk_fill(memory, 0, size);
    }
    return memory;
}

void tk_port_unmap(void *memory, size_t size) {
    (void)size;
    free(memory);
}

void tk_port_log(const char *message) {
    (void)fputs("ticklet: ", stderr);
    (void)fputs(message, stderr);
    (void)fputc('\n', stderr);
}

void tk_port_panic(const char *message) {
    tk_port_log(message);
    abort();
}

uint64_t tk_port_nanoseconds(void) {
    return (uint64_t)(emscripten_get_now() * 1e6);
}

void tk_port_nonce(uint32_t nonce[2]) {
    static atomic_uint count;
    nonce[0] = atomic_fetch_add(&count, 1);
    nonce[1] = (uint32_t)(emscripten_random() * 0x1p31F);
}
#endif
