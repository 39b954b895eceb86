/* Input beyond the buttons: whole words, and the axes that are packed into them. */
#include "core/state/input_words.h"

#include "core/state/error.h"

#define AXES_PER_WORD 2
#define AXIS_MAX 32767

size_t tk_input_word_count(const tk_world *world) {
    return world->extra_input_words + 1U;
}

tk_status tk_set_input_words(tk_world *world, int player, const uint32_t *words, size_t count) {
    static const char call[] = "tk_set_input_words";
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (count && !words) {
        return tk_refuse(world, TK_E_NULL, call, "words");
    }
    if (count > tk_input_word_count(world)) {
        return tk_refuse(world, TK_E_INPUT_WORDS, call, count, tk_input_word_count(world));
    }
    tk_status status = tk_set_input(world, player, count ? words[0] : 0);
    for (size_t word = 1; status == TK_OK && word < tk_input_word_count(world); word++) {
        world->extra_input[tk_extra_input_index(player, word)] = word < count ? words[word] : 0;
        world->live.input_changed = true;
    }
    return status;
}

static uint32_t read_input_word(const tk_world *world, int player, size_t word, const char *call) {
    if (player < 0 || player >= TK_PLAYER_COUNT) {
        tk_refuse(world, TK_E_PLAYER, player, TK_PLAYER_COUNT - 1);
        return 0;
    }
    if (word >= tk_input_word_count(world)) {
        tk_refuse(world, TK_E_NO_INPUT_WORD, call, word, tk_input_word_count(world));
        return 0;
    }
    return word ? world->extra_input[tk_extra_input_index(player, word)]
                : world->live.input[player];
}

uint32_t tk_input_word(const tk_world *world, int player, size_t word) {
    return read_input_word(world, player, word, "tk_input_word");
}

/* An axis is a signed count of 32768ths, as most gamepad libraries give it. The highest count
 * stands for 1, so that a stick reaches as far one way as the other. */
static uint32_t pack_axis(tk_fixed value) {
    tk_fixed count = value < -TK_FIXED_ONE ? -AXIS_MAX - 1 : value / 2;
    return (uint32_t)(count < AXIS_MAX ? count : AXIS_MAX) & 0xFFFF;
}

uint32_t tk_axes_pack(tk_fixed x, tk_fixed y) {
    return pack_axis(y) << 16 | pack_axis(x);
}

tk_fixed tk_input_axis(const tk_world *world, int player, size_t axis) {
    uint32_t word = read_input_word(world, player, 1 + axis / AXES_PER_WORD, "tk_input_axis");
    uint32_t bits = axis % AXES_PER_WORD ? word >> 16 : word & 0xFFFF;
    tk_fixed count = (tk_fixed)(bits ^ 0x8000) - 0x8000;
    return count == AXIS_MAX ? TK_FIXED_ONE : count * 2;
}
