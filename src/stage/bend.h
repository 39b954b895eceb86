/* The ways in which a shortest route can bend at a junction. Like a taut string, it bends only
 * round a wall that comes to a point there, and it touches that wall without heading into it. */
#ifndef TICKLET_STAGE_BEND_H
#define TICKLET_STAGE_BEND_H

#include "walkbox_index.h"

/* Directions are rounded to this many sectors, always so as to allow more. */
#define TK_SECTORS 64

/* It is aligned because GCC copies it by words, which a 68000 cannot do at an odd address. */
typedef struct tk_bend {
    /* a bit for each sector by which no route comes or goes */
    _Alignas(2) uint8_t barred[TK_SECTORS / 8];
    uint8_t wall; /* 1 + the sector of the middle of the wall; zero unless there is just one */
} tk_bend;

/* False if no route bends at the point. A zeroed tk_bend allows every route. */
bool tk_find_bend(tk_walkbox_index *index, tk_subpixel point, tk_bend *bend);

/* Bars the ways out that do not wrap round the wall, for a route that has come from `from`. */
void tk_bend_enter(tk_bend *bend, tk_subpixel point, tk_subpixel from);

/* Whether the line from a to b suits the bends at both its ends. */
bool tk_bends_allow(const tk_bend *at_a, tk_subpixel a, const tk_bend *at_b, tk_subpixel b);

#endif
