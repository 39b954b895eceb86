/* Files by their UTF-8 paths. The library opens every file through these, because on Windows the C
 * library reads a path in the user's code page. Each sets errno when it fails. */
#ifndef TICKLET_PORT_FILES_H
#define TICKLET_PORT_FILES_H

#include "target.h"

#if !TK_BARE_METAL
#include <stdio.h>

#if TK_SYSTEM_WINDOWS
/* As fopen. The mode is "rb", "wb" or "wbx". */
FILE *tk_port_open(const char *path, const char *mode);
int tk_port_remove(const char *path);

/* As POSIX's rename, which replaces `to`. */
int tk_port_rename(const char *from, const char *to);
#else
#define tk_port_open(path, mode) fopen(path, mode)
#define tk_port_remove(path) remove(path)
#define tk_port_rename(from, to) rename(from, to)
#endif
#endif

#endif
