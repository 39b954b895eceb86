/* What the start of a program and of a DLL share. */
#ifndef TICKLET_TESTS_MSVC_RUNTIME_H
#define TICKLET_TESTS_MSVC_RUNTIME_H

void run_initializers(void);
void run_exit_handlers(void);

#endif
