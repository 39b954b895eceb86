/* The ticklet command. */
#ifndef TICKLET_CLI_CLI_H
#define TICKLET_CLI_CLI_H

#include <stdio.h>

#include <ticklet/ticklet.h>

enum { EXIT_OK, EXIT_ERROR, EXIT_USAGE };

typedef struct options {
    char **files;
    int file_count;
    const char *output, *array_name, *save, *load;
    tk_duration frame;
    uint32_t frames, seed;
    const char *trace;
    bool has_frames, skip;
} options;

typedef struct command {
    const char *name;
    bool takes_many_files;
    int (*run)(const options *opts);
} command;

/* Reads the words after the command's name. False after a message about wrong usage. */
bool parse_options(const command *cmd, int count, char **arguments, options *parsed);
int usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

int run_command(const options *opts);
int check_command(const options *opts);
int build_command(const options *opts);

/* The bytecode of a file that holds either source or bytecode. Empty after a message. */
tk_bytecode read_program(const char *path, bool needs_main);

/* Through a temporary file, so that a failure leaves the old one whole. False after a message. */
bool write_file(const char *path, bool (*write)(FILE *file, const void *data), const void *data);

/* One run of a script. It is the world's user pointer. */
typedef struct run_state {
    const options *opts;
    const char *path;
    tk_world *world;
    bool failed, has_saved;
    bool is_muted;           /* globals are being set up, only to be replaced by a save's */
    tk_duration saved_frame; /* of the save that was loaded */
    bool has_profiler;
    tk_time last_activity; /* when something last ran, or had yet to */
    bool is_closing; /* the world is being destroyed, and what that sets off is not part of the run
                      */
} run_state;

/* After each step: true if nothing is going to run again. */
bool run_is_idle(run_state *run);

void report_api_error(tk_world *world, tk_status status, const char *message);
void report_fault(tk_world *world, const tk_fault *fault);
void report_deadlock(run_state *run);
void print_line(tk_world *world, const char *line, size_t length);

/* Each is false after a message. */
bool save_run(run_state *run);
bool load_run(run_state *run);

/* What scripts can use under this command. */
extern const tk_module *const cli_modules[];
extern const size_t cli_module_count;

/* The stage's part in a run. */
void dialogue_open(run_state *run);
tk_status step_with_dialogue(run_state *run);

#endif
