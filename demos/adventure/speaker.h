/* The adventure's sound: surf, a music box, voices and effects, all synthesised. */
#ifndef ADVENTURE_SPEAKER_H
#define ADVENTURE_SPEAKER_H

#include <ticklet/base.h>

/* script/assets.tks gives these the same numbers. */
enum sound { SOUND_KEY, SOUND_LATCH, SOUND_GULL, SOUND_CAT, SOUND_HORN, SOUND_LIGHT, SOUND_COUNT };

typedef struct voice {
    uint32_t phase, pace;
    int32_t level, fade; /* the level loses 1 / 2^fade of itself in each sample */
} voice;

/* All zero is a speaker that has just been switched on. */
typedef struct speaker {
    voice voices[12];
    uint32_t next_voice, samples, beat, noise;
    int32_t surf;
    int32_t sound;
    const char *effect; /* what is left of its notes */
    int syllables, register_of_speech;
} speaker;

void speaker_play(speaker *out, int32_t sound);

/* Murmurs for as long as the text is, in a costume's voice. An empty text stops it. */
void speaker_babble(speaker *out, int32_t costume, const char *text);

void speaker_mix(speaker *out, int16_t *samples, size_t count);

#endif
