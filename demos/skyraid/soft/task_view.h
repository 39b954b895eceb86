/* The task tree, drawn over the game. */
#ifndef SKYRAID_TASK_VIEW_H
#define SKYRAID_TASK_VIEW_H

#include "host/canvas.h"

void sky_draw_tasks(const tk_world *world, host_canvas *canvas);

#endif
