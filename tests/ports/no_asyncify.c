/* Runs a task in a WebAssembly program that cannot unwind, which must end with a message. */
#include <ticklet/ticklet.h>

static void waiter(tk_self *self, void *unused) {
    (void)unused;
    tk_next(self);
}

int main(void) {
    tk_world *world = tk_world_create(&(tk_world_def){.max_tasks = 1});
    TK_SPAWN(world, waiter);
    return (int)tk_step(world);
}
