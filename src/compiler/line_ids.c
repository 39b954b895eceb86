/* The table of texts for translation: gives each line its id, and writes the bytecode's section. */
#include "core/base/crc32.h"
#include "generator.h"

#define MAX_NAME_IN_ID 40

static tk_line_info **all_lines(const tk_compilation *c, size_t *count) {
    *count = c->lines.size / sizeof(tk_line_info *);
    return (tk_line_info **)(void *)c->lines.bytes;
}

const char *tk_make_line_id(tk_compilation *c, const tk_ast *routine, const char *speaker,
                            const char *text) {
    const char *name = routine->text ? routine->text : "";
    TK_EACH_ITEM(was, routine->was) {
        name = was->text;
    }
    size_t length = strlen(name);
    while (length > MAX_NAME_IN_ID || ((uint8_t)name[length] & 0xC0) == 0x80) {
        length--;
    }
    uint32_t hash = tk_crc32(0, (const uint8_t *)text, strlen(text) + 1);
    for (; *speaker; speaker++) {
        hash = tk_crc32(hash, &(uint8_t){(uint8_t)tk_ascii_lower(*speaker)}, 1);
    }
    char *id = tk_arena_format(c, "%.*s_%06x", (int)length, name, (unsigned)(hash & 0xFFFFFF));
    for (char *at = id; *at; at++) {
        *at = tk_ascii_lower(*at);
    }
    return id;
}

static void claim_written_id(tk_compilation *c, tk_intern_table *ids, size_t index) {
    size_t count = 0;
    tk_line_info **lines = all_lines(c, &count);
    tk_line_info *line = lines[index];
    tk_interned *entry = tk_intern(c, ids, line->id, strlen(line->id));
    if (entry->number) {
        const tk_line_info *first = lines[entry->number - 1];
        tk_error(c, line->at, TK_D_DUPLICATE_ID, first->at.source->path, (unsigned)first->at.line,
                 first->id);
    } else {
        entry->number = (uint32_t)index + 1;
    }
}

/* Lines that say the same in one routine get _2, _3 and so on. `twins` counts them by their stem.
 */
static void make_up_id(tk_compilation *c, tk_intern_table *ids, tk_intern_table *twins,
                       tk_line_info *line) {
    const char *stem = tk_make_line_id(c, line->routine, line->speaker, line->source);
    tk_interned *count = tk_intern(c, twins, stem, strlen(stem));
    do {
        line->id = ++count->number == 1
                       ? stem
                       : tk_arena_format(c, "%s_%u", stem, (unsigned)count->number);
    } while (tk_intern(c, ids, line->id, strlen(line->id))->number);
}

void tk_assign_line_ids(tk_compilation *c) {
    tk_intern_table ids = {.ignores_case = true};
    tk_intern_table twins = {0};
    size_t count = 0;
    tk_line_info **lines = all_lines(c, &count);
    for (size_t i = 0; i < count; i++) {
        if (lines[i]->is_tagged) {
            claim_written_id(c, &ids, i);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!lines[i]->is_tagged && lines[i]->kind != TK_LINE_STRING) {
            make_up_id(c, &ids, &twins, lines[i]);
        }
    }
}

/* A file or a routine that is the same as the line before has is written as an empty text. */
void tk_write_lines(tk_writer *out, const tk_compilation *c) {
    size_t count = 0;
    tk_line_info **lines = all_lines(c, &count);
    const tk_line_info *before = NULL;
    for (size_t i = 0; i < count; i++) {
        const tk_line_info *line = lines[i];
        if (!line->pattern) {
            continue;
        }
        tk_emit_number(out, (uint32_t)line->kind | (line->is_tagged ? TK_LINE_IS_TAGGED : 0U) |
                                (line->routine ? TK_LINE_IS_IN_ROUTINE : 0U));
        tk_emit_text(out, line->id);
        tk_emit_text(out, line->speaker);
        tk_emit_text(out, line->pattern);
        tk_emit_text(out, line->legend);
        tk_emit_text(out,
                     before && before->at.source == line->at.source ? "" : line->at.source->path);
        tk_emit_text(out, !line->routine || (before && before->routine == line->routine)
                              ? ""
                              : line->routine->text);
        tk_emit_number(out, line->at.line);
        tk_emit_number(out, line->at.column);
        before = line;
    }
}
