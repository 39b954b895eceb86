/* Words a patch's plan as notes. */
#include "core/base/format.h"
#include "patch_plan.h"
#include "vm/opcodes.h"

/* Room for three names of the longest. */
#define NOTE_SIZE (TK_SMALL ? 160 : 512)

typedef struct patch_reporter {
    const tk_patch *patch;
    tk_lost_policy lost;
    tk_note_fn *emit;
    void *user;
    tk_patch_note note;
    tk_line_cursor old_lines, new_lines;
    char message[NOTE_SIZE], fix[NOTE_SIZE];
} patch_reporter;

const char *tk_patch_kind_name(tk_patch_kind kind) {
    static const char *const names[] = {"TK_PATCH_DROPPED", "TK_PATCH_DEFAULTED", "TK_PATCH_RERUN",
                                        "TK_PATCH_SKIPPED", "TK_PATCH_GUESSED",   "TK_PATCH_LOST"};
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : "an unknown kind of note";
}

/* Sends the note with the places, tasks and fix that have been set, and then clears those. */
static TK_FORMAT(3, 4) void send_note(patch_reporter *r, tk_patch_kind kind, const char *format,
                                      ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_format_list(r->message, sizeof r->message, format, &arguments);
    va_end(arguments);
    r->note.kind = kind;
    r->note.message = r->message;
    r->note.fix = r->fix;
    r->emit(&r->note, r->user);
    r->note = (tk_patch_note){0};
    r->fix[0] = '\0';
}

/* In place of an offset: the routine's own line, which comes before that of any code. */
#define ROUTINE_HEAD TK_NO_INDEX

static tk_source_place place_in(const tk_sym_program *program, tk_line_cursor *lines,
                                const tk_sym_routine *routine, uint32_t offset) {
    if (program->whole_indexes) {
        return (tk_source_place){routine->names.texts[0], "", 0, 0};
    }
    return tk_source_place_near(program->bytecode, lines, routine->index,
                                tk_code_start_of(program, routine->index) +
                                    (offset == ROUTINE_HEAD ? 0 : offset + 1));
}

static void set_old_place(patch_reporter *r, const tk_sym_routine *routine, uint32_t offset) {
    r->note.old_place = place_in(&r->patch->from, &r->old_lines, routine, offset);
}

static void set_new_place(patch_reporter *r, const tk_sym_routine *routine, uint32_t offset) {
    r->note.place = place_in(&r->patch->to, &r->new_lines, routine, offset);
}

/* `what` is "global", "field" or "local", and `owner` is "" or what it belongs to. */
static void note_variable(patch_reporter *r, const tk_sym_variable *variable, bool is_new,
                          const char *what, const char *owner) {
    const char *name = tk_present_name(&variable->names);
    const char *of = *owner ? " of " : "";
    if (is_new) {
        send_note(r, TK_PATCH_DEFAULTED,
                  "the %s %s%s%s has no saved value, and gets its first value", what, name, of,
                  owner);
        return;
    }
    tk_format(r->fix, sizeof r->fix,
              "if it was renamed, add `was %s` to the new one; if its type changed, keep it and "
              "copy it in AfterPatch",
              name);
    send_note(r, TK_PATCH_DROPPED,
              "the %s %s%s%s is gone or has another type, so its value is dropped", what, name, of,
              owner);
}

static void note_lost_counter(patch_reporter *r, const tk_sym_names *names) {
    const char *id = tk_id_of_seen(names);
    if (id) {
        tk_format(r->fix, sizeof r->fix,
                  "if it was reworded, end its option, once or vary line with #%s", id);
        send_note(r, TK_PATCH_DROPPED, "\"%s\" is gone from %s, so whether it was seen is dropped",
                  names->texts[2], names->texts[1]);
        return;
    }
    const char *routine = names->texts[0] + sizeof TK_VISITS_PREFIX - 1;
    tk_format(r->fix, sizeof r->fix, "if it was renamed, add `was %s` to the new routine", routine);
    send_note(r, TK_PATCH_DROPPED,
              "%s is gone or no longer counts its visits, so their count is dropped", routine);
}

/* That a new line has not been seen, or a new routine visited, needs no saying. */
static void note_globals(patch_reporter *r, const tk_sym_program *program, bool is_new) {
    for (uint32_t i = 0; i < program->global_count; i++) {
        const tk_sym_variable *global = &program->globals[i].variable;
        bool is_counter =
            tk_id_of_seen(&global->names) || *tk_present_name(&global->names) == *TK_VISITS_PREFIX;
        if (global->unmatched && !is_counter) {
            note_variable(r, global, is_new, "global", "");
        } else if (global->unmatched && !is_new) {
            note_lost_counter(r, &global->names);
        }
    }
}

static void note_members(patch_reporter *r, const tk_sym_enum *old) {
    for (uint32_t i = 0; i < old->member_count; i++) {
        const char *name = tk_present_name(&old->members[i].names);
        if (old->members[i].unmatched) {
            tk_format(r->fix, sizeof r->fix, "if it was renamed, add `was %s` to the new member",
                      name);
            send_note(r, TK_PATCH_DROPPED,
                      "%s is gone from the enum %s, so what held it gets the first member", name,
                      tk_present_name(&old->names));
        }
    }
}

static void note_fields(patch_reporter *r, const tk_sym_program *program, bool is_new) {
    for (uint32_t i = 0; i < program->type_count; i++) {
        const tk_sym_object *type = &program->types[i];
        for (uint32_t field = 0; field < type->field_count; field++) {
            if (type->fields[field].unmatched) {
                note_variable(r, &type->fields[field], is_new, "field", type->names.texts[0]);
            }
        }
    }
}

static void note_locals(patch_reporter *r, const tk_sym_routine *routine, bool is_new) {
    for (uint32_t i = 0; i < routine->local_count; i++) {
        const tk_sym_local *local = &routine->locals[i];
        if (local->variable.unmatched) {
            (is_new ? set_new_place : set_old_place)(r, routine, local->start - (local->start > 0));
            note_variable(r, &local->variable, is_new, "local", routine->names.texts[0]);
        }
    }
}

static const char *fate_of_lost(const patch_reporter *r) {
    return r->lost == TK_LOST_REFUSE    ? "its save is refused"
           : r->lost == TK_LOST_RESTART ? "it starts again if it can"
                                        : "it is aborted";
}

static void suggest_mark(patch_reporter *r, const tk_routine_plan *routine, uint32_t statement,
                         const char *when) {
    uint32_t mark = routine->alignment.marks[statement];
    char digits[12] = {0}; /* GCC would clear nine bytes at an odd address on the 68000 */
    for (int i = 0; i < 8; i++) {
        digits[i] = "0123456789abcdef"[mark >> (28 - 4 * i) & 15];
    }
    uint32_t match = routine->alignment.forward[statement];
    const tk_sym_statement *new = match == TK_NO_INDEX ? NULL : &routine->to->statements[match];
    if (new &&new->has_mark &&new->mark == mark) {
        return; /* the writer has said which line is meant */
    }
    if (routine->from->statements[statement].has_mark) {
        tk_format(r->fix, sizeof r->fix, "%s, give the right line its old #mark", when);
    } else {
        tk_format(r->fix, sizeof r->fix, "%s, end the right line with #at_%s", when, digits);
    }
}

/* A statement's first instruction may have no line of its own, but its wait has. */
static uint32_t offset_to_show(const tk_routine_plan *routine, const tk_sym_wait *wait,
                               const tk_frame_plan *plan) {
    uint32_t match = routine->alignment.forward[wait->statement];
    uint32_t first = match == TK_NO_INDEX ? match : routine->to->statements[match].first_wait;
    return plan->outcome == TK_WAIT_KEPT || first == TK_NO_INDEX ? plan->place.offset
                                                                 : routine->to->waits[first].at;
}

static void note_wait(patch_reporter *r, const tk_routine_plan *routine, const tk_sym_wait *wait,
                      const tk_frame_plan *plan) {
    const char *name = routine->from->names.texts[0];
    bool sure = (routine->alignment.flags[wait->statement] & TK_MATCH_SURE) != 0;
    if (plan->outcome == TK_WAIT_KEPT && sure) {
        return;
    }
    set_old_place(r, routine->from, wait->at);
    set_new_place(r, routine->to, offset_to_show(routine, wait, plan));
    r->note.tasks = plan->tasks;
    if (plan->outcome == TK_WAIT_LOST) {
        suggest_mark(r, routine, wait->statement, "to send such a task to a line outside the loop");
        send_note(r, TK_PATCH_LOST, "a task waiting in %s has no sound place, so %s: %s", name,
                  fate_of_lost(r), plan->cause);
        return;
    }
    suggest_mark(r, routine, wait->statement, "if that is not the place");
    if (plan->outcome == TK_WAIT_KEPT) {
        send_note(r, TK_PATCH_GUESSED,
                  "a task waiting in %s goes on waiting, but its statement has moved or has a twin",
                  name);
    } else if (plan->outcome == TK_WAIT_RERUN) {
        send_note(r, TK_PATCH_RERUN,
                  "a task waiting in %s runs its statement again, since that has changed", name);
    } else {
        send_note(r, TK_PATCH_SKIPPED,
                  "a task waiting in %s goes on from where it stood, since its statement is gone",
                  name);
    }
}

/* A thunk stands for one command, such as a `start` of a walk, or a `defer print`. */
static void note_gone_thunk(patch_reporter *r, const tk_routine_plan *routine) {
    if (routine->ended_tasks || routine->dropped_calls) {
        set_old_place(r, routine->from, 0);
        r->note.tasks = routine->ended_tasks + routine->dropped_calls;
        send_note(r, TK_PATCH_DROPPED,
                  "a %s command is dropped, since the script has no such command now:%s",
                  routine->ended_tasks ? "started" : "deferred", routine->from->names.texts[0]);
    }
}

static void prepare_routine_note(patch_reporter *r, const tk_routine_plan *routine,
                                 uint32_t tasks) {
    set_old_place(r, routine->from, ROUTINE_HEAD);
    r->note.tasks = tasks;
    tk_format(r->fix, sizeof r->fix, "if it was renamed, add `was %s` to the new routine",
              routine->from->names.texts[0]);
}

static void note_gone_routine(patch_reporter *r, const tk_routine_plan *routine) {
    const char *name = routine->from->names.texts[0];
    if (routine->lost_tasks) {
        prepare_routine_note(r, routine, routine->lost_tasks);
        send_note(r, TK_PATCH_LOST, "the routine %s is gone, so for a task that is in it, %s", name,
                  fate_of_lost(r));
    }
    if (routine->ended_tasks || routine->dropped_calls) {
        prepare_routine_note(r, routine, routine->ended_tasks + routine->dropped_calls);
        send_note(
            r, TK_PATCH_DROPPED,
            "the routine %s is gone or now waits, so a call of it that is still to come is dropped",
            name);
    }
    if (routine->dropped_as_value) {
        prepare_routine_note(r, routine, 0);
        send_note(r, TK_PATCH_DROPPED,
                  "the routine %s is gone or has parameters, so its timers are cancelled and a "
                  "variable that holds it becomes none",
                  name);
    }
}

static void note_routine(patch_reporter *r, const tk_routine_plan *routine) {
    if (routine->from->flags & TK_SYMBOL_ROUTINE_HIDDEN) {
        note_gone_thunk(r, routine);
        return;
    }
    note_gone_routine(r, routine);
    if (!routine->to || !routine->frames) {
        return;
    }
    note_locals(r, routine->from, false);
    note_locals(r, routine->to, true);
    for (uint32_t i = 0; i < routine->from->wait_count; i++) {
        if (routine->frames[i + 1].made) {
            note_wait(r, routine, &routine->from->waits[i], &routine->frames[i + 1]);
        }
    }
}

void tk_report_patch(const tk_patch *patch, tk_lost_policy lost, tk_note_fn *emit, void *user) {
    patch_reporter r = {.patch = patch, .lost = lost, .emit = emit, .user = user};
    note_globals(&r, &patch->from, false);
    note_globals(&r, &patch->to, true);
    note_fields(&r, &patch->from, false);
    note_fields(&r, &patch->to, true);
    for (uint32_t i = 0; i < patch->from.enum_count; i++) {
        note_members(&r, &patch->from.enums[i]);
    }
    if (patch->clamped) {
        send_note(&r, TK_PATCH_DROPPED,
                  "a long that became a fixed did not fit, and is now the nearest that does");
    }
    if (patch->merged_keys) {
        send_note(&r, TK_PATCH_DROPPED,
                  "two keys of a map are now equal, so the later entry is gone");
    }
    if (patch->unshared) {
        send_note(&r, TK_PATCH_DROPPED,
                  "two variables shared an array, and now differ in type, so one of them is empty");
    }
    for (uint32_t i = 0; i < patch->from.routine_count; i++) {
        note_routine(&r, &patch->routines[i]);
    }
}
