/* The choice that the player is shown, and its options. */
#include "stage_state.h"

tk_choice_record *tk_shown_choice(const tk_world *world) {
    const tk_stage *stage = tk_stage_of(world);
    TK_EACH_LINK (link, world, stage ? stage->choices : 0) {
        if (tk_group_runs(world, tk_choice_of_link(link)->action.base.alarm.node.group)) {
            return tk_choice_of_link(link);
        }
    }
    return NULL;
}

size_t tk_choice_count(const tk_world *world) {
    const tk_choice_record *choice = tk_shown_choice(world);
    return choice ? choice->count : 0;
}

const char *tk_stored_option(const tk_world *world, size_t index) {
    const tk_choice_record *choice = tk_shown_choice(world);
    if (!choice || index >= choice->count) {
        return NULL;
    }
    const char *text = choice->options;
    for (; index; index--) {
        text = tk_after_stored(text);
    }
    return *text ? text : NULL;
}

const char *tk_choice_option(const tk_world *world, size_t index) {
    const char *stored = tk_stored_option(world, index);
    return stored ? tk_shown_text(stored) : NULL;
}
