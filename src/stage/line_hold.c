/* Lines that the host holds, so that they last until their audio ends. The input has a bit for each
 * of the first lines that are being spoken, in the order of their actors' slots. */
#include "stage_state.h"

/* Moves `actor` on to the next who is speaking, and returns that line, or null after the last. */
static tk_line_record *next_spoken_line(const tk_world *world, tk_actor *actor) {
    while (!TK_IS_NONE(*actor = tk_actor_next(world, *actor))) {
        tk_ref line = tk_find_actor(world, *actor)->line;
        if (line) {
            return tk_at(world, line);
        }
    }
    return NULL;
}

uint32_t tk_held_lines(const tk_world *world, tk_actor wanted, uint32_t *place) {
    tk_actor actor = {0};
    uint32_t held = 0;
    uint32_t count = 0;
    *place = UINT32_MAX;
    for (const tk_line_record *line; (line = next_spoken_line(world, &actor)) != NULL; count++) {
        held |= count < TK_MAX_HELD_LINES && line->hold ? (uint32_t)1 << count : 0;
        *place = TK_IS_SAME(actor, wanted) ? count : *place;
    }
    return held;
}

void tk_set_held_lines(tk_world *world, uint32_t held) {
    tk_actor actor = {0};
    for (tk_line_record *line; (line = next_spoken_line(world, &actor)) != NULL; held >>= 1) {
        if (!(held & 1) && line->hold == TK_HOLD_OVERDUE) {
            line->action.base.carry.part = 0; /* it ends at this very jiffy */
            tk_stage_action_set_alarm(world, &line->action, 0);
        }
        line->hold = !(held & 1) ? TK_HOLD_NONE : line->hold ? line->hold : TK_HOLD_HELD;
    }
}
