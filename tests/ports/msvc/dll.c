/* Where a DLL starts and ends. */
#include <windows.h>

#include "runtime.h"

BOOL WINAPI _DllMainCRTStartup(HINSTANCE module, DWORD reason, void *reserved) {
    (void)module;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        run_initializers();
    } else if (reason == DLL_PROCESS_DETACH) {
        run_exit_handlers();
    }
    return TRUE;
}
