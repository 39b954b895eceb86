/* Arrays that cross to the host, and what maps and sorting do at the limits of work and memory. */
#include "support/cases.h"
#include "support/script.h"

static void reverse(tk_host_call *call) {
    for (size_t i = tk_arg_length(call, 0); i-- > 0;) {
        tk_return_item(call, tk_arg_item(call, 0, i));
    }
}

static void misuse(tk_host_call *call) {
    int32_t how = tk_arg_long(call, 1);
    tk_return_item(call, tk_long_value(1));
    if (how == 0) {
        (void)tk_arg_item(call, 0, 2);
    } else if (how == 1) {
        (void)tk_arg_length(call, 1);
    } else if (how == 2) {
        (void)tk_arg_long(call, 0);
    } else {
        tk_return_item(call, tk_string_value("x"));
    }
}

static void begin_roll(tk_host_call *call, uint32_t *state) {
    state[0] = (uint32_t)tk_arg_length(call, 0);
}

static void resume_roll(tk_host_call *call, uint32_t *state) {
    tk_return_item(call, tk_long_value((int32_t)state[0]));
    if (!tk_host_woken(call)) {
        tk_host_next(call);
    }
}

static const tk_host_wait rolling = {begin_roll, resume_roll, NULL};

static const tk_binding bindings[] = {
    TK_BIND_FUNCTION("Reverse(items as long()) as long()", reverse),
    TK_BIND_FUNCTION("Reverse(items as fixed()) as fixed()", reverse),
    TK_BIND_FUNCTION("Reverse(items as string()) as string()", reverse),
    TK_BIND_FUNCTION("Reverse(items as duration()) as duration()", reverse),
    TK_BIND_FUNCTION("Reverse(items as task()) as task()", reverse),
    TK_BIND_FUNCTION("Misuse(items as long(), how as long) as long()", misuse),
    TK_BIND_WAIT("Roll(dice as bool()) as long()", &rolling)};
static const tk_module module = TK_MODULE(bindings);

static void log_fault(UNUSED tk_world *world, const tk_fault *fault) {
    log_word("[%s]", fault->message);
}

static void run_main(tk_world *world, const char *body, uint32_t max_instructions) {
    static char source[2048];
    static tk_bytecode bytecode; /* it must outlast the world */
    (void)snprintf(source, sizeof source, "%s\n", body);
    for (char *at = source; (at = strchr(at, ';')) != NULL;) {
        *at = '\n';
    }
    tk_script_def def = def_with_modules(&module);
    tk_bytecode_free(bytecode);
    bytecode = compile_source(source, &module);
    def.bytecode = bytecode.bytes;
    def.bytecode_size = bytecode.size;
    def.on_fault = log_fault;
    def.max_instructions = max_instructions;
    tk_script_spawn(tk_script_load(world, &def), "Main", NULL, 0);
    run_steps(world, 3);
}

#define MAIN(body) "SUB WAIT Main;" body ";END SUB;"

TEST(arrays_go_to_the_host_and_come_back) {
    run_main(
        world,
        MAIN("dim n = Reverse([1, 2, 3]), none_yet() as string;n.Append 0;"
             "print n(0), n(2), n.Length, Reverse([0.5, 1])(1), Reverse(none_yet).Length;"
             "print Reverse([\"a\" & Now, \"\", \"c\"])(2), JiffiesIn(Reverse([1 sec, 2 sec])(0));"
             "print Reverse([ThisTask, none])(1) = ThisTask;Reverse n;start Roll([true]);"
             "n = wait Roll([true, false]);print n(0), n.Length"),
        0);
    assert_log("3 1 4 0.5 0 a0 600 true 2 1");
}

TEST(a_misused_array_fails_the_call) {
    run_main(world,
             "SUB Try(how as long);print Misuse([1, 2], how).Length;END SUB;" MAIN(
                 "for how = 0 to 3;start Try how;next"),
             0);
    assert_log("[the host asked for item 2, but they count from 0 and the array has 2] "
               "[the host asked for argument 1 as an array, but it is a long] "
               "[the host asked for argument 0 as a long, but it is an array of long] "
               "[the host returned an array of string, but its binding declares an array of long]");
}

static void never_runs(UNUSED tk_self *self, UNUSED tk_host_call *call) {
    fail();
}

TEST(the_loader_tells_arrays_from_single_values_and_refuses_them_to_tasks) {
    static const tk_binding others[] = {TK_BIND_FUNCTION("Total(n as long) as long", reverse),
                                        TK_BIND_TASK("Show(n as long())", never_runs)};
    static const tk_module other = TK_MODULE(others);
    const char *const cases[][2] = {
        {"declare function Total(n as long()) as long\nSUB Main\nprint Total([1])\nEND SUB",
         "not bound"},
        {"declare function Total(n as long) as long()\nSUB Main\nTotal 1\nEND SUB", "not bound"},
        {"declare sub wait Show(n as long())\nSUB WAIT Main\nwait Show([1])\nEND SUB",
         "TK_BIND_TASK"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tk_bytecode bytecode = compile_source(cases[i][0], NULL);
        assert_null(load_bytecode(world, bytecode, &other));
        assert_refused(TK_ERR_FORMAT, cases[i][1]);
        tk_bytecode_free(bytecode);
    }
}

/* Anything that took time in proportion to the map's size would be far over the limit. */
TEST_IN(a_big_map_takes_constant_work_for_each_change, .heap_size = 8 << 20) {
    run_main(world,
             MAIN("dim m as map(long, long), sum as long;"
                  "for i = 1 to 20000;m(i * 65536) = i;next;"
                  "for i = 1 to 20000;m.Remove 7;m(7) = i;next;"
                  "while m.Length > 0;for each k in m;sum = sum + m(k);m.Remove k;exit;next;wend;"
                  "print sum"),
             3000000);
    assert_log("200030000");
}

TEST_IN(sorting_takes_n_log_n_work_and_is_stopped_at_the_limit, .heap_size = 8 << 20) {
    run_main(world,
             MAIN("dim a(16383) as long;for i = 0 to UBound(a);a(i) = i * 7919 mod 16384;next;"
                  "a.Sort;print a(9), a(16383);a.SortDescending;print a(0)"),
             600000);
    assert_log("9 16383 [this loop never waits: it ran 600000 instructions (max_instructions); "
               "add a delay]");
}

TEST_IN(a_map_that_fills_the_heap_keeps_its_entries, .heap_size = 96 << 10) {
    run_main(world,
             "dim m as map(string, long()), added as long;"
             "SUB Fill;while true;m(\"k\" & added) = [added];added = added + 1;wend;END SUB;"
             "SUB WAIT Main;dim key as string, n as long;start Fill;delay(1);"
             "m.Remove \"k0\";m.Remove \"k1\";m.Remove \"k2\";"
             "print added > 100 and m(\"k99\", 0) = 99 and m.Length >= added - 3;END SUB",
             0);
    assert_log("[out of memory; raise heap_size] true");
}
