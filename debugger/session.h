/* A debugging session: one editor, and the world that it is attached to.
 *
 * A stop happens inside the interpreter's hook, which serves requests until the editor goes on. To
 * go backwards from there, the rest of the step is abandoned, and the history runs earlier frames
 * again up to a position. docs/script-debugger.md has the whole design. */
#ifndef TICKLET_DEBUGGER_SESSION_H
#define TICKLET_DEBUGGER_SESSION_H

#include <ticklet/debugger.h>
#include <ticklet/watcher.h>

#include "core/task/task.h"
#include "protocol/channel.h"
#include "replay/history_replay.h"
#include "value.h"
#include "vm/script_tracer.h"

#define TK_DBG_POLL_MS 100 /* how often the source files are read */

/* A moment in a run: the count of events so far in the step of a frame. Count zero is just before
 * that step. Frame zero is no moment at all. */
typedef struct tk_dbg_position {
    uint32_t frame;
    uint64_t count;
} tk_dbg_position;

static inline bool tk_dbg_is_before(tk_dbg_position a, tk_dbg_position b) {
    return a.frame != b.frame ? a.frame < b.frame : a.count < b.count;
}

/* A script has reached a point, or has had a run-time error. Between steps all is zero. */
typedef struct tk_dbg_event {
    tk_dbg_call call;
    tk_dbg_point *point;
    const char *fault;
} tk_dbg_event;

typedef enum tk_dbg_mode {
    TK_DBG_FORWARD,   /* it stops where the editor has asked */
    TK_DBG_SEEKING,   /* it stops only at `target` */
    TK_DBG_SEARCHING, /* it never stops, but notes where it could have */
    TK_DBG_ABANDONING /* every script fails at once, since this step is to be undone */
} tk_dbg_mode;

/* What is to be done once the world is between steps. */
typedef enum tk_dbg_journey {
    TK_DBG_STAY,
    TK_DBG_STEP_BACK,
    TK_DBG_RUN_BACK,
    TK_DBG_RELOAD
} tk_dbg_journey;

typedef enum tk_dbg_step_kind {
    TK_DBG_NO_STEP,
    TK_DBG_STEP_IN,
    TK_DBG_STEP_OVER,
    TK_DBG_STEP_OUT
} tk_dbg_step_kind;

typedef struct tk_dbg_step {
    tk_dbg_step_kind kind;
    tk_task task, parent;
    uint64_t depth;
} tk_dbg_step;

/* Why it has stopped, in the protocol's words. */
typedef struct tk_dbg_cause {
    const char *reason; /* null for no stop */
    json_int_t breakpoint;
    char description[2 * TK_MESSAGE_SIZE];
} tk_dbg_cause;

/* A line of a file, and how often its first statement has begun in this step. */
typedef struct tk_dbg_anchor {
    char *key;
    uint32_t line;
    uint64_t visits;
    tk_task task;
} tk_dbg_anchor;

typedef struct tk_dbg_search {
    tk_dbg_journey journey;
    tk_task task;                  /* for TK_DBG_STEP_BACK */
    const tk_dbg_point *point;     /* for TK_DBG_RELOAD */
    tk_dbg_position limit;         /* only what is before this counts */
    tk_dbg_position found, second; /* the second best, if nothing is found */
} tk_dbg_search;

/* The counts by which the debugger sees that the game has changed its world between steps. */
typedef struct tk_dbg_world_marks {
    uint32_t restores, loads, script_loads, code_changes, hash;
} tk_dbg_world_marks;

typedef struct tk_dbg_timeline {
    tk_observer first, last; /* on each side of all the world's other observers */
    tk_observer *hidden;     /* the world's observers, while an abandoned step is kept from them */
    tk_history *history;
    tk_dbg_world_marks seen;
    uint32_t floor;      /* no earlier frame may be returned to */
    uint32_t owed_frame; /* whose end the hidden observers have yet to see, or zero */
    uint64_t step_serial, events_since_keyframe;
    tk_frame_input input; /* of this step */
    tk_dbg_position now, target;
    tk_dbg_position furthest; /* output before this has been shown already */
    tk_dbg_journey journey;
    tk_dbg_search search;
    tk_dbg_cause arrival; /* what to say at `target` */
    tk_buffer trail;      /* the position from which each of the last steps was taken */
    bool in_step, is_travelling;
} tk_dbg_timeline;

typedef struct tk_dbg_breakpoint tk_dbg_breakpoint;
typedef struct tk_dbg_watchpoint tk_dbg_watchpoint;
typedef struct tk_dbg_source tk_dbg_source;

typedef struct tk_dbg_sources {
    char *main_path; /* null if it is not known */
    tk_watcher *watcher;
    tk_dbg_source *files;
    const tk_module **modules;
    tk_module *module_copies;
    size_t module_count;
    uint32_t script_index;
    tk_bytecode saved; /* compiled from an edit, and not yet loaded */
    tk_dbg_anchor anchor;
    json_t *constants; /* what is known of each name that has been looked up */
    uint64_t polled_ms;
    char first_error[2 * TK_MESSAGE_SIZE];
} tk_dbg_sources;

/* Returns null, or a message that says why the request failed. It adds its results to `body`. */
typedef const char *tk_dbg_handler(tk_debugger *d, json_t *arguments, json_t *body);

struct tk_debugger {
    tk_script_tracer tracer;
    tk_world *world;
    size_t history_budget;

    /* The editor. */
    tk_channel channel;
    tk_dbg_handler *launch, *attach; /* as the command and a game each define them */
    json_int_t sequence;
    json_t *initialize_arguments;
    json_t *put_off; /* a request that waits for a reload to finish */
    int first_line;  /* the number that the editor gives it */
    int first_column;
    bool is_attached;   /* the world has the tracer */
    bool is_configured; /* the editor has set its first breakpoints */
    bool owns_world;    /* it was launched, so it has no input but choices */
    bool never_stops, stops_on_entry, stops_on_errors, has_failed;
    char message[4 * TK_MESSAGE_SIZE]; /* for a handler's result */

    tk_dbg_program programs[TK_MAX_SCRIPTS];
    tk_dbg_sources sources;
    tk_dbg_timeline time;
    tk_dbg_breakpoint *breakpoints;
    tk_dbg_watchpoint *watchpoints;
    json_int_t last_breakpoint_id;

    tk_dbg_mode mode;
    tk_dbg_step step;
    const char *pause_reason; /* set while it is to stop as soon as it can */
    tk_dbg_event event;       /* the one that is being handled */
    tk_dbg_call last_call;    /* of the last event in a task */
    tk_dbg_call previous;     /* of the last event */
    tk_dbg_position previous_at;
    uint32_t events_since_serving;
    bool is_stopped;
    bool is_reloading;

    /* What the editor's numbers for frames and variables stand for, during one stop. */
    tk_buffer calls, containers;
    tk_patch_job stop_memory;

    uint32_t shown_choice; /* a hash of the options that the console last listed */
    size_t pick;           /* the console's answer plus one, until it is given to the world */
    bool has_answered;     /* in this frame */
};

/* ---- requests.c ---- */

void tk_dbg_init(tk_debugger *d);

/* Takes one message, if one comes in time. False if none did. */
bool tk_dbg_serve(tk_debugger *d, int milliseconds);

/* Each takes over the JSON. An event may have no body. */
void tk_dbg_send(tk_debugger *d, json_t *message);
void tk_dbg_send_event(tk_debugger *d, const char *name, json_t *body);

/* Each adds a newline. */
void tk_dbg_output(tk_debugger *d, const char *category, json_t *text);
void tk_dbg_say(tk_debugger *d, const char *category, const char *format, ...) TK_FORMAT(3, 4);

/* Returns the text, in `message`. */
const char *tk_dbg_refuse(tk_debugger *d, const char *format, ...) TK_FORMAT(2, 3);

bool tk_dbg_goes_on(const json_t *request);

/* Null, zero and false where the field is missing or of another type. */
static inline const char *tk_dbg_text_field(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}
static inline json_int_t tk_dbg_number_field(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}
static inline bool tk_dbg_flag_field(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}
static inline void tk_dbg_set(json_t *object, const char *key, json_t *owned) {
    (void)json_object_set_new(object, key, owned);
}

/* ---- session.c ---- */

/* Each only between steps. The second also forgets all that the editor has set. */
bool tk_dbg_attach(tk_debugger *d, tk_world *world);
void tk_dbg_detach(tk_debugger *d);

/* Does all that is due between two steps, which may be to stop. */
void tk_dbg_between_steps(tk_debugger *d);

/* Null if there is no memory. */
tk_dbg_program *tk_dbg_program_of(tk_debugger *d, tk_script *script);
void tk_dbg_refresh_programs(tk_debugger *d);

tk_dbg_evaluator tk_dbg_evaluator_at(tk_debugger *d, tk_dbg_call call, tk_patch_job *memory);

/* ---- run_control.c ---- */

bool tk_dbg_on_instruction(tk_script_tracer *tracer, const tk_vm *vm);
void tk_dbg_on_fault(tk_script_tracer *tracer, const tk_vm *vm, const char *message);

/* Serves requests until the editor goes on, or has gone. */
void tk_dbg_stop(tk_debugger *d, const tk_dbg_cause *cause);
void tk_dbg_announce_stop(tk_debugger *d, const tk_dbg_cause *cause);

tk_dbg_handler tk_dbg_continue, tk_dbg_next, tk_dbg_step_in, tk_dbg_step_out, tk_dbg_pause,
    tk_dbg_exception_info;

/* ---- time_travel.c ---- */

bool tk_dbg_start_timeline(tk_debugger *d, tk_world *world);
void tk_dbg_end_timeline(tk_debugger *d);

/* Call between steps, before the world is stepped or rewound. */
void tk_dbg_note_host_changes(tk_debugger *d);

/* Returns null, or why this stop cannot be left in any way but forwards. */
const char *tk_dbg_why_no_travel(const tk_debugger *d);

/* The first ends the stop. The second, between steps, makes the journey that was begun. */
void tk_dbg_begin_journey(tk_debugger *d, tk_dbg_journey journey);
void tk_dbg_travel(tk_debugger *d);

/* Each handles an event in its mode. */
void tk_dbg_seek_event(tk_debugger *d);
void tk_dbg_search_event(tk_debugger *d);

tk_dbg_handler tk_dbg_step_back, tk_dbg_reverse_continue;

/* ---- breakpoints.c ---- */

/* Finds each breakpoint's point again, and tells the editor of any that has moved. */
void tk_dbg_bind_breakpoints(tk_debugger *d);
void tk_dbg_clear_breakpoints(tk_debugger *d);

/* Whether the event is a reason to stop: a breakpoint whose condition holds, or an error. */
bool tk_dbg_check_breakpoints(tk_debugger *d, tk_dbg_cause *cause);

/* A condition that cannot be evaluated holds, and then the cause says why. */
bool tk_dbg_condition_holds(tk_debugger *d, tk_dbg_call call, const char *condition,
                            tk_dbg_cause *cause);

tk_dbg_handler tk_dbg_set_breakpoints, tk_dbg_set_exception_breakpoints;

/* ---- data_breakpoints.c ---- */

/* Takes the present values as those to compare with. */
void tk_dbg_reset_watchpoints(tk_debugger *d);
void tk_dbg_clear_watchpoints(tk_debugger *d);

/* Whether a value has changed since the last look. If so, `writer` is the event whose code changed
 * it, or has frame zero if that came before the last reset. */
bool tk_dbg_check_watchpoints(tk_debugger *d, tk_dbg_cause *cause, tk_dbg_position *writer);

tk_dbg_handler tk_dbg_data_breakpoint_info, tk_dbg_set_data_breakpoints;

/* ---- threads.c ---- */

/* None stands for the code that runs outside any task. */
json_int_t tk_dbg_thread_id(const tk_debugger *d, tk_task task);
json_int_t tk_dbg_stopped_thread(const tk_debugger *d);
tk_task tk_dbg_task_of_thread(const tk_debugger *d, const json_t *arguments);

/* Each returns false if there is no such call. */
bool tk_dbg_top_call(tk_debugger *d, tk_task task, tk_dbg_call *call);
bool tk_dbg_go_to_caller(tk_debugger *d, tk_dbg_call *call);

/* The call that a request's frameId names or, with none, the one that has stopped. */
bool tk_dbg_call_of_request(tk_debugger *d, const json_t *arguments, tk_dbg_call *call);

tk_source_place tk_dbg_place_of(const tk_dbg_call *call);
json_t *tk_dbg_source_json(const char *path);

tk_dbg_handler tk_dbg_threads, tk_dbg_stack_trace;

/* ---- variables.c ---- */

/* Ends the life of every number for a frame or a variable. */
void tk_dbg_forget_references(tk_debugger *d);

/* Writes the expression for a child of what a variablesReference stands for, and finds the call in
 * which to evaluate it. False if there is no such reference. */
bool tk_dbg_path_of_child(tk_debugger *d, json_int_t reference, const char *name, tk_dbg_text *path,
                          tk_dbg_call *call);

tk_dbg_handler tk_dbg_scopes, tk_dbg_variables, tk_dbg_evaluate_request;

/* ---- choices.c ---- */

/* Between steps: lists a new choice, and gives the world any answer. */
void tk_dbg_attend_to_choice(tk_debugger *d);

/* Returns the text of the open choice's option that this picks, or null if it picks none. */
const char *tk_dbg_answer_choice(tk_debugger *d, const char *answer);

/* ---- sources.c ---- */

/* Compiles the program, and watches its files from here on. The bytecode is the caller's. */
tk_bytecode tk_dbg_open_sources(tk_debugger *d, const char *path, const tk_module *const *modules,
                                size_t module_count, bool needs_main);
void tk_dbg_close_sources(tk_debugger *d);

/* Looks for a saved edit: at once, or only if a look is due. True if one is ready to load. */
bool tk_dbg_poll_sources(tk_debugger *d, bool at_once);

/* The number that a line of the running text has in the saved text. */
uint32_t tk_dbg_line_after_edit(const tk_debugger *d, const char *key, uint32_t line);

/* Call when the saved text has become the running text. */
void tk_dbg_adopt_sources(tk_debugger *d);

/* Compiles the running text with more after its main file, and reports nothing. */
tk_bytecode tk_dbg_compile_with(tk_debugger *d, const char *addition);

/* ---- constants.c ---- */

bool tk_dbg_find_constant(void *debugger, const tk_dbg_program *program, tk_text name,
                          tk_dbg_value *value);

/* ---- hot_reload.c ---- */

/* Between steps: loads the saved edit. False if it was refused. */
bool tk_dbg_load_edit(tk_debugger *d);

/* In a stop: loads any saved edit. True if that ends the stop, for the step to be run again. */
bool tk_dbg_reload_in_stop(tk_debugger *d, bool at_once);

void tk_dbg_free_bytecode(tk_world *world, const void *bytecode, size_t size);

#endif
