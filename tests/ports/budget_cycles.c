/* Has the emulator count the cycles of many steps. Each count follows a line that names it. */
#include <megadrive.h>

#define STEPS 64
#define TASKS 32

static unsigned char memory[32768];

static void idler(tk_self *self, void *unused) {
    (void)unused;
    while (tk_next(self)) {
    }
}

static void never_called(tk_world *world, intptr_t unused) {
    (void)world;
    (void)unused;
    md_log("a timer fired");
}

static void count_steps(const char *name, tk_world *world) {
    tk_step(world);
    tk_step(world);
    md_log_text(name);
    md_log_text(" ");
    md_log_number(STEPS);
    md_log("");
    md_start_cycle_counter();
    for (int i = 0; i < STEPS; i++) {
        tk_step(world);
    }
    md_log_cycle_counter();
}

static tk_world *create_world(tk_duration frame) {
    return tk_world_create(&(tk_world_def){
        .frame = frame, .max_tasks = TASKS + 1, .memory = memory, .memory_size = sizeof memory});
}

static void count_idle_steps(const char *name, tk_duration frame) {
    tk_world *world = create_world(frame);
    for (int i = 0; i < 8; i++) {
        tk_event_set_repeat(world, i, TK_JIFFIES(400 + 150 * i), TK_SEC(1), never_called, 0);
    }
    count_steps(name, world);
}

int main(void) {
    MD_VDP_CONTROL = 0x8104; /* no interrupts */
    count_idle_steps("idle_ntsc", TK_NTSC);
    count_idle_steps("idle_pal", TK_PAL);

    tk_world *world = create_world(TK_NTSC);
    TK_SPAWN(world, idler);
    count_steps("one_task", world);
    for (int i = 0; i < TASKS; i++) {
        TK_SPAWN(world, idler);
    }
    count_steps("33_tasks", world);
    md_log("exit 0");
    return 0;
}
