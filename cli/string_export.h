/* What the files of `ticklet strings` share. */
#ifndef TICKLET_CLI_STRING_EXPORT_H
#define TICKLET_CLI_STRING_EXPORT_H

#include "cli.h"

/* A script's texts, in the order of the source. */
typedef struct line_list {
    tk_script_line *lines;
    size_t count;
} line_list;

/* Writers for write_file, whose data is a line_list. */
bool write_pot(FILE *file, const void *list);
bool write_csv(FILE *file, const void *list);

/* Writes each line's id into its source file, unless it is there. False after printing an error. */
bool tag_sources(const line_list *list);

/* The line's msgid or msgid_plural, from malloc. Null if there is no memory. */
char *new_msgid(const tk_script_line *line, bool plural);

/* Pointers to all the lines in this order, from malloc. Null if there is no memory. */
const tk_script_line **sort_lines(const line_list *list,
                                  int (*compare)(const void *, const void *));

/* "line", "narration", "option" or "string". */
const char *kind_of_line(const tk_script_line *line);

#endif
