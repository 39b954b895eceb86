/* Where a program starts. */
#include <corecrt_startup.h>
#include <stdlib.h>

#include "runtime.h"

int main(int argc, char **argv);

void mainCRTStartup(void) {
    (void)_configure_narrow_argv(_crt_argv_unexpanded_arguments);
    (void)_initialize_narrow_environment();
    (void)_crt_atexit(run_exit_handlers);
    run_initializers();
    exit(main(__argc, __argv));
}
