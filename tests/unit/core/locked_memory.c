/* A world in a program that locks its memory, as one with real-time sound does. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/cases.h"

#define MEGABYTE ((size_t)1 << 20)

static size_t resident_bytes(void) {
    char line[128];
    char *second = NULL;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    (void)strtoul(line, &second, 10);
    return strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

/* Most users may lock only a few megabytes, and the limit counts even unusable pages. */
static bool lock_future_memory(size_t needed) {
    void *trial = mlockall(MCL_FUTURE) == 0
                      ? mmap(NULL, needed, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                      : MAP_FAILED;
    return trial != MAP_FAILED && munmap(trial, needed) == 0;
}

TASK(napper) {
    tk_wait(self, TK_SEC(1));
}

TEST(only_the_stacks_in_use_take_ram) {
    if (!lock_future_memory(256 * MEGABYTE)) {
        munlockall();
        skip();
    }
    size_t before = resident_bytes();
    tk_world *locked = tk_world_create(NULL);
    assert_non_null(locked);
    assert_false(TK_IS_NONE(TK_SPAWN(locked, napper)));
    run_steps(locked, 1);
    size_t after = resident_bytes();
    tk_world_destroy(locked);
    munlockall();
    assert_true(after < before + 32 * MEGABYTE);
}
