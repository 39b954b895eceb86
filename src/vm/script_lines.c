/* Reads the bytecode's table of texts for translation. docs/bytecode.md has the format. */
#include <ticklet/translation.h>

#include "bytecode_reader.h"
#include "core/base/byte_stream.h"

/* `line` holds the line before, whose file and routine an empty text repeats. */
static void read_script_line(tk_reader *in, tk_script_line *line) {
    uint32_t flags = tk_fetch_number(in);
    in->failed |= (flags & TK_LINE_KIND_MASK) > TK_LINE_STRING;
    line->kind = in->failed ? TK_LINE_STRING : (tk_line_kind)(flags & TK_LINE_KIND_MASK);
    line->is_tagged = (flags & TK_LINE_IS_TAGGED) != 0;
    line->id = tk_fetch_text(in);
    line->speaker = tk_fetch_text(in);
    line->pattern = tk_fetch_text(in);
    line->legend = tk_fetch_text(in);
    const char *file = tk_fetch_text(in);
    const char *routine = tk_fetch_text(in);
    line->file = *file ? file : line->file;
    line->routine = *routine || !(flags & TK_LINE_IS_IN_ROUTINE) ? routine : line->routine;
    line->line = tk_fetch_number(in);
    line->column = tk_fetch_number(in);
}

static size_t visit_script_lines(tk_reader in, tk_script_line_fn *visit, void *user) {
    tk_script_line line = {.routine = "", .file = ""};
    size_t count = 0;
    for (; in.left && !in.failed; count++) {
        read_script_line(&in, &line);
        if (visit) {
            visit(&line, user);
        }
    }
    return in.failed ? 0 : count;
}

size_t tk_bytecode_lines(const void *bytecode, size_t size, tk_script_line_fn *visit, void *user) {
    tk_bytecode_reader reader;
    if (tk_verify_bytecode(&reader, bytecode, size) ||
        tk_read32(reader.header + TK_HEADER_VERSION) < 2) {
        return 0;
    }
    const uint8_t *tagged =
        reader.sections[TK_SECTION_STARTS] + tk_section_size(&reader, TK_SECTION_STARTS);
    tk_reader lines = tk_find_section(
        (tk_reader){tagged, size - (size_t)(tagged - reader.header), false}, TK_TAG_LINES);
    size_t count = visit_script_lines(lines, NULL, NULL);
    return count && visit ? visit_script_lines(lines, visit, user) : count;
}
