/* Finds the walkboxes near a point, and follows lines of sight through them. */
#ifndef TICKLET_STAGE_WALKBOX_INDEX_H
#define TICKLET_STAGE_WALKBOX_INDEX_H

#include "walkbox_geometry.h"

#define TK_MAX_BANDS 32

/* Each axis is cut into bands in which equally many boxes begin, and each band has a bit for every
 * box that reaches it. An index lasts for one search. */
typedef struct tk_walkbox_index {
    const tk_world *world;
    uint32_t *boxes; /* their refs, in order of number */
    uint32_t *notes; /* a word for each box, for the search's own use */
    uint32_t *bits;  /* `words` words for each band of x, and then of y */
    uint16_t count, words, bands;
    int16_t starts[2][TK_MAX_BANDS];
    tk_subpixel hole; /* just past where a long line of sight last left the floor */
    bool has_hole;
    uint32_t work; /* the boxes, edges and junctions looked at */
} tk_walkbox_index;

/* The bytes that an index of these boxes needs, and the building of it in that memory. */
size_t tk_walkbox_index_size(const tk_world *world, tk_list walkboxes);
void tk_walkbox_index_build(tk_walkbox_index *index, const tk_world *world, tk_list walkboxes,
                            uint32_t *memory);

static inline const tk_walkbox *tk_indexed_box(const tk_walkbox_index *index, size_t i) {
    return tk_at(index->world, (tk_ref)index->boxes[i]);
}

/* The index of the lowest bit that is set, by a de Bruijn sequence. */
static inline size_t tk_lowest_bit(uint32_t bits) {
    static const uint8_t indexes[] = {0,  1,  28, 2,  29, 14, 24, 3, 30, 22, 20, 15, 25, 17, 4,  8,
                                      31, 27, 13, 23, 21, 19, 16, 7, 26, 12, 18, 6,  11, 5,  10, 9};
    return indexes[(uint32_t)((bits & (0U - bits)) * 0x077CB531U) >> 27];
}

/* Goes through the boxes whose bounds are within a pixel of a spot. */
typedef struct tk_box_cursor {
    tk_spot spot;
    const uint32_t *column, *row;
    uint32_t bits; /* those of the word before `word` that are yet to be given */
    size_t word;
    size_t at; /* the index of the box that was last given */
} tk_box_cursor;

tk_box_cursor tk_boxes_near(const tk_walkbox_index *index, tk_subpixel point);
const tk_walkbox *tk_next_box(tk_walkbox_index *index, tk_box_cursor *cursor);

/* True if the straight line never leaves the walkboxes, or if there are none. The second is for
 * many lines on one floor. */
bool tk_line_is_walkable(const tk_world *world, tk_list walkboxes, tk_subpixel a, tk_subpixel b);
bool tk_in_sight(tk_walkbox_index *index, tk_subpixel a, tk_subpixel b);

#endif
