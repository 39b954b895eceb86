/* Aligns the statements of two versions of a routine, as a diff aligns lines. */
#ifndef TICKLET_PATCH_ALIGNMENT_H
#define TICKLET_PATCH_ALIGNMENT_H

#include "symbol_reader.h"

/* How many statements a search looks at, which keeps a patch linear. */
#define TK_ALIGNMENT_WINDOW (TK_SMALL ? 32 : 128)

enum tk_match_flag {
    TK_MATCH_SAME = 1 << 0,     /* the statement has not changed */
    TK_MATCH_IN_ORDER = 1 << 1, /* it is among the most matches that keep their order */
    TK_MATCH_SURE = 1 << 2      /* it has not moved, and no twin of it could be meant instead */
};

typedef struct tk_alignment {
    const tk_sym_routine *from, *to;
    uint32_t *forward;  /* for each old statement: its match, or TK_NO_INDEX */
    uint32_t *backward; /* for each new statement */
    uint8_t *flags;     /* for each old statement */
    uint32_t *marks;    /* for each old statement: its mark, or else the `#at_` mark that pins it */

    /* For each old statement: the nearest before it that has a match, the nearest before it that is
     * in order, and the nearest after it that is in order. */
    uint32_t *matched_before, *ordered_before, *ordered_after;
} tk_alignment;

/* Needs `from` and `to`. False if the job has failed. */
bool tk_align(tk_patch_job *job, tk_alignment *alignment);

/* A place between the new statements. */
typedef struct tk_resume_point {
    uint32_t offset;
    uint32_t statement; /* one that is beside it or around it, or TK_NO_INDEX */
} tk_resume_point;

/* Where an old statement that has no match would stand. */
tk_resume_point tk_place_of_removed(const tk_alignment *alignment, uint32_t statement);

#endif
