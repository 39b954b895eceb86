/* Whole files. */
#ifndef TICKLET_IO_FILE_H
#define TICKLET_IO_FILE_H

#include "buffer.h"

/* Gives null, or why it could not. */
const char *tk_read_whole_file(const char *path, tk_buffer *contents);

/* However it ends, even by a kill or a power cut, the path holds the old file or the new one. It
 * refuses in the name of `call`. */
tk_status tk_replace_file(const tk_world *world, const char *path, const tk_buffer *contents,
                          const char *call);

#endif
