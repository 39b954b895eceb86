/* What no program can reach in a test's time, or on a sound machine. The linker routes two of the
 * port's functions through here, so that they can fail. */
#include "core/state/world_state.h"
#include "support/cases.h"

static bool guards_refused, shadow_stack_on;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
bool __real_tk_port_guard(void *base, size_t size);
bool __wrap_tk_port_guard(void *base, size_t size);
bool __wrap_tk_port_shadow_stack_active(void);

bool __wrap_tk_port_guard(void *base, size_t size) {
    return !guards_refused && __real_tk_port_guard(base, size);
}

bool __wrap_tk_port_shadow_stack_active(void) {
    return shadow_stack_on;
}
/* NOLINTEND(bugprone-reserved-identifier) */

TEST(a_spawn_is_refused_when_its_guard_is) {
    guards_refused = true;
    assert_harmless_refusal(TK_IS_NONE(TK_SPAWN(world, ticker, "")), TK_ERR_CAPACITY,
                            "cannot spawn ticker: the system refused a guard page");
    guards_refused = false;
    TK_SPAWN(world, ticker, "tick");
    run_steps(world, 2);
    assert_log("tick");
}

TEST(a_world_is_refused_under_a_shadow_stack) {
    shadow_stack_on = true;
    tk_world *refused = tk_world_create(&(tk_world_def){.on_error = record_refusal});
    shadow_stack_on = false;
    assert_null(refused);
    assert_refused(TK_ERR_STATE, "tasks cannot run while a CET shadow stack is on");
}

/* Makes a free slot's next generation its last. */
static void wear_out(tk_world *world, const tk_pool *pool, uint32_t slot) {
    ((tk_record *)tk_pool_at(world, pool, (tk_ref)slot))->generation = UINT32_MAX - 1;
}

TEST_IN(a_task_slot_retires_with_its_last_generation, .max_tasks = 2) {
    tk_task first = TK_SPAWN(world, ticker, "first");
    tk_kill(world, first);
    wear_out(world, TK_TASKS(world), first.slot);
    tk_task last = TK_SPAWN(world, ticker, "last");
    assert_int_equal(last.generation, UINT32_MAX);
    tk_kill(world, last);
    assert_int_not_equal(TK_SPAWN(world, ticker, "heir").slot, first.slot);
    assert_false(tk_task_alive(world, first) || tk_task_alive(world, last));
    assert_harmless_refusal(TK_IS_NONE(TK_SPAWN(world, ticker, "")), TK_ERR_CAPACITY, "max_tasks");
    run_steps(world, 2);
    assert_log("heir");
}

TEST(a_timer_slot_retires_with_its_last_generation) {
    tk_timer first = START(SAYING("first"));
    tk_timer_cancel(world, first);
    wear_out(world, TK_TIMERS(world), first.slot);
    START(SAYING("last"));
    run_steps(world, 1);
    START(SAYING("heir"));
    assert_false(tk_timer_cancel(world, first) || tk_timer_cancel(world, (tk_timer){0}));
    run_steps(world, 1);
    assert_log("last@0 heir@5");
}

TEST(nothing_notices_a_groups_clock_or_the_count_of_armings_wrapping) {
    tk_group other = tk_group_create(world, NULL);
    ((tk_group_record *)tk_at(world, tk_top_scene(world)->group))->now = UINT32_MAX - 99;
    world->live.armings = UINT32_MAX - 1;
    START(.delay = TK_JIFFIES(100), SAYING("a"));
    START(.delay = TK_JIFFIES(100), .group = other, SAYING("b"));
    START(.delay = TK_JIFFIES(100), SAYING("c"));
    START(.delay = TK_JIFFIES(99), .period = TK_JIFFIES(5000), SAYING("d"));
    START(.delay = TK_JIFFIES(TK_MAX_JIFFIES), SAYING("far"));
    run_steps(world, 1100);
    assert_log("d@99 a@100 b@100 c@100 d@5099");
}
