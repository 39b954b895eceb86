/* tk_save_file and tk_load_file: a save in a file instead of in memory. */
#include "file.h"

tk_status tk_save_file(tk_world *world, const tk_save_def *def, const char *path) {
    static const char call[] = "tk_save_file";
    tk_buffer contents = {0};
    size_t size = 0;
    tk_status status = tk_save(world, def, NULL, 0, &size);
    if (status != TK_OK) {
        return status;
    }
    if (!tk_buffer_reserve(&contents, size)) {
        return tk_refuse(world, TK_E_MALLOC, call);
    }
    status = tk_save(world, def, contents.bytes, contents.capacity, &contents.size);
    status = status == TK_OK ? tk_replace_file(world, path, &contents, call) : status;
    tk_buffer_free(&contents);
    return status;
}

tk_status tk_load_file(tk_world *world, const tk_save_def *def, const char *path) {
    static const char call[] = "tk_load_file";
    if (!path) {
        return tk_refuse(world, TK_E_NULL, call, "path");
    }
    tk_buffer contents = {0};
    const char *cause = tk_read_whole_file(path, &contents, 0);
    tk_status status = cause ? tk_refuse(world, TK_E_FILE, call, "read", path, cause)
                             : tk_load(world, def, contents.bytes, contents.size);
    tk_buffer_free(&contents);
    return status;
}
