/* The sound chip: three square waves, and noise as the last channel. */
#ifndef HOST_MEGADRIVE_PSG_H
#define HOST_MEGADRIVE_PSG_H

#include <ticklet/base.h>

#define PSG_CHANNELS 4

/* A period is 1 to 1023, or for the noise a rate of 0 to 2. An attenuation of 15 is silence. */
void psg_play(const uint16_t periods[PSG_CHANNELS], const uint8_t attenuations[PSG_CHANNELS]);

#endif
