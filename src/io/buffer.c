/* A growable buffer of bytes, from malloc. */
#include "buffer.h"

#include <stdlib.h>

bool tk_buffer_reserve(tk_buffer *buffer, size_t more) {
    TK_ASSERT(buffer->size <= buffer->capacity);
    if (buffer->bytes && more <= buffer->capacity - buffer->size) {
        return true;
    }
    if (more > SIZE_MAX / 2 - buffer->size) {
        return false;
    }
    size_t needed = buffer->size + more;
    size_t capacity = needed + buffer->size / 2 + needed / 8 + 64;
    uint8_t *bytes = realloc(buffer->bytes, capacity);
    if (bytes) {
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    return bytes != NULL;
}

bool tk_buffer_append(tk_buffer *buffer, const void *bytes, size_t size) {
    bool fits = tk_buffer_reserve(buffer, size);
    if (fits) {
        tk_emit_bytes(buffer, bytes, size);
    }
    return fits;
}

void tk_buffer_free(tk_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (tk_buffer){0};
}

tk_status tk_buffer_snapshot(tk_buffer *buffer, tk_world *world, const char *call) {
    size_t size = tk_snapshot_size(world);
    buffer->size = 0;
    if (!tk_buffer_reserve(buffer, size)) {
        return tk_refuse(world, TK_E_MALLOC, call);
    }
    tk_status status = tk_snapshot(world, buffer->bytes, size);
    buffer->size = status == TK_OK ? size : 0;
    return status;
}
