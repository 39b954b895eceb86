/* Synthesises the adventure's music, voices, surf and sound effects. */
#include "speaker.h"

#include <ticklet/fixed.h>

#include "host/host.h"

/* A tune is one character a beat: a dot rests, and each character up from '0' is a semitone up from
 * the C two octaves below middle C. So '<' is the next C, 'H' is middle C and 'T' the C above. */
enum { BEAT = HOST_SAMPLE_RATE / 16, BEATS_A_NOTE = 6 };

static const char melody[] = "L.QT.SQ.LO..M.QT.QO.LJ..L.QT.VX.VT.SQ.MS.PQ.....";
static const char harmony[] = "9@E9@E<CH<CH5<A5<A7>C7>C9@E9@E<CH<CH5<A4;@9@E9..";

static const struct {
    const char *notes;
    int32_t level, fade;
} effects[SOUND_COUNT] = {
    [SOUND_KEY] = {"X[`d", 4000, 13},      [SOUND_LATCH] = {"A.:5", 7000, 10},
    [SOUND_GULL] = {"ec`.ec`", 2200, 11},  [SOUND_CAT] = {"VZ[ZXV", 2200, 12},
    [SOUND_HORN] = {"9@9@9@9@", 2600, 14}, [SOUND_LIGHT] = {"9.@.E.I.L.Q.U.X.]", 2800, 15},
};

static void strike(speaker *out, int note, int32_t level, int32_t fade) {
    /* The lowest octave, in hundredths of a hertz. */
    static const uint32_t centihertz[] = {6541, 6930, 7342,  7778,  8241,  8731,
                                          9250, 9800, 10383, 11000, 11654, 12347};
    if (note >= '0') {
        uint64_t pitch = (uint64_t)centihertz[(note - '0') % 12] << (32 + (note - '0') / 12);
        out->voices[out->next_voice++ % (sizeof out->voices / sizeof *out->voices)] = (voice){
            .pace = (uint32_t)(pitch / HOST_SAMPLE_RATE / 100), .level = level << 12, .fade = fade};
    }
}

void speaker_play(speaker *out, int32_t sound) {
    if (sound >= 0 && sound < SOUND_COUNT) {
        out->sound = sound;
        out->effect = effects[sound].notes;
    }
}

void speaker_babble(speaker *out, int32_t costume, const char *text) {
    int length = 0;
    while (text[length]) {
        length++;
    }
    out->syllables = (length + 2) / 3;
    out->register_of_speech = costume ? 'E' : 'Q';
}

static void play_beat(speaker *out) {
    static const int steps[] = {0, 3, 5, 7};
    size_t note = out->beat / BEATS_A_NOTE % (sizeof melody - 1);
    if (out->beat % BEATS_A_NOTE == 0) {
        strike(out, melody[note], 1500, 14);
        strike(out, harmony[note], 1100, 14);
    }
    if (out->effect && *out->effect) {
        strike(out, *out->effect++, effects[out->sound].level, effects[out->sound].fade);
    }
    if (out->syllables && out->beat % 2 == 0) {
        out->syllables--;
        strike(out, out->register_of_speech + steps[out->noise >> 30], 2000, 11);
    }
    out->beat++;
}

/* Dull noise that swells about every five seconds. */
static int32_t surf(speaker *out) {
    out->noise = out->noise * 1664525U + 1013904223U;
    out->surf += ((int32_t)(out->noise >> 16) - 0x8000 - out->surf) / 24;
    return out->surf * (24 + tk_sin((tk_angle)(out->samples / 4)) / 4096) / 512;
}

void speaker_mix(speaker *out, int16_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++, out->samples++) {
        if (out->samples % BEAT == 0) {
            play_beat(out);
        }
        int32_t sum = surf(out);
        for (size_t v = 0; v < sizeof out->voices / sizeof *out->voices; v++) {
            voice *one = &out->voices[v];
            int32_t saw = (int32_t)((one->phase + 0x40000000U) >> 16) - 0x8000;
            int32_t triangle = 0x4000 - (saw < 0 ? -saw : saw);
            sum += triangle * (one->level >> 12) / 0x4000;
            one->phase += one->pace;
            one->level -= one->level ? (one->level >> one->fade) + 1 : 0;
        }
        samples[i] = (int16_t)(sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum);
    }
}
