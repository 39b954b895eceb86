/* Has a Windows console show UTF-8. ticklet.manifest does the same for arguments and paths. */
#include "cli.h"

#ifdef _WIN32
#include <stdlib.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static UINT code_page_before;

/* The console outlives the command. */
static void restore_code_page(void) {
    (void)fflush(stdout);
    (void)SetConsoleOutputCP(code_page_before);
}

void use_utf8_console(void) {
    code_page_before = GetConsoleOutputCP();
    if (code_page_before && SetConsoleOutputCP(CP_UTF8)) {
        (void)atexit(restore_code_page);
    }
}
#else
void use_utf8_console(void) {
}
#endif
