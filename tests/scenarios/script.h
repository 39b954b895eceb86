/* The scenarios' script, which tests/ports/files/write.c compiles. */
#ifndef TICKLET_TESTS_SCRIPT_H
#define TICKLET_TESTS_SCRIPT_H

#include "harness.h"

#define SCRIPT_MODULES                                                                             \
    {                                                                                              \
        &tk_core_module, &tk_timer_module, &tk_string_module, &tk_entity_module, &tk_stage_module, \
            &tk_math_module                                                                        \
    }

/* A file from the machine that runs the tests, and the hash that its world had at the end. */
typedef struct native_file {
    const unsigned char *bytes;
    size_t size;
    uint32_t last_hash;
    const tk_native *as_c; /* for bytecode that is to run as native code */
} native_file;

extern const native_file bytecode_file;
extern const tk_native bytecode_file_bytes_native;

/* What it prints is traced. */
tk_script *load_script(tk_world *world, native_file bytecode);

#endif
