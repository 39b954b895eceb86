/* Waves: spawn a number of tasks at intervals, and wait until all have ended. */
#include "action_types.h"
#include "core/base/duration.h"
#include "core/state/heap.h"
#include "core/task/dismiss.h"
#include "core/task/fiber.h"
#include "core/task/spawn.h"
#include "entity_action.h"

static void end_wave_if_over(tk_world *world, tk_wave_action *wave) {
    TK_ASSERT(wave->started <= wave->count);
    if (wave->started == wave->count && !wave->members) {
        tk_entity_action_end(world, &wave->action, TK_DONE);
    }
}

static void release_member(tk_world *world, tk_resource *resource) {
    tk_wave_member *member = (tk_wave_member *)resource;
    if (member->link.home) {
        tk_wave_action *wave =
            TK_CONTAINER(tk_at(world, member->link.home), tk_wave_action, members);
        const tk_task_record *task = tk_at(world, member->task);
        wave->destroyed += task->node.cause == TK_CAUSE_DESTROYED;
        tk_list_remove(world, &member->link);
        end_wave_if_over(world, wave);
    }
    tk_heap_give(world, member);
}

static void visit_wave_member(const tk_world *world, const tk_resource *resource,
                              tk_state_visitor *out) {
    const tk_wave_member *member = (const tk_wave_member *)resource;
    (void)world;
    tk_visit_field(out, "index", member->index);
    tk_visit_field(out, "waited for", member->link.home != 0);
}

const tk_resource_kind tk_wave_member_kind = {"member of a wave", release_member,
                                              visit_wave_member};

static void fire_next_member(tk_world *world, tk_alarm *alarm) {
    tk_wave_action *wave = (tk_wave_action *)alarm;
    if (wave->started == wave->count) {
        end_wave_if_over(world, wave); /* the last could not be spawned */
        return;
    }
    /* Arm the alarm before the spawn, since on_error may end the wave if the spawn is refused. */
    uint32_t index = wave->started++;
    bool more = wave->started < wave->count;
    tk_arm(world, &alarm->node, more ? tk_period_advance(&wave->gap, &wave->remainder) : 0);

    tk_wave_member *member = tk_heap_require(world, sizeof *member, "tk_wave");
    tk_task_record *task = member ? tk_find_task(world, tk_spawn(world, &wave->task)) : NULL;
    if (task) {
        member->task = tk_ref_of(world, task);
        member->index = index;
        tk_resource_attach(world, task, &member->resource, &tk_wave_member_kind);
        tk_list_append(world, &wave->members, &member->link);
    } else if (member) {
        tk_heap_give(world, member);
    }
}

static void stop_wave(tk_world *world, tk_entity_action *action) {
    tk_wave_action *wave = (tk_wave_action *)action;
    while (wave->members) {
        tk_wave_member *member = TK_CONTAINER(tk_at(world, wave->members), tk_wave_member, link);
        tk_list_remove(world, &member->link);
        tk_dismiss_for(world, tk_at(world, member->task), TK_CAUSE_PARENT);
    }
}

static void report_wave(const tk_entity_action *action, tk_entity_wait_result *result) {
    result->destroyed = ((const tk_wave_action *)action)->destroyed;
}

static void visit_wave(const tk_world *world, const tk_entity_action *action,
                       tk_state_visitor *out) {
    const tk_wave_action *wave = (const tk_wave_action *)action;
    (void)world;
    tk_visit_period(out, &wave->gap, wave->remainder);
    tk_visit_field(out, "count", wave->count);
    tk_visit_field(out, "started", wave->started);
    tk_visit_field(out, "destroyed", wave->destroyed);
}

const tk_entity_action_kind tk_wave_kind = {.name = "wave",
                                            .fire = fire_next_member,
                                            .stop = stop_wave,
                                            .report = report_wave,
                                            .visit = visit_wave};

static const char *wave_fault(const tk_task_record *task, const tk_wave_def *def) {
    if (!def) {
        return "def is null";
    }
    if (tk_duration_fault(def->gap)) {
        return "the gap is negative, too long or otherwise invalid";
    }
    tk_task parent = def->task.parent;
    bool foreign = !TK_IS_NONE(parent) && tk_find_task(task->self->world, parent) != task;
    return foreign ? "a member's def names another parent" : NULL;
}

void tk_begin_wave(tk_task_record *task, const tk_wave_def *def) {
    static const char call[] = "tk_wave";
    tk_self *self = task->self;
    tk_world *world = self->world;
    const char *fault = wave_fault(task, def);
    if (fault) {
        tk_wait_refuse_because(task, call, fault);
        return;
    }
    if (!tk_spawn_check(world, &def->task, task)) {
        if (!tk_stackless_stopped(self)) {
            tk_wait_refuse(task);
        }
        return;
    }
    tk_wave_action *wave = tk_wait_take_action(task, TK_WAVE_SIZE + def->task.args_size, call);
    if (!wave) {
        return;
    }
    wave->task = def->task;
    wave->task.parent = tk_task_handle(world, task);
    wave->task.joinable = false;
    if (def->task.args) {
        wave->task.args = (char *)wave + TK_WAVE_SIZE;
        tk_copy((char *)wave + TK_WAVE_SIZE, def->task.args, def->task.args_size);
    }
    wave->gap = tk_period_of(def->gap);
    wave->count = def->count;
    tk_entity_action_start_unattached(world, &wave->action, &tk_wave_kind, task->node.group);
    tk_arm(world, &wave->action.base.alarm.node, 0);
    tk_wait_for_own_action(task, &wave->action, call);
}

bool tk_wave(tk_self *self, const tk_wave_def *def, uint32_t *destroyed) {
    tk_task_record *task = tk_waiter(self, "tk_wave");
    tk_entity_wait_result result = {0};
    bool done = false;
    if (task) {
        tk_begin_wave(task, def);
        done = tk_finish_entity_wait(task, &result);
    }
    if (destroyed) {
        *destroyed = result.destroyed;
    }
    return done;
}

uint32_t tk_wave_index(tk_self *self) {
    const tk_resource *resource =
        self->task ? tk_find_resource(self->world, tk_record_of(self), &tk_wave_member_kind) : NULL;
    return resource ? ((const tk_wave_member *)resource)->index : 0;
}
