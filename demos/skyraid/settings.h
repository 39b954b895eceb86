/* What the command line asks for. */
#ifndef SKYRAID_SETTINGS_H
#define SKYRAID_SETTINGS_H

#include "editing.h"
#include "net/netplay.h"
#include "setup.h"

typedef struct sky_settings {
    bool headless, idle, tasks, stack_report, sync_test;
    uint32_t frames, rewind, focus;
    const char *screenshot, *trace, *record, *replay;
    sky_setup setup;
    sky_editing editing;

    bool is_networked;
    sky_netplay_def netplay;
    uint32_t speed; /* of a headless match */
} sky_settings;

/* Exits after --help, or after naming a bad argument. */
sky_settings sky_read_settings(int argc, char **argv);

#endif
