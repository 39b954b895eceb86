/* Walkboxes lay out the floor on which actors walk. Boxes that touch or overlap connect.
 *
 * A box belongs to the scene that was on top when it was set, and the floor is the top scene's. In
 * a scene with no boxes, actors can walk anywhere. */
#ifndef TICKLET_WALKBOX_H
#define TICKLET_WALKBOX_H

#include "base.h"

/* A place on the stage, in whole pixels. y grows downward. */
typedef struct tk_spot {
    int32_t x, y;
} tk_spot;

#define TK_MAX_SPOT 16383    /* each coordinate is within plus or minus this */
#define TK_MAX_WALKBOXES 256 /* in one scene */
#define TK_MAX_WALKBOX_CORNERS 16

TK_BEGIN_DECLS

/* Sets a rectangular walkbox, replacing any box with that number. The game chooses the numbers,
 * from 1 up. A box includes its edges, and may be as thin as a line. If replacing or removing a box
 * breaks a walk's route, the walk finds another route or aborts. */
TK_API tk_status tk_walkbox_set(tk_world *world, int32_t number, int32_t left, int32_t top,
                                int32_t right, int32_t bottom);

/* Sets a walkbox that is a convex polygon. The corners may run clockwise or anticlockwise, and are
 * copied. */
TK_API tk_status tk_walkbox_set_polygon(tk_world *world, int32_t number, const tk_spot *corners,
                                        size_t count);

/* False if there was no such box. */
TK_API bool tk_walkbox_remove(tk_world *world, int32_t number);
TK_API void tk_walkboxes_clear(tk_world *world);

/* The lowest number of a box that holds the spot, or 0. */
TK_API int32_t tk_walkbox_at(const tk_world *world, tk_spot spot);

/* Returns the lowest box number above `after`, or 0. Start from 0. */
TK_API int32_t tk_walkbox_next(const tk_world *world, int32_t after);

/* Writes the corners, clockwise on the screen, and returns how many: 0 if there is no such box. */
TK_API size_t tk_walkbox_corners(const tk_world *world, int32_t number,
                                 tk_spot corners[TK_MAX_WALKBOX_CORNERS]);

TK_END_DECLS

#endif
