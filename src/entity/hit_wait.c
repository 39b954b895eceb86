/* tk_await_hit: a task waits until an entity is hit. */
#include "hit_wait.h"
#include "action_types.h"
#include "entity_checks.h"

void tk_report_hit(tk_world *world, const tk_entity_record *entity, const tk_hit *hit,
                   bool is_graze) {
    uint32_t kind = is_graze ? TK_WATCH_GRAZES : hit->kind;
    TK_EACH_LINK (link, world, entity->actions) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        tk_hit_watch *watch = action->channels & TK_CHANNEL_HITS ? (tk_hit_watch *)action : NULL;
        if (!watch || ((watch->kinds || is_graze) && !(watch->kinds & kind))) {
            continue;
        }
        int32_t damage = tk_saturated_add(watch->hit.damage, hit->damage);
        if (!watch->hit.count) {
            watch->hit = *hit;
            tk_wake_all(world, &action->base.waiters, TK_DONE, 0);
        }
        watch->hit.count++;
        watch->hit.damage = damage;
    }
}

void tk_notify_hit_waits(tk_world *world, const tk_entity_record *entity,
                         const tk_entity_record *other, uint16_t kind, int32_t lost) {
    if (entity->actions) {
        tk_hit hit = {
            .other = tk_entity_handle(other), .kind = kind, .tag = other->tag, .damage = lost};
        const tk_contact_info *where = tk_entity_layer_of(world)->contact;
        if (where) {
            hit.point = where->point;
            hit.normal = tk_vec_sub(tk_vec_of(0, 0), where->normal);
        }
        tk_report_hit(world, entity, &hit, false);
    }
}

static void report_hit(const tk_entity_action *action, tk_entity_wait_result *result) {
    result->hit = ((const tk_hit_watch *)action)->hit;
}

static void visit_hit_watch(const tk_world *world, const tk_entity_action *action,
                            tk_state_visitor *out) {
    const tk_hit_watch *watch = (const tk_hit_watch *)action;
    (void)world;
    tk_visit_field(out, "kinds", watch->kinds);
    tk_visit_field(out, "hit by", watch->hit.other.slot);
    tk_visit_field(out, "hits", watch->hit.count);
    tk_visit_field(out, "damage", (uint32_t)watch->hit.damage);
    if (watch->hit.point.x | watch->hit.point.y | watch->hit.normal.x | watch->hit.normal.y) {
        tk_visit_vec(out, "point", watch->hit.point);
        tk_visit_vec(out, "normal", watch->hit.normal);
    }
}

const tk_entity_action_kind tk_hit_watch_kind = {
    .name = "wait for a hit", .report = report_hit, .visit = visit_hit_watch};

void tk_begin_hit_watch(tk_task_record *task, tk_entity handle, uint32_t kinds, const char *fault,
                        const char *call) {
    tk_entity_record *entity = tk_wait_find_entity(task, handle, fault, call);
    if (entity && (entity->state & TK_IS_DESTROYED)) {
        tk_begin_settled(task, TK_GONE, call); /* it will never be hit again */
        return;
    }
    tk_hit_watch *watch = entity ? tk_wait_take_action(task, sizeof *watch, call) : NULL;
    if (watch) {
        watch->kinds = kinds;
        tk_entity_action_start(task->self->world, &watch->action, &tk_hit_watch_kind, entity,
                               TK_CHANNEL_HITS);
        tk_wait_for_own_action(task, &watch->action, call);
    }
}

void tk_begin_await_hit(tk_task_record *task, tk_entity handle, uint32_t kinds) {
    tk_begin_hit_watch(task, handle, kinds, tk_kind_fault(0, kinds), "tk_await_hit");
}

bool tk_await_hit(tk_self *self, tk_entity entity, uint32_t kinds, tk_hit *hit) {
    tk_task_record *task = tk_waiter(self, "tk_await_hit");
    if (!task) {
        return false;
    }
    tk_entity_wait_result result;
    tk_begin_await_hit(task, entity, kinds);
    bool done = tk_finish_entity_wait(task, &result);
    if (done && hit) {
        *hit = result.hit;
    }
    return done;
}
