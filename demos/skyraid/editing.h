/* Tools for working on the last boss while it plays: live reload, and the script debugger. */
#ifndef SKYRAID_EDITING_H
#define SKYRAID_EDITING_H

#include "soft/playthrough.h"

typedef struct sky_editing {
    const char *path; /* of a moth.tks, or null */
    bool debug;
    bool waits; /* for an editor to attach */
    uint32_t port;
} sky_editing;

/* False after the cause has been printed. Call sky_end_editing either way. */
bool sky_begin_editing(sky_playthrough *playthrough, const sky_editing *chosen);
void sky_end_editing(void);

#endif
