/* A signal wakes every task that is waiting on it. It is not remembered for tasks that wait
 * later. */
#ifndef TICKLET_SIGNAL_H
#define TICKLET_SIGNAL_H

#include "base.h"

TK_BEGIN_DECLS

/* Creates a signal, which outlives scenes and lasts until it is destroyed. */
TK_API tk_signal tk_signal_create(tk_world *world);

/* Creates a signal that is also destroyed when its owner ends. */
TK_API tk_signal tk_signal_create_owned(tk_world *world, tk_task owner);

/* Destroys the signal. Its waiters wake with TK_GONE. */
TK_API void tk_signal_destroy(tk_world *world, tk_signal signal);

TK_API bool tk_signal_alive(const tk_world *world, tk_signal signal);

/* Wakes the waiters, in the order in which they began to wait. They are queued, so none runs inside
 * this call. */
TK_API void tk_signal_emit(tk_world *world, tk_signal signal, intptr_t value);

/* Waits for the signal. `value` gets the emitted value, only when the result is true, and may be
 * null. */
TK_API bool tk_await(tk_self *self, tk_signal signal, intptr_t *value);

TK_END_DECLS

#endif
