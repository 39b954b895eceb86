/* The choices that make one game differ from another. A replay holds them, and a host sends them to
 * those who join. */
#ifndef SKYRAID_SETUP_H
#define SKYRAID_SETUP_H

#include "skyraid.h"

#define SKY_SETUP_SIZE 2

typedef struct sky_setup {
    uint32_t seed;
    uint8_t first_stage; /* or zero for the title */
    bool has_finale, for_two, pal;
} sky_setup;

/* The bytes leave out the seed, for which replays and matches have a place of their own. */
void sky_setup_write(const sky_setup *setup, uint8_t bytes[SKY_SETUP_SIZE]);

/* False if no game begins that way. */
bool sky_setup_read(sky_setup *setup, const uint8_t *bytes, size_t size);

/* `finale` must last as long as the world. Null after the cause has been reported. */
tk_world *sky_setup_create_world(const sky_setup *setup, sky_finale *finale);

void sky_setup_start(const sky_setup *setup, tk_world *world);

#endif
