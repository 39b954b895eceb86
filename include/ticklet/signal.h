/* Signals wake all who wait on them, and are not remembered. */
#ifndef TICKLET_SIGNAL_H
#define TICKLET_SIGNAL_H

#include "base.h"

TK_BEGIN_DECLS

/* It lasts until it is destroyed, whatever the scene. */
TK_API tk_signal tk_signal_create(tk_world *world);

/* One that is also destroyed when its owner ends. */
TK_API tk_signal tk_signal_create_owned(tk_world *world, tk_task owner);

/* Its waiters wake with TK_GONE. */
TK_API void tk_signal_destroy(tk_world *world, tk_signal signal);

TK_API bool tk_signal_alive(const tk_world *world, tk_signal signal);

/* Queues the waiters, in the order in which they began. None runs inside this call. */
TK_API void tk_signal_emit(tk_world *world, tk_signal signal, intptr_t value);

/* `value` may be null. It is written only when the result is true. */
TK_API bool tk_await(tk_self *self, tk_signal signal, intptr_t *value);

TK_END_DECLS

#endif
