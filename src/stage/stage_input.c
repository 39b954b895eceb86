/* The player's input to the stage: skip, next line, hold lines, and pick an option. Replays hold
 * the input as one number, so its bits must keep their meaning. */
#include "stage_state.h"

enum stage_input_bit {
    STAGE_INPUT_SKIP = 1 << 0,
    STAGE_INPUT_NEXT_LINE = 1 << 1,
    STAGE_INPUT_SKIP_ALL = 1 << 2,
    STAGE_INPUT_WATCH_ALL = 1 << 3,
    STAGE_INPUT_HOLD = 1 << 15, /* the top 16 bits say which lines are held from now on */
    STAGE_INPUT_FLAGS = 0xF | STAGE_INPUT_HOLD,
    STAGE_INPUT_HELD_SHIFT = 16,
    STAGE_INPUT_PICK_SHIFT = 8, /* the index plus one */
    STAGE_INPUT_PICK = 0x1F << STAGE_INPUT_PICK_SHIFT
};

void tk_apply_stage_input(tk_world *world, tk_alarm *alarm) {
    tk_stage *stage = TK_CONTAINER(alarm, tk_stage, input_alarm);
    uint32_t input = stage->input;
    stage->input = 0;
    tk_mark_timeline(world, TK_PLAYER_COUNT, input);
    if (input & STAGE_INPUT_HOLD) {
        tk_set_held_lines(world, input >> STAGE_INPUT_HELD_SHIFT);
    }
    if (input & STAGE_INPUT_PICK) {
        tk_pick_option(world, ((input & STAGE_INPUT_PICK) >> STAGE_INPUT_PICK_SHIFT) - 1);
    }
    if (input & STAGE_INPUT_NEXT_LINE) {
        tk_finish_lines(world);
    }
    if (input & (STAGE_INPUT_SKIP_ALL | STAGE_INPUT_WATCH_ALL)) {
        stage->skip_all = (input & STAGE_INPUT_SKIP_ALL) != 0;
        stage->skip_declined = world->live.muted = false;
    }
    world->live.muted |= (input & STAGE_INPUT_SKIP) != 0;
    tk_update_skip(world);
    if (world->live.muted) {
        tk_set_held_lines(world, 0);
    }
}

uint32_t tk_stage_input(const tk_world *world) {
    return tk_stage_of(world) ? tk_stage_of(world)->input : 0;
}

static tk_status change_stage_input(tk_world *world, uint32_t cleared, uint32_t set,
                                    const char *call) {
    uint32_t input = (tk_stage_input(world) & ~cleared) | set;
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (input == tk_stage_input(world)) {
        return TK_OK;
    }
    tk_stage *stage = tk_require_stage(world, call);
    if (!stage) {
        return TK_ERR_CAPACITY;
    }
    stage->input = input;
    tk_unschedule(world, &stage->input_alarm.node);
    if (input) {
        tk_alarm_init(&stage->input_alarm, tk_apply_stage_input, world->live.persistent_group,
                      INT32_MAX);
        tk_ready_push(world, &stage->input_alarm.node);
    }
    return TK_OK;
}

bool tk_is_stage_input(uint32_t input) {
    uint32_t held = input & STAGE_INPUT_HOLD ? UINT32_MAX << STAGE_INPUT_HELD_SHIFT : 0;
    return !(input & ~(held | STAGE_INPUT_FLAGS | STAGE_INPUT_PICK));
}

tk_status tk_set_stage_input(tk_world *world, uint32_t input) {
    if (!tk_is_stage_input(input)) {
        return tk_refuse(world, TK_E_STAGE_INPUT, (unsigned)input);
    }
    return change_stage_input(world, UINT32_MAX, input, "tk_set_stage_input");
}

tk_status tk_input_skip(tk_world *world) {
    return change_stage_input(world, 0, STAGE_INPUT_SKIP, "tk_input_skip");
}

tk_status tk_input_skip_all(tk_world *world, bool skip) {
    return change_stage_input(world, STAGE_INPUT_SKIP_ALL | STAGE_INPUT_WATCH_ALL,
                              skip ? STAGE_INPUT_SKIP_ALL : STAGE_INPUT_WATCH_ALL,
                              "tk_input_skip_all");
}

tk_status tk_input_pick(tk_world *world, size_t index) {
    if (!tk_choice_option(world, index)) {
        return tk_refuse(world, TK_E_NOT_OFFERED, index);
    }
    return change_stage_input(world, STAGE_INPUT_PICK,
                              (uint32_t)(index + 1) << STAGE_INPUT_PICK_SHIFT, "tk_input_pick");
}

tk_status tk_input_next_line(tk_world *world) {
    return change_stage_input(world, 0, STAGE_INPUT_NEXT_LINE, "tk_input_next_line");
}

tk_status tk_input_hold_line(tk_world *world, tk_actor actor, bool hold) {
    uint32_t place = 0;
    uint32_t present = tk_held_lines(world, actor, &place);
    uint32_t input = tk_stage_input(world);
    uint32_t held = input & STAGE_INPUT_HOLD ? input >> STAGE_INPUT_HELD_SHIFT : present;
    if (place < TK_MAX_HELD_LINES) {
        held = (held & ~((uint32_t)1 << place)) | (uint32_t)hold << place;
    } else if (hold && place != UINT32_MAX) {
        return tk_refuse(world, TK_E_HELD_LINES, TK_MAX_HELD_LINES);
    }
    return change_stage_input(world, UINT32_MAX << STAGE_INPUT_HELD_SHIFT | STAGE_INPUT_HOLD,
                              held == present ? 0
                                              : held << STAGE_INPUT_HELD_SHIFT | STAGE_INPUT_HOLD,
                              "tk_input_hold_line");
}
