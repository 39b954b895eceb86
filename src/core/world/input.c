#include "core/state/error.h"

static bool require_player(const tk_world *world, int player) {
    bool valid = player >= 0 && player < TK_PLAYER_COUNT;
    if (!valid) {
        tk_refuse(world, TK_E_PLAYER, player, TK_PLAYER_COUNT - 1);
    }
    return valid;
}

tk_status tk_set_input(tk_world *world, int player, uint32_t buttons) {
    if (!require_player(world, player)) {
        return TK_ERR_ARGUMENT;
    }
    if (!tk_require_idle(world, "tk_set_input")) {
        return TK_ERR_STATE;
    }
    if (world->live.input[player] != buttons) {
        world->live.input[player] = buttons;
        world->live.input_changed = true;
    }
    return TK_OK;
}

uint32_t tk_input(const tk_world *world, int player) {
    return require_player(world, player) ? world->live.input[player] : 0;
}

uint32_t tk_input_pressed(const tk_world *world, int player) {
    const tk_live *live = &world->live;
    return require_player(world, player) ? live->input[player] & ~live->old_input[player] : 0;
}

uint32_t tk_input_released(const tk_world *world, int player) {
    const tk_live *live = &world->live;
    return require_player(world, player) ? ~live->input[player] & live->old_input[player] : 0;
}
