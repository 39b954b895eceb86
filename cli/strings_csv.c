/* Writes a script's lines and options as CSV, for voice actors. */
#include <stdlib.h>
#include <string.h>

#include "string_export.h"

/* A spreadsheet would run a cell that begins as a formula does, so such a cell gets an apostrophe.
 */
static void write_cell(FILE *file, const char *text) {
    char first = text[strspn(text, " \t")];
    bool is_formula = first && strchr("=+-@", first);
    bool is_quoted = strpbrk(text, "\",;\t\r\n") != NULL;
    (void)fprintf(file, "%s%s", is_quoted ? "\"" : "", is_formula ? "'" : "");
    for (; *text; text++) {
        (void)fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    }
    (void)fputs(is_quoted ? "\"," : ",", file);
}

static bool write_row(FILE *file, const tk_script_line *line) {
    char *singular = new_msgid(line, false);
    char *plural = new_msgid(line, true);
    const char *cells[] = {line->id,     line->speaker,      singular,      plural,
                           line->legend, kind_of_line(line), line->routine, line->file};
    bool has_memory = singular && plural;
    for (size_t i = 0; has_memory && i < sizeof cells / sizeof *cells; i++) {
        write_cell(file, cells[i]);
    }
    (void)fprintf(file, "%lu\r\n", (unsigned long)line->line);
    free(singular);
    free(plural);
    return has_memory;
}

/* Without the byte order mark, Excel does not read UTF-8. */
bool write_csv(FILE *file, const void *list) {
    const line_list *all = list;
    bool written =
        fputs("\xEF\xBB\xBFid,speaker,text,plural,notes,kind,routine,file,line\r\n", file) >= 0;
    for (size_t i = 0; written && i < all->count; i++) {
        written = all->lines[i].kind == TK_LINE_STRING || write_row(file, &all->lines[i]);
    }
    return written && !ferror(file);
}
