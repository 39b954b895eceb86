/* The plan of a patch: what becomes of each global, field, routine and wait of the old script.
 *
 * It depends only on the two scripts' symbols. A load or a reload plans just the parts that its
 * world holds, a diff plans them all, and both report from the plan. So they cannot disagree. */
#ifndef TICKLET_PATCH_PATCH_PLAN_H
#define TICKLET_PATCH_PATCH_PLAN_H

#include "alignment.h"
#include "hash_map.h"
#include "vm/loaded_script.h"

typedef enum tk_wait_outcome {
    TK_WAIT_KEPT,    /* the task goes on waiting, or goes on inside the routine that it called */
    TK_WAIT_RERUN,   /* the wait is cancelled, and its changed statement runs again */
    TK_WAIT_SKIPPED, /* the wait is cancelled, and the task goes on from where it stood */
    TK_WAIT_LOST     /* there is no sound place */
} tk_wait_outcome;

/* Fills one register of the new frame. */
typedef struct tk_register_move {
    const tk_sym_variable *from; /* null for a local that has no old value */
    const tk_sym_variable *to;
    const tk_sym_local *local; /* that `to` belongs to, or null for a temporary */
} tk_register_move;

/* What becomes of a frame that stands at one old wait, or at the start of its routine. */
typedef struct tk_frame_plan {
    const tk_sym_wait *wait; /* the new wait, if it is kept */
    tk_resume_point place;   /* where the new frame stands; for a kept wait, that is its `at` */
    tk_register_move *moves;
    uint32_t move_count;
    uint32_t
        *cutscenes; /* for each open around the place, outermost first: the thunk that ends it */
    uint32_t cutscene_count;
    const char *cause; /* why it is lost */
    uint32_t tasks;    /* that stood there, for the report */
    uint8_t outcome;   /* a tk_wait_outcome */
    bool made;
} tk_frame_plan;

typedef struct tk_routine_plan {
    tk_sym_routine *from;
    tk_sym_routine *to; /* null if it is gone */
    tk_alignment alignment;
    tk_frame_plan *frames; /* for the start, then for each old wait; null until they are needed */

    /* For the report, if it is gone or can no longer be used so. */
    uint32_t lost_tasks, ended_tasks, dropped_calls;
    bool dropped_as_value;
} tk_routine_plan;

typedef struct tk_record_plan {
    uint32_t source;         /* the old type, or TK_NO_INDEX */
    uint32_t *field_sources; /* for each new field; null until they are needed */
} tk_record_plan;

/* One script's patch. The fields after `routines` are for applying it to a world. */
struct tk_patch {
    tk_patch_job *job;
    tk_patch *next; /* in the job */
    tk_sym_program from, to;
    tk_record_plan *records;   /* for each new type */
    uint32_t *global_sources;  /* for each new global: the old one that it keeps, or TK_NO_INDEX */
    tk_routine_plan *routines; /* for each old routine */

    tk_script *script;
    tk_script old; /* as it was; after a load, its bytecode is the save's outline */
    tk_hash_map texts, literals, forwarded; /* see value_convert.c */
    struct tk_fixup *fixups, **last_fixup;
    bool literals_are_new; /* a load has converted them as it read them */
    bool clamped;          /* a long did not fit a fixed */
    bool merged_keys;      /* two keys of a map have become equal */
    bool unshared;         /* two names for one array now have different types */
};

/* What tells two builds of a script apart. */
typedef struct tk_script_version {
    uint32_t fingerprint, identity;
    bool has_symbols;
} tk_script_version;

static inline tk_script_version tk_version_of(const tk_bytecode_reader *bytecode) {
    return (tk_script_version){bytecode->fingerprint, bytecode->identity,
                               bytecode->symbols != NULL};
}

/* Whether the data of one serves the other as it is. Without symbols, only the code can be
 * compared.
 */
static inline bool tk_is_same_version(tk_script_version a, tk_script_version b) {
    return a.fingerprint == b.fingerprint &&
           (a.identity == b.identity || !a.has_symbols || !b.has_symbols);
}

/* True if they differ and can be matched. If they differ and cannot, it fails the job. */
bool tk_needs_patch(tk_patch_job *job, tk_script_version from, tk_script_version to);

/* Reads both scripts' symbols, which they must have, and matches their types, globals and routines.
 * Needs `job`, and what tk_read_program needs of each. False if the job has failed. */
bool tk_plan_patch(tk_patch *patch);

/* Adds to `global_sources` the hidden globals that say what has been seen. */
void tk_match_seen(tk_patch *patch);

/* The id in the names of such a global, or null for any other. */
const char *tk_id_of_seen(const tk_sym_names *names);

bool tk_can_convert(const tk_patch *patch, const tk_sym_type *from, const tk_sym_type *to);

/* A map is a record that is matched by the types of its keys and values, and not by a name. */
bool tk_is_map_symbol(const tk_sym_object *type);

/* For a new record type that has a source. Null if the job has failed. */
const uint32_t *tk_plan_fields(tk_patch *patch, uint32_t type);

/* The plan for a routine, by its index in the whole old script. Null if there is no such routine.
 */
tk_routine_plan *tk_plan_of_whole_index(const tk_patch *patch, uint32_t whole_index);

/* The new routine if a `routine` value can still name it, or else 0. */
uint32_t tk_plan_routine_value(const tk_patch *patch, uint32_t whole_index);

/* Reads the old routine and, unless it is gone, aligns it with the new. False if the job has
 * failed. */
bool tk_plan_routine(tk_patch *patch, tk_routine_plan *routine);

/* For a planned routine that is not gone. `wait` is an old one, or null for the routine's start.
 * Null if the job has failed. */
tk_frame_plan *tk_plan_frame(tk_patch *patch, tk_routine_plan *routine, const tk_sym_wait *wait);

/* Gives each note of the plan to `emit`. `lost` is what became of lost tasks. */
typedef void tk_note_fn(const tk_patch_note *note, void *user);
void tk_report_patch(const tk_patch *patch, tk_lost_policy lost, tk_note_fn *emit, void *user);

#endif
