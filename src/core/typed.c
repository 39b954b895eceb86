/* What the typed-task macros call. */
#include <ticklet/ticklet.h>

tk_task tk_private_spawn(tk_world *world, tk_task_fn *fn, const char *name, const void *args,
                         size_t args_size) {
    return tk_spawn(world,
                    &(tk_task_def){.fn = fn, .name = name, .args = args, .args_size = args_size});
}

tk_task tk_private_spawn_child(tk_self *self, tk_task_fn *fn, const char *name, const void *args,
                               size_t args_size) {
    tk_task_def def = {
        .fn = fn, .name = name, .args = args, .args_size = args_size, .parent = tk_task_of(self)};
    return tk_spawn(tk_world_of(self), &def);
}

bool tk_private_call(tk_self *self, tk_task_fn *fn, const char *name, const void *args,
                     size_t args_size) {
    return tk_call(self,
                   &(tk_task_def){.fn = fn, .name = name, .args = args, .args_size = args_size});
}
