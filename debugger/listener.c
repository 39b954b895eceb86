/* The debugger in a game: listens on loopback, and lets one editor attach. */
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define TK_E_LISTEN                                                                                \
    TK_ERR_STATE, "tk_debugger_create: cannot listen on 127.0.0.1:%u; is the port in use?"

typedef struct listener {
    tk_debugger session;
    tk_observer observer; /* only to learn that the world has gone */
    tk_world *world;
    intptr_t socket;
    tk_debugger_def def;
    char *program;
} listener;

static const char *base_name(const char *path) {
    return path + tk_dbg_folder_length(path);
}

/* The script whose main file has the program's name, or else the first. */
static tk_script *script_of_program(const tk_world *world, const char *program) {
    TK_EACH_SCRIPT (script, world) {
        const char *file = (const char *)tk_debug_list(&script->bytecode, 0, TK_DEBUG_FILE).bytes;
        if (program && strcmp(base_name(file), base_name(program)) == 0) {
            return script;
        }
    }
    return tk_script_from(world, 0);
}

static void watch_program(tk_debugger *d, const tk_script *script, const char *program) {
    const tk_module **modules = calloc(script->module_count + 1, sizeof(const tk_module *));
    for (size_t i = 0; modules && i < script->module_count; i++) {
        modules[i] = &script->modules[i];
    }
    tk_bytecode bytecode =
        modules ? tk_dbg_open_sources(d, program, modules, script->module_count, false)
                : (tk_bytecode){0};
    tk_bytecode_reader reader;
    if (!bytecode.bytes || tk_verify_bytecode(&reader, bytecode.bytes, bytecode.size) ||
        reader.identity != script->bytecode.identity) {
        tk_dbg_say(d, "important",
                   "%s is not what the game is running, so lines may be wrong. To load it, change "
                   "a file and save.",
                   program);
    }
    tk_bytecode_free(bytecode);
    free(modules);
}

static const char *attach_to_game(tk_debugger *d, json_t *arguments, json_t *body) {
    const listener *own = TK_CONTAINER(d, listener, session);
    const char *program = tk_dbg_text_field(arguments, "program");
    program = program && *program ? program : own->program;
    const tk_script *script = script_of_program(own->world, program);
    (void)body;
    if (script && program) {
        watch_program(d, script, program);
    }
    d->sources.script_index = script ? script->index : 0;
    if (!tk_dbg_attach(d, own->world)) {
        tk_dbg_close_sources(d);
        return "the world does not fit the debugger's history; raise history_budget";
    }
    d->stops_on_entry = tk_dbg_flag_field(arguments, "stopOnEntry");
    return NULL;
}

static const char *refuse_to_launch(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)d, (void)arguments, (void)body;
    return "this is a running game; attach to it instead";
}

/* A connection that has not attached gives way to a newer one, so it cannot shut an editor out. */
static void accept_editor(listener *own) {
    tk_debugger *d = &own->session;
    tk_channel channel = tk_loopback_accept(own->socket);
    if (channel.is_open && d->is_attached && d->channel.is_open) {
        tk_channel_close(&channel);
    } else if (channel.is_open) {
        tk_dbg_detach(d);
        d->channel = channel;
        d->history_budget = own->def.history_budget;
        d->launch = refuse_to_launch;
        d->attach = attach_to_game;
    }
}

static void ignore_step(tk_observer *observer) {
    (void)observer;
}

static tk_status ignore_end_of_step(tk_observer *observer) {
    (void)observer;
    return TK_OK;
}

tk_debugger *tk_debugger_create(tk_world *world, const tk_debugger_def *def) {
    listener *own = tk_new_observer(world, sizeof *own, "tk_debugger_create");
    if (!own) {
        return NULL;
    }
    own->world = world;
    own->def = def ? *def : (tk_debugger_def){0};
    own->socket = tk_loopback_listen(&own->def.port);
    if (own->socket == TK_NO_SOCKET) {
        tk_refuse(world, TK_E_LISTEN, (unsigned)own->def.port);
        free(own);
        return NULL;
    }
    own->program = tk_dbg_copy_text(own->def.program);
    own->observer = (tk_observer){.before_step = ignore_step, .after_step = ignore_end_of_step};
    tk_add_observer(world, &own->observer);
    tk_dbg_init(&own->session);
    return &own->session;
}

/* Between attaching and its first breakpoints, an editor holds the game only if the game waits. */
void tk_debugger_poll(tk_debugger *debugger) {
    listener *own = debugger ? TK_CONTAINER(debugger, listener, session) : NULL;
    if (!own || own->observer.world_gone || !tk_require_idle(own->world, "tk_debugger_poll")) {
        return;
    }
    tk_debugger *d = debugger;
    accept_editor(own);
    while (own->def.wait_for_editor && !(d->is_attached && d->is_configured)) {
        if (d->channel.is_open) {
            (void)tk_dbg_serve(d, TK_DBG_POLL_MS);
        } else {
            tk_loopback_await(own->socket);
        }
        accept_editor(own);
    }
    own->def.wait_for_editor = false;
    if (d->is_attached) {
        tk_dbg_between_steps(d);
    } else if (d->channel.is_open) {
        (void)tk_dbg_serve(d, 0);
    }
    if (d->is_attached && !d->channel.is_open) {
        tk_dbg_detach(d);
    }
}

uint16_t tk_debugger_port(const tk_debugger *debugger) {
    return ((const listener *)(const void *)debugger)->def.port;
}

void tk_debugger_destroy(tk_debugger *debugger) {
    listener *own = debugger ? TK_CONTAINER(debugger, listener, session) : NULL;
    if (own && tk_remove_observer(own->world, &own->observer, "tk_debugger_destroy")) {
        tk_dbg_send_event(debugger, "terminated", NULL);
        tk_dbg_detach(debugger);
        tk_socket_close(own->socket);
        free(own->program);
        free(own);
    }
}
