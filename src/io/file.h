/* Reading and replacing whole files. */
#ifndef TICKLET_IO_FILE_H
#define TICKLET_IO_FILE_H

#include "buffer.h"

/* Returns null, or the reason for the failure. Saves, replays and bytecode begin with 0x89. Any
 * other file may be endless, so reading stops once it has more than `most_text` bytes. */
const char *tk_read_whole_file(const char *path, tk_buffer *contents, size_t most_text);

/* Even after a kill or a power cut, the path holds either the old file or the new one. On POSIX
 * it keeps symbolic links, and the old file's mode and owner. A refusal names `call`. */
tk_status tk_replace_file(const tk_world *world, const char *path, const tk_buffer *contents,
                          const char *call);

#endif
