/* Writes a script's texts as a gettext template. A line's id is its msgctxt. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "string_export.h"

/* It has no date, so that the same script always gives the same file. */
static const char pot_header[] =
    "# Keep each {name} as it is, but put it where your language needs it. {x:2} has two "
    "decimals.\n"
    "# {n|one|many} takes one form for each of your language's plurals. {{ is a brace.\n"
    "#, fuzzy\n"
    "msgid \"\"\n"
    "msgstr \"\"\n"
    "\"Project-Id-Version: PACKAGE VERSION\\n\"\n"
    "\"Report-Msgid-Bugs-To: \\n\"\n"
    "\"PO-Revision-Date: YEAR-MO-DA HO:MI+ZONE\\n\"\n"
    "\"Last-Translator: FULL NAME <EMAIL@ADDRESS>\\n\"\n"
    "\"Language-Team: LANGUAGE <LL@li.org>\\n\"\n"
    "\"Language: \\n\"\n"
    "\"MIME-Version: 1.0\\n\"\n"
    "\"Content-Type: text/plain; charset=UTF-8\\n\"\n"
    "\"Content-Transfer-Encoding: 8bit\\n\"\n"
    "\"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n\"\n";

static void write_po_string(FILE *file, const char *keyword, const char *text) {
    (void)fprintf(file, "%s \"", keyword);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\t') {
            (void)fprintf(file, "\\%c", *text == '\t' ? 't' : *text);
        } else {
            (void)fprintf(file, (unsigned char)*text < ' ' ? "\\%03o" : "%c", (unsigned char)*text);
        }
    }
    (void)fputs("\"\n", file);
}

/* A control character could end the comment, and a last backslash would join it to the next line.
 */
static void write_comment(FILE *file, const char *before, const char *text) {
    (void)fputs(before, file);
    for (; *text; text++) {
        (void)fputc((unsigned char)*text < ' ' || (*text == '\\' && !text[1]) ? ' ' : *text, file);
    }
}

static void write_reference(FILE *file, const tk_script_line *line) {
    write_comment(file, "#: ", line->file);
    (void)fprintf(file, ":%lu\n", (unsigned long)line->line);
}

/* True if the text has placeholders, and Python's are written just so. Tools then guard them. */
static bool is_brace_format(const char *text) {
    bool has_fill = false;
    for (const char *at = text; (at = strchr(at, '{')) != NULL; at++) {
        if (*++at != '{') {
            while (isalnum((unsigned char)*at) || (*at && strchr("_.:", *at))) {
                at++;
            }
            if (*at != '}') {
                return false;
            }
            has_fill = true;
        }
    }
    return has_fill;
}

static void write_line_notes(FILE *file, const tk_script_line *line) {
    write_comment(file, "\n#. ", line->kind == TK_LINE_SPEECH ? line->speaker : kind_of_line(line));
    write_comment(file, line->kind == TK_LINE_SPEECH ? " speaks, in " : ", in ", line->routine);
    if (*line->legend) {
        write_comment(file, "\n#. ", line->legend);
    }
    (void)fputc('\n', file);
    write_reference(file, line);
}

static bool write_line_entry(FILE *file, const tk_script_line *line) {
    char *singular = new_msgid(line, false);
    char *plural = new_msgid(line, true);
    bool has_memory = singular && plural;
    if (has_memory) {
        bool has_plural = strcmp(singular, line->pattern) != 0;
        write_line_notes(file, line);
        if (is_brace_format(has_plural ? plural : singular)) {
            (void)fputs("#, python-brace-format\n", file);
        }
        write_po_string(file, "msgctxt", line->id);
        write_po_string(file, "msgid", singular);
        if (has_plural) {
            write_po_string(file, "msgid_plural", plural);
        }
        (void)fputs(has_plural ? "msgstr[0] \"\"\nmsgstr[1] \"\"\n" : "msgstr \"\"\n", file);
    }
    free(singular);
    free(plural);
    return has_memory;
}

/* Strings come first, by their text and then their place. */
static int compare_strings(const void *a, const void *b) {
    const tk_script_line *first = *(const tk_script_line *const *)a;
    const tk_script_line *second = *(const tk_script_line *const *)b;
    int order = (int)second->kind - (int)first->kind;
    order = order ? order : strcmp(first->pattern, second->pattern);
    return order ? order : (first > second) - (first < second);
}

/* A string has no id, so all its uses are one entry. */
static bool write_string_entries(FILE *file, const line_list *list) {
    const tk_script_line **sorted = sort_lines(list, compare_strings);
    for (size_t i = 0; sorted && i < list->count && sorted[i]->kind == TK_LINE_STRING;) {
        const char *text = sorted[i]->pattern;
        (void)fputc('\n', file);
        while (i < list->count && sorted[i]->kind == TK_LINE_STRING &&
               !strcmp(sorted[i]->pattern, text)) {
            write_reference(file, sorted[i++]);
        }
        write_po_string(file, "msgid", text);
        (void)fputs("msgstr \"\"\n", file);
    }
    bool has_memory = sorted != NULL;
    free((void *)sorted);
    return has_memory;
}

bool write_pot(FILE *file, const void *list) {
    const line_list *all = list;
    bool written = fputs(pot_header, file) >= 0;
    for (size_t i = 0; written && i < all->count; i++) {
        written = all->lines[i].kind == TK_LINE_STRING || write_line_entry(file, &all->lines[i]);
    }
    return written && write_string_entries(file, all) && !ferror(file);
}
