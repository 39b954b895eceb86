/* A growable array of bytes in the arena, and little-endian numbers. */
#include "compilation.h"

void tk_append_bytes(tk_compilation *c, tk_byte_buffer *buffer, const void *bytes, size_t size) {
    if (size == 0) {
        return;
    }
    if (!buffer->bytes || size > buffer->capacity - buffer->size) {
        size_t capacity = 2 * (buffer->size + size) + 16;
        uint8_t *larger = tk_arena_alloc(c, capacity);
        buffer->bytes = buffer->bytes ? memcpy(larger, buffer->bytes, buffer->size) : larger;
        buffer->capacity = (uint32_t)capacity;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += (uint32_t)size;
}

void tk_store_uint(uint8_t *at, uint32_t value, size_t size) {
    TK_ASSERT(size <= sizeof value);
    for (size_t i = 0; i < size; i++) {
        at[i] = (uint8_t)(value >> 8 * i);
    }
}

void tk_append_uint(tk_compilation *c, tk_byte_buffer *buffer, uint32_t value, size_t size) {
    TK_ASSERT(size <= sizeof value);
    uint8_t bytes[4];
    tk_store_uint(bytes, value, sizeof bytes);
    tk_append_bytes(c, buffer, bytes, size);
}
