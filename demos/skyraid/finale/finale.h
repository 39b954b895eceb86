/* The last stage: a boss in script, for hosts that have a pixel buffer and memory to spare.
 *
 *     tk_world_def def = sky_finale_world_def(&finale);
 *     tk_world *world = tk_world_create(&def);
 *     sky_finale_load(world);           then start and play the game as skyraid.h says
 */
#ifndef SKYRAID_FINALE_H
#define SKYRAID_FINALE_H

#include "../soft/screen.h"
#include "host/canvas.h"

/* Skyraid's def with room for the last stage. `finale` must last as long as the world. */
tk_world_def sky_finale_world_def(sky_finale *finale);

/* The script as it was built, with its modules. */
tk_script_def sky_finale_script_def(void);

/* False after the cause has been reported. */
bool sky_finale_load(tk_world *world);

/* Whether the last stage is on the screen. */
bool sky_in_finale(tk_world *world);

/* As sky_autopilot_for, but it can fly the last stage too. */
uint32_t sky_finale_autopilot(tk_world *world, const sky_frame *frame, int player);

/* Takes the place of sky_screen_draw in the last stage. */
void sky_finale_draw(tk_world *world, const sky_screen *chip, const sky_video *video,
                     host_canvas *canvas);

#endif
