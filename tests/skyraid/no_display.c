/* Takes the place of the SDL2 host in a build for another CPU, which only ever runs headless. */
#include "../../demos/host/host.h"

host_result host_run(const host_app *app) {
    (void)app;
    return HOST_NO_DISPLAY;
}
