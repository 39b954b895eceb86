/* Tells the host the id and the message of a line that is being spoken, or of an option. */
#include "stage_state.h"

static tk_line describe_line(const tk_stage_action *action, const char *stored) {
    return (tk_line){.id = tk_stored_id(stored),
                     .text = tk_shown_text(stored),
                     .message = stored,
                     .serial = action->base.ticket};
}

tk_line tk_actor_line(const tk_world *world, tk_actor actor) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    const tk_line_record *line = record && record->line ? tk_at(world, record->line) : NULL;
    return line ? describe_line(&line->action, line->text) : (tk_line){.id = ""};
}

tk_line tk_choice_line(const tk_world *world, size_t index) {
    const char *stored = tk_stored_option(world, index);
    return stored ? describe_line(&tk_shown_choice(world)->action, stored) : (tk_line){.id = ""};
}
