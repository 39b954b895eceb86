/* Saves and loads actions (tweens, paths, lifetimes, watches, beats), and the task resources of the
 * entity layer. */
#include "archive.h"
#include "entity/action_types.h"
#include "entity/entity_extras.h"
#include "vm/script_task.h"

_Static_assert(TK_CHANNEL_X == 1 && TK_CHANNEL_Y == 2 && TK_CHANNEL_HEIGHT == 4 &&
                   TK_CHANNEL_FACING == 8 && TK_CHANNEL_OPACITY == 16,
               "saves hold these numbers");

static void serialize_timed_action(tk_archive *archive, tk_timed_action *timed) {
    tk_archive_u32(archive, &timed->start);
    timed->length = tk_serialize_up_to(archive, timed->length, TK_MAX_JIFFIES, "length");
    timed->reciprocal = timed->length ? 0xFFFFFFFFU / timed->length : 0;
}

static void serialize_tween(tk_archive *archive, tk_entity_action *action) {
    tk_tween_action *tween = (tk_tween_action *)action;
    action->channels =
        (uint16_t)tk_serialize_up_to(archive, action->channels, TK_CHANNEL_OPACITY, "property");
    serialize_timed_action(archive, &tween->timed);
    tk_serialize_vec(archive, &tween->from);
    tk_serialize_vec(archive, &tween->to);
    tween->ease = (uint8_t)tk_serialize_up_to(archive, tween->ease, TK_EASE_IN_OUT_BOUNCE, "ease");
    tk_serialize_period(archive, &tween->period, &action->base.carry.part);
    if (tween->period.den) {
        action->base.carry.den = tween->period.den;
    }
}

static void serialize_path(tk_archive *archive, tk_entity_action *action) {
    tk_path_action *path = (tk_path_action *)action;
    serialize_timed_action(archive, &path->timed);
    tk_serialize_vec(archive, &path->before);
    tk_serialize_vec(archive, &path->from);
    for (size_t i = 0; i < sizeof path->curve / sizeof *path->curve; i++) {
        tk_serialize_vec(archive, &path->curve[i]);
    }
    tk_archive_i32(archive, &path->speed);
    tk_archive_u32(archive, &action->base.carry.part);
    if (archive->loading) {
        action->base.carry.den = (uint32_t)path->speed; /* a later version gives it again */
    }
    tk_archive_u16(archive, &path->goal);
    tk_archive_bool(archive, &path->smooth);
    tk_archive_bool(archive, &path->loop);
    tk_archive_bool(archive, &path->turn);
    for (size_t i = 0; i < path->count; i++) {
        tk_serialize_vec(archive, &path->points[i]);
    }
    (void)tk_archive_check(archive, path->speed > 0 && path->goal < path->count, "path");
}

static void serialize_hit_watch(tk_archive *archive, tk_entity_action *action) {
    tk_hit_watch *watch = (tk_hit_watch *)action;
    tk_archive_u32(archive, &watch->kinds);
    TK_ARCHIVE_HANDLE(archive, watch->hit.other);
    tk_archive_u16(archive, &watch->hit.kind);
    tk_archive_u16(archive, &watch->hit.tag);
    tk_archive_u32(archive, &watch->hit.count);
    tk_archive_i32(archive, &watch->hit.damage);
    if (archive->format_version >= 2) {
        tk_serialize_vec(archive, &watch->hit.point);
        tk_serialize_vec(archive, &watch->hit.normal);
    }
}

static void serialize_power_watch(tk_archive *archive, tk_entity_action *action) {
    tk_archive_i32(archive, &((tk_power_watch *)action)->below);
}

static void serialize_look(tk_archive *archive, tk_entity_action *action) {
    tk_entity_look *look = (tk_entity_look *)action;
    look->tint = tk_serialize_up_to(archive, look->tint, TK_NO_TINT, "tint");
    tk_serialize_vec(archive, &look->scale);
}

static void serialize_entity_data(tk_archive *archive, tk_entity_action *action) {
    tk_entity_bytes *data = (tk_entity_bytes *)action;
    for (size_t i = 0; i < data->size; i++) {
        tk_archive_u8(archive, &tk_bytes_of(data)[i]);
    }
}

static void serialize_contact_note(tk_archive *archive, tk_entity_action *action) {
    tk_serialize_vec(archive, &((tk_contact_note *)action)->point);
    tk_serialize_vec(archive, &((tk_contact_note *)action)->normal);
}

static void serialize_asset(tk_archive *archive, uint16_t *asset) {
    *asset = (uint16_t)tk_serialize_up_to(archive, *asset, TK_MAX_ASSETS - 1, "asset");
    if (archive->loading && !tk_count_hold(archive->world, *asset)) {
        tk_archive_refuse(archive, TK_ERR_CAPACITY, "no room to count assets; raise heap_size");
    }
}

static void serialize_entity_hold(tk_archive *archive, tk_entity_action *action) {
    serialize_asset(archive, &((tk_entity_hold *)action)->asset);
}

static void serialize_beat_clock(tk_archive *archive, tk_entity_action *action) {
    tk_beat_clock *clock = (tk_beat_clock *)action;
    tk_serialize_period(archive, &clock->period, &clock->remainder);
    tk_archive_u32(archive, &clock->count);
    tk_archive_u32(archive, &clock->beats_per_bar);
    tk_archive_u32(archive, &clock->beats_to_bar);
    tk_serialize_waiters(archive, &clock->bar_waiters, TK_STATE_LAYER);
    (void)tk_archive_check(archive, clock->period.whole > 0, "beat");
}

/* The number's address cannot be saved, so the load ends this tween. Until then it writes to a
 * spare field of its own. */
static void serialize_value_tween(tk_archive *archive, tk_entity_action *action) {
    tk_tween_action *tween = (tk_tween_action *)action;
    tween->value = archive->loading ? &tween->to.y : tween->value;
}

/* The name of a wave's members, or null if the save leaves their def out. A load then ends the
 * wave. */
static const tk_save_name *serialize_wave_function(tk_archive *archive,
                                                   const tk_wave_action *wave) {
    tk_any_function *function = NULL;
    if (wave &&
        tk_finishes_wait(archive, tk_resource_owner(archive->world, &wave->action.base.resource))) {
        function = (tk_any_function *)wave->task.fn;
        function = function && tk_find_function(archive, TK_NAMES_TASK, function) ? function : NULL;
    }
    return tk_serialize_function(archive, TK_NAMES_TASK, function);
}

static void serialize_member_def(tk_archive *archive, tk_wave_action *wave,
                                 const tk_save_name *named) {
    tk_task_def *def = &wave->task;
    if (archive->loading) {
        def->fn = named->task;
        def->args_size = named->args_size;
        def->args = named->args_size ? (char *)wave + TK_WAVE_SIZE : NULL;
    }
    def->name = tk_serialize_name(archive, def->name);
    def->priority =
        (int)tk_unfold_sign(tk_serialize(archive, tk_fold_sign((uint32_t)def->priority)));
    size_t stack_size = tk_serialize_stack_size(archive, def->stack_size, named);
    def->stack_size = archive->loading ? stack_size : def->stack_size;
    tk_archive_u32(archive, &def->time_limit.num);
    tk_archive_u32(archive, &def->time_limit.den);
    TK_ARCHIVE_HANDLE(archive, def->parent);
    TK_ARCHIVE_HANDLE(archive, def->group);
    tk_archive_bool(archive, &def->persistent);
    tk_archive_u8(archive, &def->mailbox_size);
    void *args = def->args_size ? (char *)wave + TK_WAVE_SIZE : def->pointer;
    args = tk_serialize_args(archive, named, args, def->args_size);
    def->pointer = def->args_size ? NULL : args;
}

/* The members of a script's wave have a routine's number instead of a function. */
static void serialize_member_routine(tk_archive *archive, tk_wave_action *wave) {
    uint32_t number = tk_serialize(archive, (uint32_t)tk_routine_number_in_def(&wave->task));
    if (number && archive->loading) {
        wave->task = tk_def_of_routine_number((intptr_t)number);
    }
    if (number) {
        TK_ARCHIVE_HANDLE(archive, wave->task.parent);
    }
}

static void serialize_wave(tk_archive *archive, tk_entity_action *action) {
    tk_wave_action *wave = (tk_wave_action *)action;
    tk_archive_u32(archive, &wave->count);
    wave->started = tk_serialize_up_to(archive, wave->started, wave->count, "wave");
    tk_archive_u32(archive, &wave->destroyed);
    tk_archive_u32(archive, &wave->gap.den); /* unlike a period, a gap may be zero */
    wave->gap.whole = tk_serialize_up_to(archive, wave->gap.whole, TK_MAX_JIFFIES, "wave");
    wave->gap.part = tk_serialize_up_to(archive, wave->gap.part, wave->gap.den - 1, "wave");
    wave->remainder = tk_serialize_up_to(archive, wave->remainder, wave->gap.den - 1, "wave");
    (void)tk_archive_check(archive, wave->gap.den || !wave->gap.part, "wave");
}

static tk_link *serialize_wave_link(tk_archive *archive, tk_link *link, void *owner) {
    const tk_world *world = archive->world;
    const tk_task_record *task = tk_serialize_record(
        archive, TK_POOL_TASKS,
        link ? tk_at(world, TK_CONTAINER(link, tk_wave_member, link)->task) : NULL);
    tk_resource *member = task && tk_parent_of(world, task) == owner
                              ? tk_find_resource(world, task, &tk_wave_member_kind)
                              : NULL;
    return tk_archive_check(archive, member != NULL, "wave") ? &((tk_wave_member *)member)->link
                                                             : NULL;
}

/* A save holds the index, so new kinds go at the end. */
static const struct saved_action {
    const tk_entity_action_kind *kind;
    size_t size;
    uint16_t channels; /* what a load sets, unless `serialize` reads it */
    void (*serialize)(tk_archive *archive, tk_entity_action *action);
} saved_actions[] = {
    {&tk_tween_kind, sizeof(tk_tween_action), 0, serialize_tween},
    {&tk_path_kind, sizeof(tk_path_action), TK_CHANNEL_X | TK_CHANNEL_Y, serialize_path},
    {&tk_lifetime_kind, sizeof(tk_entity_action), 0, NULL},
    {&tk_vanishing_kind, sizeof(tk_entity_action), TK_CHANNEL_ANIMATION, NULL},
    {&tk_animation_watch_kind, sizeof(tk_entity_action), TK_CHANNEL_ANIMATION, NULL},
    {&tk_hit_watch_kind, sizeof(tk_hit_watch), TK_CHANNEL_HITS, serialize_hit_watch},
    {&tk_entity_hold_kind, sizeof(tk_entity_hold), 0, serialize_entity_hold},
    {&tk_beat_clock_kind, sizeof(tk_beat_clock), 0, serialize_beat_clock},
    {&tk_value_tween_kind, sizeof(tk_tween_action), 0, serialize_value_tween},
    {&tk_wave_kind, TK_WAVE_SIZE, 0, serialize_wave},
    {&tk_power_watch_kind, sizeof(tk_power_watch), TK_CHANNEL_POWER, serialize_power_watch},
    {&tk_look_kind, sizeof(tk_entity_look), TK_CHANNEL_LOOK, serialize_look},
    {&tk_data_kind, TK_DATA_OFFSET, TK_CHANNEL_DATA, serialize_entity_data},
    {&tk_contact_note_kind, sizeof(tk_contact_note), TK_CHANNEL_CONTACT, serialize_contact_note}};
#define SAVED_ACTION_COUNT ((uint32_t)(sizeof saved_actions / sizeof *saved_actions))

/* An action's kind and the fields of that kind. A load allocates the action. */
static tk_entity_action *serialize_action_contents(tk_archive *archive, tk_entity_action *action) {
    uint32_t index = 0;
    while (action && saved_actions[index].kind != action->kind) {
        if (++index == SAVED_ACTION_COUNT) {
            tk_cannot_save(archive, "holds what a save cannot: a ", action->kind->name);
            return NULL;
        }
    }
    const struct saved_action *saved =
        &saved_actions[tk_serialize_up_to(archive, index, SAVED_ACTION_COUNT - 1, "action")];
    uint16_t points = 0;
    if (saved->kind == &tk_path_kind) {
        points = action ? ((tk_path_action *)action)->count : 0;
        tk_archive_u16(archive, &points);
    }
    uint32_t bytes = 0;
    if (saved->kind == &tk_data_kind) {
        bytes = tk_serialize_up_to(archive, action ? ((tk_entity_bytes *)action)->size : 0,
                                   TK_MAX_ENTITY_DATA, "data");
    }
    const tk_save_name *named = saved->kind == &tk_wave_kind
                                    ? serialize_wave_function(archive, (tk_wave_action *)action)
                                    : NULL;
    if (!action) {
        action = tk_archive_alloc(
            archive, saved->size + (named ? named->args_size : points * sizeof(tk_vec) + bytes));
        if (!action) {
            return NULL;
        }
        action->kind = saved->kind;
        action->channels = saved->channels;
        if (points) {
            ((tk_path_action *)action)->count = points;
        }
        if (bytes) {
            ((tk_entity_bytes *)action)->size = (uint16_t)bytes;
        }
    }
    if (named) {
        serialize_member_def(archive, (tk_wave_action *)action, named);
    } else if (saved->kind == &tk_wave_kind) {
        serialize_member_routine(archive, (tk_wave_action *)action);
    }
    if (saved->serialize) {
        saved->serialize(archive, action);
    }
    return tk_archive_ok(archive) ? action : NULL;
}

static tk_entity_action *action_of_resource(tk_resource *resource) {
    return resource ? TK_CONTAINER(resource, tk_entity_action, base.resource) : NULL;
}

static bool needs_an_owner(const tk_entity_action_kind *kind) {
    return kind == &tk_value_tween_kind || kind == &tk_wave_kind;
}

/* An action that a task waits on can outlast its place in a list, so it is saved with the task. */
tk_resource *tk_serialize_own_action(tk_archive *archive, tk_resource *resource,
                                     tk_task_record *task) {
    tk_entity_action *action = serialize_action_contents(archive, action_of_resource(resource));
    const tk_entity_action_kind *kind = action ? action->kind : NULL;
    bool of_c_task = kind == &tk_tween_kind || kind == &tk_path_kind || needs_an_owner(kind);
    bool valid =
        kind == &tk_hit_watch_kind || kind == &tk_power_watch_kind ||
        kind == &tk_animation_watch_kind || (of_c_task && tk_has_stack(task)) ||
        (kind == &tk_wave_kind && tk_routine_number_in_def(&((tk_wave_action *)action)->task));
    valid &= resource || !tk_find_resource(archive->world, task, &tk_own_action_kind);
    return tk_archive_check(archive, valid, "wait") ? &action->base.resource : NULL;
}

static tk_entity_action *serialize_task_owned_action(tk_archive *archive,
                                                     const tk_entity_action *action) {
    const tk_world *world = archive->world;
    const tk_task_record *task = tk_serialize_record(
        archive, TK_POOL_TASKS, action ? tk_resource_owner(world, &action->base.resource) : NULL);
    tk_entity_action *found =
        action_of_resource(task ? tk_find_resource(world, task, &tk_own_action_kind) : NULL);
    bool valid = action ? found == action : found && !found->link.home;
    return tk_archive_check(archive, valid, "action") ? found : NULL;
}

tk_link *tk_serialize_action(tk_archive *archive, tk_link *link, void *owner) {
    tk_entity_record *entity = owner;
    tk_entity_action *action = link ? tk_entity_action_of_link(link) : NULL;
    action = tk_serialize_flag(archive, action && action->base.resource.link.home)
                 ? serialize_task_owned_action(archive, action)
                 : serialize_action_contents(archive, action);
    if (!action) {
        return NULL;
    }
    tk_task_record *task = tk_resource_owner(archive->world, &action->base.resource);
    bool placed = needs_an_owner(action->kind) ? task && !entity
                                               : !entity == (action->kind == &tk_beat_clock_kind);
    if (!tk_archive_check(archive, placed, "action")) {
        return NULL;
    }
    if (action->kind == &tk_wave_kind) {
        (void)tk_serialize_list(archive, &((tk_wave_action *)action)->members, serialize_wave_link,
                                task);
    }
    tk_node *node = &action->base.alarm.node;
    tk_ref group = entity ? entity->group : tk_serialize_group(archive, node->group);
    if (!link) {
        if (entity && action->kind->apply) {
            entity->body.mode |= TK_BODY_DRIVEN;
        }
        tk_alarm_init(&action->base.alarm, action->kind->fire, group, INT32_MAX);
    }
    tk_archive_u32(archive, &action->base.ticket);
    tk_serialize_schedule(archive, node);
    tk_serialize_waiters(archive, &action->base.waiters, TK_STATE_LAYER);
    tk_serialize_carry(archive, &action->base.carry);
    bool valid = node->group == group && (action->kind->fire || !node->record.link.home);
    return tk_archive_check(archive, valid, "action") ? &action->link : NULL;
}

tk_resource *tk_serialize_owned_entity(tk_archive *archive, tk_resource *resource,
                                       tk_task_record *task) {
    (void)task;
    tk_entity_record *entity =
        tk_serialize_record(archive, TK_POOL_ENTITIES,
                            resource ? TK_CONTAINER(resource, tk_entity_record, resource) : NULL);
    return entity ? &entity->resource : NULL;
}

tk_resource *tk_serialize_task_hold(tk_archive *archive, tk_resource *resource,
                                    tk_task_record *task) {
    (void)task;
    tk_task_hold *hold =
        resource ? (tk_task_hold *)resource : tk_archive_alloc(archive, sizeof *hold);
    if (hold) {
        serialize_asset(archive, &hold->asset);
    }
    return hold ? &hold->resource : NULL;
}

/* Its link is saved with the wave. */
tk_resource *tk_serialize_wave_member(tk_archive *archive, tk_resource *resource,
                                      tk_task_record *task) {
    tk_wave_member *member =
        resource ? (tk_wave_member *)resource : tk_archive_alloc(archive, sizeof *member);
    if (member) {
        member->task = tk_ref_of(archive->world, task);
        tk_archive_u32(archive, &member->index);
    }
    return member ? &member->resource : NULL;
}
