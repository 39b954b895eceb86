/* Inspects a world: the task tree, as data and as text, and whether the world is at rest. */
#include "core/task/fiber.h"
#include "core/task/task.h"
#include "core/world/group.h"

#define TREE_LINE_SIZE ((size_t)2 * TK_MESSAGE_SIZE)

/* Deeper tasks give their depth as a number, so that the line keeps room for the rest. */
#define DEEPEST_INDENT 16U

static bool is_inspectable(const tk_task_record *task) {
    return task->node.state != TK_STATE_ENDED;
}

static tk_activity activity_of(const tk_world *world, const tk_task_record *task) {
    static const uint8_t by_state[] = {
        [TK_STATE_SLEEP] = TK_ACTIVITY_SLEEP,    [TK_STATE_STALL] = TK_ACTIVITY_SLEEP,
        [TK_STATE_POLL] = TK_ACTIVITY_CONDITION, [TK_STATE_JOIN] = TK_ACTIVITY_JOIN,
        [TK_STATE_SIGNAL] = TK_ACTIVITY_SIGNAL,  [TK_STATE_MAIL] = TK_ACTIVITY_RECEIVE,
        [TK_STATE_LAYER] = TK_ACTIVITY_OTHER,    [TK_STATE_ALL] = TK_ACTIVITY_ALL,
        [TK_STATE_RACE] = TK_ACTIVITY_RACE,      [TK_STATE_RACE_DISMISSING] = TK_ACTIVITY_RACE,
        [TK_STATE_DYING] = TK_ACTIVITY_ENDING};
    if (task->node.flags & TK_NODE_QUEUED) {
        return TK_ACTIVITY_READY;
    }
    if (task->node.state != TK_STATE_ACTIVE) {
        return (tk_activity)by_state[task->node.state];
    }
    bool in_next = (task->node.flags & TK_TASK_IN_RUN_LIST) || task->wait.home;
    return in_next && task != tk_running_task(world) ? TK_ACTIVITY_NEXT : TK_ACTIVITY_RUNNING;
}

static const char *call_of_wait(const tk_task_record *task, tk_activity activity) {
    static const char *const usual[TK_ACTIVITY_ENDING + 1] = {
        [TK_ACTIVITY_NEXT] = "tk_next",
        [TK_ACTIVITY_SLEEP] = "tk_wait",
        [TK_ACTIVITY_CONDITION] = "tk_wait_until",
        [TK_ACTIVITY_JOIN] = "tk_join",
        [TK_ACTIVITY_SIGNAL] = "tk_await",
        [TK_ACTIVITY_RECEIVE] = "tk_receive",
        [TK_ACTIVITY_ALL] = "tk_all",
        [TK_ACTIVITY_RACE] = "tk_race",
        [TK_ACTIVITY_OTHER] = "a wait",
    };
#if TK_DEBUG_TOOLS
    if (usual[activity] && activity != TK_ACTIVITY_NEXT && tk_has_stack(task) &&
        tk_fiber_of(task)->call) {
        return tk_fiber_of(task)->call;
    }
#else
    (void)task;
#endif
    return usual[activity] ? usual[activity] : "";
}

static void locate_wait(const tk_world *world, const tk_task_record *task, tk_task_info *info) {
#if TK_DEBUG_TOOLS
    const char *place = tk_has_stack(task) ? tk_fiber_of(task)->place : NULL;
    if (!tk_has_stack(task) && task->stackless->locate) {
        task->stackless->locate(world, tk_stackless_state(task->self), info);
    } else if (place) {
        for (; *place != ' '; place++) {
            info->line = info->line * 10 + (uint32_t)(*place - '0');
        }
        info->file = place + 1;
    }
#else
    (void)world;
    (void)task;
    (void)info;
#endif
}

static tk_task_info info_of_task(const tk_world *world, const tk_task_record *task) {
    const tk_task_record *parent = tk_parent_of(world, task);
    tk_activity activity = activity_of(world, task);
    bool waiting = activity > TK_ACTIVITY_READY && activity != TK_ACTIVITY_ENDING;
    tk_task_info info = {.task = tk_task_handle(world, task),
                         .parent = parent ? tk_task_handle(world, parent) : (tk_task){0},
                         .group = tk_group_handle(world, task->node.group),
                         .name = tk_name_of(world, task),
                         .priority = (int)task->node.priority,
                         .dismissed = tk_dismissed(task->self),
                         .paused = !tk_group_of(world, &task->node)->running,
                         .activity = activity,
                         .call = call_of_wait(task, activity),
                         .timed = waiting && task->node.record.link.home};
    info.until = info.timed ? task->node.due : 0;
    if (tk_has_stack(task)) {
        info.fn = tk_fiber_of(task)->fn;
        info.stack_size = tk_fiber_of(task)->asked_size;
    }
    void *list = tk_at(world, task->wait.home);
    if (activity == TK_ACTIVITY_JOIN) {
        info.joined = tk_task_handle(world, TK_CONTAINER(list, tk_task_record, joiners));
    } else if (activity == TK_ACTIVITY_SIGNAL) {
        const tk_signal_record *signal = TK_CONTAINER(list, tk_signal_record, waiters);
        info.signal = TK_HANDLE(tk_signal, world, TK_SIGNALS(world), signal);
    }
    if (waiting || activity == TK_ACTIVITY_READY) {
        locate_wait(world, task, &info);
    }
    return info;
}

tk_task_info tk_task_get(const tk_world *world, tk_task handle) {
    const tk_task_record *task =
        tk_pool_find(world, TK_TASKS(world), handle.slot, handle.generation);
    return task && is_inspectable(task) ? info_of_task(world, task)
                                        : (tk_task_info){.name = "", .call = ""};
}

/* A family can be deeper than any stack, so the walk does not recurse. */
static const tk_task_record *next_in_family(const tk_world *world, const tk_task_record *task,
                                            uint32_t *depth) {
    if (task->children) {
        ++*depth;
        return tk_child_of_link(tk_at(world, task->children));
    }
    for (; *depth; --*depth, task = tk_parent_of(world, task)) {
        tk_link *sibling = tk_list_next(world, &task->family);
        if (sibling) {
            return tk_child_of_link(sibling);
        }
    }
    return NULL;
}

size_t tk_tasks_visit(const tk_world *world, tk_task_visitor *visit, void *user) {
    size_t count = 0;
    TK_EACH_RECORD (const tk_task_record, root, world, TK_TASKS(world)) {
        uint32_t depth = 0;
        for (const tk_task_record *task = root->family.home ? NULL : root; task;
             task = next_in_family(world, task, &depth)) {
            count += is_inspectable(task);
            if (visit && is_inspectable(task)) {
                tk_task_info info = info_of_task(world, task);
                visit(&info, depth, user);
            }
        }
    }
    return count;
}

typedef struct tree_printer {
    const tk_world *world;
    tk_line_writer *write;
    void *user;
    size_t length;
    char line[TREE_LINE_SIZE];
} tree_printer;

/* A name may hold anything, but a task keeps to one line. */
TK_FORMAT(2, 3) static void add_to_line(tree_printer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_format_list(out->line + out->length, TREE_LINE_SIZE - out->length, format, &arguments);
    va_end(arguments);
    for (; out->line[out->length]; out->length++) {
        if ((unsigned char)out->line[out->length] < ' ') {
            out->line[out->length] = '?';
        }
    }
}

static const char *without_folders(const char *path) {
    const char *name = path;
    for (; *path; path++) {
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    }
    return name;
}

static void add_activity(tree_printer *out, const tk_task_info *info, tk_time now) {
    tk_task_info joined = tk_task_get(out->world, info->joined);
    add_to_line(out, "%s",
                info->activity == TK_ACTIVITY_RUNNING  ? "running"
                : info->activity == TK_ACTIVITY_READY  ? "ready"
                : info->activity == TK_ACTIVITY_ENDING ? "ending"
                                                       : info->call);
    if (!TK_IS_NONE(joined.task)) {
        add_to_line(out, " %s #%u", joined.name, (unsigned)joined.task.slot);
    } else if (info->activity == TK_ACTIVITY_SIGNAL) {
        add_to_line(out, " signal %u", (unsigned)info->signal.slot);
    }
    if (info->file) {
        add_to_line(out, " at %s:%u", without_folders(info->file), (unsigned)info->line);
    }
    if (info->timed) {
        add_to_line(out, ", %u jiffies left", (unsigned)(info->until - now));
    }
}

static void print_task_line(const tk_task_info *info, uint32_t depth, void *printer) {
    tree_printer *out = printer;
    const tk_world *world = out->world;
    const tk_task_record *task = tk_pool_at(world, TK_TASKS(world), (tk_ref)info->task.slot);
    const tk_group_record *group = tk_group_of(world, &task->node);
    size_t peak = tk_stack_peak(world, task);
    out->length = 0;
    for (uint32_t i = 0; i < depth && i < DEEPEST_INDENT; i++) {
        add_to_line(out, "  ");
    }
    if (depth > DEEPEST_INDENT) {
        add_to_line(out, "(depth %u) ", (unsigned)depth);
    }
    add_to_line(out, "%s #%u: ", info->name, (unsigned)info->task.slot);
    add_activity(out, info, group->now);
    if (!group->built_in) {
        add_to_line(out, ", group %u", (unsigned)info->group.slot);
    }
    add_to_line(out, "%s%s%s", group->scene == TK_NO_SCENE ? ", persistent" : "",
                info->paused ? ", paused" : "", info->dismissed ? ", dismissed" : "");
    if (peak) {
        add_to_line(out, ", stack %zu/%zu", peak, info->stack_size);
    }
    if (out->write) {
        out->write(out->line, out->user);
    } else {
        tk_port_log(out->line);
    }
}

void tk_tasks_print(const tk_world *world, tk_line_writer *write, void *user) {
    tree_printer out = {.world = world, .write = write, .user = user};
    (void)tk_tasks_visit(world, print_task_line, &out);
}

static bool group_has_armed_nodes(const tk_world *world, const tk_group_record *group) {
    for (size_t i = 0; i < sizeof group->wheel / sizeof *group->wheel; i++) {
        TK_EACH_LINK (link, world, group->wheel[i]) {
            const tk_node *node = tk_node_of_link(link);
            if (node->kind != TK_NODE_ALARM || !(node->flags & TK_ALARM_ENDLESS)) {
                return true;
            }
        }
    }
    return false;
}

/* A layer's wait that ends with time need not count here, since its alarm is in a wheel. */
static bool wakes_by_itself(const tk_task_record *task) {
    return task->node.state == TK_STATE_ACTIVE || task->node.state == TK_STATE_POLL;
}

bool tk_world_at_rest(const tk_world *world) {
    const tk_live *live = &world->live;
    if (live->ready || live->batched || live->request_count) {
        return false;
    }
    TK_EACH_LINK (link, world, live->groups) {
        const tk_group_record *group = tk_group_of_link(link);
        if (group->running && group_has_armed_nodes(world, group)) {
            return false;
        }
    }
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (wakes_by_itself(task) && tk_group_of(world, &task->node)->running) {
            return false;
        }
    }
    return true;
}
