/* Reading and replacing whole files. */
#ifndef TICKLET_IO_FILE_H
#define TICKLET_IO_FILE_H

#include "buffer.h"

/* Returns null, or the reason for the failure. */
const char *tk_read_whole_file(const char *path, tk_buffer *contents);

/* Even after a kill or a power cut, the path holds either the old file or the new one. On POSIX
 * it keeps symbolic links, and the old file's mode and owner. A refusal names `call`. */
tk_status tk_replace_file(const tk_world *world, const char *path, const tk_buffer *contents,
                          const char *call);

#endif
