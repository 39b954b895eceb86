/* Turns the world's effects into the registers of the Mega Drive's sound chip, the PSG.
 *
 * The world says when each sixteenth note falls, so the music pauses, slows and rewinds with it.
 * All that is kept here is how far each note has faded. */
#ifndef SKYRAID_SEQUENCER_H
#define SKYRAID_SEQUENCER_H

#include <ticklet/effect.h>

#define SKY_PSG_RATE 223722 /* the chip's counters step this many times a second */
#define SKY_PSG_SILENT 15

enum sky_channel { SKY_LEAD, SKY_BASS, SKY_CHORD, SKY_NOISE, SKY_CHANNELS };

typedef struct sky_psg {
    uint16_t period[SKY_CHANNELS];     /* half a wave, 1 to 1023; for white noise a rate, 0 to 2 */
    uint8_t attenuation[SKY_CHANNELS]; /* in steps of 2 dB */
} sky_psg;

typedef struct sky_voice {
    const struct sky_instrument *instrument; /* null: silent */
    uint16_t period, age;
} sky_voice;

/* Begin with all zero. A sound takes its channel from the music while it lasts. */
typedef struct sky_sequencer {
    sky_voice music[SKY_CHANNELS], sounds[SKY_CHANNELS];
    uint32_t spare_jiffies;
} sky_sequencer;

/* Call it once a frame, with the frame's length and its effects. */
void sky_sequencer_run(sky_sequencer *sequencer, uint32_t jiffies, const tk_effect *effects,
                       size_t count, sky_psg *psg);

#endif
