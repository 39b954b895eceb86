/* Stacks: their room, their overflow, and the faults that are not theirs. */
#define _DEFAULT_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "support/cases.h"
#include "support/child.h"

/* ASan would stop some of these faults before the library could. */
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined"), noinline))

UNSANITIZED static void use_stack(size_t bytes) {
    volatile char *room = __builtin_alloca(bytes);
    for (size_t i = bytes; i > 0; i--) {
        room[i - 1] = 1;
    }
}

/* Only the array's far end is touched, which lies beyond the guard, in the neighbour's stack. */
UNSANITIZED static void glutton(UNUSED tk_self *self, UNUSED void *args) {
    volatile char array[100 * 1024];
    volatile size_t far_end = 0; /* or clang keeps only the one byte */
    array[far_end] = 1;
    fputs("the guard was jumped", stderr);
    _exit(array[far_end]);
}

static void overflow_in(tk_world *world) {
    TK_SPAWN(world, ticker, "neighbour");
    TK_SPAWN(world, glutton);
    tk_step(world);
}

static void overflow(void) {
    overflow_in(tk_world_create(NULL));
}

static void overflow_in_host_memory(void) {
    tk_world_def def = {.max_tasks = 2};
    def.memory_size = tk_world_memory_size(&def);
    char *block = malloc(def.memory_size + 1);
    def.memory = block + 1;
    overflow_in(tk_world_create(&def));
}

static void *overflow_there(void *world) {
    overflow_in(world);
    return NULL;
}

static void overflow_on_another_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, overflow_there, tk_world_create(NULL));
    pthread_join(thread, NULL);
}

TEST(a_large_array_cannot_jump_the_guard) {
    static const char text[] = "task glutton overflowed its stack of 65536 bytes; raise stack_size";
    assert_child_ends(overflow, -SIGABRT, text);
    assert_child_ends(overflow_in_host_memory, -SIGABRT, text);
    assert_child_ends(overflow_on_another_thread, -SIGABRT, text);
}

TASK(creeper) {
    for (size_t bytes = 16;; bytes += 16) {
        use_stack(bytes);
        tk_next(self);
    }
}

static void creep(bool packed) {
    tk_world *world = tk_world_create(&(tk_world_def){.packed_stacks = packed});
    SPAWN(TK_WITH(ticker, ""), .stack_size = 32768, .priority = -1);
    SPAWN(TK_WITH(creeper), .stack_size = 8192);
    run_steps(world, 2000);
}

static void creep_guarded(void) {
    creep(false);
}

static void creep_packed(void) {
    creep(true);
}

TEST(a_slow_overflow_is_caught_by_guard_or_canary) {
    assert_child_ends(creep_guarded, -SIGABRT, "task creeper overflowed its stack of 8192 bytes");
    assert_child_ends(creep_packed, -SIGABRT, "task creeper overflowed its stack of 8192 bytes");
}

UNSANITIZED static void stray(UNUSED tk_self *self, UNUSED void *args) {
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

static void fault_in_task(void) {
    tk_world_create(NULL);
    tk_world *world = tk_world_create(NULL);
    TK_SPAWN(world, stray);
    tk_step(world);
}

static void earlier_handler(int number, siginfo_t *info, UNUSED void *context) {
    _exit(number == SIGSEGV && info->si_addr ? 42 : 1);
}

static void fault_with_earlier_handler(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = earlier_handler, .sa_flags = SA_SIGINFO},
              NULL);
    fault_in_task();
}

TEST(other_faults_go_to_the_handler_that_was_there_before) {
    assert_child_ends(fault_with_earlier_handler, 42, "");
    assert_child_ends(fault_in_task, -SIGSEGV, "");
}

UNSANITIZED static void go_wild(UNUSED tk_self *self, UNUSED void *args) {
    *(volatile char *)(UINTPTR_MAX / 3) = 1; /* on x86-64 the kernel cannot tell the address */
}

static void fault_with_no_address(void) {
    tk_world *world = tk_world_create(NULL);
    TK_SPAWN(world, go_wild);
    tk_step(world);
}

TEST(a_wild_pointer_is_not_taken_for_an_overflow) {
    assert_child_ends(fault_with_no_address, -SIGSEGV, "");
}

static volatile sig_atomic_t signalled;

static void note_signal(int number) {
    signalled = number;
}

TASK(print_and_raise) {
    raise(SIGUSR1);
    log_word("%.2Lf %d", 1.25L, signalled == SIGUSR1);
    use_stack(60000);
}

TEST(the_default_stack_has_room_for_printf_and_a_signal_handler) {
    signal(SIGUSR1, note_signal);
    TK_SPAWN(world, print_and_raise);
    run_steps(world, 1);
    assert_log("1.25 1");
}

TASK(check_residence) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uintptr_t deep = ((uintptr_t)__builtin_frame_address(0) - (4U << 20)) & ~(page - 1);
    unsigned char resident = 1;
    assert_int_equal(mincore((void *)deep, page, &resident), 0);
    log_word("resident%d", resident & 1);
}

TEST(a_stack_is_committed_only_as_it_is_used) {
    SPAWN(TK_WITH(check_residence), .stack_size = 8U << 20);
    run_steps(world, 1);
    assert_log("resident0");
}

TASK(dip) {
    use_stack(10000);
    tk_next(self);
}

static void check_peak(tk_world *world, size_t least, size_t most) {
    tk_task task = SPAWN(TK_WITH(dip), .stack_size = 32768);
    run_steps(world, 1);
    assert_in_range(tk_task_stack_peak(world, task), least, most);
    run_steps(world, 1);
    assert_in_range(tk_task_stack_peak(world, SPAWN(TK_WITH(dip), .stack_size = 32768)), 0, 512);
}

TEST_IN(packed_stacks_have_a_high_water_mark, .packed_stacks = true) {
    check_peak(world, 10000, 11000);
}

/* The gap hides the deep mark from a search that starts at the top of the stack. */
UNSANITIZED static void use_stack_below_gap(size_t bytes) {
    volatile char *room = __builtin_alloca(bytes);
    room[0] = 1;
}

typedef struct {
    size_t bytes;
    bool with_gap;
} dive_args;

TK_TASK(dive, dive_args) {
    (args->with_gap ? use_stack_below_gap : use_stack)(args->bytes);
    tk_next(self);
}

/* The peak of a task that follows others on its stack, in a world that has not asked for one. */
static size_t peak_after_others(uint32_t dice, bool measured) {
    tk_world *world = open_world(
        &(tk_world_def){.packed_stacks = true, .stack_size = 16384, .measure_stacks = measured});
    tk_task task = {0};
    for (int i = 0; i < 6; i++) {
        dive_args args = {1 + roll(&dice, 12000), i < 5 && roll(&dice, 3) == 0};
        tk_kill(world, task);
        task = SPAWN(.fn = TK_TASK_DEF(dive, &args).fn, .args = &args, .args_size = sizeof args,
                     .name = args.with_gap ? "another" : "dive");
        run_steps(world, 1);
    }
    size_t peak = tk_task_stack_peak(world, task);
    close_world(world);
    return peak;
}

TEST(painting_only_the_used_part_gives_the_same_peak) {
    for (uint32_t seed = 1; seed <= 200; seed++) {
        assert_int_equal(peak_after_others(seed, false), peak_after_others(seed, true));
    }
}

TEST_IN(once_a_peak_is_asked_for_all_are_exact, .packed_stacks = true, .stack_size = 16384) {
    tk_task deep = TK_SPAWN(world, dive, 10000, true);
    run_steps(world, 1);
    assert_in_range(tk_task_stack_peak(world, deep), 10000, 11000);
    tk_kill(world, deep);
    assert_in_range(tk_task_stack_peak(world, TK_SPAWN(world, dive, 1, true)), 1, 512);
}

TEST_IN(guarded_stacks_have_one_on_request, .measure_stacks = true) {
    check_peak(world, 10000, 11000);
}

TEST(guarded_stacks_have_none_by_default) {
    check_peak(world, 0, 0);
}

TK_TASK(fill_stack, size_t) {
    do {
        use_stack(*args);
    } while (tk_next(self));
}

/* Guard pages do not rewind, so one from a dropped future could lie inside a later stack. */
static void mix_sizes_across_restores(void) {
    tk_world *world = tk_world_create(NULL);
    saved_world saves[6] = {save_world(world)};
    for (uint32_t round = 1, dice = 1; round < 200; round++) {
        size_t size = (size_t)(3 + roll(&dice, 30)) * 4096;
        SPAWN(TK_WITH(fill_stack, size - 2048), .stack_size = size);
        run_steps(world, 1);
        saved_world *chosen = &saves[roll(&dice, COUNT_OF(saves))];
        if (chosen->bytes && roll(&dice, 4)) {
            restore_world(world, *chosen);
        } else {
            free(chosen->bytes);
            *chosen = save_world(world);
        }
    }
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        free(saves[i].bytes);
    }
}

TEST(stacks_of_mixed_sizes_are_whole_after_restores_in_any_order) {
    assert_child_ends(mix_sizes_across_restores, 0, "");
}

static void count_turns(tk_self *self, void *turns) {
    while (tk_next(self) && tk_wait(self, TK_JIFFIES(1))) {
        ++*(uint32_t *)turns;
    }
}

#ifdef __has_feature
#define CLANG_ASAN __has_feature(address_sanitizer)
#else
#define CLANG_ASAN 0
#endif

/* With no optimization, every inline function keeps its own frame or locals. */
#ifdef __OPTIMIZE__
#define SMALL_STACK 768
#else
#define SMALL_STACK 1536
#endif

TEST_IN(a_packed_stack_can_be_a_few_hundred_bytes, .packed_stacks = true,
        .stack_size = SMALL_STACK) {
#if defined(__SANITIZE_ADDRESS__) || CLANG_ASAN
    close_world(world);
    skip();
#endif
    uint32_t turns = 0;
    for (int i = 0; i < 1000; i++) {
        SPAWN(.fn = count_turns, .pointer = &turns);
    }
    run_steps(world, 5);
    assert_int_equal(turns, 2000);
}

static void abort_from_outside(tk_world *world, intptr_t self) {
    (void)world;
    tk_abort((tk_self *)self, 1);
}

TASK(defer_an_abort) {
    tk_defer(self, abort_from_outside, (intptr_t)self);
}

static void abort_in_a_handler(void) {
    tk_world *world = tk_world_create(NULL);
    TK_SPAWN(world, defer_an_abort);
    tk_step(world);
}

TEST(an_abort_with_no_task_to_end_says_so) {
    assert_child_ends(abort_in_a_handler, -SIGABRT, "use tk_kill there");
}

static void refuse_by_default(void) {
    tk_input(tk_world_create(NULL), 8);
}

TEST(a_refusal_is_logged_by_default) {
    assert_child_ends(refuse_by_default, 0, "invalid player 8: must be 0 to 7");
}
