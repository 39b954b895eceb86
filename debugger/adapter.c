/* `ticklet dap`: runs a launched program under the debugger, or else passes messages between the
 * editor and a game that it has attached to. */
#include "adapter.h"

#include <stdio.h>
#include <string.h>

#include "session.h"

#define ATTACH_TIMEOUT_MS 10000

typedef struct adapter {
    tk_debugger session;
    const tk_launcher *launcher;
    tk_world *world;
    tk_channel game; /* open while it is attached */
    json_t *backlog; /* what the game sent before its response to `attach` */
    bool is_closing;
    char refusal[2 * TK_MESSAGE_SIZE]; /* the first since the launch began */
} adapter;

static adapter *adapter_of(const tk_world *world) {
    return tk_user(world);
}

static bool is_heard(const tk_world *world) {
    return !adapter_of(world)->is_closing && !tk_stepping_again(world);
}

static void show_refusal(tk_world *world, tk_status status, const char *message) {
    (void)status;
    if (world && is_heard(world)) {
        adapter *own = adapter_of(world);
        tk_dbg_say(&own->session, "stderr", "error: %s", message);
        if (!*own->refusal) {
            (void)snprintf(own->refusal, sizeof own->refusal, "%s", message);
        }
    }
}

/* These two serve while the globals are set up. After that the tracer shows the same. */
static void show_early_print(tk_world *world, const char *line, size_t length) {
    if (!world->script_tracer && is_heard(world)) {
        tk_dbg_output(&adapter_of(world)->session, "stdout", tk_json_bytes(line, length));
    }
}

static void show_early_fault(tk_world *world, const tk_fault *fault) {
    if (!world->script_tracer) {
        tk_dbg_text text = TK_DBG_TEXT((size_t)4 * TK_MESSAGE_SIZE);
        tk_dbg_append(&text, "%s:%lu: %s", fault->places->file, (unsigned long)fault->places->line,
                      fault->message);
        show_refusal(world, TK_ERR_SCRIPT, text.bytes);
    }
}

static void show_warning(tk_world *world, const tk_fault *warning) {
    if (is_heard(world)) {
        tk_dbg_say(&adapter_of(world)->session, "stderr", "%s:%lu:%lu: warning: %s",
                   warning->places->file, (unsigned long)warning->places->line,
                   (unsigned long)warning->places->column, warning->message);
    }
}

static void show_speech(const tk_world *world, tk_actor actor, const char *text, void *user) {
    const char *name = tk_actor_get(world, actor).name;
    if (is_heard(world)) {
        tk_dbg_say(user, "stdout", "%s%s%s", name, *name ? ": " : "", text);
    }
}

static void close_world(adapter *own) {
    own->is_closing = true;
    tk_world_destroy(own->world);
    own->world = NULL;
    own->is_closing = false;
}

/* Takes over the bytecode. */
static bool start_program(adapter *own, tk_launch *launch, tk_bytecode bytecode) {
    launch->world.user = own;
    launch->world.on_error = show_refusal;
    launch->script.bytecode = bytecode.bytes;
    launch->script.bytecode_size = bytecode.size;
    launch->script.on_print = show_early_print;
    launch->script.on_fault = show_early_fault;
    launch->script.on_warning = show_warning;
    launch->script.on_release = tk_dbg_free_bytecode;
    tk_world *world = own->world = tk_world_create(&launch->world);
    if (world) {
        (void)tk_set_speech_listener(world, show_speech, &own->session);
    }
    if (world && launch->skips_cutscenes) {
        (void)tk_input_skip_all(world, true);
    }
    tk_script *script = world ? tk_script_load(world, &launch->script) : NULL;
    if (!script) {
        tk_bytecode_free(bytecode);
    }
    return script && !TK_IS_NONE(tk_script_spawn(script, "Main", NULL, 0)) &&
           tk_dbg_attach(&own->session, world);
}

static const char *launch_program(tk_debugger *d, json_t *arguments, json_t *body) {
    adapter *own = TK_CONTAINER(d, adapter, session);
    const char *program = tk_dbg_text_field(arguments, "program");
    tk_launch launch = {0};
    const char *fault = program && *program
                            ? own->launcher->prepare(own->launcher->user, arguments, &launch)
                            : "launch needs \"program\", the path of a script";
    (void)body;
    if (fault) {
        return fault;
    }
    d->owns_world = true;
    *own->refusal = '\0';
    tk_bytecode bytecode =
        tk_dbg_open_sources(d, program, launch.script.modules, launch.script.module_count, true);
    if (!bytecode.bytes || !start_program(own, &launch, bytecode)) {
        fault = tk_dbg_refuse(d, "%s",
                              *d->sources.first_error ? d->sources.first_error
                              : *own->refusal         ? own->refusal
                                                      : "the system is out of memory");
        close_world(own);
        tk_dbg_close_sources(d);
        return fault;
    }
    d->never_stops = tk_dbg_flag_field(arguments, "noDebug");
    d->stops_on_entry = tk_dbg_flag_field(arguments, "stopOnEntry");
    return NULL;
}

static void list_waiter(const tk_task_info *task, uint32_t depth, void *debugger) {
    (void)depth;
    tk_dbg_say(debugger, "stderr", "%s:%lu: error: nothing can wake %s",
               task->file ? task->file : "", (unsigned long)task->line, task->name);
}

/* Returns the exit status, as of `ticklet run`. */
static int run_program(adapter *own) {
    tk_debugger *d = &own->session;
    for (tk_dbg_between_steps(d); d->channel.is_open; tk_dbg_between_steps(d)) {
        if (own->launcher->is_over(own->launcher->user, d->world)) {
            bool is_stuck = tk_world_at_rest(d->world) && !tk_choice_count(d->world) &&
                            tk_tasks_visit(d->world, list_waiter, d);
            return is_stuck || d->has_failed || *own->refusal;
        }
        if (tk_choice_count(d->world) && !d->has_answered) {
            (void)tk_dbg_serve(d, TK_DBG_POLL_MS);
        } else if (tk_step(d->world) != TK_OK || !d->channel.is_open) {
            break;
        }
    }
    return 1;
}

/* Returns null, or why it failed. The game's events are kept for the editor. */
static const char *ask_game(adapter *own, const char *command, json_t *arguments) {
    tk_debugger *d = &own->session;
    (void)tk_channel_send(&own->game, json_pack("{si ss ss sO*}", "seq", 0, "type", "request",
                                                "command", command, "arguments", arguments));
    for (int waited = 0; waited < ATTACH_TIMEOUT_MS && own->game.is_open;) {
        json_t *message = NULL;
        (void)tk_channel_receive(&own->game, TK_DBG_POLL_MS, &message);
        waited += message ? 1 : TK_DBG_POLL_MS;
        if (json_object_get(message, "request_seq")) {
            const char *reason = tk_dbg_text_field(message, "message");
            const char *fault = tk_dbg_flag_field(message, "success")
                                    ? NULL
                                    : tk_dbg_refuse(d, "%s", reason ? reason : "the game refused");
            json_decref(message);
            return fault;
        }
        (void)json_array_append_new(own->backlog, message);
    }
    return own->game.is_open ? "the game does not answer; does it call tk_debugger_poll?"
                             : "the game hung up; is another editor attached to it?";
}

static const char *attach_by_port(tk_debugger *d, json_t *arguments, json_t *body) {
    adapter *own = TK_CONTAINER(d, adapter, session);
    json_int_t port = json_object_get(arguments, "port") ? tk_dbg_number_field(arguments, "port")
                                                         : TK_DEBUGGER_PORT;
    (void)body;
    if (port < 1 || port > UINT16_MAX) {
        return "\"port\" must be a number from 1 to 65535";
    }
    own->game = tk_loopback_connect((uint16_t)port);
    if (!own->game.is_open) {
        return tk_dbg_refuse(d, "no game is listening on 127.0.0.1:%d", (int)port);
    }
    const char *fault = ask_game(own, "initialize", d->initialize_arguments);
    fault = fault ? fault : ask_game(own, "attach", arguments);
    if (fault) {
        tk_channel_close(&own->game);
        (void)json_array_clear(own->backlog);
    }
    return fault;
}

/* Returns whether there was a message, good or bad. */
static bool pass_to_game(adapter *own) {
    tk_channel *editor = &own->session.channel;
    json_t *message = NULL;
    tk_read_result result = tk_channel_receive(editor, 0, &message);
    if (message) {
        (void)tk_channel_send(&own->game, message);
    } else if (result == TK_READ_BAD_HEADER || result == TK_READ_BAD_JSON) {
        tk_dbg_say(&own->session, "important", "A message was dropped: %s", editor->reader.error);
    }
    return result != TK_READ_NOTHING;
}

static bool has_field(const json_t *message, const char *key, const char *text) {
    return tk_dbg_text_field(message, key) && strcmp(tk_dbg_text_field(message, key), text) == 0;
}

/* The adapter numbers the messages, and says `terminated` itself, in case the game has crashed. */
static void pass_to_editor(adapter *own, json_t *message) {
    if (!has_field(message, "event", "terminated")) {
        tk_dbg_send(&own->session, json_incref(message));
    }
    if (has_field(message, "command", "disconnect")) {
        tk_channel_close(&own->session.channel);
    }
}

static void relay(adapter *own) {
    const tk_channel *editor = &own->session.channel;
    for (size_t i = 0; i < json_array_size(own->backlog); i++) {
        pass_to_editor(own, json_array_get(own->backlog, i));
    }
    while (editor->is_open && own->game.is_open) {
        json_t *message = NULL;
        bool is_busy = pass_to_game(own);
        is_busy |= tk_channel_receive(&own->game, 0, &message) != TK_READ_NOTHING;
        if (message) {
            pass_to_editor(own, message);
            json_decref(message);
        } else if (!is_busy) {
            tk_channel_await_either(editor, &own->game);
        }
    }
    tk_channel_close(&own->game);
}

static const char *refuse_second_session(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)d, (void)arguments, (void)body;
    return "the session has ended";
}

void tk_run_debug_adapter(const tk_launcher *launcher) {
    adapter own = {.launcher = launcher, .backlog = json_array()};
    tk_debugger *d = &own.session;
    tk_dbg_init(d);
    d->channel = tk_channel_of_stdio();
    d->launch = launch_program;
    d->attach = attach_by_port;
    while (d->channel.is_open && !own.game.is_open && !(d->is_attached && d->is_configured)) {
        (void)tk_dbg_serve(d, TK_FOREVER);
    }
    if (own.game.is_open) {
        relay(&own);
    } else if (d->channel.is_open) {
        int status = run_program(&own);
        tk_dbg_send_event(d, "exited", json_pack("{si}", "exitCode", status));
    }
    tk_dbg_send_event(d, "terminated", NULL);
    d->launch = d->attach = refuse_second_session;
    while (d->channel.is_open) {
        (void)tk_dbg_serve(d, TK_FOREVER);
    }
    tk_dbg_detach(d);
    close_world(&own);
    json_decref(own.backlog);
}
