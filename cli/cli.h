/* What the files of the ticklet command share. */
#ifndef TICKLET_CLI_CLI_H
#define TICKLET_CLI_CLI_H

#include <stdio.h>

#include <ticklet/ticklet.h>

#ifdef __GNUC__
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#else
#define PRINTF_LIKE(at, first)
#endif

enum { EXIT_OK, EXIT_ERROR, EXIT_USAGE };

/* The command line, after the name of the subcommand. A string is null if it was not given. */
typedef struct options {
    char **files;
    int file_count;
    const char *output;     /* -o */
    const char *array_name; /* --name */
    const char *save, *load, *trace;
    const char *start;        /* --start */
    const char *language;     /* --lang */
    tk_duration frame;        /* one frame's length, from --rate; zero if it was not given */
    tk_duration settle_every; /* from --settle-every; zero if it was not given */
    uint32_t frames, seed;
    uint32_t picks, seconds; /* the budget of explore; zero if not given */
    bool has_frames;         /* --frames was given, perhaps as 0 */
    bool tag, skip, watch;
    bool native;      /* --native */
    bool whole_game;  /* --game */
    bool only_checks; /* --check */
} options;

enum { NO_FILES = -1 };

typedef struct command {
    const char *name;
    int file_count; /* zero for one or more, or NO_FILES */
    int (*run)(const options *opts);
} command;

/* Parses the arguments after the subcommand's name. Returns false after printing a usage error. */
bool parse_options(const command *cmd, int count, char **arguments, options *parsed);

/* Sets an option of `run` that takes a value. Returns null, or what the value must be. */
const char *set_run_option(options *parsed, const char *name, const char *value);

/* Prints the message and the usage, and returns EXIT_USAGE. */
int usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Has a Windows console show UTF-8, until the command exits. */
void use_utf8_console(void);

/* The subcommands. Each returns the exit status. */
int run_command(const options *opts);
int check_command(const options *opts);
int build_command(const options *opts);
int explore_command(const options *opts);
int strings_command(const options *opts);
int diff_command(const options *opts);
int fmt_command(const options *opts);
int lsp_command(const options *opts);
int dap_command(const options *opts);
int watch_command(const options *opts); /* run, with --watch */

/* Ignores case. `extension` is in lower case, with its dot. */
bool has_extension(const char *path, const char *extension);

/* Returns a file's bytes and a zero after them, from malloc. Empty after printing an error. */
tk_bytecode read_file(const char *path);

/* Returns a file's bytecode, compiling it if it is source. Empty after printing an error. */
tk_bytecode read_program(const char *path, bool needs_main);

/* The same with no need of a Main, and a file of bytecode is verified. */
tk_bytecode read_checked_program(const char *path);

/* Writes through a temporary file, so that a failure leaves the old file whole. Returns false after
 * printing an error. */
bool write_file(const char *path, bool (*write)(FILE *file, const void *data), const void *data);

/* `path` stands for a note that has no place of its own. */
void write_patch_note(FILE *out, const char *path, const tk_patch_note *note);

/* The .mo file of --lang. */
typedef struct language_file {
    const char *path; /* null for the language of the source */
    tk_bytecode contents;
    tk_language language;
    char *text; /* the last translation */
    size_t capacity;
} language_file;

/* `path` may be null. Returns false after printing an error. Close the file either way. */
bool open_language(const char *path, language_file *file);
void close_language(language_file *file);

/* The result lasts until the next call. */
const char *translated(language_file *file, const char *message);

/* Prints what is wrong with each text's translation. False if any is missing or wrong. */
bool check_language(const language_file *file, tk_bytecode bytecode);

typedef struct watch_state {
    tk_watcher *watcher; /* null without --watch */
    double due_ms;       /* when the next frame is due, by the wall clock */
    uint64_t polled_ms;
} watch_state;

/* One run of a script. It is the world's user pointer. */
typedef struct run_state {
    const options *opts;
    const char *path; /* the file that error messages name */
    tk_world *world;
    tk_script *script;
    tk_script_def script_def;
    watch_state watch;
    language_file language;
    uint32_t passed_choice; /* the serial of a choice that is being left to time out, or zero */
    tk_time passed_at;
    bool failed, has_saved;
    bool is_muted; /* drops output while globals are initialized before a --load */
    tk_duration saved_frame, saved_settle_every; /* those of the save that was loaded */
    bool has_profiler;     /* a profiler listener keeps `last_activity` up to date */
    tk_time last_activity; /* when a task last ran, or something was last due to run */
    bool is_loading;
    bool is_closing; /* the world is being destroyed, so output and errors are dropped */
} run_state;

tk_world_def run_world_def(run_state *run);
tk_script_def run_script_def(void); /* with no bytecode */

/* Runs the bytecode to its end, frees it, and returns the exit status. `watcher` may be null. */
int run_bytecode(const options *opts, tk_bytecode bytecode, tk_watcher *watcher);

/* Call after each step under --watch. */
void pace_and_reload(run_state *run);

/* Call before reading standard input. False if the script was reloaded instead. */
bool await_input_or_reload(run_state *run);

/* Call after each step. Returns true if nothing is going to run again. */
bool run_is_idle(run_state *run);

void report_api_error(tk_world *world, tk_status status, const char *message);
void report_fault(tk_world *world, const tk_fault *fault);
void report_warning(tk_world *world, const tk_fault *warning);
void report_patch(tk_world *world, const tk_patch_note *note);
void report_deadlock(run_state *run);
void print_line(tk_world *world, const char *line, size_t length);

/* Each returns false after printing an error. */
bool save_run(run_state *run);
bool load_run(run_state *run);

/* The binding modules that scripts can use under this command. */
extern const tk_module *const cli_modules[];
extern const size_t cli_module_count;

/* Prints the actors' speech from here on, and applies --skip. */
void dialogue_open(run_state *run);

/* True if a choice is open, and is not being left to time out. */
bool choice_needs_answer(const run_state *run);

/* The answer `wait`. */
tk_status leave_choice_to_time_out(run_state *run);

/* Steps the world, after asking the player for any choice that is open. */
tk_status step_with_dialogue(run_state *run);

#endif
