/* Passes a save's bytes to the page, which keeps them in the browser's storage, and back. */
#include "storage.h"

#include <emscripten/emscripten.h>
#include <stdlib.h>

/* clang-format off */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
EM_JS(bool, page_store, (const char *name, const void *bytes, size_t size), {
    return Module['page'].store(UTF8ToString(name), HEAPU8.subarray(bytes, bytes + size));
})

/* Returns the whole size, however much of it fits. */
EM_JS(size_t, page_recall, (const char *name, void *bytes, size_t capacity), {
    const stored = Module['page'].recall(UTF8ToString(name));
    HEAPU8.set(stored.subarray(0, capacity), bytes);
    return stored.length;
})
/* NOLINTEND(bugprone-reserved-identifier) */
/* clang-format on */

tk_status host_save_in_browser(tk_world *world, const tk_save_def *def, const char *name) {
    size_t size = 0;
    tk_status status = tk_save(world, def, NULL, 0, &size);
    if (status != TK_OK) {
        return status;
    }
    void *bytes = malloc(size);
    status = bytes ? tk_save(world, def, bytes, size, &size) : TK_ERR_CAPACITY;
    if (status == TK_OK && !page_store(name, bytes, size)) {
        status = TK_ERR_FILE;
    }
    free(bytes);
    return status;
}

tk_status host_load_from_browser(tk_world *world, const tk_save_def *def, const char *name) {
    size_t size = page_recall(name, NULL, 0);
    if (size == 0) {
        return TK_ERR_FILE;
    }
    void *bytes = calloc(1, size);
    if (!bytes) {
        return TK_ERR_CAPACITY;
    }
    page_recall(name, bytes, size);
    tk_status status = tk_load(world, def, bytes, size);
    free(bytes);
    return status;
}
