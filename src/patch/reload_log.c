/* The log of reloads. It is an observer of the world's steps, in memory from the system. Bare metal
 * has no such memory, so there it keeps nothing. */
#include "reload_log.h"

#include "core/base/c_string.h"
#include "port/port.h"

static void release_bytecode(tk_world *world, tk_held_bytecode held) {
    world->busy++; /* the callback must not load or reload */
    held.on_release(world, held.bytes, held.size);
    world->busy--;
}

static bool is_running_bytecode(const tk_world *world, const void *bytes) {
    TK_EACH_SCRIPT (script, world) {
        if (script->bytecode.header == bytes) {
            return true;
        }
    }
    return false;
}

#if TK_BARE_METAL

void tk_reload_if_rewound(tk_world *world) {
    (void)world;
}

tk_status tk_prepare_reload_log(tk_script *script, const tk_script_def *def, const char *call) {
    (void)script;
    (void)def;
    (void)call;
    return TK_OK;
}

void tk_log_reload(tk_world *world, const tk_script *before, const tk_script_def *def,
                   tk_status (*reload_again)(tk_script *script, const tk_script_def *def)) {
    (void)def;
    (void)reload_again;
    if (before->on_release && !is_running_bytecode(world, before->bytecode.header)) {
        world->oldest_code = world->code_changes;
        release_bytecode(world, tk_held_bytecode_of(before));
    }
}

#else

#define TK_E_NO_LOG TK_ERR_CAPACITY, "%s: the system has no memory to remember it"

/* Bytes from the system that only grow. */
typedef struct mapped_block {
    void *bytes;
    size_t size;
} mapped_block;

/* The last def that the host gave for a script. */
typedef struct latest_def {
    uint32_t serial; /* of the script; zero if there is none */
    uint32_t version;
    tk_script_def def;
    mapped_block modules; /* the def's array of pointers, then the modules, then the name */
} latest_def;

typedef struct retired_bytecode {
    tk_held_bytecode held;
    uint32_t needed_before; /* a snapshot with a lower code_version may run it */
} retired_bytecode;

typedef struct reload_log {
    tk_observer observer;
    tk_world *world;
    tk_status (*reload_again)(tk_script *script, const tk_script_def *def);
    uint32_t restores; /* the world's count, when its scripts were last brought up to date */
    latest_def latest[TK_MAX_SCRIPTS];
    mapped_block retired;
    size_t retired_count;
} reload_log;

static reload_log *reload_log_of(const tk_world *world) {
    return world->layer_hosts[TK_LAYER_VM].data;
}

static tk_held_bytecode bytecode_of_def(const tk_script_def *def) {
    return (tk_held_bytecode){def->bytecode, def->bytecode_size, def->on_release};
}

static void unmap_block(mapped_block block) {
    if (block.bytes) {
        tk_port_unmap(block.bytes, block.size);
    }
}

static bool grow_block(mapped_block *block, size_t size) {
    if (size <= block->size) {
        return true;
    }
    mapped_block grown = {tk_port_map(2 * size, false), 2 * size};
    if (grown.bytes && block->bytes) {
        tk_copy(grown.bytes, block->bytes, block->size);
        unmap_block(*block);
    }
    *block = grown.bytes ? grown : *block;
    return grown.bytes != NULL;
}

static uint32_t oldest_code_held(const tk_world *world) {
    uint32_t oldest = world->live.code_version;
    for (const tk_observer *observer = world->observers; observer; observer = observer->next) {
        if (observer->needs_code && observer->needs_code - 1 < oldest) {
            oldest = observer->needs_code - 1;
        }
    }
    return oldest;
}

/* A rewind can bring retired bytecode back into use, and then it is needed for longer. */
static void review_retired(reload_log *log) {
    tk_world *world = log->world;
    retired_bytecode *retired = log->retired.bytes;
    uint32_t oldest = oldest_code_held(world);
    for (size_t i = log->retired_count; i-- > 0;) {
        retired_bytecode entry = retired[i];
        if (is_running_bytecode(world, entry.held.bytes)) {
            retired[i].needed_before = world->code_changes + 1;
        } else if (entry.needed_before <= oldest) {
            retired[i] = retired[--log->retired_count];
            world->oldest_code =
                entry.needed_before > world->oldest_code ? entry.needed_before : world->oldest_code;
            release_bytecode(world, entry.held);
        }
    }
}

/* The def's pointers are set here, since the block may have moved since it was filled. */
static const tk_script_def *def_of_latest(latest_def *latest) {
    size_t count = latest->def.module_count;
    const tk_module **pointers = latest->modules.bytes;
    const tk_module *modules = (const tk_module *)(const void *)(pointers + count);
    for (size_t i = 0; i < count; i++) {
        pointers[i] = &modules[i];
    }
    latest->def.modules = pointers;
    latest->def.name = latest->def.name ? (const char *)(modules + count) : NULL;
    return &latest->def;
}

/* A refusal is reported once, and the old code runs on until the next rewind or reload. */
static void reload_after_rewind(tk_observer *observer) {
    reload_log *log = (reload_log *)observer;
    tk_world *world = log->world;
    if (log->restores == world->restores) {
        return;
    }
    log->restores = world->restores;
    review_retired(log);
    TK_EACH_SCRIPT (script, world) {
        latest_def *latest = &log->latest[script->index];
        if (latest->serial == script->serial && script->version < latest->version) {
            (void)log->reload_again(script, def_of_latest(latest));
        }
    }
}

void tk_reload_if_rewound(tk_world *world) {
    if (reload_log_of(world)) {
        reload_after_rewind(&reload_log_of(world)->observer);
    }
}

static tk_status release_after_step(tk_observer *observer) {
    reload_log *log = (reload_log *)observer;
    if (log->retired_count) {
        review_retired(log);
    }
    return TK_OK;
}

/* Bytecode that the host gives again is no longer retired. */
static void retire_bytecode(reload_log *log, tk_held_bytecode held, const void *given) {
    retired_bytecode *retired = log->retired.bytes;
    for (size_t i = log->retired_count; i-- > 0;) {
        if (retired[i].held.bytes == given || retired[i].held.bytes == held.bytes) {
            retired[i] = retired[--log->retired_count];
        }
    }
    if (held.on_release && held.bytes != given) {
        retired[log->retired_count++] = (retired_bytecode){held, log->world->code_changes};
    }
}

static void free_reload_log(tk_observer *observer) {
    reload_log *log = (reload_log *)observer;
    /* After a rewind a script may not be running its latest, so that is retired too. */
    for (size_t i = 0; i < TK_MAX_SCRIPTS; i++) {
        const tk_script_def *def = &log->latest[i].def;
        if (log->latest[i].serial) {
            retire_bytecode(log, bytecode_of_def(def), NULL);
        }
    }
    for (size_t i = 0; i < log->retired_count; i++) {
        tk_release_for_good(log->world, ((retired_bytecode *)log->retired.bytes)[i].held);
    }
    for (size_t i = 0; i < TK_MAX_SCRIPTS; i++) {
        unmap_block(log->latest[i].modules);
    }
    unmap_block(log->retired);
    tk_port_unmap(log, sizeof *log);
}

static reload_log *require_reload_log(tk_world *world) {
    reload_log *log = reload_log_of(world);
    if (!log && (log = tk_port_map(sizeof *log, false)) != NULL) {
        log->observer = (tk_observer){.next = world->observers,
                                      .before_step = reload_after_rewind,
                                      .after_step = release_after_step,
                                      .at_end = free_reload_log,
                                      .goes_first = true};
        log->world = world;
        world->observers = &log->observer;
        world->layer_hosts[TK_LAYER_VM].data = log;
    }
    return log;
}

tk_status tk_prepare_reload_log(tk_script *script, const tk_script_def *def, const char *call) {
    reload_log *log = require_reload_log(script->world);
    size_t modules = def && def->modules ? def->module_count : 0;
    const char *name = def && def->name ? def->name : script->name;
    size_t size =
        modules * (sizeof(tk_module *) + sizeof(tk_module)) + (name ? tk_size_of_text(name) : 1);
    size_t retired = log ? log->retired_count + 1 + TK_MAX_SCRIPTS : 0; /* see free_reload_log */
    if (!log || !grow_block(&log->retired, retired * sizeof(retired_bytecode)) ||
        !grow_block(&log->latest[script->index].modules, size)) {
        return tk_refuse(script->world, TK_E_NO_LOG, call);
    }
    review_retired(log);
    return TK_OK;
}

static void remember_def(latest_def *latest, const tk_script *script, const tk_script_def *def) {
    char *modules = (char *)latest->modules.bytes + script->module_count * sizeof(tk_module *);
    size_t size = script->module_count * sizeof(tk_module);
    *latest = (latest_def){script->serial, script->version, *def, latest->modules};
    latest->def.module_count = script->module_count;
    latest->def.name = script->name;
    latest->def.scratch = NULL;
    tk_copy(modules, script->modules, size);
    if (script->name) {
        tk_copy(modules + size, script->name, tk_size_of_text(script->name));
    }
}

void tk_log_reload(tk_world *world, const tk_script *before, const tk_script_def *def,
                   tk_status (*reload_again)(tk_script *script, const tk_script_def *def)) {
    reload_log *log = reload_log_of(world);
    latest_def *latest = &log->latest[before->index];
    /* After a rewind, the script was running bytecode that is retired already. */
    bool was_reloaded = latest->serial == before->serial;
    retire_bytecode(log, was_reloaded ? bytecode_of_def(&latest->def) : tk_held_bytecode_of(before),
                    def ? def->bytecode : NULL);
    latest->serial = 0;
    if (def) {
        log->reload_again = reload_again;
        remember_def(latest, tk_script_at(world, before->index), def);
    }
    review_retired(log);
}

#endif
