/* A growable buffer of bytes, from malloc. A zeroed one is empty. */
#ifndef TICKLET_IO_BUFFER_H
#define TICKLET_IO_BUFFER_H

#include "io_messages.h"
#include "save/container.h"

typedef tk_writer tk_buffer;

/* Makes room for `more` bytes. False if there is no memory, and then nothing has changed. */
bool tk_buffer_reserve(tk_buffer *buffer, size_t more);

bool tk_buffer_append(tk_buffer *buffer, const void *bytes, size_t size);
void tk_buffer_free(tk_buffer *buffer);

/* Replaces the contents with a snapshot of the world. A refusal names `call`. */
tk_status tk_buffer_snapshot(tk_buffer *buffer, tk_world *world, const char *call);

/* For a buffer that holds an array. */
#define TK_ITEMS(type, buffer) ((type *)(void *)(buffer).bytes)
#define TK_ITEM_COUNT(type, buffer) ((buffer).size / sizeof(type))

#endif
