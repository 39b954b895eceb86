/* Reports the C++ exceptions that leave a task or a handler, and the closures that forbid a
 * restore. */
#include "guard.h"

#include "error.h"

#if !TK_BARE_METAL
void tk_private_set_runtime(tk_world *world, const tk_private_runtime *runtime) {
    world->cpp.runtime = runtime;
}

/* on_error may do anything, so it hears only once the catch block is over. */
void tk_private_note_exception(tk_world *world, const char *type, const char *what) {
    tk_format(world->cpp.exception, sizeof world->cpp.exception, "%s%s%s", type, what ? ": " : "",
              what ? what : "");
}

void tk_report_exception(tk_world *world, const char *role, const char *name) {
    tk_refuse(world, TK_E_EXCEPTION, role, name ? " " : "", name ? name : "", world->cpp.exception);
}

bool tk_require_rewindable(const tk_world *world, const char *call) {
    if (world->cpp.pinned) {
        const tk_closure *closure = TK_CONTAINER(tk_at(world, world->cpp.pinned), tk_closure, pin);
        tk_refuse(world, TK_E_PINNED, call, closure->role, closure->name,
                  closure->type->rewindable ? "is waiting with an exception in hand"
                                            : "is not rewindable; end it, or see tk::rewindable");
        return false;
    }
    return true;
}
#endif
