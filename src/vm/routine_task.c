/* Tasks whose def names a routine by its number, as the members of a script's wave do. Such a def
 * is plain data, and outlasts a patch. */
#include "routine_number.h"
#include "script_task.h"

static const char numbered_task_name[] = "a member of a wave";

static size_t measure_numbered_task(const tk_world *world, const void *number, size_t args_size) {
    (void)args_size;
    uint32_t routine = 0;
    const tk_script *script = tk_script_of_number(world, (intptr_t)number, &routine);
    if (routine == TK_NO_ROUTINE) {
        tk_refuse(world, TK_E_ROUTINE_GONE, numbered_task_name);
        return 0;
    }
    return tk_def_of_routine(script, routine, NULL).args_size;
}

static void start_numbered_task(tk_self *self, void *state) {
    uint32_t routine = 0;
    const tk_script *script = tk_script_of_number(self->world, self->value, &routine);
    (void)tk_init_root_frame(script, state, routine);
    tk_record_of(self)->stackless = &tk_script_task_type;
}

static const tk_stackless_type numbered_task_type = {.measure = measure_numbered_task,
                                                     .start = start_numbered_task};

tk_task_def tk_def_of_routine_number(intptr_t number) {
    return (tk_task_def){.private_stackless = &numbered_task_type,
                         .name = numbered_task_name,
                         .pointer = (void *)number};
}

intptr_t tk_routine_number_in_def(const tk_task_def *def) {
    return def->private_stackless == &numbered_task_type ? (intptr_t)def->pointer : 0;
}
