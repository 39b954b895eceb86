/* Turns SDL's keyboard, gamepad and mouse into a host_input. */
#ifndef HOST_DESKTOP_CONTROLS_H
#define HOST_DESKTOP_CONTROLS_H

#define SDL_MAIN_HANDLED /* each demo has a plain main */
#include <SDL.h>

#include "../host.h"

#define HOST_MAX_GAMEPADS 4

typedef struct host_controls {
    int width, height; /* of the canvas */
    SDL_GameController *gamepads[HOST_MAX_GAMEPADS];
    host_input input; /* gathered from events since the last read */
    uint32_t clicks, last_held;
} host_controls;

void host_controls_handle(host_controls *controls, const SDL_Event *event);

/* The input for one step. */
host_input host_controls_read(host_controls *controls);

#endif
