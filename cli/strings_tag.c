/* `ticklet strings --tag`: writes each line's id at its end, and leaves every other byte alone. */
#include <stdlib.h>
#include <string.h>

#include "string_export.h"

/* One source file, and those of its lines that need an id, in order. */
typedef struct tag_job {
    tk_bytecode source;
    const tk_script_line *const *lines;
    size_t count;
} tag_job;

static bool needs_tag(const tk_script_line *line) {
    return *line->id && !line->is_tagged;
}

/* Lines that need a tag come first, by their file and then their place. */
static int compare_for_tagging(const void *a, const void *b) {
    const tk_script_line *first = *(const tk_script_line *const *)a;
    const tk_script_line *second = *(const tk_script_line *const *)b;
    int order = needs_tag(second) - needs_tag(first);
    order = order ? order : strcmp(first->file, second->file);
    return order ? order : (first->line > second->line) - (first->line < second->line);
}

static bool write_tagged(FILE *file, const void *data) {
    const tag_job *job = data;
    const char *at = (const char *)job->source.bytes;
    const char *written = at;
    uint32_t number = 1;
    for (size_t i = 0; i < job->count; i++) {
        for (; number < job->lines[i]->line && *at; number++) {
            at += strcspn(at, "\r\n");
            at += at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
        }
        const char *end = at + strcspn(at, "\r\n");
        while (end > at && strchr(" \t\x1A", end[-1])) {
            end--;
        }
        (void)fwrite(written, 1, (size_t)(end - written), file);
        (void)fprintf(file, " #%s", job->lines[i]->id);
        written = end;
    }
    (void)fwrite(written, 1, job->source.size - (size_t)(written - (const char *)job->source.bytes),
                 file);
    return !ferror(file);
}

static bool tag_source(tag_job *job) {
    const char *path = job->lines[0]->file;
    job->source = read_file(path);
    bool tagged = job->source.bytes && write_file(path, write_tagged, job);
    free(job->source.bytes);
    if (tagged) {
        (void)fprintf(stderr, "%s: tagged %lu line%s\n", path, (unsigned long)job->count,
                      job->count == 1 ? "" : "s");
    }
    return tagged;
}

bool tag_sources(const line_list *list) {
    const tk_script_line **sorted = sort_lines(list, compare_for_tagging);
    bool tagged = sorted != NULL;
    if (!sorted) {
        (void)fputs("ticklet: error: out of memory\n", stderr);
    }
    for (size_t i = 0; tagged && i < list->count && needs_tag(sorted[i]);) {
        tag_job job = {.lines = &sorted[i]};
        for (; i < list->count && needs_tag(sorted[i]) &&
               !strcmp(sorted[i]->file, job.lines[0]->file);
             i++) {
            job.count++;
        }
        tagged = tag_source(&job);
    }
    free((void *)sorted);
    return tagged;
}
