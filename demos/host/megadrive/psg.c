/* Writes the registers of the Mega Drive's sound chip, the PSG. */
#include "psg.h"

#define PSG (*(volatile uint8_t *)0xC00011)

enum { PERIOD = 0x80, ATTENUATION = 0x90, NEXT_CHANNEL = 0x20, WHITE_NOISE = 0xE4 };
enum { NOISE = PSG_CHANNELS - 1 };

void psg_play(const uint16_t periods[PSG_CHANNELS], const uint8_t attenuations[PSG_CHANNELS]) {
    static uint8_t noise;
#pragma GCC unroll 3
    for (int channel = 0; channel < NOISE; channel++) {
        PSG = (uint8_t)(PERIOD + channel * NEXT_CHANNEL + (periods[channel] & 15));
        PSG = (uint8_t)(periods[channel] >> 4 & 63);
        PSG = (uint8_t)(ATTENUATION + channel * NEXT_CHANNEL + attenuations[channel]);
    }
    /* Each write restarts the noise, so one in every frame would make it buzz. */
    uint8_t wanted = (uint8_t)(WHITE_NOISE | (periods[NOISE] & 3));
    if (noise != wanted) {
        PSG = noise = wanted;
    }
    PSG = (uint8_t)(ATTENUATION + NOISE * NEXT_CHANNEL + attenuations[NOISE]);
}
