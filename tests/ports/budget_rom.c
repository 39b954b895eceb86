/* A game that uses the clock, timers and tasks, and nothing else. */
#include <megadrive.h>

static unsigned char memory[16384];

static void beep(tk_world *world, intptr_t unused) {
    (void)unused;
    md_log_number(tk_now(world) + tk_clock(world));
}

static void blinker(tk_self *self, void *unused) {
    (void)unused;
    while (tk_next(self) && tk_wait(self, TK_MS(250))) {
    }
}

int main(void) {
    tk_world *world = tk_world_create(&(tk_world_def){
        .frame = md_frame_length(), .memory = memory, .memory_size = sizeof memory});
    tk_timer timer = tk_timer_start(world, &(tk_timer_def){.period = TK_HZ(7), .handler = beep});
    tk_task dismissed = TK_SPAWN(world, blinker);
    tk_task killed = TK_SPAWN(world, blinker);
    for (int i = 0; i < 60; i++) {
        tk_step(world);
    }
    tk_timer_cancel(world, timer);
    tk_dismiss(world, dismissed);
    tk_kill(world, killed);
    return 0;
}
