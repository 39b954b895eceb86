/* Translation, with gettext's files. The language belongs to the host: a world holds each line's id
 * and values, and the host translates a line when it shows it. */
#ifndef TICKLET_TRANSLATION_H
#define TICKLET_TRANSLATION_H

#include "base.h"

/* A .mo file, read in place. All zeros is the language of the source. Its fields are private. */
typedef struct tk_language {
    const uint8_t *private_bytes;
    const char *private_rule;
    uint32_t private_count, private_forms;
} tk_language;

/* The value of one {name} in a line. A number is given in decimal, as "-3" or "2.5". */
typedef struct tk_line_value {
    const char *name, *text;
} tk_line_value;

typedef enum tk_line_kind {
    TK_LINE_SPEECH,
    TK_LINE_NARRATION,
    TK_LINE_OPTION,
    TK_LINE_STRING /* a $"…" with no fills, such as an item's name */
} tk_line_kind;

/* A text of a script that can be translated. The strings point into the bytecode. */
typedef struct tk_script_line {
    tk_line_kind kind;
    const char *id;      /* unique in the script; "" for a TK_LINE_STRING */
    bool is_tagged;      /* the id is written in the source, and not made from the text */
    const char *speaker; /* as it is written before the colon, or "" */
    const char
        *pattern;       /* such as "Only {n} {n|slice|slices}."; a string's braces are plain text */
    const char *legend; /* what any numbered fills stand for, such as "{1} is gold * 2"; or "" */
    const char *routine; /* "" outside any */
    const char *file;
    uint32_t line, column;
} tk_script_line;

typedef void tk_script_line_fn(const tk_script_line *line, void *user);

/* How good a line's translation is. */
typedef enum tk_translation_state {
    TK_TRANSLATION_GOOD,
    TK_TRANSLATION_OUTDATED,   /* it was made from another wording, and is shown all the same */
    TK_TRANSLATION_INCOMPLETE, /* it leaves out a value, and is shown all the same */
    TK_TRANSLATION_BROKEN,     /* the source's line is shown */
    TK_TRANSLATION_MISSING
} tk_translation_state;

TK_BEGIN_DECLS

/* Checks a .mo file of either byte order, whose bytes must then outlast the language. Returns null,
 * or else what is wrong with the file, and leaves the language as it was. */
TK_API const char *tk_language_init(tk_language *language, const void *bytes, size_t size);

/* Writes a message in the language or, if that is null or has no sound translation, in the
 * source's. The message is a tk_line's, a packed line, or any plain text. Like snprintf, it returns
 * the whole length; a text that does not fit is cut between characters. */
TK_API size_t tk_translate(const tk_language *language, const char *message, char *buffer,
                           size_t capacity);

/* Packs a line's id, pattern and values into one message, which tk_say, tk_actor_start_line,
 * tk_choose and tk_translate take in place of plain text. Returns its length; if that is not below
 * `capacity`, the buffer holds "". */
TK_API size_t tk_line_pack(const char *id, const char *pattern, const tk_line_value *values,
                           size_t count, char *buffer, size_t capacity);

/* Calls `visit`, unless it is null, with each text of a script in the order of the source. Returns
 * how many there are, which is zero for damaged bytecode. */
TK_API size_t tk_bytecode_lines(const void *bytecode, size_t size, tk_script_line_fn *visit,
                                void *user);

/* Writes gettext's msgid for a line or, with `plural`, its msgid_plural, which is "" unless the
 * line has a plural. Returns the length, as tk_translate does. */
TK_API size_t tk_line_msgid(const tk_script_line *line, bool plural, char *buffer, size_t capacity);

/* Checks every form of a line's translation. Unless it is good, writes what is wrong with it. */
TK_API tk_translation_state tk_translation_check(const tk_language *language,
                                                 const tk_script_line *line, char *problem,
                                                 size_t capacity);

TK_END_DECLS

#endif
