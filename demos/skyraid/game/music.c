/* Emits sounds and music as effects. A conductor task keeps the song in time. */
#include "game.h"

void play_sound(tk_world *world, sky_sound sound) {
    tk_effect_emit(world, SKY_EFFECT_SOUND, (int32_t)sound);
}

TK_TASK(conductor, sky_song) {
    const sky_tune *tune = &sky_tunes[*args];
    do {
        for (int32_t step = 0; step < tune->bar_count * SKY_STEPS_PER_BAR; step++) {
            tk_effect_emit(tk_world_of(self), SKY_EFFECT_MUSIC, (int32_t)*args << 16 | step);
            tk_wait(self, SIXTEENTHS(1));
        }
    } while (tune->loops);
}

void play_song(tk_world *world, sky_song song) {
    stop_song(world);
    tk_beat_start(world, BEATS(1), BEATS_PER_BAR);
    game_of(world)->music = TK_SPAWN(world, conductor, song);
}

void stop_song(tk_world *world) {
    tk_kill(world, game_of(world)->music);
}
