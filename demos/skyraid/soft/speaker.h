/* The sound chip in software, for hosts that take samples. */
#ifndef SKYRAID_SPEAKER_H
#define SKYRAID_SPEAKER_H

#include "../sound/sequencer.h"

/* Begin with all zero. */
typedef struct sky_speaker {
    uint32_t spare_time;
    uint16_t counters[SKY_CHANNELS], noise;
    bool high[SKY_CHANNELS];
    int32_t level;
} sky_speaker;

/* Writes mono samples. The rate is at most SKY_PSG_RATE. */
void sky_speaker_mix(sky_speaker *speaker, const sky_psg *psg, uint32_t rate, int16_t *samples,
                     size_t count);

#endif
