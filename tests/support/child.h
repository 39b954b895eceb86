/* Runs what may crash in a child process. Define _DEFAULT_SOURCE before any include. */
#ifndef TESTS_SUPPORT_CHILD_H
#define TESTS_SUPPORT_CHILD_H

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

/* Fails unless `body` ends with this exit code, or minus this signal, and with the text in what it
 * wrote to stderr. It starts with the default handlers for faults, in place of cmocka's. */
static inline void assert_child_ends(void (*body)(void), int ending, const char *text) {
    static char output[1 << 16];
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        signal(SIGBUS, SIG_DFL);
        alarm(60);
        body();
        _exit(0);
    }
    close(ends[1]);
    size_t length = 0;
    for (ssize_t got = 1; got > 0; length += got > 0 ? (size_t)got : 0) {
        got = read(ends[0], output + length, sizeof output - 1 - length);
    }
    output[length] = '\0';
    close(ends[0]);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    int actual = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
    if (actual != ending || !strstr(output, text)) {
        fail_msg("expected %d and \"%s\", got %d and \"%s\"", ending, text, actual, output);
    }
}

#endif
