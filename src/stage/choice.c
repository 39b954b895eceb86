/* Offers the player a choice of options, and ends it when one is picked. */
#include "core/state/heap.h"

#include "stage_state.h"

/* The total size of the options' text, or 0 after a refusal. */
static size_t measure_options(const tk_world *world, const char *const *options, size_t count,
                              const char *call) {
    if (!options) {
        tk_refuse(world, TK_E_NULL, call, "options");
        return 0;
    }
    if (count < 1 || count > TK_MAX_OPTIONS) {
        tk_refuse(world, TK_E_OPTION_COUNT, call, count, TK_MAX_OPTIONS);
        return 0;
    }
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = options[i] ? tk_require_line(world, options[i], "option", call) : 1;
        if (!size) {
            return 0;
        }
        total += size;
    }
    if (total == count) {
        tk_refuse(world, TK_E_NO_OPTION, call);
        return 0;
    }
    return total;
}

tk_start_result tk_start_choice(tk_world *world, tk_stage_owner owner, const char *const *options,
                                size_t count, const char *call) {
    size_t size = measure_options(world, options, count, call);
    tk_stage *stage =
        size ? tk_require_stage_with(world, sizeof(tk_choice_record) + size, call) : NULL;
    tk_choice_record *choice = stage ? tk_heap_require(world, sizeof *choice + size, call) : NULL;
    if (!choice) {
        return TK_START_REFUSED;
    }
    char *to = choice->options;
    for (size_t i = 0; i < count; i++) {
        to += tk_store_text(to, options[i] ? options[i] : "");
    }
    choice->count = (uint8_t)count;
    tk_stage_action_init(world, &choice->action, TK_ACTION_CHOICE, owner, (tk_actor){0});

    tk_list_append(world, &stage->choices, &choice->link);
    tk_update_skip(world);
    return TK_START_OK;
}

bool tk_choose(tk_self *self, const char *const *options, size_t count, size_t *picked) {
    static const char call[] = "tk_choose";
    tk_task_record *task = tk_stage_waiter(self, call);
    return task && tk_stage_wait(task,
                                 tk_start_choice(self->world, (tk_stage_owner){.task = task},
                                                 options, count, call),
                                 picked, call);
}

void tk_pick_option(tk_world *world, size_t index) {
    if (tk_choice_option(world, index)) {
        tk_stage_action_finish(world, &tk_shown_choice(world)->action, index);
    }
}
