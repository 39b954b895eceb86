/* Looks up messages in a .mo file that tk_language_init has checked. */
#ifndef TICKLET_STAGE_MO_FILE_H
#define TICKLET_STAGE_MO_FILE_H

#include <ticklet/translation.h>

#include "line_format.h"

/* In both, a zero byte parts the forms of a plural. Both are none if there is no such message. */
typedef struct tk_mo_entry {
    tk_chars original; /* without its context */
    tk_chars translation;
} tk_mo_entry;

/* Finds a line by its id alone, which is its context, so that a change of wording does not lose its
 * translation. With an empty id, finds the text that has no context. */
tk_mo_entry tk_find_message(const tk_language *language, tk_chars id, tk_chars text);

/* None if there are too few. */
tk_chars tk_mo_form(tk_chars forms, uint32_t index);

/* The form that the language uses for a number that is written in decimal. */
uint32_t tk_plural_form(const tk_language *language, tk_chars number);

#endif
