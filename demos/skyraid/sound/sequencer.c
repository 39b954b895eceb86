/* Plays the score's notes and sounds on the sound chip's channels, as the world's effects ask. */
#include "sequencer.h"

#include "../skyraid.h"
#include "score.h"

enum { JIFFIES_PER_TICK = 5, OCTAVE = 12, VIBRATO_DELAY = 12 };

/* Notes count in semitones from A2, the lowest that the chip can play. */
static uint16_t period_of(int note) {
    static const uint16_t lowest[OCTAVE] = {1017, 960, 906, 855, 807, 762,
                                            719,  679, 641, 605, 571, 539};
    int octave = 0;
    for (; note >= OCTAVE; note -= OCTAVE) {
        octave++;
    }
    return (uint16_t)((lowest[note] + (1 << octave >> 1)) >> octave);
}

static int semitone_of(const char *name) {
    static const uint8_t above_a[7] = {0, 2, 3, 5, 7, 8, 10};
    return above_a[name[0] - 'A'] + (name[1] == '#');
}

static int melody_note(const char *name) {
    int octave = name[2] - (name[0] >= 'C' ? '3' : '2');
    return octave * OCTAVE + semitone_of(name);
}

static int chord_note(const char *chord, char sign) {
    static const uint8_t intervals[2][7] = {{0, 4, 7, 12, 16, 19, 24}, {0, 3, 7, 12, 15, 19, 24}};
    bool minor = chord[1] == 'm' || chord[2] == 'm';
    return semitone_of(chord) + intervals[minor][sign - '0'];
}

static void strike(sky_voice *voices, const sky_instrument *instrument, uint16_t period) {
    voices[instrument->channel] = (sky_voice){instrument, period, 0};
}

static void play_step(sky_voice *voices, const sky_tune *tune, uint16_t step) {
    int bar_number = step / SKY_STEPS_PER_BAR;
    size_t at = step % SKY_STEPS_PER_BAR;
    const sky_bar *bar = &tune->bars[bar_number];

    const char *note = &bar->melody[at * 4];
    if (*note == '-') {
        voices[SKY_LEAD].instrument = NULL;
    } else if (*note != '.') {
        strike(voices, &sky_lead, period_of(melody_note(note)));
    }
    if (tune->bass[at] != '.') {
        strike(voices, &sky_bass, period_of(chord_note(bar->chord, tune->bass[at])));
    }
    if (tune->arpeggio[at] != '.') {
        int tone = OCTAVE + chord_note(bar->chord, tune->arpeggio[at]);
        strike(voices, &sky_arpeggio, period_of(tone));
    }
    char sign = (tune->fill && bar_number % 4 == 3 ? tune->fill : tune->drums)[at];
    if (sign != '.') {
        const sky_instrument *drum = sign == 'k'   ? &sky_kick
                                     : sign == 's' ? &sky_snare
                                                   : &sky_hi_hat;
        strike(voices, drum, drum->period);
    }
}

static void play_sound(sky_voice *voices, const sky_instrument *sound) {
    const sky_instrument *playing = voices[sound->channel].instrument;
    if (!playing || playing <= sound) {
        strike(voices, sound, sound->period);
    }
}

TK_INLINE void grow_older(sky_voice *voice) {
    const sky_instrument *instrument = voice->instrument;
    if (instrument && !instrument->envelope[++voice->age >> instrument->pace]) {
        voice->instrument = NULL;
    }
}

TK_INLINE uint16_t present_period(const sky_voice *voice) {
    static const int8_t wobble[8] = {0, 1, 1, 1, 0, -1, -1, -1};
    const sky_instrument *instrument = voice->instrument;
    int period = voice->period;
    if (instrument->slide) {
        int slid = instrument->repeat ? voice->age & ((1 << instrument->repeat) - 1) : voice->age;
        period += (int16_t)(slid * instrument->slide);
    }
    if (instrument->vibrato && voice->age > VIBRATO_DELAY) {
        period += wobble[voice->age & 7];
    }
    return (uint16_t)period;
}

TK_INLINE uint8_t present_attenuation(const sky_voice *voice) {
    char loudness = voice->instrument->envelope[voice->age >> voice->instrument->pace];
    return (uint8_t)(SKY_PSG_SILENT - (loudness >= 'a' ? loudness - 'a' + 10 : loudness - '0'));
}

void sky_sequencer_run(sky_sequencer *sequencer, uint32_t jiffies, const tk_effect *effects,
                       size_t count, sky_psg *psg) {
    sequencer->spare_jiffies += jiffies;
    for (; sequencer->spare_jiffies >= JIFFIES_PER_TICK;
         sequencer->spare_jiffies -= JIFFIES_PER_TICK) {
#pragma GCC unroll 4
        for (int channel = 0; channel < SKY_CHANNELS; channel++) {
            grow_older(&sequencer->music[channel]);
            grow_older(&sequencer->sounds[channel]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        int32_t value = effects[i].value;
        if (effects[i].kind == SKY_EFFECT_MUSIC) {
            play_step(sequencer->music, &sky_tunes[value >> 16], (uint16_t)value);
        } else if (effects[i].kind == SKY_EFFECT_SOUND) {
            play_sound(sequencer->sounds, &sky_sounds[value]);
        }
    }
#pragma GCC unroll 4
    for (int channel = 0; channel < SKY_CHANNELS; channel++) {
        const sky_voice *voice = sequencer->sounds[channel].instrument ? &sequencer->sounds[channel]
                                                                       : &sequencer->music[channel];
        psg->attenuation[channel] = voice->instrument ? present_attenuation(voice) : SKY_PSG_SILENT;
        if (voice->instrument) {
            psg->period[channel] = present_period(voice);
        }
    }
}
