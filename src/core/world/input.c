/* The players' buttons, and waiting for a press. */
#include "core/state/error.h"
#include "core/task/wait.h"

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

typedef struct awaited_press {
    int player;
    uint32_t buttons;
} awaited_press;

static bool was_pressed(tk_world *world, void *data) {
    const awaited_press *press = data;
    return (tk_input_pressed(world, press->player) & press->buttons) != 0;
}

bool tk_await_press(tk_self *self, int player, uint32_t buttons) {
    static const char call[] = "tk_await_press";
    tk_task_record *task = tk_waiter(self, call);
    if (!task) {
        return false;
    }
    if (player < 0 || player >= TK_PLAYER_COUNT || !buttons) {
        tk_wait_refuse_because(task, call, buttons ? "player must be 0 to 7" : "buttons is zero");
    } else if (tk_wait_open(task, TK_STATE_POLL, call)) {
        tk_poll_each_step(task, was_pressed, &(awaited_press){player, buttons});
        return tk_wait_close(self);
    }
    return tk_wait_finish(task);
}
