/* The scripts that write_programs has translated, and the modules that they use. */
#ifndef TESTS_NATIVE_PROGRAMS_H
#define TESTS_NATIVE_PROGRAMS_H

#include <ticklet/ticklet.h>

typedef struct program {
    const char *name;
    const char *args; /* its options for `ticklet run` */
    const unsigned char *bytecode;
    size_t size;
    const tk_native *native;
} program;

/* Each list ends with a null name. The second begins with a random script, and then corners.tks. */
extern const program plain_programs[], optimized_programs[];

/* Every built-in module, and bindings.c's. */
#define MODULE_COUNT 10
extern const tk_module *const all_modules[MODULE_COUNT];

/* Valid until the next call. */
const char *random_script(uint32_t seed);

#endif
