/* Logs cycles and bytes on the Mega Drive, for `budgets` to judge. Each figure follows its name. */
#include <megadrive.h>

#include "script.h"

#define STEPS 64
#define EXTRA_TASKS 32
#define DRONES 8

static unsigned char memory[32768];

static void idler(tk_self *self, void *unused) {
    (void)unused;
    while (tk_next(self)) {
    }
}

static void never_called(tk_world *world, intptr_t unused) {
    (void)world;
    (void)unused;
    md_log("exit 1");
}

static void log_bytes(const char *name, size_t bytes) {
    md_log(name);
    md_log_number(bytes);
    md_log("");
}

static void count_steps(const char *name, tk_world *world) {
    tk_step(world);
    tk_step(world);
    for (int i = 0; i < STEPS; i++) {
        md_log(name);
        md_start_cycle_counter();
        tk_step(world);
        md_log_cycle_counter();
    }
}

static tk_world *create_world(void) {
    return tk_world_create(&(tk_world_def){.frame = md_frame_length(),
                                           .max_tasks = 1 + EXTRA_TASKS,
                                           .memory = memory,
                                           .memory_size = sizeof memory});
}

static void count_idle_steps(void) {
    tk_world *world = create_world();
    for (int i = 0; i < 8; i++) {
        tk_event_set_repeat(world, i, TK_JIFFIES(400 + 150 * i), TK_SEC(1), never_called, 0);
    }
    count_steps("idle_step", world);
}

static void count_tasks(void) {
    tk_world *world = create_world();
    tk_task first = TK_SPAWN(world, idler);
    log_bytes("stack_at_spawn", tk_task_stack_peak(world, first));
    count_steps("step_with_1_task", world);
    log_bytes("stack_in_next", tk_task_stack_peak(world, first));
    for (int i = 0; i < EXTRA_TASKS; i++) {
        TK_SPAWN(world, idler);
    }
    count_steps("step_with_33_tasks", world);
}

static void count_fibonacci(const char *name, tk_script *script, int32_t number) {
    tk_value argument = tk_long_value(number);
    md_log(name);
    md_start_cycle_counter();
    tk_script_call(script, "Fibonacci", &argument, 1, NULL);
    md_log_cycle_counter();
}

/* The names are those of four figures. */
static void count_script(const tk_native *native, const char *const *names) {
    static const tk_module *const modules[] = SCRIPT_MODULES;
    tk_world *world = tk_world_create(&(tk_world_def){.frame = md_frame_length(),
                                                      .max_tasks = 1 + DRONES,
                                                      .heap_size = 8192,
                                                      .stack_memory = TK_OFF,
                                                      .memory = memory,
                                                      .memory_size = sizeof memory});
    tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = bytecode_file.bytes,
                                                               .bytecode_size = bytecode_file.size,
                                                               .modules = modules,
                                                               .module_count = COUNT_OF(modules),
                                                               .stack_size = 512,
                                                               .native = native});
    tk_value start = tk_fixed_value(0);
    if (!script) {
        md_log("exit 1");
    }
    count_fibonacci(names[0], script, 1);
    count_fibonacci(names[1], script, 7);
    tk_script_spawn(script, "Drone", &start, 1);
    count_steps(names[2], world);
    for (int i = 0; i < DRONES; i++) {
        tk_script_spawn(script, "Drone", &start, 1);
    }
    count_steps(names[3], world);
}

/* Each task takes over the stack of the one before. Asking for a peak has the whole of it painted.
 */
static void count_spawns(const char *name, bool ask_for_peak) {
    tk_world *world = create_world();
    for (int i = 0; i < 9; i++) {
        md_log(i ? name : "first_spawn");
        md_start_cycle_counter();
        tk_task task = tk_spawn(world, &(tk_task_def){.fn = idler, .stack_size = 1024});
        md_log_cycle_counter();
        tk_step(world);
        if (ask_for_peak) {
            (void)tk_task_stack_peak(world, task);
        }
        tk_kill(world, task);
    }
}

static void count_pools(void) {
    tk_world_def def = {
        .max_scenes = 1, .max_interrupt_jobs = TK_OFF, .heap_size = TK_OFF, .stack_memory = TK_OFF};
    uint32_t *const pools[] = {&def.max_tasks,   &def.max_timers,   &def.max_jobs,
                               &def.max_signals, &def.max_entities, &def.max_groups,
                               &def.max_effects};
    const size_t pool_count = sizeof pools / sizeof *pools;
    for (size_t i = 0; i < pool_count; i++) {
        *pools[i] = TK_OFF;
    }
    size_t empty = tk_world_memory_size(&def);
    size_t reserved = 0;
    log_bytes("empty_world", empty);
    /* If an absent pool kept any room, its first four slots would cost less than the next four. */
    for (size_t i = 0; i < pool_count; i++) {
        *pools[i] = 4;
        size_t first_four = tk_world_memory_size(&def) - empty;
        *pools[i] = 8;
        size_t next_four = tk_world_memory_size(&def) - empty - first_four;
        *pools[i] = TK_OFF;
        reserved += next_four > first_four ? next_four - first_four : 0;
        if (pools[i] == &def.max_tasks) {
            log_bytes("task_bytes", next_four / 4);
        }
    }
    log_bytes("absent_pools", reserved);
}

int main(void) {
    MD_VDP_CONTROL = 0x8104; /* no interrupts */
    log_bytes("pal", md_is_pal());
    count_idle_steps();
    count_tasks();
    count_script(NULL, (const char *[]){"1_call", "41_calls", "1_drone", "9_drones"});
    count_script(
        &bytecode_file_bytes_native,
        (const char *[]){"1_native_call", "41_native_calls", "1_native_drone", "9_native_drones"});
    count_spawns("spawn", false);
    count_spawns("measured_spawn", true);
    count_pools();
    md_log("exit 0");
    return 0;
}
