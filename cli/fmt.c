/* `ticklet fmt`: lays scripts out in place or, with --check, names those that need it. */
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static bool write_text(FILE *file, const void *text) {
    return fputs(text, file) >= 0;
}

static bool format_file(const char *path, bool only_checks) {
    tk_bytecode contents = read_file(path);
    const char *old = (const char *)contents.bytes;
    char *text = old ? tk_source_format(&(tk_compile_def){
                           .path = path, .source = old, .source_size = contents.size})
                     : NULL;
    bool is_done = text && !strcmp(text, old);
    if (text && !is_done && only_checks) {
        (void)printf("%s: not formatted\n", path);
    } else if (text && !is_done) {
        is_done = write_file(path, write_text, text);
    }
    tk_source_free(text);
    free(contents.bytes);
    return is_done;
}

int fmt_command(const options *opts) {
    int status = EXIT_OK;
    for (int i = 0; i < opts->file_count; i++) {
        status = format_file(opts->files[i], opts->only_checks) ? status : EXIT_ERROR;
    }
    return status;
}
