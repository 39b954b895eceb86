#include "core/state/heap.h"

#include "stage.h"

static tk_choice_record *choice_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_choice_record, link);
}

/* The size of all their text, or 0 after a refusal. */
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
        size_t size = options[i] ? tk_require_text(world, options[i], "option", call) : 1;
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
    tk_stage *stage = size ? tk_require_stage(world, call) : NULL;
    tk_choice_record *choice = stage ? tk_heap_require(world, sizeof *choice + size, call) : NULL;
    if (!choice) {
        return TK_START_REFUSED;
    }
    char *to = choice->options;
    for (size_t i = 0; i < count; i++, to++) {
        for (const char *from = options[i]; from && *from;) {
            *to++ = *from++;
        }
    }
    choice->count = (uint8_t)count;
    tk_stage_action_init(world, &choice->action, TK_ACTION_CHOICE, owner, (tk_actor){0});

    tk_list_append(world, &stage->choices, &choice->link);
    tk_update_skip(world);
    return TK_START_OK;
}

void tk_choice_retire(tk_world *world, tk_choice_record *choice) {
    tk_list_remove(world, &choice->link);
    tk_update_skip(world);
}

bool tk_choose(tk_self *self, const char *const *options, size_t count, size_t *picked) {
    static const char call[] = "tk_choose";
    tk_task_record *task = tk_stage_waiter(self, call);
    return task && tk_stage_wait(task,
                                 tk_start_choice(self->world, (tk_stage_owner){.task = task},
                                                 options, count, call),
                                 picked, call);
}

static tk_choice_record *shown_choice(const tk_world *world) {
    const tk_stage *stage = tk_stage_of(world);
    TK_EACH_LINK (link, world, stage ? stage->choices : 0) {
        if (tk_group_runs(world, choice_of_link(link)->action.base.alarm.node.group)) {
            return choice_of_link(link);
        }
    }
    return NULL;
}

size_t tk_choice_count(const tk_world *world) {
    const tk_choice_record *choice = shown_choice(world);
    return choice ? choice->count : 0;
}

const char *tk_choice_option(const tk_world *world, size_t index) {
    const tk_choice_record *choice = shown_choice(world);
    if (!choice || index >= choice->count) {
        return NULL;
    }
    const char *text = choice->options;
    for (; index; text++) {
        index -= *text == '\0';
    }
    return *text ? text : NULL;
}

void tk_pick_option(tk_world *world, size_t index) {
    if (tk_choice_option(world, index)) {
        tk_stage_action_finish(world, &shown_choice(world)->action, index);
    }
}

void tk_sweep_choices(tk_world *world) {
    for (tk_link *link = tk_list_first(world, tk_stage_of(world)->choices); link;) {
        tk_stage_action *action = &choice_of_link(link)->action;
        link = tk_list_next(world, link);
        if (tk_action_group(world, &action->base)->ending) {
            tk_stage_action_abort(world, tk_ref_of(world, action), TK_STAGE_STOPPED);
        }
    }
}

void tk_visit_choices(const tk_world *world, tk_state_visitor *out) {
    uint32_t place = 0;
    TK_EACH_LINK (link, world, tk_stage_of(world)->choices) {
        const tk_choice_record *choice = choice_of_link(link);
        const char *text = choice->options;
        tk_visit_object(out, "choice", place++, NULL);
        tk_visit_stage_action(world, &choice->action, out);
        for (size_t i = 0; i < choice->count; i++) {
            text += tk_visit_text(out, "option", text);
        }
    }
}
