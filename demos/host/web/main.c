/* The entry point in a browser: runs the demo's main, and gives the page its exit status. */
#include <emscripten/emscripten.h>

#include "main.h"
#undef main

/* clang-format off */
EM_JS(void, page_report_exit, (int status), { /* NOLINT(bugprone-reserved-identifier) */
    Module['onExit'](status);
})
/* clang-format on */

/* Once main has waited for a frame, Emscripten loses what it returns, and never exits. */
int main(int argc, char **argv) {
    int status = host_demo_main(argc, argv);
    page_report_exit(status);
    return status;
}
