/* Waypoint paths. */
#ifndef TICKLET_PATH_H
#define TICKLET_PATH_H

#include "tween.h"

/* A path begins where the entity is. The library copies this struct and its points. */
typedef struct tk_path {
    const tk_vec *points;
    uint16_t count;
    tk_fixed speed; /* along the straight lines between the points */
    bool relative;  /* the points are relative to where the path begins */
    bool mirrored;  /* relative, with left and right swapped */
    bool smooth;    /* a curve through the points, which may be unevenly spaced */
    bool loop;      /* from the last point to the first, for ever */
    bool turn;      /* sets the entity's facing for each leg */
} tk_path;

TK_BEGIN_DECLS

/* A path is a tween of TK_PROPERTY_POSITION, so tk_tween_stop and tk_await_tween work on it. A
 * looping path counts as arriving each time that it reaches the last point. */
TK_API tk_status tk_path_start(tk_world *world, tk_entity entity, const tk_path *path);

/* Starts the path and waits for the entity to arrive. However the wait ends, the entity stops where
 * it is. */
TK_API bool tk_follow(tk_self *self, tk_entity entity, const tk_path *path);

TK_END_DECLS

#endif
