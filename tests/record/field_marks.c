/* Usage: record_field_marks SCRIPT...
 * Checks the marks of core/base/field_marks.h against what the hash and a save really do. In the
 * workshop and in each script's world, it flips one bit of one field at a time.
 *
 * A field marked as hashed must change the hash in some world, and one marked as saved must come
 * back changed from some load. A field without that mark must never change the hash or the save.
 * Refs, pointers and the fields in `limited` are left alone, since the walks follow them. */
#include <stdio.h>
#include <stdlib.h>

#include "bullet/bullet_state.h"
#include "core/state/heap_block.h"
#include "core/task/defer.h"
#include "core/task/task_resources.h"
#include "core/world/timer.h"
#include "entity/action_types.h"
#include "entity/entity_extras.h"
#include "entity/trail.h"
#include "stage/pathfinding.h"
#include "stage/stage_state.h"
#include "unit/record/files.h"
#include "unit/record/workshop.h"
#include "vm/host_call.h"
#include "vm/object.h"
#include "vm/routine_number.h"
#include "vm/script_task.h"
#include "vm/string_layout.h"

enum { DERIVED = 0, TRANSIENT = 0, HOST = 0, HASHED = 1, SAVED = 2, HASHED_SAVED = 3 };
enum { MAX_NESTING = 10, MAX_NUMBERS = 40000, SCRIPT_FRAMES = 600 };

typedef struct field {
    const char *record, *name, *type;
    size_t offset, size, count; /* the size is one element's */
    unsigned mark;
    bool in_union;
    struct field *inner; /* the first field of its type, if that is a struct */
    unsigned bits;       /* those of its lowest byte that are safe to flip */
    unsigned confirmed;  /* the part of its mark that has been seen to be true */
} field;

#define FIELD(record_, name_, type_, count_, mark_, depth)                                         \
    {.record = #record_,                                                                           \
     .name = #name_,                                                                               \
     .type = #type_,                                                                               \
     .offset = offsetof(record_, name_),                                                           \
     .size = sizeof(type_),                                                                        \
     .count = (count_),                                                                            \
     .mark = (mark_),                                                                              \
     .in_union = (depth) > 0},
#define POINTER(record_) {.record = #record_, .name = "", .type = "pointer"},
static field fields[] = {
#include "field_table.h"
    {.record = ""}};

/* Sizes, kinds and offsets, which say what memory there is. Only these bits of them are safe. */
static const struct {
    const char *record, *name;
    unsigned bits;
} limited[] = {{"tk_record", "generation", 6},
               {"tk_actor_record", "generation", 6},
               {"tk_node", "flags", TK_TASK_JOINABLE},
               {"tk_action", "ticket", 0x80},
               {"tk_node", "kind", 0},
               {"tk_node", "state", 0},
               {"tk_live", "scene_depth", 0},
               {"tk_live", "request_count", 0},
               {"tk_live", "requests", 0},
               {"tk_knot", "marks", TK_KNOT_ABSENT | TK_KNOT_FRESH},
               {"tk_self", "mailbox_size", 0},
               {"tk_mailbox", "oldest", 0},
               {"tk_mailbox", "count", 0},
               {"tk_path_action", "count", 0},
               {"tk_entity_bytes", "size", 0},
               {"tk_route", "count", 0},
               {"tk_walkbox", "count", 0},
               {"tk_choice_record", "count", 0},
               {"tk_stage_action", "kind", 0},
               {"tk_stage_action", "over", 0},
               {"tk_bullet_state", "slots", 0},
               {"tk_bullet_state", "count", 0},
               {"tk_bullet_state", "type_count", 0},
               {"tk_bullet_state", "order_count", 0},
               {"tk_bullet_state", "clock_count", 0},
               {"tk_bullet_clock", "count", 0},
               {"tk_private_object", "length", 0},
               {"tk_private_array", "items", 0},
               {"tk_script", "index", 0},
               {"tk_routine_keys", "count", 0},
               {"tk_routine_keys", "routines", 0},
               {"tk_script_state", "top", 0},
               {"tk_script_defer", "frame", 0}};

/* Claims that no flip can confirm. */
static const struct {
    const char *record, *name;
    unsigned claims;
} unconfirmable[] = {
    {"tk_scene_request", "action", HASHED_SAVED},
    {"tk_scene_request", "def", SAVED}, /* `requests` is left alone */
    {"tk_stage", "input_alarm", SAVED}, /* only its place in the queue is saved */
    {"tk_script", "bytecode", SAVED},   /* a load compares it with its own, and patches */
    {"tk_bytecode_reader", "identity", SAVED},
    {"tk_bytecode_reader", "fingerprint", SAVED}};

/* One number in a world, and the fields that lead to it from its record. */
typedef struct number {
    field *path[MAX_NESTING];
    size_t depth;
    unsigned char *at;
    unsigned mark; /* what every field on the path claims */
    bool in_union; /* so it may share its memory with a field that has another mark */
} number;

typedef struct number_list {
    number items[MAX_NUMBERS];
    size_t count;
} number_list;

/* A world to change, and one like it to load into. */
typedef struct subject {
    tk_world *world, *other;
    const tk_save_def *def;
    uint32_t hash;
    void *snapshot;
    size_t snapshot_size;
} subject;

static number_list numbers, loaded;
static file_image saved, changed;
static unsigned long denials_checked;
static char **paths;

static bool is(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static field *first_field_of(const char *record) {
    field *found = fields;
    while (*found->record && !is(found->record, record)) {
        found++;
    }
    return *found->record ? found : NULL;
}

static void prepare_fields(void) {
    size_t matched = 0;
    for (field *f = fields; *f->record; f++) {
        f->inner = first_field_of(f->type);
        bool is_ref = is(f->type, "tk_ref") || is(f->type, "tk_list") || is(f->type, "pointer");
        f->bits = is_ref ? 0 : is(f->type, "bool") ? 1 : 7;
        for (size_t i = 0; i < COUNT_OF(limited); i++) {
            if (is(limited[i].record, f->record) && is(limited[i].name, f->name)) {
                f->bits = limited[i].bits;
                matched++;
            }
        }
    }
    assert_int_equal(matched, COUNT_OF(limited));
}

static void add_numbers(number_list *list, field *first, const number *outer) {
    for (field *f = first; is(f->record, first->record); f++) {
        number inner = *outer;
        assert_true(inner.depth < MAX_NESTING);
        inner.path[inner.depth++] = f;
        inner.mark &= f->mark;
        inner.in_union |= f->in_union;
        for (size_t i = 0; f->bits && i < f->count; i++) {
            inner.at = outer->at + f->offset + i * f->size;
            if (f->inner) {
                add_numbers(list, f->inner, &inner);
            } else {
                assert_true(list->count < MAX_NUMBERS);
                list->items[list->count++] = inner;
            }
        }
    }
}

static void add(number_list *list, const char *record, void *at) {
    field *first = first_field_of(record);
    assert_non_null(first);
    if (at) {
        add_numbers(list, first, &(number){.at = at, .mark = HASHED_SAVED});
    }
}

static void add_resource(number_list *list, tk_resource *resource) {
    const tk_resource_kind *kind = resource->kind;
    if (kind == &tk_limit_kind) {
        add(list, "tk_time_limit", TK_CONTAINER(resource, tk_time_limit, resource));
        return;
    }
    add(list,
        kind == &tk_mailbox_kind        ? "tk_mailbox"
        : kind == &tk_deferral_kind     ? "tk_deferral"
        : kind == &tk_script_defer_kind ? "tk_script_defer"
        : kind == &tk_task_hold_kind    ? "tk_task_hold"
        : kind == &tk_wave_member_kind  ? "tk_wave_member"
        : kind == &tk_cutscene_kind     ? "tk_cutscene_record"
                                        : "tk_resource",
        resource);
}

static void add_tasks(number_list *list, tk_world *world) {
    TK_EACH_RECORD (tk_task_record, task, world, TK_TASKS(world)) {
        add(list, "tk_task_record", task);
        if (!tk_is_alive(task)) {
            continue;
        }
        add(list, tk_has_stack(task) ? "tk_fiber" : "tk_self", task->self);
        add(list, "tk_script_state", tk_has_stack(task) ? NULL : tk_stackless_state(task->self));
        TK_EACH_LINK (link, world, task->resources) {
            add_resource(list, TK_CONTAINER(link, tk_resource, link));
        }
    }
}

static void add_pool(number_list *list, tk_world *world, tk_pool_id pool, const char *record) {
    TK_EACH_RECORD (char, at, world, &world->live.pools[pool]) {
        add(list, record, at);
    }
}

static void add_entity_actions(number_list *list, tk_world *world, tk_list actions) {
    TK_EACH_LINK (link, world, actions) {
        tk_entity_action *action = tk_entity_action_of_link(link);
        add(list,
            action->kind == &tk_tween_kind          ? "tk_tween_action"
            : action->kind == &tk_path_kind         ? "tk_path_action"
            : action->kind == &tk_wave_kind         ? "tk_wave_action"
            : action->kind == &tk_hit_watch_kind    ? "tk_hit_watch"
            : action->kind == &tk_entity_hold_kind  ? "tk_entity_hold"
            : action->kind == &tk_power_watch_kind  ? "tk_power_watch"
            : action->kind == &tk_look_kind         ? "tk_entity_look"
            : action->kind == &tk_data_kind         ? "tk_entity_bytes"
            : action->kind == &tk_contact_note_kind ? "tk_contact_note"
            : action->kind == &tk_beat_clock_kind   ? "tk_beat_clock"
                                                    : "tk_entity_action",
            action);
    }
}

static void add_entities(number_list *list, tk_world *world, tk_entity_state *layer) {
    add(list, "tk_entity_state", layer);
    add_entity_actions(list, world, layer->actions);
    TK_EACH_RECORD (tk_entity_record, entity, world, TK_ENTITIES(world)) {
        add(list, "tk_entity_record", entity);
        add_entity_actions(list, world, entity->actions);
    }
    for (tk_ref knot = 1; knot <= world->live.knot_count; knot++) {
        add(list, "tk_knot", tk_knot_at(world, knot));
    }
}

static void add_bullets(number_list *list, tk_world *world, tk_bullet_state *layer) {
    add(list, "tk_bullet_state", layer);
    add(list, "tk_bullet_type_record", tk_type_record(world, layer, 1));
    add(list, "tk_bullet_order", layer->orders ? tk_orders_of(world, layer) : NULL);
}

static void add_stage(number_list *list, tk_world *world, tk_stage *stage) {
    add(list, "tk_stage", stage);
    TK_EACH_LINK (link, world, stage->walkboxes[0]) {
        add(list, "tk_walkbox", tk_walkbox_of_link(link));
    }
    TK_EACH_LINK (link, world, stage->choices) {
        add(list, "tk_choice_record", tk_choice_of_link(link));
    }
    TK_EACH_LINK (link, world, stage->ticketed) {
        add(list, "tk_stage_action", TK_CONTAINER(link, tk_stage_action, base.resource.link));
    }
    for (uint32_t slot = 0; slot < stage->actor_slots; slot++) {
        tk_actor_record *actor = tk_actor_in_slot(world, slot);
        if (actor->generation & 1) {
            tk_walk_record *walk = actor->walk ? tk_at(world, actor->walk) : NULL;
            add(list, "tk_actor_record", actor);
            add(list, "tk_line_record", actor->line ? tk_at(world, actor->line) : NULL);
            add(list, "tk_walk_record", walk);
            tk_route *route = walk ? tk_at(world, walk->route) : NULL;
            add(list, "tk_route", route);
            add(list, "tk_waypoint", route ? &route->points[route->count - 1] : NULL);
        }
    }
}

/* In an order that a save and a load keep. */
static void list_numbers(number_list *list, tk_world *world) {
    list->count = 0;
    add(list, "tk_live", &world->live);
    add(list, "tk_scene_record", tk_top_scene(world));
    add(list, "tk_effect", world->effect_count ? world->effects : NULL);
    add_tasks(list, world);
    add_pool(list, world, TK_POOL_TIMERS, "tk_timer_record");
    add_pool(list, world, TK_POOL_JOBS, "tk_job_record");
    add_pool(list, world, TK_POOL_SIGNALS, "tk_signal_record");
    add_pool(list, world, TK_POOL_GROUPS, "tk_group_record");
    TK_EACH_RECORD (tk_timer_record, timer, world, TK_TIMERS(world)) {
        add(list, "tk_timer_extra", tk_timer_extra_of(world, timer));
    }
    if (tk_entity_layer_of(world)) {
        add_entities(list, world, tk_entity_layer_of(world));
    }
    if (tk_bullet_layer_of(world)) {
        add_bullets(list, world, tk_bullet_layer_of(world));
    }
    if (tk_stage_of(world)) {
        add_stage(list, world, tk_stage_of(world));
    }
    if (tk_scripts_of(world)) {
        add(list, "tk_scripts", tk_scripts_of(world));
        add(list, "tk_script", tk_at(world, tk_scripts_of(world)->loaded[0]));
    }
}

static field *field_of(const number *n) {
    return n->path[n->depth - 1];
}

static void flip(const number *n, unsigned bit) {
    const uint16_t one = 1;
    bool little_endian = *(const unsigned char *)&one == 1;
    n->at[little_endian ? 0 : field_of(n)->size - 1] ^= (unsigned char)bit;
}

static bool save_into(const subject *s, file_image *file) {
    return tk_save(s->world, s->def, file->bytes, sizeof file->bytes, &file->size) == TK_OK;
}

static bool comes_back_from_a_load(const subject *s, const number *n) {
    if (tk_load(s->other, s->def, changed.bytes, changed.size) != TK_OK) {
        return false;
    }
    list_numbers(&loaded, s->other);
    const number *twin = &loaded.items[n - numbers.items];
    return loaded.count == numbers.count && field_of(twin) == field_of(n) &&
           memcmp(twin->at, n->at, field_of(n)->size) == 0;
}

/* Which of the walks in `wanted` notice that the bit has flipped. */
static unsigned probe(const subject *s, const number *n, unsigned bit, unsigned wanted) {
    flip(n, bit);
    unsigned noticed = (wanted & HASHED) && tk_hash(s->world) != s->hash ? HASHED : 0;
    if ((wanted & SAVED) && save_into(s, &changed) &&
        (changed.size != saved.size || memcmp(changed.bytes, saved.bytes, saved.size) != 0) &&
        (!(n->mark & SAVED) || comes_back_from_a_load(s, n))) {
        noticed |= SAVED;
    }
    flip(n, bit);
    if (wanted & SAVED) { /* a save brings some derived fields up to date */
        assert_int_equal(tk_restore(s->world, s->snapshot, s->snapshot_size), TK_OK);
    }
    return noticed;
}

/* Claims are probed until they are confirmed. Denials never can be, so they are sampled. */
static void check_number(const subject *s, const number *n, bool check_denials) {
    unsigned wanted = check_denials && !n->in_union ? HASHED_SAVED & ~n->mark : 0;
    denials_checked += wanted != 0;
    for (size_t i = 0; i < n->depth; i++) {
        wanted |= n->mark & ~n->path[i]->confirmed;
    }
    if (is(field_of(n)->type, "char") && *n->at < ' ') {
        return; /* it would move the end of the text */
    }
    for (unsigned bit = 1; wanted && bit <= field_of(n)->bits; bit <<= 1) {
        unsigned noticed = bit & field_of(n)->bits ? probe(s, n, bit, wanted) : 0;
        if (noticed & ~n->mark) {
            fail_msg("%s.%s, in a %s, changes the %s, but its mark says that it does not",
                     field_of(n)->record, field_of(n)->name, n->path[0]->record,
                     noticed & ~n->mark & HASHED ? "hash" : "save");
        }
        for (size_t i = 0; i < n->depth; i++) {
            n->path[i]->confirmed |= noticed;
        }
    }
}

static void check_world(subject s) {
    static uint32_t dice;
    s.snapshot_size = tk_snapshot_size(s.world);
    s.snapshot = malloc(s.snapshot_size);
    assert_int_equal(tk_snapshot(s.world, s.snapshot, s.snapshot_size), TK_OK);
    assert_int_equal(tk_restore(s.world, s.snapshot, s.snapshot_size), TK_OK);
    assert_true(save_into(&s, &saved));
    s.hash = tk_hash(s.world);
    list_numbers(&numbers, s.world);
    for (size_t i = 0; i < numbers.count; i++) {
        check_number(&s, &numbers.items[i], tk_hash_mix(0, dice++) % 4 == 0);
    }
    assert_int_equal(tk_hash(s.world), s.hash);
    free(s.snapshot);
}

/* Many flips make a value that a save or a load refuses. */
static void ignore_error(tk_world *world, tk_status status, const char *message) {
    (void)world, (void)status, (void)message;
}

static void ignore_print(tk_world *world, const char *line, size_t length) {
    (void)world, (void)line, (void)length;
}

static void ignore_warning(tk_world *world, const tk_fault *warning) {
    (void)world, (void)warning;
}

static void check_workshop(void) {
    tk_world_def def = workshop_def();
    def.on_error = ignore_error;
    def.frame = (tk_duration){34, 7}; /* so that a frame leaves a fraction of a jiffy */
    subject s = {
        .world = tk_world_create(&def), .other = tk_world_create(&def), .def = &workshop_save};
    start_workshop(s.world);
    while (tk_frame(s.world) < 400) {
        assert_int_equal(step_workshop(s.world), TK_OK);
        if (tk_frame(s.world) % 5 == 0) {
            tk_effect_emit(s.world, 1, 2);
            check_world(s);
        }
    }
    tk_world_destroy(s.world);
    tk_world_destroy(s.other);
}

static void straggler(tk_self *self, void *args) {
    (void)args;
    for (;;) {
        tk_wait(self, TK_SEC(1));
    }
}

static void wave_leader(tk_self *self, void *args) {
    tk_wave(tk_within(self, TK_JIFFIES(7)), &(tk_wave_def){.task.fn = straggler, .count = 2}, NULL);
    straggler(self, args);
}

/* The workshop has no member of a wave, and no group that could belong to either of two scenes. */
static void check_wave_and_scenes(void) {
    static const tk_save_name names[] = {TK_SAVE_TASK(straggler, 0, NULL),
                                         TK_SAVE_TASK(wave_leader, 0, NULL)};
    const tk_world_def def = {.on_error = ignore_error};
    subject s = {.world = tk_world_create(&def),
                 .other = tk_world_create(&def),
                 .def = &(tk_save_def){.names = names, .name_count = COUNT_OF(names)}};
    tk_spawn(s.world, &(tk_task_def){.fn = wave_leader});
    tk_group_create(s.world, &(tk_group_def){0});
    run_steps(s.world, 3);
    tk_scene_push(s.world, &(tk_scene_def){0});
    run_steps(s.world, 1);
    check_world(s);
    tk_world_destroy(s.world);
    tk_world_destroy(s.other);
}

static void looping_leader(tk_self *self, void *args) {
    (void)args;
    while (
        tk_wave(self, &(tk_wave_def){{.fn = straggler, .stack_size = 70000}, 9, TK_HZ(7)}, NULL)) {
    }
}

static void check_wave_under_way(void) {
    static const tk_save_name names[] = {TK_SAVE_LOOP(straggler, 0, NULL),
                                         TK_SAVE_LOOP(looping_leader, 0, NULL)};
    const tk_world_def def = {.on_error = ignore_error};
    subject s = {.world = tk_world_create(&def),
                 .other = tk_world_create(&def),
                 .def = &(tk_save_def){.names = names, .name_count = COUNT_OF(names)}};
    tk_spawn(s.world, &(tk_task_def){.fn = looping_leader});
    run_steps(s.world, 12);
    check_world(s);
    tk_world_destroy(s.world);
    tk_world_destroy(s.other);
}

/* Only a world with a period of settling has trails between steps. */
static void check_trails(void) {
    const tk_world_def def = {.settle_every = TK_HZ(7), .on_error = ignore_error};
    subject s = {
        .world = tk_world_create(&def), .other = tk_world_create(&def), .def = &(tk_save_def){0}};
    tk_group group = tk_group_create(s.world, NULL);
    tk_entity entity = tk_entity_create(s.world, &(tk_entity_def){.size = {8, 8}, .kind = 1});
    run_steps(s.world, 10);
    tk_entity_teleport(s.world, entity, TK_VEC(9, 9));
    tk_group_set_speed(s.world, group, 1, 3);
    check_world(s);
    tk_world_destroy(s.world);
    tk_world_destroy(s.other);
}

/* Only a world that settles on a period has orders in its log between steps. */
static void check_bullets(void) {
    const tk_world_def def = {.on_error = ignore_error, .settle_every = TK_SEC(1)};
    subject s = {.world = tk_world_create(&def), .other = tk_world_create(&def)};
    tk_bullet_type_define(
        s.world, &(tk_bullet_type_def){
                     .name = "a", .margin = 9, .motion = {.delay = {9, 1}, .lifetime = {99, 1}}});
    tk_bullets_fire(s.world, &(tk_volley_def){.type = 1, .count = 3});
    run_steps(s.world, 1);
    tk_bullets_change_type(s.world, NULL, 1, NULL);
    check_world(s);
    tk_world_destroy(s.world);
    tk_world_destroy(s.other);
}

static const tk_module *const modules[] = {&tk_core_module,   &tk_timer_module, &tk_scene_module,
                                           &tk_string_module, &tk_math_module,  &tk_entity_module,
                                           &tk_bullet_module, &tk_stage_module, &tk_room_module};

static tk_script *load_into_new_world(tk_bytecode bytecode, tk_world **world) {
    *world = tk_world_create(&(tk_world_def){.on_error = ignore_error});
    tk_script *script = tk_script_load(*world, &(tk_script_def){.bytecode = bytecode.bytes,
                                                                .bytecode_size = bytecode.size,
                                                                .modules = modules,
                                                                .module_count = COUNT_OF(modules),
                                                                .on_print = ignore_print,
                                                                .on_warning = ignore_warning});
    assert_non_null(script);
    return script;
}

static void ignore_diagnostic(const tk_diagnostic *diagnostic, void *user) {
    (void)diagnostic, (void)user;
}

static void check_script(const char *path, uint32_t frames) {
    tk_bytecode bytecode = tk_compile(&(tk_compile_def){.path = path,
                                                        .on_diagnostic = ignore_diagnostic,
                                                        .modules = modules,
                                                        .module_count = COUNT_OF(modules)});
    assert_non_null(bytecode.bytes);
    subject s = {0};
    (void)load_into_new_world(bytecode, &s.other);
    tk_script_spawn(load_into_new_world(bytecode, &s.world), "Main", NULL, 0);
    for (uint32_t frame = 0; frame < frames && tk_step(s.world) == TK_OK; frame++) {
        if (frame < 3 || frame % 40 == 0) {
            check_world(s);
        }
        if (tk_world_at_rest(s.world)) {
            break;
        }
    }
    /* This ends a walk or a line whose script has yet to read the result. */
    tk_actor_remove(s.world, tk_actor_next(s.world, (tk_actor){0}));
    check_world(s);
    tk_world_destroy(s.world);
    tk_world_destroy(s.other);
    tk_bytecode_free(bytecode);
}

static void routine_deferrer(tk_self *self, void *args) {
    tk_defer(self, tk_run_routine, (intptr_t)args);
    straggler(self, args);
}

/* Only C gives a script's routine to a job, a deferral or a scene's exit. */
static void check_routine_numbers(void) {
    static const tk_save_name names[] = {TK_SAVE_LOOP(routine_deferrer, 0, NULL)};
    static const char source[] = "SUB A\nEND SUB\nSUB B\nEND SUB\nSUB C\nEND SUB\n";
    tk_bytecode bytecode = tk_compile(&(tk_compile_def){.path = "a.tks", .source = source});
    subject s = {.def = &(tk_save_def){.names = names, .name_count = COUNT_OF(names)}};
    (void)load_into_new_world(bytecode, &s.other);
    intptr_t routine = tk_number_of_routine(load_into_new_world(bytecode, &s.world), 2);
    tk_scene_change(s.world, &(tk_scene_def){.exit = tk_run_routine, .data = routine});
    tk_spawn(s.world, &(tk_task_def){.fn = routine_deferrer, .pointer = (void *)routine});
    run_steps(s.world, 1);
    tk_post(s.world, 0, tk_run_routine, routine);
    check_world(s);
    tk_world_destroy(s.world);
    tk_world_destroy(s.other);
    tk_bytecode_free(bytecode);
}

/* The part of a field's mark that flipping bits can confirm. */
static unsigned testable_claims(const field *f) {
    unsigned claims = f->inner ? 0 : HASHED_SAVED;
    for (const field *inner = f->inner; inner && is(inner->record, f->type); inner++) {
        claims |= testable_claims(inner);
    }
    for (size_t i = 0; i < COUNT_OF(unconfirmable); i++) {
        if (is(unconfirmable[i].record, f->record) && is(unconfirmable[i].name, f->name)) {
            claims &= ~unconfirmable[i].claims;
        }
    }
    return f->bits ? claims & f->mark : 0;
}

static void every_mark_is_true(void **state) {
    (void)state;
    prepare_fields();
    check_workshop();
    check_wave_and_scenes();
    check_wave_under_way();
    check_routine_numbers();
    check_bullets();
    check_trails();
    for (char **path = paths; *path; path++) {
        check_script(*path, 1);
        check_script(*path, SCRIPT_FRAMES);
    }
    unsigned confirmed = 0;
    unsigned unconfirmed = 0;
    for (const field *f = fields; *f->record; f++) {
        unsigned missing = testable_claims(f) & ~f->confirmed;
        confirmed += f->confirmed != 0;
        unconfirmed += missing != 0;
        if (missing) {
            print_error("%s.%s is marked as %s, but no change to it showed. Add it to that walk, "
                        "or give this test a world that uses it.\n",
                        f->record, f->name, missing & HASHED ? "hashed" : "saved");
        }
    }
    print_message("%u fields confirmed, %lu denials checked\n", confirmed, denials_checked);
    assert_int_equal(unconfirmed, 0);
    assert_true(confirmed > 0 && denials_checked > 0);
}

int main(int argc, char **argv) {
    (void)argc;
    paths = argv + 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_mark_is_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
