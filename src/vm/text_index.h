/* What is remembered of a long text, so that a scan by characters takes linear time. */
#ifndef TICKLET_VM_TEXT_INDEX_H
#define TICKLET_VM_TEXT_INDEX_H

#include "core/base/field_marks.h"
#include <ticklet/base.h>

/* So many scans can take turns in one text, and so many literals can be scanned in turn. */
#define TK_TEXT_CURSORS 4
#define TK_INDEXED_LITERALS 4

/* The start of a character. Both numbers count from zero. */
typedef struct tk_text_cursor {
    TK_DERIVED uint32_t character;
    TK_DERIVED uint32_t byte;
} tk_text_cursor;

/* All zeroes is right for any text. */
typedef struct tk_text_index {
    TK_DERIVED uint32_t characters;                     /* zero until they are counted */
    TK_DERIVED tk_text_cursor cursors[TK_TEXT_CURSORS]; /* the last one used is first */
} tk_text_index;

/* A literal lies in the bytecode, so its script holds its index. */
typedef struct tk_literal_indexes {
    TK_DERIVED uint32_t refs[TK_INDEXED_LITERALS];
    TK_DERIVED tk_text_index indexes[TK_INDEXED_LITERALS];
    TK_DERIVED uint32_t oldest;
} tk_literal_indexes;

#endif
