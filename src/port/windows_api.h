/* <windows.h>, without the parts that Ticklet does not use. */
#ifndef TICKLET_PORT_WINDOWS_API_H
#define TICKLET_PORT_WINDOWS_API_H

#include "target.h"

#if TK_SYSTEM_WINDOWS
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#endif

#endif
