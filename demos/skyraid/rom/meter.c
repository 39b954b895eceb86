/* Logs each step's figures and the final result from the ROM, for tests to read. */
#include "meter.h"

#include <megadrive.h>

#include "../game/game.h"

__attribute__((used)) volatile sky_switches sky_rom_switches = {.label = "SWITCHES"};

static void log_field(const char *name, uint32_t value) {
    md_log_text(name);
    md_log_number(value);
}

/* A gun or a rotor is a part of its craft, but the boss's turrets and core count. */
static OUT_OF_LINE uint8_t count_foes(const sky_frame *frame) {
    static const bool holds_foes[TK_DRAW_LAYER_COUNT] = {[SURFACE_LAYER] = true,
                                                         [FORTRESS_LAYER] = true,
                                                         [TURRET_LAYER] = true,
                                                         [AIR_LAYER] = true,
                                                         [BULLET_LAYER] = true};
    uint8_t foes = 0;
    for (size_t i = 0; i < frame->seen_count; i++) {
        foes += holds_foes[frame->seen[i].layer];
    }
    return foes;
}

void sky_log_step(tk_world *world, const sky_frame *frame, uint8_t buttons, uint16_t late) {
    md_log_cycle_counter();
    md_start_cycle_counter();
    uint8_t foes = sky_rom_switches.census ? count_foes(frame) : 0;
    md_log((char[]){(char)('0' + frame->seen_count), (char)('0' + (buttons & 15)),
                    (char)('0' + (buttons >> 4)), (char)('0' + (late & 63)), (char)('0' + foes),
                    '\0'});

    size_t count;
    for (const tk_effect *effect = tk_effects(world, &count); count; count--, effect++) {
        if (effect->kind == SKY_EFFECT_WAVE) {
            log_field("wave=", (uint32_t)effect->value);
            log_field(" jiffy=", effect->at);
            md_log("");
        }
    }
}

void sky_log_result(tk_world *world) {
    log_field("frames=", tk_frame(world));
    md_log_text(" scene=");
    md_log_text(tk_scene_name(world));
    log_field(" score=", (uint32_t)tk_score(world, 0));
    md_log_text(" hash=");
    uint32_t hash = tk_hash(world);
    for (int shift = 28; shift >= 0; shift -= 4) {
        md_log_text((char[]){"0123456789abcdef"[hash >> shift & 15], '\0'});
    }
    md_log("");
}
