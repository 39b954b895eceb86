/* Fails on purpose, after a switch. Some emulators exit with 0 whatever happens, so each port has
 * to show that a failure gets through. */
#include "harness.h"

static void expect_too_much(tk_self *self, void *unused) {
    (void)unused;
    tk_wait(self, TK_JIFFIES(3));
    CHECK(tk_now(tk_world_of(self)) == 4);
}

static void a_wrong_expectation(void) {
    tk_world *world = open_world((tk_world_def){0});
    TK_SPAWN(world, expect_too_much);
    run_steps(world, 1);
}

int main(void) {
    run_cases(&(test_case){"a_wrong_expectation", a_wrong_expectation}, 1);
}
