/* `ticklet strings`: lists a script's texts for translators or voice actors, or tags them. */
#include <stdlib.h>

#include "string_export.h"

char *new_msgid(const tk_script_line *line, bool plural) {
    size_t size = tk_line_msgid(line, plural, NULL, 0) + 1;
    char *text = malloc(size);
    (void)tk_line_msgid(line, plural, text, size);
    return text;
}

const tk_script_line **sort_lines(const line_list *list,
                                  int (*compare)(const void *, const void *)) {
    const tk_script_line **sorted = malloc((list->count + 1) * sizeof(const tk_script_line *));
    if (sorted) {
        for (size_t i = 0; i < list->count; i++) {
            sorted[i] = &list->lines[i];
        }
        qsort(sorted, list->count, sizeof(const tk_script_line *), compare);
    }
    return sorted;
}

const char *kind_of_line(const tk_script_line *line) {
    static const char *const names[] = {"line", "narration", "option", "string"};
    return names[line->kind];
}

static void add_to_list(const tk_script_line *line, void *user) {
    line_list *list = user;
    list->lines[list->count++] = *line;
}

/* Bytecode names the files that it was built from, but they may have changed since. */
static tk_bytecode read_for_strings(const options *opts) {
    const char *path = opts->files[0];
    tk_bytecode contents = opts->tag ? read_file(path) : (tk_bytecode){0};
    bool is_built = tk_is_bytecode(contents.bytes, contents.size);
    bool may_read = !opts->tag || (contents.bytes && !is_built);
    free(contents.bytes);
    if (is_built) {
        (void)fprintf(stderr, "%s: error: --tag needs the source, and this is bytecode\n", path);
    }
    return may_read ? read_checked_program(path) : (tk_bytecode){0};
}

/* Tagging changes no id, so one list serves for both. */
static bool export_strings(const options *opts, const line_list *list) {
    if (opts->tag && !tag_sources(list)) {
        return false;
    }
    if (opts->output) {
        return write_file(opts->output, has_extension(opts->output, ".csv") ? write_csv : write_pot,
                          list);
    }
    return opts->tag || write_pot(stdout, list);
}

int strings_command(const options *opts) {
    const char *output = opts->output;
    if (output && has_extension(output, ".po")) {
        return usage_error("-o %s could write over a translation; write a .pot, and use msgmerge",
                           output);
    }
    if (output && !has_extension(output, ".pot") && !has_extension(output, ".csv")) {
        return usage_error("-o needs a name that ends in .pot or .csv, not '%s'", output);
    }
    tk_bytecode bytecode = read_for_strings(opts);
    size_t count = tk_bytecode_lines(bytecode.bytes, bytecode.size, NULL, NULL);
    line_list list = {calloc(count + 1, sizeof *list.lines), 0};
    if (list.lines) {
        (void)tk_bytecode_lines(bytecode.bytes, bytecode.size, add_to_list, &list);
    } else {
        (void)fputs("ticklet: error: out of memory\n", stderr);
    }
    bool exported = bytecode.bytes && list.lines && export_strings(opts, &list);
    free(list.lines);
    tk_bytecode_free(bytecode);
    return exported ? EXIT_OK : EXIT_ERROR;
}
