/* The music and the sounds, as data. */
#ifndef SKYRAID_SCORE_H
#define SKYRAID_SCORE_H

#include <ticklet/base.h>

#define SKY_STEPS_PER_BAR 16

typedef enum sky_song {
    SONG_TITLE,
    SONG_STAGE,
    SONG_BOSS,
    SONG_VICTORY,
    SONG_DEFEAT,
    SKY_SONGS
} sky_song;

/* A sound interrupts only those above it in this list. */
typedef enum sky_sound {
    SOUND_SHOT,
    SOUND_ENEMY_SHOT,
    SOUND_HIT,
    SOUND_POP,
    SOUND_BLAST,
    SOUND_BONUS,
    SOUND_PICKUP,
    SOUND_SHIELD_HIT,
    SOUND_SLOW_DOWN,
    SOUND_SPEED_UP,
    SOUND_SIREN,
    SOUND_CRASH,
    SOUND_SELECT,
    SKY_SOUNDS
} sky_sound;

/* Time is in ticks of 1/60 s. */
typedef struct sky_instrument {
    uint8_t channel;
    const char *envelope; /* the loudness, 0 to f, and then silence */
    uint8_t pace;         /* each sign of the envelope lasts 2^pace ticks */
    uint16_t period;      /* unless a note gives it */
    int8_t slide;         /* added to the period in each tick */
    uint8_t repeat;       /* if not 0, the slide starts again every 2^repeat ticks */
    bool vibrato;
} sky_instrument;

/* The melody has four characters a step: a note such as "C#5", "..." to hold or "---" to stop. The
 * chord is a root and "m" for minor. */
typedef struct sky_bar {
    char chord[4];
    char melody[SKY_STEPS_PER_BAR * 4];
} sky_bar;

/* The backing has a sign a step. For bass and arpeggio it is a note of the chord, counting up from
 * 0 for the root. For drums it is k, s or h: kick, snare or hi-hat. A dot is none. */
typedef struct sky_tune {
    const sky_bar *bars;
    uint16_t bar_count;
    bool loops;
    const char *bass, *arpeggio, *drums;
    const char *fill; /* the drums of every fourth bar */
} sky_tune;

extern const sky_tune sky_tunes[SKY_SONGS];
extern const sky_instrument sky_sounds[SKY_SOUNDS];
extern const sky_instrument sky_lead, sky_bass, sky_arpeggio, sky_kick, sky_snare, sky_hi_hat;

#endif
