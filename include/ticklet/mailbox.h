/* Mailboxes. Unlike a signal, a message goes to one task and is kept until it is read. */
#ifndef TICKLET_MAILBOX_H
#define TICKLET_MAILBOX_H

#include "base.h"

TK_BEGIN_DECLS

/* Sends a message to a task. Returns false if the task has ended or its mailbox is full. A full
 * mailbox is also reported to on_error. */
TK_API bool tk_send(tk_world *world, tk_task task, intptr_t message);

/* Waits for the oldest message. It is taken only when the result is true. `message` may be null. */
TK_API bool tk_receive(tk_self *self, intptr_t *message);

/* Takes the oldest message if there is one. It never waits or yields. */
TK_API bool tk_try_receive(tk_self *self, intptr_t *message);

TK_END_DECLS

#endif
