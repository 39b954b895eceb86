/* What the ROM logs about itself for a test. */
#ifndef SKYRAID_METER_H
#define SKYRAID_METER_H

#include "../skyraid.h"

/* Switches, like an arcade board's. All are zero as built, and a test sets them in a copy of the
 * ROM. */
typedef struct sky_switches {
    char label[8];       /* lets a test find the switches in the ROM */
    uint16_t stage;      /* skips the title, and begins here */
    uint16_t autopilot;  /* the autopilot plays, as in `skyraid --headless` */
    uint16_t metered;    /* logs each step */
    uint16_t last_frame; /* logs the hash at this frame, and stops */
    uint16_t census;     /* counts enemies and bullets for the log, which takes some time */
    const uint8_t *tape; /* holds the pad instead, with a byte for each step */
} sky_switches;

extern volatile sky_switches sky_rom_switches;

/* Logs the cycles since the counter was started, then a line of figures, then the waves that began.
 * Each figure is one character, counted from '0': the entities drawn, the low and high four bits of
 * the buttons, the low six bits of `late`, the vertical blanks so far that had no new picture, and
 * with a census the enemies and their bullets. */
void sky_log_step(tk_world *world, const sky_frame *frame, uint8_t buttons, uint16_t late);

/* The line that the desktop's program ends with. */
void sky_log_result(tk_world *world);

#endif
