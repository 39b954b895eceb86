/* Serializing a world. The same code writes a save and reads it: a tk_serialize function takes the
 * value to write, and returns the value written or read. So saving and loading cannot drift apart,
 * and a save that could not be loaded is refused when it is made. docs/formats.md lists the values.
 */
#ifndef TICKLET_SAVE_ARCHIVE_H
#define TICKLET_SAVE_ARCHIVE_H

#include "container.h"
#include "core/task/task.h"
#include "patch/patch_job.h"
#include "vm/bytecode_reader.h"

/* The most jiffies by which a body, an animation or a timer may lag behind its clock. It bounds the
 * work of the first step after a load. */
#define TK_MAX_LAG 0x10000U

/* A script of the save, and what a load has made of it. */
typedef struct tk_saved_script {
    tk_script *script; /* the world's; null if the save has none at this index */
    tk_patch *patch;   /* null unless it has changed */
    tk_script *loaded; /* for a patch: a copy of the world's, while the outline stands in for it */
    bool has_outline;
} tk_saved_script;

/* A string literal that is already in the file. */
typedef struct tk_written_text {
    const char *bytes;
    uint32_t position;
} tk_written_text;

/* The same on every port, so that each writes the same bytes, and small enough for a console. */
#define TK_WRITTEN_TEXTS 32U

struct tk_archive {
    tk_world *world;
    const tk_save_def *def;
    bool loading;
    uint32_t format_version; /* of the file that is being read, or else TK_SAVE_VERSION */
    uint32_t version;        /* the game's version, as the save gives it */
    tk_writer out;           /* when saving */
    tk_reader in;            /* when loading: the rest of the current section */
    tk_reader sections;      /* when loading: all the sections */

    tk_status status;            /* only the first failure counts */
    char fault[TK_MESSAGE_SIZE]; /* the message of that failure */

    /* The context: the object being serialized, for messages. The kind and the name may be null. */
    const char *kind, *name;
    uint32_t slot;

    uint32_t blocks; /* how many tk_alloc blocks the game has accounted for */
    void *names;     /* the list of names that a load has copied to the heap, newest first */

    /* The script objects that have several references. Only a load builds the table. */
    uint32_t *shared;
    uint32_t shared_count;

    tk_saved_script scripts[TK_MAX_SCRIPTS]; /* by their indexes in the save */
    tk_patch_job *job;                       /* when loading */
    tk_written_text texts[TK_WRITTEN_TEXTS]; /* when saving */
};

static inline bool tk_archive_ok(const tk_archive *archive) {
    return archive->status == TK_OK;
}

static inline void tk_archive_set_context(tk_archive *archive, const char *kind, uint32_t slot,
                                          const char *name) {
    archive->kind = kind;
    archive->slot = slot;
    archive->name = name;
}

void tk_archive_set_task_context(tk_archive *archive, const tk_task_record *task);

/* Fails the save or the load, unless it has failed already. */
TK_COLD void tk_archive_refuse(tk_archive *archive, tk_status status, const char *format, ...)
    TK_FORMAT(3, 4);

/* Fails because the object in the context holds something that a save cannot. */
TK_COLD void tk_cannot_save(tk_archive *archive, const char *why, const char *detail);

TK_COLD void tk_archive_check_failed(tk_archive *archive, const char *what);

/* Fails unless `valid`, with a message that the object has a bad `what`. Returns tk_archive_ok. */
static inline bool tk_archive_check(tk_archive *archive, bool valid, const char *what) {
    if (!valid) {
        tk_archive_check_failed(archive, what);
    }
    return valid && tk_archive_ok(archive);
}

/* Checks the status of a public call that a load has made. The call's own message was intercepted:
 * a refused argument is reported as a damaged save instead. */
void tk_archive_check_status(tk_archive *archive, tk_status status);

/* Fails if `needed` is over `capacity`, and tells the game to raise `field` in its world's def.
 * Returns tk_archive_ok. */
bool tk_archive_check_room(tk_archive *archive, size_t needed, size_t capacity, const char *field);

/* After a load has failed, these return zero. */
uint32_t tk_serialize(tk_archive *archive, uint32_t value);
uint32_t tk_serialize_up_to(tk_archive *archive, uint32_t value, uint32_t most, const char *what);

static inline bool tk_serialize_flag(tk_archive *archive, bool flag) {
    return tk_serialize_up_to(archive, flag, 1, "flag") != 0;
}

static inline void tk_serialize_vec(tk_archive *archive, tk_vec *vec) {
    tk_archive_i32(archive, &vec->x);
    tk_archive_i32(archive, &vec->y);
}

static inline void tk_serialize_node_flag(tk_archive *archive, tk_node *node, uint8_t flag) {
    if (tk_serialize_flag(archive, (node->flags & flag) != 0)) {
        node->flags |= flag;
    }
}

static inline tk_age tk_serialize_age(tk_archive *archive, tk_age age) {
    tk_age low = tk_serialize(archive, (uint32_t)age);
    return (tk_age)tk_serialize(archive, (uint32_t)(age >> 16 >> 16)) << 16 << 16 | low;
}

/* A count of items that each take at least one byte, so the size of the file bounds it. */
uint32_t tk_serialize_count(tk_archive *archive, size_t count);

/* When loading, the result points into the file. Never null. */
const char *tk_serialize_text(tk_archive *archive, const char *text);

/* For a name that the world points to but does not copy: a load copies it to the heap. May be null.
 */
const char *tk_serialize_name(tk_archive *archive, const char *name);

/* Zeroed heap memory for a load. Null on failure. */
void *tk_archive_alloc(tk_archive *archive, size_t size);

typedef enum tk_name_kind { TK_NAMES_HANDLER, TK_NAMES_CONTACT, TK_NAMES_TASK } tk_name_kind;
typedef void tk_any_function(void);

/* A function, by its name in the def. Null for no function, and on failure. */
const tk_save_name *tk_serialize_function(tk_archive *archive, tk_name_kind kind,
                                          tk_any_function *function);
const tk_save_name *tk_find_function(const tk_archive *archive, tk_name_kind kind,
                                     tk_any_function *function);

tk_handler *tk_serialize_handler(tk_archive *archive, tk_handler *handler);
intptr_t tk_serialize_data(tk_archive *archive, intptr_t data);

/* A live record, by its slot. Null on failure. */
void *tk_serialize_record(tk_archive *archive, tk_pool_id pool, const void *record);

/* A group, by its slot. A load that fails gets the persistent group. */
tk_ref tk_serialize_group(tk_archive *archive, tk_ref group);

/* Serializes one member of a list and returns its link, or null on failure. When loading, `link` is
 * null. */
typedef tk_link *tk_member_serializer(tk_archive *archive, tk_link *link, void *owner);

/* Returns the number of members. */
uint32_t tk_serialize_list(tk_archive *archive, tk_list *list, tk_member_serializer *serialize,
                           void *owner);

/* For a list of pooled records whose link is at offset `link_at`. */
uint32_t tk_serialize_record_list(tk_archive *archive, tk_list *list, tk_pool_id pool,
                                  size_t link_at);

/* Fails if any of a pool's records is its own ancestor. */
void tk_archive_check_forest(tk_archive *archive, tk_pool_id pool, size_t sibling_at,
                             size_t children_at);

/* Version 1 has none, and leaves it as it is. */
void tk_serialize_carry(tk_archive *archive, tk_carry *carry);

/* A denominator of zero means that there is no period. */
void tk_serialize_period(tk_archive *archive, tk_period *period, uint32_t *remainder);

static inline bool tk_lag_is_small(tk_time now, tk_time then) {
    return now - then <= TK_MAX_LAG || now - then > TK_MAX_JIFFIES;
}

/* Where a node waits: in a wheel, a queue or nowhere. Set its group, kind and flags first. */
void tk_serialize_schedule(tk_archive *archive, tk_node *node);
bool tk_is_armed(const tk_world *world, const tk_node *node);
void tk_serialize_waiters(tk_archive *archive, tk_list *waiters, tk_task_state state);

/* Before a save, tk_number_queues stores each queued node's position in its `order`. After a load,
 * tk_sort_schedules sorts by `order`. That field shares memory with the ready queue's own links, so
 * tk_rebuild_ready_queue must follow either call. */
void tk_number_queues(tk_world *world);
void tk_sort_schedules(tk_world *world);
void tk_rebuild_ready_queue(tk_world *world);

/* The sections, in their order. */
void tk_serialize_world(tk_archive *archive);
void tk_serialize_pools(tk_archive *archive);
void tk_serialize_groups(tk_archive *archive);
void tk_serialize_scripts(tk_archive *archive);
void tk_serialize_tasks(tk_archive *archive);
void tk_serialize_handlers(tk_archive *archive);
void tk_serialize_resources(tk_archive *archive);
void tk_serialize_entities(tk_archive *archive);
void tk_serialize_trails(tk_archive *archive);  /* the end of the entities' section */
void tk_serialize_bullets(tk_archive *archive); /* after the trails */
void tk_serialize_stage(tk_archive *archive);

/* A script task's frames. A load allocates the task's self. Null on failure. */
tk_self *tk_serialize_script_task(tk_archive *archive, tk_self *self);

/* Whether the wait that the script task was last in is a race or an all. */
bool tk_script_was_in_wait_group(const tk_world *world, tk_self *self);

/* A script's plain values, as signed numbers. */
void tk_serialize_words(tk_archive *archive, uint32_t *words, size_t count);

/* A reference of this type, where zero is a string, and the object that it leads to. */
void tk_serialize_script_ref(tk_archive *archive, const tk_script *script, uint32_t *ref,
                             uint32_t type, bool contained);

/* Undo the bookkeeping for shared objects: the first after a save, the second after a load. */
void tk_unmark_script_ref(const tk_script *script, uint32_t ref, uint32_t type_index);
void tk_free_shared_object_table(tk_archive *archive);

/* Call after the last script reference: removes the marks from shared objects. */
void tk_unmark_script_objects(tk_archive *archive);

/* Whether a heap block is a loaded script or the table of them. */
bool tk_is_script_block(const tk_world *world, const void *block);

/* Serializes a task resource of one kind. When loading, `resource` is null: the function makes one,
 * and the caller sets its link and kind. Null on failure. */
typedef tk_resource *tk_resource_serializer(tk_archive *archive, tk_resource *resource,
                                            tk_task_record *task);
tk_resource_serializer tk_serialize_script_defer, tk_serialize_owned_entity,
    tk_serialize_own_action, tk_serialize_task_hold, tk_serialize_wave_member,
    tk_serialize_cutscene;

/* An action in an entity's list or, if the owner is null, in the entity layer's. */
tk_member_serializer tk_serialize_action;

/* A C task's function and args. A load makes its stack. Null on failure. */
tk_self *tk_serialize_c_task(tk_archive *archive, tk_task_record *task);

/* A stack's size, where zero is the world's default. A load gives the size to use. */
size_t tk_serialize_stack_size(tk_archive *archive, size_t size, const tk_save_name *named);

/* A task's args or, if `size` is zero, its pointer, which is returned. */
void *tk_serialize_args(tk_archive *archive, const tk_save_name *named, void *args, size_t size);

/* Whether the task is a C task that is named with TK_SAVE_LOOP. */
bool tk_finishes_wait(const tk_archive *archive, const tk_task_record *task);

/* Stands for the function of a task that a load kills, because it is part of a wait that ends. */
tk_task_fn tk_dropped_task;

/* After a load, prepares each C task to start again from the top, and ends its wait unless it is to
 * finish that first. It may run deferred handlers. */
void tk_restart_tasks(const tk_archive *archive);

/* Null if the save does not have this script of the world's. */
const tk_saved_script *tk_saved_script_of(const tk_archive *archive, const tk_script *script);

/* tk_read_outline returns false if it is damaged. See tk_sym_program for `whole_indexes`. */
void tk_write_outline(tk_writer *out, const tk_script *script);
bool tk_read_outline(tk_reader *in, tk_bytecode_reader *outline, const uint8_t **whole_indexes);

/* Makes a failure of the load's patches the load's own. Returns whether the load goes on. */
bool tk_archive_follow_job(tk_archive *archive);

/* The first is for when all that scripts hold has been read. The second runs code, so it needs a
 * whole world: it sets up the scripts that the save lacks, and finishes the patches. */
void tk_migrate_loaded_scripts(tk_archive *archive);
void tk_finish_loaded_scripts(tk_archive *archive);

#endif
