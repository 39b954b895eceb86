/* Patches: a changed script under an old save, or under tasks that are running. */
#ifndef TICKLET_PATCH_H
#define TICKLET_PATCH_H

#include "script.h"

/* What a patch did, or would do. */
typedef enum tk_patch_kind {
    TK_PATCH_DROPPED,   /* a saved value, a timer or a deferred call has no place in the new code */
    TK_PATCH_DEFAULTED, /* a new global, field or local got its first value */
    TK_PATCH_RERUN,     /* a task's statement has changed, so the task runs it again */
    TK_PATCH_SKIPPED,   /* a task's statement is gone, so the task goes on from where it stood */
    TK_PATCH_GUESSED,   /* a task goes on waiting, but at a statement that moved or has twins */
    TK_PATCH_LOST       /* a task has no place at all; see tk_lost_policy */
} tk_patch_kind;

/* One line of a patch's report. It lasts for the call that receives it. */
struct tk_patch_note {
    tk_patch_kind kind;
    const char *message;
    const char *fix; /* what the writer can do about it, or "" */

    /* The statement in the new script and in the old one. `routine` is null where there is no such
     * place. A save holds no lines, so after a load `old_place` has only its routine. */
    tk_source_place place, old_place;

    uint32_t tasks; /* how many it concerns; zero for a note on data, and in a diff */
};

/* Two versions of a script, as bytecode. */
typedef struct tk_script_diff_def {
    const void *old_bytecode;
    size_t old_bytecode_size;
    const void *new_bytecode;
    size_t new_bytecode_size;

    void (*on_note)(const tk_patch_note *note, void *user); /* may be null */
    void *user;

    /* Working memory. Null: from the system, if there is one. */
    void *scratch;
    size_t scratch_size;
} tk_script_diff_def;

TK_BEGIN_DECLS

/* Replaces a script's code, between steps. Its data is matched by name, and each of its tasks goes
 * on in the new code. The tk_script stays valid, and keeps its name if the def has none. If the
 * reload is refused, the world is as it was. If the world is later rewound to before the reload,
 * the next step reloads it again; on bare metal, call this again yourself. */
TK_API tk_status tk_script_reload(tk_script *script, const tk_script_def *def);

/* Kills the script's tasks, so their deferred calls run. Then cancels its timers, and frees it.
 * Between steps. Null does nothing. */
TK_API tk_status tk_script_unload(tk_script *script);

/* Looks at every place where a task of the old script can wait, and notes all that a patch could
 * drop, default or run again. True if no save of the old script would be refused for a lost task.
 * False if one would, or if the two cannot be compared; then there is a TK_PATCH_LOST note. */
TK_API bool tk_script_diff(const tk_script_diff_def *def);

/* "TK_PATCH_RERUN" and so on. Never null. */
TK_API const char *tk_patch_kind_name(tk_patch_kind kind);

TK_END_DECLS

#endif
