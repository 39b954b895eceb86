/* Refusals and their messages. */
#ifndef TICKLET_CORE_STATE_ERROR_H
#define TICKLET_CORE_STATE_ERROR_H

#include "core/base/format.h"
#include "error_messages.h"
#include "world_state.h"

/* Reports a refused call to on_error, and returns the status. on_error may do anything to the
 * world, such as kill the caller, so first put back whatever the refused call had changed. */
TK_COLD tk_status tk_refuse(const tk_world *world, tk_status status, const char *format, ...)
    TK_FORMAT(3, 4);

/* The same before a world exists. */
TK_COLD void tk_refuse_def(const tk_world_def *def, tk_status status, const char *format, ...)
    TK_FORMAT(3, 4);

/* Refuses, and returns false, inside a step or a handler. `call` names the public function. */
bool tk_require_idle(const tk_world *world, const char *call);

/* Refuses an invalid duration. `call` and `what` go into the message. */
bool tk_require_duration(const tk_world *world, tk_duration duration, const char *call,
                         const char *what);

#endif
