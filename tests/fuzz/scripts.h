/* What the targets for the compiler, bytecode, saves and patches share. */
#ifndef TESTS_FUZZ_SCRIPTS_H
#define TESTS_FUZZ_SCRIPTS_H

#include "seeds.h"

/* Every built-in module. */
#define FUZZ_MODULE_COUNT 10
extern const tk_module *const fuzz_modules[FUZZ_MODULE_COUNT];

/* With those modules. Any include gives the same small file. */
tk_bytecode fuzz_compile(const uint8_t *source, size_t size);

/* A copy from malloc, with the size and the checksum in its header put right. */
uint8_t *fuzz_sealed_bytecode(const uint8_t *data, size_t size);

/* Either version of the script in game.c, and a def with small limits. */
tk_bytecode fuzz_game(bool edited);
tk_script_def fuzz_script_def(tk_bytecode bytecode);

/* Runs Main for a few steps, rewinds and runs them again. False if the verifier refused it. */
bool fuzz_run_bytecode(const uint8_t *bytes, size_t size);

/* Visits the source of each of the project's test scripts. */
void fuzz_each_test_script(void (*visit)(const uint8_t *source, size_t size));

#endif
