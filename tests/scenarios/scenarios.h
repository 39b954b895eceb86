/* The conformance suite. Every port must print what traces.txt holds. */
#ifndef TICKLET_TESTS_SCENARIOS_H
#define TICKLET_TESTS_SCENARIOS_H

#include "harness.h"

#define EACH_SCENARIO(X)                                                                           \
    X(timers_at_three_frame_rates)                                                                 \
    X(timers_across_the_wrap)                                                                      \
    X(numbered_timers_and_jobs)                                                                    \
    X(durations_and_random_numbers)                                                                \
    X(tasks_in_turn)                                                                               \
    X(tasks_that_end)                                                                              \
    X(tasks_that_talk)                                                                             \
    X(tasks_that_are_refused)                                                                      \
    X(a_task_steps_another_world)                                                                  \
    X(groups_at_their_own_speeds)                                                                  \
    X(clocks_meddled_with_at_random)                                                               \
    X(scenes_pushed_and_changed)                                                                   \
    X(snapshot_and_restore)                                                                        \
    X(integer_arithmetic)                                                                          \
    X(copies_at_every_alignment)                                                                   \
    X(fixed_point)                                                                                 \
    X(entities_in_motion)                                                                          \
    X(entities_that_collide)                                                                       \
    X(entities_in_a_fight)                                                                         \
    X(entities_that_are_round)                                                                     \
    X(bullets_in_a_storm)                                                                          \
    X(an_actor_walks)                                                                              \
    X(a_story_is_translated)                                                                       \
    X(a_script_runs_and_rewinds)                                                                   \
    X(a_script_runs_at_any_alignment)                                                              \
    X(a_script_runs_as_native_code)

#define DECLARE_SCENARIO(name) void name(void);
EACH_SCENARIO(DECLARE_SCENARIO)

#endif
