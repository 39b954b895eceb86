/* Lines of speech: starting and ending them, and how long they last. */
#include "core/base/duration.h"
#include "core/state/heap.h"
#include "core/task/fiber.h"
#include "stage_state.h"

static void time_line(tk_world *world, tk_line_record *line) {
    const tk_stage *stage = tk_stage_of(world);
    tk_duration each = stage->line_per_character;
    uint32_t characters = 0;
    for (const char *text = tk_shown_text(line->text); *text; text++) {
        characters += ((unsigned char)*text & 0xC0) != 0x80;
    }
    tk_carry *carry = &line->action.base.carry;
    *carry = tk_callers_carry(world);
    tk_period period = tk_period_of(stage->line_base);
    uint64_t jiffies = tk_carry_advance(carry, &period);
    if (!tk_has_rule(world, TK_RULE_EXACT_WAITS)) {
        carry->part = 0;
    }
    if (each.num) {
        uint64_t reading = (uint64_t)characters * each.num;
        period = tk_period_of((tk_duration){(uint32_t)(reading % each.den), each.den});
        jiffies += reading / each.den + tk_carry_advance(carry, &period);
    }
    tk_stage_action_set_alarm(world, &line->action, jiffies);
}

static void tell_speech_listener(tk_world *world, void *argument) {
    const tk_line_record *line = argument;
    tk_actor actor = {line->action.actor, tk_actor_in_slot(world, line->action.actor)->generation};
    const tk_layer_host_slot *listener = &world->layer_hosts[TK_LAYER_STAGE];
    ((tk_speech_listener *)listener->callback)(world, actor, tk_shown_text(line->text),
                                               listener->data);
}

static void announce_line(tk_world *world, tk_line_record *line) {
    if (world->layer_hosts[TK_LAYER_STAGE].callback && !world->live.muted &&
        !world->stepping_again) {
        tk_on_host_stack(world, tell_speech_listener, line);
    }
}

void tk_announce_lines(tk_world *world) {
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        tk_ref line = tk_find_actor(world, actor)->line;
        if (line) {
            announce_line(world, tk_at(world, line));
        }
    }
}

tk_start_result tk_start_line(tk_world *world, tk_stage_owner owner, tk_actor actor,
                              const char *text, const char *call) {
    tk_start_result started = tk_check_actor(world, actor, call);
    if (started != TK_START_OK) {
        return started;
    }
    size_t size = tk_require_line(world, text, "text", call);
    tk_line_record *line = size ? tk_heap_require(world, sizeof *line + size, call) : NULL;
    if (!line) {
        return TK_START_REFUSED;
    }
    (void)tk_store_text(line->text, text); /* before the abort, which may free `text` */
    tk_actor_record *record = tk_find_actor(world, actor);
    tk_stage_action_abort(world, record->line, TK_STAGE_REPLACED);
    tk_stage_action_init(world, &line->action, TK_ACTION_LINE, owner, actor);
    time_line(world, line);
    record->line = tk_ref_of(world, line);
    announce_line(world, line);
    return TK_START_OK;
}

bool tk_say(tk_self *self, tk_actor actor, const char *text) {
    static const char call[] = "tk_say";
    tk_task_record *task = tk_stage_waiter(self, call);
    return task &&
           tk_stage_wait(
               task, tk_start_line(self->world, (tk_stage_owner){.task = task}, actor, text, call),
               NULL, call);
}

bool tk_actor_start_line(tk_world *world, tk_actor actor, const char *text) {
    return tk_start_line(world, (tk_stage_owner){0}, actor, text, "tk_actor_start_line") ==
           TK_START_OK;
}

void tk_actor_hush(tk_world *world, tk_actor actor) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    if (record) {
        tk_stage_action_abort(world, record->line, TK_STAGE_STOPPED);
    }
}

void tk_finish_lines(tk_world *world) {
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(world, actor));) {
        const tk_actor_record *record = tk_find_actor(world, actor);
        if (record->line && tk_group_runs(world, record->group)) {
            tk_stage_action *line = tk_at(world, record->line);
            line->base.carry.part = 0; /* it ends at this very jiffy */
            tk_stage_action_finish(world, line, 0);
        }
    }
}

tk_status tk_set_speech_pace(tk_world *world, tk_duration base, tk_duration per_character) {
    static const char call[] = "tk_set_speech_pace";
    if (!tk_require_duration(world, base, call, "base") ||
        !tk_require_duration(world, per_character, call, "per_character")) {
        return TK_ERR_ARGUMENT;
    }
    tk_stage *stage = tk_require_stage(world, call);
    if (!stage) {
        return TK_ERR_CAPACITY;
    }
    stage->line_base = base;
    stage->line_per_character = per_character;
    stage->pace_set = true;
    return TK_OK;
}

tk_status tk_set_speech_listener(tk_world *world, tk_speech_listener *listener, void *user) {
    world->layer_hosts[TK_LAYER_STAGE] = (tk_layer_host_slot){(void (*)(void))listener, user};
    return TK_OK;
}
