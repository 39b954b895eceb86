/* What differs when a task cannot unwind by throwing. */
#ifndef TESTS_CPP_NO_EXCEPTIONS_HPP
#define TESTS_CPP_NO_EXCEPTIONS_HPP

#include "check.hpp"

TEST(an_ended_task_runs_on_with_failing_waits) {
    tk::task task = world.spawn([](tk::self self) {
        probe own("a");
        CHECK(!self.wait(1s) && self.why() == TK_KILLED);
        CHECK(!self.next() && self.dismissed());
        CHECK(!self.race([held = probe("B")](tk::self) { note("never"); }));
        note("after");
    });
    steps(world, 1);
    world.kill(task);
    CHECK_STORY("~B after ~a");
}

TEST(a_task_that_will_not_leave_is_abandoned) {
    tk::task task = world.spawn("stubborn", [held = probe("A")](tk::self self) {
        for (;;) {
            (void)self.next();
        }
    });
    world.spawn("aborter", [held = probe("B")](tk::self self) { tk_abort(self, 1); });
    steps(world, 3);
    CHECK_REFUSAL("task aborter were not destroyed: tk_abort cannot unwind it");
    world.kill(task);
    CHECK_REFUSAL("task stubborn were not destroyed: it went on waiting");
    CHECK_STORY("~B ~A");
}

#endif
