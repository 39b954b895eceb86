/* Deferred clean-up: handlers that run exactly once, last first, however their task ends. */
#ifndef TICKLET_DEFER_H
#define TICKLET_DEFER_H

#include "base.h"

TK_BEGIN_DECLS

/* Registers a handler to run when the task ends. It runs before any task that joined this one, and
 * cannot wait. After a kill or an abort, the handler can still read the task's locals. After a
 * return the locals are gone, but the task's args remain. */
TK_API tk_status tk_defer(tk_self *self, tk_handler *handler, intptr_t data);

/* Copies the bytes, and passes the copy's address as the handler's data. Returns the copy, which
 * the task may update, or null if refused. */
TK_API void *tk_defer_copy(tk_self *self, tk_handler *handler, const void *bytes, size_t size);

/* These find the latest deferral of this handler with this data, and run it now or cancel it. They
 * return false if there is none. */
TK_API bool tk_defer_run(tk_self *self, tk_handler *handler, intptr_t data);
TK_API bool tk_defer_cancel(tk_self *self, tk_handler *handler, intptr_t data);

TK_END_DECLS

#endif
