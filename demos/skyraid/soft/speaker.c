/* Emulates the Mega Drive's sound chip, to make samples. */
#include "speaker.h"

static const int16_t amplitudes[SKY_PSG_SILENT + 1] = {
    6000, 4766, 3786, 3007, 2389, 1897, 1507, 1197, 951, 755, 600, 477, 379, 301, 239, 0};

static void step_noise(sky_speaker *speaker) {
    unsigned bits = speaker->noise ? speaker->noise : 0x8000U;
    speaker->noise = (uint16_t)(bits >> 1 | ((bits ^ bits >> 3) & 1) << 15);
    speaker->high[SKY_NOISE] = bits & 1;
}

static int32_t step_chip(sky_speaker *speaker, const sky_psg *psg) {
    int32_t sum = 0;
    for (int channel = 0; channel < SKY_CHANNELS; channel++) {
        if (speaker->counters[channel] > 1) {
            speaker->counters[channel]--;
        } else if (channel == SKY_NOISE) {
            speaker->counters[channel] = (uint16_t)(32 << psg->period[channel]);
            step_noise(speaker);
        } else {
            speaker->counters[channel] = psg->period[channel];
            speaker->high[channel] = !speaker->high[channel];
        }
        int32_t amplitude = amplitudes[psg->attenuation[channel]];
        sum += speaker->high[channel] ? amplitude : -amplitude;
    }
    return sum;
}

void sky_speaker_mix(sky_speaker *speaker, const sky_psg *psg, uint32_t rate, int16_t *samples,
                     size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t sum = 0;
        int32_t steps = 0;
        speaker->spare_time += SKY_PSG_RATE;
        do {
            sum += step_chip(speaker, psg);
            steps++;
            speaker->spare_time -= rate;
        } while (speaker->spare_time >= rate);
        /* A gentle low-pass, as in the console, takes the edge off the squares. */
        speaker->level += (sum / steps - speaker->level) / 2;
        samples[i] = (int16_t)speaker->level;
    }
}
