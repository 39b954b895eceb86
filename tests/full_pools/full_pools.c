/* Makes every public call with each pool, the heap and the stacks full or nearly full. A call that
 * is refused must leave the world as if it had not been made. A checked build also validates the
 * world after each. */
#include <ctype.h>
#include <stdlib.h>

#include "calls.h"
#include "support/cases.h"
#include "support/script.h"

#define STACK_SIZE 16384
#define MOST_SPARE_HEAP 1600

static struct {
    tk_task task;
    tk_timer timer;
    tk_signal signal;
    tk_group group;
    tk_entity entity, other;
    tk_actor actor;
    tk_script *script;
    intptr_t routine;
    void *block;
    int32_t number;
} it;

static unsigned refusals;

static void count_refusal(UNUSED tk_world *world, tk_status status, UNUSED const char *message) {
    refusals += status == TK_ERR_CAPACITY;
}

HANDLER(nothing) {
}

TASK(idle) {
    tk_wait(self, TK_SEC(999));
}

static bool never(UNUSED tk_world *world, UNUSED void *data) {
    return false;
}

static const tk_spot spot = {80, 40};
static const tk_vec vec = {TK_FIXED_ONE, TK_FIXED_ONE};
static const tk_box box = {0, 0, 90, 90};
static const tk_path path = {.points = &vec, .count = 1, .speed = TK_FIXED_ONE};
static const tk_tween_def tween = {.duration = {300, 1}};
static const tk_animation vanishing = {.count = 9, .rate = {300, 1}, .play = TK_PLAY_VANISH};
static const tk_entity_def thing = {.size = {8, 8}, .lifetime = {300, 1}, .animation = &vanishing};
static const tk_scene_def scene = {.name = "menu", .main = idle};
static const tk_task_def members[] = {
    {.fn = idle, .time_limit = {300, 1}}, {.fn = idle}, {.fn = idle, .time_limit = {300, 1}}};
static const tk_save_name names[] = {TK_SAVE_TASK(idle, 0, NULL)};
static const tk_save_def saving = {.names = names, .name_count = 1};
static tk_script_def script_def, patched_def;
static struct {
    char bytes[4096];
    size_t size;
} save;

typedef struct call {
    const char *name;
    void (*make)(tk_self *self, tk_world *world);
    bool between_steps;
} call;

#define DEFINE(prefix, name, arguments)                                                            \
    static void prefix##name(UNUSED tk_self *self, UNUSED tk_world *world) {                       \
        (void)name arguments;                                                                      \
    }
#define DEFINE_IN_TASK(name, arguments) DEFINE(in_task_, name, arguments)
#define DEFINE_BETWEEN(name, arguments) DEFINE(between_, name, arguments)
#define LIST_IN_TASK(name, arguments) {#name, in_task_##name, false},
#define LIST_BETWEEN(name, arguments) {#name, between_##name, true},

CALLS_IN_A_TASK(DEFINE_IN_TASK)
CALLS_BETWEEN_STEPS(DEFINE_BETWEEN)
static const call calls[] = {CALLS_IN_A_TASK(LIST_IN_TASK) CALLS_BETWEEN_STEPS(LIST_BETWEEN)};

static const call *chosen;

TASK(caller) {
    tk_wait(self, TK_JIFFIES(7));
    if (chosen && !chosen->between_steps) {
        chosen->make(self, world);
    }
    tk_wait(self, TK_SEC(999));
}

static void keep_routine(tk_host_call *host_call) {
    it.routine = tk_arg_routine(host_call, 0);
}

static const tk_binding bindings[] = {TK_BIND_FUNCTION("Keep(it as routine)", keep_routine)};
static const tk_module module = TK_MODULE(bindings);

/* Starts the things that a call may replace, and that a refusal must leave running. */
static void furnish(tk_world *world) {
    it.entity = tk_entity_create(world, &thing);
    it.other = tk_entity_create(world, &thing);
    tk_tween_start(world, it.entity, &tween);
    tk_beat_start(world, TK_SEC(2), 3);
    tk_bullet_type_define(world, &(tk_bullet_type_def){.name = "old"});
    tk_bullets_fire(world, &(tk_volley_def){.type = 1, .count = 3});
    tk_walkbox_set(world, 1, 0, 0, 50, 50);
    tk_walkbox_set(world, 2, 50, 0, 90, 50);
    it.actor = tk_actor_create(world, &(tk_actor_def){.name = "Bo"});
    tk_actor_create(world, &(tk_actor_def){.name = "Cy"}); /* fills the table of actors */
    tk_actor_start_line(world, it.actor, "Hm");
    tk_actor_start_walk(world, it.actor, (tk_goal){.spot = {40, 40}});
    it.script = tk_script_load(world, &script_def);
    assert_int_equal(tk_script_call(it.script, "Share", NULL, 0, NULL), TK_OK);
    tk_script_spawn(it.script, "Nap", NULL, 0);
}

static tk_world *make_world(bool furnished, size_t stack_memory) {
    tk_world *world = open_world(&(tk_world_def){.max_tasks = 12,
                                                 .max_timers = 4,
                                                 .max_jobs = 4,
                                                 .max_signals = 4,
                                                 .max_groups = 2,
                                                 .max_entities = 4,
                                                 .max_bullets = 4,
                                                 .max_effects = 2,
                                                 .max_scenes = 3,
                                                 .heap_size = 16384,
                                                 .packed_stacks = true,
                                                 .stack_size = STACK_SIZE,
                                                 .stack_memory = stack_memory,
                                                 .on_error = count_refusal});
    memset(&it, 0, sizeof it);
    it.task = SPAWN(.fn = idle);
    it.timer = START(.delay = TK_SEC(9), .handler = nothing);
    it.signal = tk_signal_create(world);
    it.group = tk_group_create(world, NULL);
    it.block = tk_alloc(world, 8);
    if (furnished) {
        furnish(world);
    }
    SPAWN(.fn = caller);
    run_steps(world, 1);
    return world;
}

/* Returns the fingerprint that the call leads to. */
static uint32_t try_call(tk_world *world, saved_world start, const call *tried) {
    assert_int_equal(tk_restore(world, start.bytes, start.size), TK_OK);
    chosen = tried;
    refusals = 0;
    if (tried && tried->between_steps) {
        tried->make(NULL, world);
    }
    run_steps(world, 1);
    return fingerprint(world);
}

/* Destroys the world. Fails unless something is refused, or `may_all_fit`. */
static void try_every_call(tk_world *world, const char *full, bool may_all_fit) {
    saved_world start = save_world(world);
    uint32_t untouched = try_call(world, start, NULL);
    unsigned refused = 0;
    unsigned faults = 0;
    for (const call *tried = calls; tried < calls + COUNT_OF(calls); tried++) {
        bool needs_script = strstr(tried->name, "script_") && !strstr(tried->name, "script_load");
        if (needs_script && !it.script) {
            continue;
        }
        /* A wave waits, and reports each member that it cannot spawn. */
        bool changed = try_call(world, start, tried) != untouched;
        if (refusals && changed && strcmp(tried->name, "tk_wave") != 0) {
            print_error("%s is refused for %s, but changes the world\n", tried->name, full);
            faults++;
        }
        refused += refusals;
    }
    free(start.bytes);
    close_world(world);
    assert_int_equal(faults, 0);
    assert_true(refused || may_all_fit);
}

#define UNTIL_REFUSED(expression)                                                                  \
    for (refusals = 0; !refusals;) {                                                               \
        (void)(expression);                                                                        \
    }

static void ignore_note(UNUSED tk_world *world, UNUSED const tk_patch_note *note) {
}

static void prepare(void) {
    if (script_def.bytecode) {
        return;
    }
    static tk_bytecode bytecode, patched;
    bytecode = compile_source("dim n as long\n"
                              "SUB WAIT Nap()\n delay 9 sec\nEND SUB\n"
                              "SUB Count()\n n = n + 1\nEND SUB\n"
                              "SUB Share()\n Keep(Nap)\nEND SUB\n",
                              &module);
    script_def = def_with_modules(&module);
    script_def.stack_size = 256;
    script_def.bytecode = bytecode.bytes;
    script_def.bytecode_size = bytecode.size;
    patched = compile_source("dim n as fixed, list(9) as string\n"
                             "SUB Count()\n n = n + 2\nEND SUB\n"
                             "SUB WAIT Nap()\n dim more(3) as long\n delay 9 sec\nEND SUB\n",
                             &module);
    patched_def = script_def;
    patched_def.on_patch = ignore_note;
    patched_def.bytecode = patched.bytes;
    patched_def.bytecode_size = patched.size;
    tk_world *world = open_world(NULL);
    for (int i = 0; i < 5; i++) {
        SPAWN(.fn = idle);
    }
    assert_int_equal(tk_save(world, &saving, save.bytes, sizeof save.bytes, &save.size), TK_OK);
    close_world(world);
}

TEST(with_no_room_for_tasks) {
    prepare();
    for (int spare = 0; spare < 2; spare++) {
        for (size_t stacks = 0; stacks <= 4; stacks += 4) {
            tk_world *full = make_world(true, stacks * (STACK_SIZE + 64));
            tk_task first = tk_spawn(full, &members[1]);
            UNTIL_REFUSED(tk_spawn(full, &members[1]));
            tk_kill(full, spare ? first : (tk_task){0});
            try_every_call(full, stacks ? "stack_memory" : "max_tasks", false);
        }
    }
}

static void fill_pool(tk_world *world, int pool) {
    UNTIL_REFUSED(pool == 0   ? in_task_tk_timer_start(NULL, world)
                  : pool == 1 ? in_task_tk_signal_create(NULL, world)
                  : pool == 2 ? in_task_tk_group_create(NULL, world)
                  : pool == 3 ? in_task_tk_entity_create(NULL, world)
                              : in_task_tk_effect_emit(NULL, world));
}

/* Jobs of a paused group stay in their pool. */
HANDLER(fill_jobs) {
    tk_group_pause(world, it.group);
    UNTIL_REFUSED(tk_post(world, 0, nothing, 0));
}

TEST(with_each_other_pool_full) {
    static const char *const pools[] = {"max_timers", "max_signals", "max_groups", "max_entities",
                                        "max_effects"};
    prepare();
    for (int pool = 0; pool < (int)COUNT_OF(pools); pool++) {
        tk_world *full = make_world(true, 0);
        fill_pool(full, pool);
        try_every_call(full, pools[pool], false);
    }
    tk_world *full = make_world(true, 0);
    tk_timer_start(full, &(tk_timer_def){.handler = fill_jobs, .group = it.group});
    chosen = NULL;
    tk_step(full);
    tk_spawn(full, &(tk_task_def){.fn = caller});
    tk_step(full);
    try_every_call(full, "max_jobs", false);
}

/* Each amount of spare room makes another of a call's allocations the one that fails. */
TEST(with_the_heap_nearly_full) {
    prepare();
    for (int furnished = 0; furnished < 2; furnished++) {
        for (size_t spare = 0; spare <= MOST_SPARE_HEAP; spare += 16) {
            tk_world *full = make_world(furnished, 0);
            void *kept = spare ? tk_alloc(full, spare) : NULL;
            UNTIL_REFUSED(tk_alloc(full, 1));
            tk_free(full, kept);
            try_every_call(full, "heap_size", spare > 0);
        }
    }
}

static bool is_listed(const char *name) {
    char word[96];
    (void)snprintf(word, sizeof word, " %.80s ", name);
    bool listed = strstr(OTHER_CALLS, word) || strncmp(name, "tk_private_", 11) == 0;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        listed |= strcmp(calls[i].name, name) == 0;
    }
    return listed;
}

static bool takes_mutable(const char *parameters, const char *type) {
    const char *at = strstr(parameters, type);
    return at && (at - parameters < 6 || strncmp(at - 6, "const ", 6) != 0);
}

/* Returns how many of the header's functions can change a world. */
static unsigned check_header(const char *header, unsigned *unlisted) {
    static char text[1 << 16];
    FILE *file = fopen(header, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    unsigned count = 0;
    for (char *at = text; (at = strstr(at, "\nTK_API ")) != NULL;) {
        char *end = strchr(at, ';');
        *end = '\0';
        char *open = strchr(at, '(');
        at = end + 1;
        if (open && (takes_mutable(open, "tk_world *") || takes_mutable(open, "tk_self *") ||
                     takes_mutable(open, "tk_script *"))) {
            char *name = open;
            for (*open = '\0'; isalnum((unsigned char)name[-1]) || name[-1] == '_';) {
                name--;
            }
            count++;
            if (!is_listed(name)) {
                print_error("add %s to tests/full_pools/calls.h\n", name);
                ++*unlisted;
            }
        }
    }
    return count;
}

TEST(every_call_that_can_change_a_world_is_listed) {
    static const char *const headers[] = {PUBLIC_HEADERS};
    unsigned count = 0;
    unsigned unlisted = 0;
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        count += check_header(headers[i], &unlisted);
    }
    assert_int_equal(unlisted, 0);
    assert_true(count >= COUNT_OF(calls));
}
