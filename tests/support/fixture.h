/* What most tests share: a world whose refusals are recorded, and a log of what ran and when.
 *
 * A failed assertion jumps out of the test, which a task's stack does not survive well. So tasks
 * write to the log, and the test compares it afterwards. */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <ticklet/ticklet.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Creates a world that records its refusals, and empties the log. The def may be null. */
tk_world *open_world(const tk_world_def *def);

/* Destroys it, and fails if it made a refusal that the test did not expect. */
void close_world(tk_world *world);

/* The on_error that open_world installs. */
void record_refusal(tk_world *world, tk_status status, const char *message);

/* Fails unless the oldest unread refusal has this status, and this text in its message. */
#define assert_refused(status, text) check_refusal(status, text, __FILE__, __LINE__)
void check_refusal(tk_status status, const char *text, const char *file, int line);

/* Fails unless each step gives TK_OK. */
void run_steps(tk_world *world, uint32_t count);

/* Adds a word to the log. log_at puts "@" and tk_now after it. */
void log_word(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_at(const tk_world *world, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A handler whose data is a string, which it logs with log_at. */
void log_handler(tk_world *world, intptr_t word);

/* Fails unless the log holds these words, with one space between them. Then empties it. */
#define assert_log(expected) check_log(expected, __FILE__, __LINE__)
void check_log(const char *expected, const char *file, int line);

#endif
