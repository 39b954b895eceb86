/* The SCRP section: which scripts the save has, each one's outline, and its globals. A load pairs
 * them with the world's scripts, and begins a patch for each that has changed. */
#include "archive.h"
#include "core/state/heap.h"
#include "patch/name_match.h"
#include "patch/patch_apply.h"
#include "vm/routine_number.h"

#define TK_S_NOT_LOADED "the save has the script %s, which the world has not loaded; load it first"
#define TK_S_OTHER_SCRIPT                                                                          \
    "the save is of another script, or of another version of this one, and is from release 1.0, "  \
    "so it cannot be patched"

/* The longest name that is taken from a file's. */
#define FILE_STEM_SIZE (TK_SMALL ? 16 : 128)

typedef struct script_head {
    const char *name;
    tk_script_version version;
    uint32_t index, id;
    bool named; /* by its def, and not after its file */
} script_head;

/* How well a saved script must fit a loaded one. Each is tried for all before the next. */
typedef enum pairing { SAME_NAME_AND_CODE, SAME_NAME, SAME_CODE, LAST_ONE_LEFT } pairing;

static const char *name_of_script(const tk_script *script, char stem[FILE_STEM_SIZE]) {
    if (script->name) {
        return script->name;
    }
    const char *file = (const char *)tk_debug_list(&script->bytecode, 0, TK_DEBUG_FILE).bytes;
    const char *dot = NULL;
    const char *at = file;
    for (; *at; at++) {
        bool is_separator = *at == '/' || *at == '\\';
        file = is_separator ? at + 1 : file;
        dot = is_separator ? NULL : *at == '.' ? at : dot;
    }
    size_t length = (size_t)((dot ? dot : at) - file);
    length = length < FILE_STEM_SIZE ? length : FILE_STEM_SIZE - 1;
    tk_copy(stem, file, length);
    stem[length] = '\0';
    return stem;
}

static void serialize_script_head(tk_archive *archive, script_head *head) {
    head->index = tk_serialize_up_to(archive, head->index, TK_MAX_SCRIPTS - 1, "script");
    head->name = tk_serialize_text(archive, head->name);
    head->named = tk_serialize_flag(archive, head->named);
    head->id = tk_serialize_up_to(archive, head->id, INT16_MAX, "script");
    tk_archive_u32(archive, &head->version.fingerprint);
    tk_archive_u32(archive, &head->version.identity);
    head->version.has_symbols = tk_serialize_flag(archive, head->version.has_symbols);
}

static void serialize_globals(tk_archive *archive, const tk_script *script) {
    tk_byte_list types = tk_global_ref_types(&script->bytecode);
    tk_serialize_words(archive, script->global_words, tk_global_words(&script->bytecode));
    for (uint32_t i = 0; i < types.size / 2; i++) {
        tk_serialize_script_ref(archive, script, &script->global_refs[i],
                                tk_byte_list_word(types, i), false);
    }
}

static void write_scripts(tk_archive *archive) {
    const tk_world *world = archive->world;
    uint32_t count = 0;
    TK_EACH_SCRIPT (script, world) {
        count++;
    }
    (void)tk_serialize(archive, count);
    (void)tk_serialize(archive, count ? tk_scripts_of(world)->last_id : 0);
    TK_EACH_SCRIPT (script, world) {
        char stem[FILE_STEM_SIZE];
        serialize_script_head(
            archive, &(script_head){name_of_script(script, stem), tk_version_of(&script->bytecode),
                                    script->index, script->id, script->name != NULL});
    }
    TK_EACH_SCRIPT (script, world) {
        archive->scripts[script->index] =
            (tk_saved_script){.script = script, .has_outline = script->bytecode.symbols};
        if (script->bytecode.symbols) {
            tk_write_outline(&archive->out, script);
        }
        uint32_t keys = tk_serialize(archive, script->keys ? script->keys->count : 0);
        for (uint32_t key = 0; key < keys; key++) {
            (void)tk_serialize(archive, script->keys->routines[key]);
        }
        serialize_globals(archive, script);
    }
}

const tk_saved_script *tk_saved_script_of(const tk_archive *archive, const tk_script *script) {
    const tk_saved_script *saved = archive->scripts;
    while (saved < archive->scripts + TK_MAX_SCRIPTS && saved->script != script) {
        saved++;
    }
    return saved < archive->scripts + TK_MAX_SCRIPTS ? saved : NULL;
}

static bool script_fits(const script_head *head, const tk_script *script, pairing how) {
    char stem[FILE_STEM_SIZE];
    bool same_name = tk_same_name(head->name, name_of_script(script, stem));
    bool same_code = tk_is_same_version(head->version, tk_version_of(&script->bytecode));
    if (how == SAME_NAME_AND_CODE || how == SAME_NAME) {
        return same_name && (same_code || how == SAME_NAME);
    }
    /* A file may be renamed, but a name that the game gives is meant. */
    return !(head->named && script->name) && (same_code || how == LAST_ONE_LEFT);
}

static void pair_script(tk_archive *archive, const script_head *head, pairing how) {
    tk_saved_script *saved = &archive->scripts[head->index];
    uint32_t candidates = 0;
    TK_EACH_SCRIPT (script, archive->world) {
        if (!tk_saved_script_of(archive, script) && script_fits(head, script, how) &&
            !candidates++) {
            saved->script = script;
        }
    }
    saved->script = how == LAST_ONE_LEFT && candidates > 1 ? NULL : saved->script;
}

static void pair_scripts(tk_archive *archive, const script_head *heads, uint32_t count) {
    for (pairing how = SAME_NAME_AND_CODE; how <= LAST_ONE_LEFT; how++) {
        for (uint32_t i = 0; i < count; i++) {
            if (!archive->scripts[heads[i].index].script) {
                pair_script(archive, &heads[i], how);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!archive->scripts[heads[i].index].script) {
            tk_archive_refuse(archive, TK_ERR_FORMAT, TK_S_NOT_LOADED, heads[i].name);
        }
    }
}

/* For a patch they lie in its working memory, and stand for routines of the old script. */
static tk_routine_keys *read_routine_keys(tk_archive *archive, const tk_script *script,
                                          bool patched) {
    uint32_t count = tk_serialize_count(archive, 0);
    uint32_t routines = patched ? 0 : tk_routine_count(&script->bytecode);
    size_t size = tk_routine_keys_size(count, routines);
    if (!count || !tk_archive_check(archive, count < TK_REMOVED_ROUTINE, "routine")) {
        return NULL;
    }
    tk_routine_keys *keys =
        patched ? tk_job_take(archive->job, 1, size, TK_FOR_JOB) : tk_archive_alloc(archive, size);
    for (uint32_t key = 0; keys && key < count; key++) {
        uint32_t routine = tk_serialize_up_to(archive, 0, TK_REMOVED_ROUTINE, "routine");
        keys->count = (uint16_t)count;
        keys->routines[key] = (uint16_t)routine;
        if (routine && routine < routines) {
            tk_keys_by_routine(keys)[routine] = (uint16_t)key;
        }
    }
    return keys;
}

/* Until the save has been read, the outline stands in for the script's bytecode. */
static void stand_outline_in(tk_archive *archive, tk_saved_script *saved,
                             const tk_bytecode_reader *outline, const uint8_t *whole_indexes) {
    tk_script *script = saved->script;
    tk_script old = *script;
    size_t words = tk_global_words(outline);
    old.bytecode = *outline;
    old.global_words = TK_JOB_ARRAY(archive->job, uint32_t,
                                    words + tk_global_ref_types(outline).size / 2, TK_FOR_JOB);
    old.keys = read_routine_keys(archive, script, true);
    saved->loaded = TK_JOB_ARRAY(archive->job, tk_script, 1, TK_FOR_JOB);
    if (saved->loaded) {
        old.global_refs = old.global_words + words;
        *saved->loaded = *script;
        saved->patch =
            tk_begin_patch(archive->job, script, &old, whole_indexes, &saved->loaded->bytecode);
    }
    if (saved->patch) {
        saved->patch->literals_are_new = true;
        *script = old;
    }
}

static void read_script(tk_archive *archive, const script_head *head) {
    tk_saved_script *saved = &archive->scripts[head->index];
    tk_script *script = saved->script;
    tk_bytecode_reader outline = {0};
    const uint8_t *whole_indexes = NULL;
    tk_archive_set_context(archive, "script", head->index, head->name);
    saved->has_outline = head->version.has_symbols;
    script->id = (uint16_t)head->id;
    if (saved->has_outline &&
        !tk_archive_check(archive, tk_read_outline(&archive->in, &outline, &whole_indexes),
                          "outline")) {
        return;
    }
    if (tk_needs_patch(archive->job, head->version, tk_version_of(&script->bytecode))) {
        TK_ASSERT(saved->has_outline);
        stand_outline_in(archive, saved, &outline, whole_indexes);
    } else {
        script->keys = read_routine_keys(archive, script, false);
    }
    if (tk_archive_follow_job(archive)) {
        serialize_globals(archive, script);
    }
}

static void read_scripts(tk_archive *archive) {
    script_head heads[TK_MAX_SCRIPTS] = {{0}};
    uint32_t count = tk_serialize_up_to(archive, 0, TK_MAX_SCRIPTS, "count of scripts");
    uint32_t last_id = tk_serialize_up_to(archive, 0, INT16_MAX, "script");
    for (uint32_t i = 0; i < count; i++) {
        serialize_script_head(archive, &heads[i]);
        (void)tk_archive_check(archive, !i || heads[i].index > heads[i - 1].index, "script");
    }
    pair_scripts(archive, heads, count);
    if (count && tk_archive_ok(archive)) {
        tk_scripts_of(archive->world)->last_id = (uint16_t)last_id;
    }
    for (uint32_t i = 0; i < count && tk_archive_ok(archive); i++) {
        read_script(archive, &heads[i]);
    }
}

/* Version 1 knows a script only by its fingerprint. */
static void read_version1_scripts(tk_archive *archive) {
    uint32_t count = tk_serialize_up_to(archive, 0, TK_MAX_SCRIPTS, "count of scripts");
    for (uint32_t index = 0; index < count && tk_archive_ok(archive); index++) {
        script_head head = {
            .name = "", .version.fingerprint = tk_serialize(archive, 0), .index = index};
        pair_script(archive, &head, SAME_CODE);
        tk_script *script = archive->scripts[index].script;
        if (!script && tk_script_from(archive->world, 0)) {
            tk_archive_refuse(archive, TK_ERR_FORMAT, TK_S_OTHER_SCRIPT);
        } else if (!script) {
            tk_archive_refuse(archive, TK_ERR_FORMAT,
                              "the save has a script, and the world has none; load it first");
        } else {
            tk_archive_set_context(archive, "script", index, NULL);
            script->id = tk_scripts_of(archive->world)->last_id = (uint16_t)(index + 1);
            serialize_globals(archive, script);
        }
    }
}

void tk_serialize_scripts(tk_archive *archive) {
    if (!archive->loading) {
        write_scripts(archive);
        return;
    }
    /* Their objects and keys have gone with the rest of the heap. */
    TK_EACH_SCRIPT (script, archive->world) {
        tk_fill(script->global_words, 0,
                (size_t)(script->stack - script->global_words) * sizeof(uint32_t));
        script->keys = NULL;
        script->last_result = 0;
        script->id = 0;
    }
    (archive->format_version < 2 ? read_version1_scripts : read_scripts)(archive);
    TK_EACH_SCRIPT (script, archive->world) {
        if (!tk_saved_script_of(archive, script)) {
            script->id = tk_new_script_id(archive->world);
        }
    }
}

bool tk_is_script_block(const tk_world *world, const void *block) {
    TK_EACH_SCRIPT (script, world) {
        if (block == script || block == script->imports) {
            return true;
        }
    }
    return block == tk_scripts_of(world);
}

bool tk_archive_follow_job(tk_archive *archive) {
    if (!tk_job_ok(archive->job) && tk_archive_ok(archive)) {
        archive->status = archive->job->status;
        tk_copy(archive->fault, archive->job->fault, sizeof archive->fault);
    }
    return tk_archive_ok(archive);
}

void tk_migrate_loaded_scripts(tk_archive *archive) {
    for (size_t i = 0; i < TK_MAX_SCRIPTS && tk_archive_ok(archive); i++) {
        const tk_saved_script *saved = &archive->scripts[i];
        if (saved->patch) {
            *saved->script = *saved->loaded;
            tk_migrate_script(saved->patch);
            (void)tk_archive_follow_job(archive);
        }
    }
}

void tk_finish_loaded_scripts(tk_archive *archive) {
    TK_EACH_SCRIPT (script, archive->world) {
        if (tk_archive_ok(archive) && !tk_saved_script_of(archive, script) &&
            !tk_set_up_globals(script)) {
            tk_archive_refuse(archive, TK_ERR_SCRIPT,
                              "a script that the save lacks could not set up its globals");
        }
    }
    if (tk_archive_ok(archive) && archive->job->patches) {
        tk_finish_patches(archive->job, archive->world);
        (void)tk_archive_follow_job(archive);
    }
}
