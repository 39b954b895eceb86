/* Runs every scenario. */
#include "scenarios.h"

#define AS_CASE(name) {#name, name},

int main(void) {
    static const test_case cases[] = {EACH_SCENARIO(AS_CASE)};
    run_cases(cases, COUNT_OF(cases));
}
