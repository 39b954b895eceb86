/* --lang: reads a .mo file, translates for `ticklet run`, and reports on it for `ticklet check`. */
#include <stdlib.h>

#include "cli.h"

bool open_language(const char *path, language_file *file) {
    *file = (language_file){.path = path};
    if (!path) {
        return true;
    }
    file->contents = read_file(path);
    const char *fault =
        file->contents.bytes
            ? tk_language_init(&file->language, file->contents.bytes, file->contents.size)
            : NULL;
    if (fault) {
        (void)fprintf(stderr, "%s: error: %s\n", path, fault);
    }
    return file->contents.bytes && !fault;
}

void close_language(language_file *file) {
    free(file->contents.bytes);
    free(file->text);
}

const char *translated(language_file *file, const char *message) {
    size_t length = tk_translate(&file->language, message, file->text, file->capacity);
    char *larger = length < file->capacity ? NULL : realloc(file->text, length + 1);
    if (larger) {
        file->text = larger;
        file->capacity = length + 1;
        (void)tk_translate(&file->language, message, file->text, file->capacity);
    }
    return file->text ? file->text : "";
}

typedef struct language_report {
    const language_file *file;
    unsigned long counts[TK_TRANSLATION_MISSING + 1];
} language_report;

static void report_translation(const tk_script_line *line, void *user) {
    static const char *const codes[] = {"", "outdated-translation", "wrong-placeholder",
                                        "wrong-placeholder", "missing-translation"};
    language_report *report = user;
    char problem[400];
    tk_translation_state state =
        tk_translation_check(&report->file->language, line, problem, sizeof problem);
    report->counts[state]++;
    if (state != TK_TRANSLATION_GOOD) {
        (void)fprintf(stderr, "%s:%lu:%lu: %s: in %s, %s [%s]\n    %s%s%s\n", line->file,
                      (unsigned long)line->line, (unsigned long)line->column,
                      state == TK_TRANSLATION_OUTDATED ? "warning" : "error", report->file->path,
                      problem, codes[state], line->pattern, *line->id ? " #" : "", line->id);
    }
}

bool check_language(const language_file *file, tk_bytecode bytecode) {
    language_report report = {file, {0}};
    const unsigned long *counts = report.counts;
    unsigned long total = (unsigned long)tk_bytecode_lines(bytecode.bytes, bytecode.size,
                                                           report_translation, &report);
    unsigned long wrong = counts[TK_TRANSLATION_BROKEN] + counts[TK_TRANSLATION_INCOMPLETE];
    if (counts[TK_TRANSLATION_GOOD] < total) {
        (void)fprintf(stderr, "%s: %lu missing, %lu wrong and %lu out of date, of %lu\n",
                      file->path, counts[TK_TRANSLATION_MISSING], wrong,
                      counts[TK_TRANSLATION_OUTDATED], total);
    }
    return wrong + counts[TK_TRANSLATION_MISSING] == 0;
}
