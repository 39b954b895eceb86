/* A kernel without cheap guard pages. The linker routes the library's calls through here. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "port/sanitizer.h"
#include "support/cases.h"
#include "support/child.h"

enum { GUARD_INSTALL = 102, GUARD_REMOVE = 103 };

/* What is left before the kernel acts as it does at vm.max_map_count. Negative for no limit. */
static long guards_left = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
int __real_madvise(void *memory, size_t size, int advice);
int __wrap_madvise(void *memory, size_t size, int advice);
int __real_mprotect(void *memory, size_t size, int protection);
int __wrap_mprotect(void *memory, size_t size, int protection);

/* As Linux before 6.13. */
int __wrap_madvise(void *memory, size_t size, int advice) {
    if (advice == GUARD_INSTALL || advice == GUARD_REMOVE) {
        errno = EINVAL;
        return -1;
    }
    return __real_madvise(memory, size, advice);
}

int __wrap_mprotect(void *memory, size_t size, int protection) {
    if (protection == PROT_NONE && guards_left >= 0 && guards_left-- == 0) {
        guards_left = 0;
        errno = ENOMEM;
        return -1;
    }
    return __real_mprotect(memory, size, protection);
}
/* NOLINTEND(bugprone-reserved-identifier) */

TASK(glutton) {
    volatile char large[100000];
    for (size_t i = sizeof large; i--;) {
        large[i] = 1;
    }
}

static void overflow(void) {
    tk_world *world = tk_world_create(NULL);
    TK_SPAWN(world, ticker, "neighbour");
    TK_SPAWN(world, glutton);
    tk_step(world);
}

TEST(an_old_kernel_still_catches_an_overflow) {
    assert_child_ends(overflow, -SIGABRT, "task glutton overflowed its stack of 65536 bytes");
}

TEST(an_old_kernel_gives_the_hosts_memory_back_writable) {
    tk_world_def def = {.max_tasks = 4};
    def.memory_size = tk_world_memory_size(&def);
    def.memory = malloc(def.memory_size);
    tk_world *other = tk_world_create(&def);
    TK_SPAWN(other, ticker, "ran");
    run_steps(other, 2);
    tk_world_destroy(other);
    for (size_t i = 0; i < def.memory_size; i += 512) {
        ((volatile char *)def.memory)[i] = 0;
    }
    free(def.memory);
    assert_log("ran");
}

static long most_mappings(void) {
    char text[32] = "";
    FILE *file = fopen("/proc/sys/vm/max_map_count", "r");
    if (file) {
        (void)!fgets(text, sizeof text, file);
        fclose(file);
    }
    return strtol(text, NULL, 10);
}

TK_TASK(counter, uint32_t *) {
    ++**args;
}

/* The real limit where it is the usual one, since each guard takes two mappings. A sanitizer dies
 * when it can map no more, and some systems allow millions, so there the limit is acted out. */
TEST_IN(at_the_limit_on_mappings_a_spawn_says_so_and_the_world_goes_on, .max_tasks = 40000,
        .stack_size = 16384) {
    long limit = most_mappings();
    bool real = limit > 0 && limit < 70000 && !tk_sanitizer_present();
    guards_left = real ? -1 : 1000;
    uint32_t spawned = 0;
    uint32_t ran = 0;
    while (!TK_IS_NONE(TK_SPAWN(world, counter, &ran))) {
        spawned++;
    }
    assert_refused(TK_ERR_CAPACITY, "cannot spawn counter: the system refused a guard page; "
                                    "raise vm.max_map_count, or set packed_stacks");
    assert_in_range(spawned, real ? limit / 2 - 500 : 1000, real ? limit / 2 : 1000);
    run_steps(world, 1);
    TK_SPAWN(world, counter, &ran);
    run_steps(world, 1);
    guards_left = -1;
    assert_int_equal(ran, spawned + 1);
    print_message("the %s limit came after %u stacks\n", real ? "real" : "acted", spawned);
}
