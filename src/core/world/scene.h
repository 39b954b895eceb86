/* Scenes, as the step and the world see them. */
#ifndef TICKLET_CORE_WORLD_SCENE_H
#define TICKLET_CORE_WORLD_SCENE_H

#include "core/state/world_state.h"

/* Carries out the oldest request. */
void tk_scene_apply_request(tk_world *world);

/* Exits and ends every scene, from the top down, and then what is persistent. */
void tk_scenes_end_all(tk_world *world);

#endif
