/* Saves and loads walkboxes, actors, and the walks, lines and choices under way: the STAG section.
 */
#include "stage/stage_state.h"

#include "archive.h"
#include "core/base/duration.h"

_Static_assert(TK_ACTION_WALK == 0 && TK_ACTION_LINE == 1 && TK_ACTION_CHOICE == 2,
               "saves hold these numbers");

/* Rounding can put a point just outside the outermost box. */
#define MAX_FINE_COORDINATE ((TK_MAX_SPOT + 1) * TK_SUBPIXELS)

static void serialize_point(tk_archive *archive, tk_subpixel *point) {
    tk_archive_i32(archive, &point->x);
    tk_archive_i32(archive, &point->y);
    (void)tk_archive_check(archive,
                           point->x > -MAX_FINE_COORDINATE && point->x < MAX_FINE_COORDINATE &&
                               point->y > -MAX_FINE_COORDINATE && point->y < MAX_FINE_COORDINATE,
                           "point");
}

static bool is_upright_rectangle(const tk_spot *corners, size_t count) {
    return count == 4 && corners[0].y == corners[1].y && corners[1].x == corners[2].x &&
           corners[2].y == corners[3].y && corners[3].x == corners[0].x &&
           corners[0].x <= corners[2].x && corners[0].y <= corners[2].y;
}

/* A load makes the box with the public calls, so that all their checks apply. */
static void serialize_walkbox(tk_archive *archive, const tk_walkbox *box) {
    tk_spot corners[TK_MAX_WALKBOX_CORNERS] = {{0}};
    int32_t number = (int32_t)tk_serialize(archive, box ? (uint32_t)box->number : 0);
    size_t count =
        tk_serialize_up_to(archive, box ? box->count : 0, TK_MAX_WALKBOX_CORNERS, "shape");
    tk_archive_set_context(archive, "walkbox", (uint32_t)number, NULL);
    for (size_t i = 0; i < count; i++) {
        corners[i] = box ? (tk_spot){box->corners[i].x, box->corners[i].y} : corners[i];
        tk_archive_i32(archive, &corners[i].x);
        tk_archive_i32(archive, &corners[i].y);
    }
    if (!box && tk_archive_ok(archive)) {
        tk_archive_check_status(
            archive, is_upright_rectangle(corners, count)
                         ? tk_walkbox_set(archive->world, number, corners[0].x, corners[0].y,
                                          corners[2].x, corners[2].y)
                         : tk_walkbox_set_polygon(archive->world, number, corners, count));
    }
}

static tk_link *serialize_listed_walkbox(tk_archive *archive, tk_link *link, void *unused) {
    (void)unused;
    serialize_walkbox(archive, link ? tk_walkbox_of_link(link) : NULL);
    return NULL; /* making the box has already linked it */
}

static void serialize_walkboxes(tk_archive *archive, tk_stage *stage) {
    tk_live *live = &archive->world->live;
    uint8_t depth = live->scene_depth;
    for (uint8_t i = 0; i < depth; i++) {
        live->scene_depth = (uint8_t)(i + 1); /* boxes are laid in the top scene */
        (void)tk_serialize_list(archive, &stage->walkboxes[i], serialize_listed_walkbox, NULL);
    }
}

/* A load allocates the block. */
static char *serialize_text_block(tk_archive *archive, char *block) {
    const char *text = tk_serialize_text(archive, block);
    if (!block && (block = tk_archive_alloc(archive, tk_size_of_text(text))) != NULL) {
        tk_copy(block, text, tk_size_of_text(text));
    }
    return block;
}

/* Only the text itself is saved, and not what tk_store_text puts after it. Adds its room to `size`.
 */
static const char *serialize_line_text(tk_archive *archive, const char *stored, size_t *size) {
    const char *text = tk_serialize_text(archive, stored);
    bool fits = tk_archive_check(archive, tk_text_length(text) <= TK_MAX_PACKED_LINE, "line");
    *size += tk_store_text(NULL, fits ? text : "");
    return fits ? text : "";
}

static tk_stage_action *serialize_line(tk_archive *archive, tk_line_record *line) {
    size_t size = offsetof(tk_line_record, text);
    const char *text = serialize_line_text(archive, line ? line->text : NULL, &size);
    if (!line && (line = tk_archive_alloc(archive, size)) != NULL) {
        (void)tk_store_text(line->text, text);
    }
    if (line && archive->format_version >= 2) {
        line->hold = (uint8_t)tk_serialize_up_to(archive, line->hold, TK_HOLD_OVERDUE, "line");
    }
    return line ? &line->action : NULL;
}

static void serialize_actor(tk_archive *archive, tk_actor_record *actor) {
    tk_world *world = archive->world;
    char *name = serialize_text_block(archive, actor->name ? tk_at(world, actor->name) : NULL);
    actor->name = name ? tk_ref_of(world, name) : 0;
    archive->name = name;
    actor->group = tk_serialize_group(archive, actor->group);
    serialize_point(archive, &actor->point);
    tk_archive_i32(archive, &actor->speed);
    tk_archive_i32(archive, &actor->costume);
    actor->facing = (uint8_t)tk_serialize_up_to(archive, actor->facing, TK_FACING_RIGHT, "facing");
    tk_archive_bool(archive, &actor->hidden);
    if (archive->format_version >= 2) {
        tk_archive_u32(archive, &actor->entity_slot);
        tk_archive_u32(archive, &actor->entity_generation);
    }
    if (actor->entity_generation) {
        tk_stage_of(world)->on_actor_change = tk_apply_actor_change;
    }
    (void)tk_archive_check(archive, actor->speed > 0, "speed");
}

static void serialize_actors(tk_archive *archive, tk_stage *stage) {
    tk_world *world = archive->world;
    uint32_t slots = tk_serialize_count(archive, stage->actor_slots);
    if (archive->loading && slots) {
        bool may_fit = slots < TK_MAX_REF / 2 / sizeof(tk_actor_record);
        void *table =
            tk_archive_alloc(archive, may_fit ? slots * sizeof(tk_actor_record) : SIZE_MAX);
        stage->actors = table ? tk_ref_of(world, table) : 0;
        stage->actor_slots = table ? (tk_ref)slots : 0;
    }
    for (uint32_t slot = 0; slot < stage->actor_slots && tk_archive_ok(archive); slot++) {
        tk_actor_record *actor = tk_actor_in_slot(world, slot);
        tk_archive_set_context(archive, "actor", slot, NULL);
        tk_archive_u32(archive, &actor->generation);
        if (actor->generation & 1) {
            serialize_actor(archive, actor);
        }
    }
}

static tk_stage_action *serialize_walk(tk_archive *archive, tk_walk_record *walk) {
    tk_world *world = archive->world;
    tk_route *route = walk ? tk_at(world, walk->route) : NULL;
    uint16_t count = route ? route->count : 0;
    tk_archive_u16(archive, &count);
    if (!walk && tk_archive_check(archive, count >= 2, "route")) {
        walk = tk_archive_alloc(archive, sizeof *walk);
        route = tk_archive_alloc(archive, sizeof *route + count * sizeof(tk_waypoint));
    }
    if (!walk || !route) {
        return NULL;
    }
    walk->route = tk_ref_of(world, route);
    route->count = count;
    uint32_t distance = 0;
    for (size_t i = 0; i < count; i++) {
        serialize_point(archive, &route->points[i].point);
        distance += tk_serialize_up_to(archive, route->points[i].distance - distance,
                                       i ? UINT32_MAX - distance : 0, "route");
        route->points[i].distance = distance;
    }
    tk_archive_u32(archive, &walk->since);
    walk->covered = tk_serialize_up_to(archive, walk->covered, distance, "route");
    tk_archive_bool(archive, &walk->nearest);
    return &walk->action;
}

static tk_stage_action *serialize_choice(tk_archive *archive, tk_choice_record *choice) {
    const char *options[TK_MAX_OPTIONS];
    uint32_t count =
        tk_serialize_up_to(archive, choice ? choice->count : 0, TK_MAX_OPTIONS, "choice");
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        options[i] = serialize_line_text(archive, choice ? choice->options + size : NULL, &size);
    }
    if (!choice && tk_archive_check(archive, size > count, "choice") &&
        (choice = tk_archive_alloc(archive, sizeof *choice + size)) != NULL) {
        choice->count = (uint8_t)count;
        size = 0;
        for (uint32_t i = 0; i < count; i++) {
            size += tk_store_text(choice->options + size, options[i]);
        }
    }
    return choice ? &choice->action : NULL;
}

/* Returns the actor's group, or zero on failure. */
static tk_ref serialize_action_actor(tk_archive *archive, tk_stage_action *action) {
    tk_world *world = archive->world;
    uint32_t slot = tk_serialize(archive, action->actor);
    if (!tk_archive_check(archive, slot < tk_stage_of(world)->actor_slots, "actor")) {
        return 0;
    }
    tk_actor_record *actor = tk_actor_in_slot(world, slot);
    tk_ref *place = action->kind == TK_ACTION_WALK ? &actor->walk : &actor->line;
    if (!tk_archive_check(archive, (actor->generation & 1) && archive->loading == !*place,
                          "actor")) {
        return 0;
    }
    action->actor = (tk_ref)slot;
    *place = tk_ref_of(world, action);
    return actor->group;
}

static tk_stage_action *serialize_running_action(tk_archive *archive, tk_stage_action *action,
                                                 uint32_t kind) {
    action = kind == TK_ACTION_WALK   ? serialize_walk(archive, (tk_walk_record *)action)
             : kind == TK_ACTION_LINE ? serialize_line(archive, (tk_line_record *)action)
                                      : serialize_choice(archive, (tk_choice_record *)action);
    if (!action) {
        return NULL;
    }
    tk_node *node = &action->base.alarm.node;
    action->kind = (uint8_t)kind;
    tk_ref group = kind == TK_ACTION_CHOICE ? tk_serialize_group(archive, node->group)
                                            : serialize_action_actor(archive, action);
    if (!tk_archive_ok(archive)) {
        return NULL;
    }
    if (archive->loading) {
        tk_alarm_init(&action->base.alarm, tk_stage_action_fire, group, 0);
    }
    tk_archive_i32(archive, &node->priority);
    tk_serialize_schedule(archive, node);
    tk_serialize_waiters(archive, &action->base.waiters, TK_STATE_LAYER);
    tk_serialize_carry(archive, &action->base.carry);
    return action;
}

/* An action with an owner, which may be over. */
static tk_stage_action *serialize_owned_action(tk_archive *archive, tk_stage_action *action,
                                               uint32_t *open_choices) {
    uint32_t kind =
        tk_serialize_up_to(archive, action ? action->kind : 0, TK_ACTION_CHOICE, "kind");
    if (!tk_serialize_flag(archive, action && action->over)) {
        action = serialize_running_action(archive, action, kind);
        *open_choices += kind == TK_ACTION_CHOICE;
    } else if (action || (action = tk_archive_alloc(archive, sizeof *action)) != NULL) {
        action->kind = (uint8_t)kind;
        action->over = true;
        tk_archive_bool(archive, &action->aborted);
        tk_archive_u8(archive, &action->result);
    }
    return action;
}

static tk_link *serialize_ticketed_action(tk_archive *archive, tk_link *link, void *open_choices) {
    tk_stage_action *action = link ? TK_CONTAINER(link, tk_stage_action, base.resource.link) : NULL;
    uint32_t ticket = tk_serialize(archive, action ? action->base.ticket : 0);
    tk_archive_set_context(archive, "ticket", ticket, NULL);
    action = serialize_owned_action(archive, action, open_choices);
    if (!action || !tk_archive_check(archive, ticket != 0, "number")) {
        return NULL;
    }
    action->base.ticket = ticket;
    if (archive->loading) {
        tk_file_ticket(archive->world, action);
    }
    return &action->base.resource.link;
}

static tk_stage_action *action_of_task(const tk_world *world, const tk_task_record *task) {
    tk_resource *resource = task ? tk_find_resource(world, task, &tk_stage_wait_kind) : NULL;
    return resource ? (tk_stage_action *)tk_action_of_resource(resource) : NULL;
}

/* The action that a C task waits for, and its place among the task's resources, from 1. */
static void serialize_task_action(tk_archive *archive, tk_task_record *task,
                                  uint32_t *open_choices) {
    tk_world *world = archive->world;
    tk_stage_action *action = action_of_task(world, task);
    uint32_t place = 0;
    for (tk_link *link = action ? &action->base.resource.link : NULL; link;
         link = tk_list_prev(world, link)) {
        place++;
    }
    place = tk_serialize(archive, place);
    action = place ? serialize_owned_action(archive, action, open_choices) : NULL;
    if (!action || !archive->loading) {
        return;
    }
    tk_link *next = tk_list_first(world, task->resources);
    for (uint32_t i = 1; i < place && next; i++) {
        next = tk_list_next(world, next);
    }
    action->base.resource.kind = &tk_stage_wait_kind;
    if (next && place > 1) {
        tk_list_insert_before(world, next, &action->base.resource.link);
    } else {
        (next ? tk_list_prepend : tk_list_append)(world, &task->resources,
                                                  &action->base.resource.link);
    }
}

/* A choice is known by its ticket or, if it has none, by its C task. */
static tk_link *serialize_open_choice(tk_archive *archive, tk_link *link, void *unused) {
    (void)unused;
    const tk_world *world = archive->world;
    const tk_action *saved = link ? &tk_choice_of_link(link)->action.base : NULL;
    uint32_t ticket = tk_serialize(archive, saved ? saved->ticket : 0);
    tk_stage_action *action =
        ticket
            ? tk_find_stage_action(world, ticket)
            : action_of_task(world, tk_serialize_record(
                                        archive, TK_POOL_TASKS,
                                        saved ? tk_resource_owner(world, &saved->resource) : NULL));
    bool open = action && action->kind == TK_ACTION_CHOICE && !action->over;
    return tk_archive_check(archive, open, "choice") ? &((tk_choice_record *)action)->link : NULL;
}

static void serialize_ownerless_action(tk_archive *archive, tk_ref ref, tk_stage_action_kind kind) {
    tk_stage_action *action = ref && !archive->loading ? tk_at(archive->world, ref) : NULL;
    if (tk_serialize_flag(archive, action && !tk_action_has_owner(&action->base))) {
        (void)serialize_running_action(archive, action, kind);
    }
}

static void serialize_stage_actions(tk_archive *archive, tk_stage *stage) {
    uint32_t open_choices = 0;
    tk_archive_u32(archive, &stage->last_ticket);
    (void)tk_serialize_list(archive, &stage->ticketed, serialize_ticketed_action, &open_choices);
    TK_EACH_RECORD (tk_task_record, task, archive->world, TK_TASKS(archive->world)) {
        if (archive->format_version >= 2 && tk_archive_ok(archive) && tk_is_alive(task) &&
            tk_has_stack(task)) {
            tk_archive_set_task_context(archive, task);
            serialize_task_action(archive, task, &open_choices);
        }
    }
    tk_archive_set_context(archive, NULL, 0, NULL);
    uint32_t listed = tk_serialize_list(archive, &stage->choices, serialize_open_choice, NULL);
    (void)tk_archive_check(archive, listed == open_choices, "choice");
    for (uint32_t slot = 0; slot < stage->actor_slots && tk_archive_ok(archive); slot++) {
        const tk_actor_record *actor = tk_actor_in_slot(archive->world, slot);
        if (actor->generation & 1) {
            tk_archive_set_context(archive, "actor", slot, NULL);
            serialize_ownerless_action(archive, actor->walk, TK_ACTION_WALK);
            serialize_ownerless_action(archive, actor->line, TK_ACTION_LINE);
        }
    }
}

static void serialize_speech_duration(tk_archive *archive, tk_duration *pace) {
    tk_archive_u32(archive, &pace->num);
    tk_archive_u32(archive, &pace->den);
    (void)tk_archive_check(archive, !tk_duration_fault(*pace), "pace of speech");
}

static void serialize_stage_input(tk_archive *archive, tk_stage *stage) {
    tk_world *world = archive->world;
    tk_archive_bool(archive, &world->live.muted);
    tk_archive_bool(archive, &stage->skip_all);
    tk_archive_bool(archive, &stage->skip_declined);
    tk_archive_u32(archive, &stage->input);
    if (archive->loading) {
        tk_alarm_init(&stage->input_alarm, tk_apply_stage_input, world->live.persistent_group,
                      INT32_MAX);
    }
    if (stage->input) {
        tk_serialize_schedule(archive, &stage->input_alarm.node);
    }
}

void tk_serialize_stage(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_stage *stage = tk_serialize_flag(archive, tk_stage_of(world) != NULL)
                          ? tk_require_stage(world, "the save")
                          : NULL;
    if (!stage) {
        return;
    }
    tk_archive_bool(archive, &stage->pace_set);
    serialize_speech_duration(archive, &stage->line_base);
    serialize_speech_duration(archive, &stage->line_per_character);
    serialize_stage_input(archive, stage);
    serialize_walkboxes(archive, stage);
    serialize_actors(archive, stage);
    serialize_stage_actions(archive, stage);
}

tk_resource *tk_serialize_cutscene(tk_archive *archive, tk_resource *resource,
                                   tk_task_record *task) {
    (void)task;
    tk_stage *stage = tk_require_stage(archive->world, "the save");
    tk_cutscene_record *cutscene =
        resource ? (tk_cutscene_record *)resource : tk_archive_alloc(archive, sizeof *cutscene);
    if (!stage || !cutscene) {
        return NULL;
    }
    if (!resource) {
        tk_list_append(archive->world, &stage->cutscenes, &cutscene->link);
    }
    tk_archive_u32(archive, &cutscene->depth);
    return tk_archive_check(archive, cutscene->depth > 0, "cutscene") ? &cutscene->resource : NULL;
}
