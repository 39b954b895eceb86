/* The notes of Skyraid's tunes, and the definitions of its sounds. */
#include "score.h"

#include "sequencer.h"

/* clang-format off */
static const sky_bar title[] = {
    {"Am",  "A-4 ... ... ... ... ... E-5 ... ... ... ... ... A-5 ... ... ..."},
    {"F",   "G-5 ... ... ... ... ... F-5 ... E-5 ... ... ... C-5 ... ... ..."},
    {"C",   "E-5 ... ... ... ... ... G-5 ... ... ... ... ... C-6 ... ... ..."},
    {"G",   "B-5 ... ... ... ... ... ... ... G-5 ... ... ... D-5 ... ... ..."},
    {"Am",  "A-4 ... ... ... ... ... E-5 ... ... ... ... ... A-5 ... ... ..."},
    {"F",   "C-6 ... ... ... ... ... B-5 ... A-5 ... ... ... F-5 ... ... ..."},
    {"Dm",  "D-5 ... ... ... F-5 ... ... ... A-5 ... ... ... D-6 ... ... ..."},
    {"E",   "B-5 ... ... ... ... ... ... ... G#5 ... ... ... E-5 ... ... ..."},
};

static const sky_bar stage[] = {
    {"Am",  "A-4 ... ... C-5 ... ... E-5 ... A-5 ... ... ... G-5 ... E-5 ..."},
    {"Am",  "G-5 ... ... A-5 ... ... E-5 ... ... ... ... ... --- ... E-5 ..."},
    {"F",   "F-5 ... ... E-5 ... ... C-5 ... A-4 ... ... ... C-5 ... F-5 ..."},
    {"G",   "E-5 ... ... D-5 ... ... B-4 ... D-5 ... ... ... ... ... --- ..."},
    {"Am",  "A-4 ... ... C-5 ... ... E-5 ... A-5 ... ... ... G-5 ... A-5 ..."},
    {"C",   "C-6 ... ... B-5 ... ... G-5 ... E-5 ... ... ... G-5 ... ... ..."},
    {"F",   "A-5 ... ... G-5 ... ... F-5 ... C-5 ... D-5 ... E-5 ... F-5 ..."},
    {"E",   "E-5 ... ... ... ... ... B-4 ... E-5 ... F#5 ... G#5 ... ... ..."},
    {"F",   "A-5 ... ... ... ... ... F-5 ... A-5 ... C-6 ... ... ... A-5 ..."},
    {"G",   "B-5 ... ... ... ... ... G-5 ... B-5 ... D-6 ... ... ... B-5 ..."},
    {"Em",  "E-6 ... ... D-6 ... ... B-5 ... G-5 ... ... A-5 ... ... B-5 ..."},
    {"Am",  "C-6 ... ... B-5 ... ... A-5 ... ... ... ... ... ... ... --- ..."},
    {"Dm",  "D-5 ... F-5 ... A-5 ... D-6 ... ... ... C-6 ... A-5 ... F-5 ..."},
    {"C",   "E-5 ... G-5 ... C-6 ... E-6 ... ... ... D-6 ... C-6 ... G-5 ..."},
    {"F",   "A-5 ... ... C-6 ... ... A-5 ... F-5 ... ... A-5 ... ... C-6 ..."},
    {"E",   "B-5 ... ... ... G#5 ... E-5 ... D-5 E-5 D-5 C-5 B-4 ... G#4 ..."},
};

static const sky_bar boss[] = {
    {"Dm",  "D-5 ... D-5 --- A-5 ... D-5 ... G#5 ... ... G-5 ... ... F-5 ..."},
    {"Dm",  "D-5 ... D-5 --- F-5 ... D-5 ... C-5 ... C#5 ... D-5 ... ... ..."},
    {"D#",  "D#5 ... D#5 --- A#5 ... D#5 ... A-5 ... ... G-5 ... ... D#5 ..."},
    {"Dm",  "F-5 ... ... E-5 ... ... D-5 ... A-4 ... ... ... ... ... --- ..."},
    {"A#",  "A#5 ... ... F-5 ... ... D-5 ... A#5 ... C-6 ... D-6 ... ... ..."},
    {"C",   "C-6 ... ... G-5 ... ... E-5 ... C-6 ... D-6 ... E-6 ... ... ..."},
    {"Gm",  "D-6 ... A#5 ... G-5 ... D-6 ... A#5 ... G-5 ... D-6 ... D#6 ..."},
    {"A",   "E-6 ... ... ... C#6 ... A-5 ... G-5 A-5 G-5 F-5 E-5 ... C#5 ..."},
};

static const sky_bar victory[] = {
    {"F",   "F-5 A-5 C-6 ... C-6 ... A-5 ... C-6 ... ... ... A-5 ... ... ..."},
    {"G",   "G-5 B-5 D-6 ... D-6 ... B-5 ... D-6 ... ... ... B-5 ... ... ..."},
    {"A",   "C#6 ... D-6 ... E-6 ... ... ... ... ... ... ... ... ... ... ..."},
};

static const sky_bar defeat[] = {
    {"Dm",  "A-5 ... ... ... F-5 ... ... ... D-5 ... ... ... F-5 ... ... ..."},
    {"E",   "E-5 ... ... ... D-5 ... ... ... C-5 ... ... ... B-4 ... ... ..."},
    {"Am",  "A-4 ... ... ... ... ... ... ... ... ... ... ... ... ... ... ..."},
};

#define BARS(list) list, sizeof(list) / sizeof *(list)

const sky_tune sky_tunes[SKY_SONGS] = {
    [SONG_TITLE] = {BARS(title), .loops = true,
        .bass     = "0.....0.....2...",
        .arpeggio = "0.2.3.4.5.4.3.2.",
        .drums    = "k...h...s...h..h",
        .fill     = "k...h...s..ks.ss"},
    [SONG_STAGE] = {BARS(stage), .loops = true,
        .bass     = "0.003.0.0.003.2.",
        .arpeggio = "0123012301232121",
        .drums    = "k.h.s.hkk.h.s.hh",
        .fill     = "k.h.s.hkk.s.ssss"},
    [SONG_BOSS] = {BARS(boss), .loops = true,
        .bass     = "0030030030030232",
        .arpeggio = "3.20.23.20.23.45",
        .drums    = "khhkshkhkhhkshsh",
        .fill     = "khhkshkhsskssksk"},
    [SONG_VICTORY] = {BARS(victory),
        .bass     = "0...2...3...0...",
        .arpeggio = "0123456543212345",
        .drums    = "k.sss.s.k...s..."},
    [SONG_DEFEAT] = {BARS(defeat),
        .bass     = "0.......0.......",
        .arpeggio = "3...2...1...0...",
        .drums    = "k..............."},
};
/* clang-format on */

const sky_instrument sky_lead = {SKY_LEAD, "dccbbbaaa99988776543", .pace = 2, .vibrato = true};
const sky_instrument sky_bass = {SKY_BASS, "ddcba9864", .pace = 1};
const sky_instrument sky_arpeggio = {SKY_CHORD, "98653", .pace = 1};
const sky_instrument sky_kick = {SKY_NOISE, "db84", .pace = 0, .period = 2};
const sky_instrument sky_snare = {SKY_NOISE, "cba987542", .pace = 0, .period = 1};
const sky_instrument sky_hi_hat = {SKY_NOISE, "85", .pace = 0, .period = 0};

const sky_instrument sky_sounds[SKY_SOUNDS] = {
    [SOUND_SHOT] = {SKY_CHORD, "9864", .pace = 0, .period = 70, .slide = 30},
    [SOUND_ENEMY_SHOT] = {SKY_CHORD, "aa9753", .pace = 0, .period = 220, .slide = 45},
    [SOUND_HIT] = {SKY_CHORD, "b85", .pace = 0, .period = 48, .slide = 6},
    [SOUND_POP] = {SKY_NOISE, "edb9753", .pace = 1, .period = 1},
    [SOUND_BLAST] = {SKY_NOISE, "fedb97531", .pace = 2, .period = 2},
    [SOUND_BONUS] = {SKY_CHORD, "dcba86", .pace = 2, .period = 85, .slide = -9, .repeat = 2},
    [SOUND_PICKUP] = {SKY_CHORD, "ddcb97", .pace = 2, .period = 170, .slide = -15, .repeat = 3},
    [SOUND_SHIELD_HIT] = {SKY_CHORD, "edcb975", .pace = 2, .period = 60, .slide = 90, .repeat = 2},
    [SOUND_SLOW_DOWN] = {SKY_CHORD, "ddccba975", .pace = 2, .period = 110, .slide = 22},
    [SOUND_SPEED_UP] = {SKY_CHORD, "79bcdb", .pace = 2, .period = 700, .slide = -26},
    [SOUND_SIREN] = {SKY_LEAD, "bcddddca", .pace = 2, .period = 330, .slide = -5},
    [SOUND_CRASH] = {SKY_NOISE, "ffeedcba97531", .pace = 3, .period = 2},
    [SOUND_SELECT] = {SKY_LEAD, "db9db975", .pace = 1, .period = 107, .slide = -18, .repeat = 2},
};
