/* Reports the core's records to a visitor. The order is frozen, as replays hold its hashes. */
#include "state_visitor.h"

#include "core/state/input_words.h"
#include "core/state/rules.h"
#include "core/task/carry.h"
#include "core/task/task_end.h"
#include "core/task/wait_group.h"
#include "core/world/group.h"
#include "core/world/timer.h"
#include "outside.h"

static uint32_t timer_slot(const tk_world *world, const tk_timer_record *timer) {
    return TK_HANDLE(tk_timer, world, TK_TIMERS(world), timer).slot;
}

static void visit_queue(const tk_world *world, tk_list queue, tk_state_visitor *out) {
    TK_EACH_LINK (link, world, queue) {
        const tk_node *node = tk_node_of_link(link);
        uint32_t id = 0;
        if (node->kind == TK_NODE_TASK) {
            id = tk_visit_task_id(world, (const tk_task_record *)node);
        } else if (node->kind == TK_NODE_TIMER) {
            id = timer_slot(world, (const tk_timer_record *)node);
        }
        tk_visit_field(out, "queued kind", node->kind);
        tk_visit_field(out, "queued slot", id);
        tk_visit_field(out, "queued priority", (uint32_t)node->priority);
        tk_visit_field(out, "queued group", tk_visit_group_id(world, node->group));
    }
}

static void visit_header(const tk_world *world, tk_state_visitor *out) {
    const tk_live *live = &world->live;
    tk_visit_object(out, "world", 0, NULL);
    tk_visit_field(out, "now", live->now);
    tk_visit_field(out, "System Clock", tk_clock(world));
    tk_visit_field(out, "frame", live->frame);
    tk_visit_field(out, "frame length", world->frame.num);
    tk_visit_field(out, "frame length", world->frame.den);
    tk_visit_field(out, "fraction of a jiffy", live->frame_phase);
    tk_visit_field(out, "jiffies owed", live->jiffies_owed);
    if (tk_settles_on_period(world)) {
        tk_visit_field(out, "settle_every", world->settle_every.num);
        tk_visit_field(out, "settle_every", world->settle_every.den);
        tk_visit_field(out, "next settling", live->next_settling);
        tk_visit_field(out, "next settling", live->settle_phase);
    }
    if (live->settled_at != live->now && tk_has_rule(world, TK_RULE_EXACT_CONTACTS)) {
        tk_visit_field(out, "settled at", live->settled_at);
    }
    for (size_t i = 0; i < sizeof live->random / sizeof *live->random; i++) {
        tk_visit_field(out, "random state", live->random[i]);
    }
    for (size_t i = 0; i < TK_PLAYER_COUNT; i++) {
        tk_visit_field(out, "input", live->input[i]);
        tk_visit_field(out, "earlier input", live->old_input[i]);
    }
    tk_visit_field(out, "scene depth", live->scene_depth);
    for (size_t i = 0; i < live->request_count; i++) {
        tk_visit_field(out, "scene request", live->requests[i].action);
    }
    visit_queue(world, live->ready, out);
    visit_queue(world, live->batched, out);
}

/* Words that are zero are left out; see tk_extra_input_in_use. */
static void visit_extra_input(const tk_world *world, tk_state_visitor *out) {
    static const char names[TK_MAX_INPUT_WORDS - 1][sizeof "input word 1"] = {
        "input word 1", "input word 2", "input word 3", "input word 4",
        "input word 5", "input word 6", "input word 7"};
    for (int player = 0; world->extra_input_words && player < TK_PLAYER_COUNT; player++) {
        size_t last = world->extra_input_words;
        while (last && !world->extra_input[tk_extra_input_index(player, last)]) {
            last--;
        }
        if (last) {
            tk_visit_object(out, "player", (uint32_t)player, NULL);
        }
        for (size_t word = 1; word <= last; word++) {
            tk_visit_field(out, names[word - 1],
                           world->extra_input[tk_extra_input_index(player, word)]);
        }
    }
}

static void visit_group(const tk_world *world, const tk_group_record *group,
                        tk_state_visitor *out) {
    tk_visit_object(out, "group", tk_group_handle(world, tk_ref_of(world, group)).slot, NULL);
    tk_visit_field(out, "generation", group->record.generation);
    tk_visit_field(out, "now", group->now);
    tk_visit_field(out, "scene", group->scene);
    tk_visit_field(out, "paused", group->paused);
    tk_visit_field(out, "speed",
                   (uint32_t)group->speed_whole * group->speed_den + group->speed_part);
    tk_visit_field(out, "speed", group->speed_den);
    tk_visit_field(out, "fraction of a jiffy", group->phase);
    visit_queue(world, group->held, out);
}

TK_HOT void visit_node(const tk_world *world, const tk_node *node, tk_state_visitor *out) {
    tk_visit_field(out, "generation", node->record.generation);
    tk_visit_field(out, "priority", (uint32_t)node->priority);
    tk_visit_field(out, "group", tk_visit_group_id(world, node->group));
    tk_visit_schedule(world, node, out);
}

TK_HOT void visit_timer(const tk_world *world, const tk_timer_record *timer,
                        tk_state_visitor *out) {
    const tk_timer_extra *extra = tk_timer_extra_of(world, timer);
    const tk_task_record *owner =
        timer->node.flags & TK_TIMER_OWNED ? tk_resource_owner(world, &extra->resource) : NULL;
    tk_visit_object(out, "timer", timer_slot(world, timer), NULL);
    visit_node(world, &timer->node, out);
    tk_visit_field(out, "paused", (timer->node.flags & TK_TIMER_PAUSED) != 0);
    tk_visit_field(out, "once per step", (timer->node.flags & TK_TIMER_BATCHED) != 0);
    tk_visit_field(out, "next firing", timer->node.due);
    tk_visit_field(out, "next firing", timer->period.den ? extra->remainder : 0);
    tk_visit_field(out, "period", timer->period.whole);
    tk_visit_field(out, "period", timer->period.part);
    tk_visit_field(out, "period", timer->period.den);
    tk_visit_field(out, "number", timer->node.number);
    tk_visit_field(out, "owner", tk_visit_task_id(world, owner));
}

TK_HOT void visit_wait(const tk_task_record *task, tk_state_visitor *out) {
    const tk_self *self = task->self;
    tk_visit_field(out, "outcome of its wait", self->why);
    tk_visit_field(out, "abort code", self->why == TK_ABORTED ? (uint32_t)self->code : 0);
    tk_visit_field(out, "dismissal", self->dismissal);
    tk_visit_field(out, "cause of dismissal", task->node.cause);
    if (tk_in_wait_group(task)) {
        tk_visit_field(out, "members", self->members);
        tk_visit_field(out, "winner", self->winner);
    } else if (task->node.state == TK_STATE_SLEEP || tk_carry_of(self).part) {
        tk_visit_field(out, "fraction of a jiffy", self->remainder);
        tk_visit_field(out, "fraction of a jiffy", self->remainder_den);
    }
}

TK_HOT void visit_task_record(const tk_world *world, const tk_task_record *task,
                              tk_state_visitor *out) {
    bool alive = tk_is_alive(task);
    tk_visit_object(out, "task", tk_task_handle(world, task).slot,
                    alive ? tk_name_of(world, task) : NULL);
    tk_visit_field(out, "state", task->node.state);
    tk_visit_field(out, "age", (uint32_t)task->age);
    tk_visit_field(out, "parent", tk_visit_task_id(world, tk_parent_of(world, task)));
    tk_visit_field(out, "joinable", (task->node.flags & TK_TASK_JOINABLE) != 0);
    tk_visit_field(out, "member", (task->node.flags & TK_TASK_MEMBER) != 0);
    if (!alive) {
        tk_visit_field(out, "generation", task->node.record.generation);
        tk_visit_field(out, "outcome", tk_outcome_of(task));
        tk_visit_field(out, "abort code", (uint32_t)tk_code_of(task));
        return;
    }
    visit_node(world, &task->node, out);
    visit_wait(task, out);
}

static void visit_task(const tk_world *world, const tk_task_record *task, tk_state_visitor *out) {
    TK_VISIT_RECORD(visit_task_record, world, task, out);
    if (!tk_is_alive(task)) {
        return;
    }
    tk_visit_waiters(world, task->joiners, out);
    TK_EACH_LINK (link, world, task->resources) {
        const tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        tk_visit_field(out, resource->kind->name, 1);
        if (resource->kind->visit) {
            resource->kind->visit(world, resource, out);
        }
    }
    if (!tk_has_stack(task) && task->stackless->visit) {
        task->stackless->visit(world, tk_stackless_state(task->self), out);
    }
}

static void visit_signal(const tk_world *world, const tk_signal_record *signal,
                         tk_state_visitor *out) {
    tk_signal handle = TK_HANDLE(tk_signal, world, TK_SIGNALS(world), signal);
    tk_visit_object(out, "signal", handle.slot, NULL);
    tk_visit_field(out, "generation", handle.generation);
    tk_visit_field(out, "owner",
                   tk_visit_task_id(world, tk_resource_owner(world, &signal->resource)));
    tk_visit_waiters(world, signal->waiters, out);
}

void tk_visit_world(const tk_world *world, tk_state_visitor *out) {
    tk_shelve_free_records(world);
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        visit_task(world, task, out);
    }
    TK_EACH_RECORD (const tk_timer_record, timer, world, TK_TIMERS(world)) {
        TK_VISIT_RECORD(visit_timer, world, timer, out);
    }
    TK_EACH_RECORD (const tk_signal_record, signal, world, TK_SIGNALS(world)) {
        visit_signal(world, signal, out);
    }
    TK_EACH_LINK (link, world, world->live.groups) {
        visit_group(world, tk_group_of_link(link), out);
    }
    for (size_t i = 0; i < TK_LAYER_COUNT; i++) {
        const tk_layer *layer = world->live.layers[i].hooks;
        if (layer && layer->visit) {
            layer->visit(world, out);
        }
    }
    if (world->outside_count) {
        tk_visit_outside(world, out);
    }
    visit_extra_input(world, out);
    visit_header(world, out);
    tk_visit_object(out, "game", 0, NULL);
    tk_visit_field(out, "values given to tk_hash_note", world->live.notes);
    if (world->hash_state) {
        tk_visit_field(out, "hash_state", world->hash_state(world->state, 0));
    }
}
