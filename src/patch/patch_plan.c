/* Plans a patch's data and routines, by name and type. */
#include "patch_plan.h"

#include "name_match.h"
#include "vm/map.h"

bool tk_needs_patch(tk_patch_job *job, tk_script_version from, tk_script_version to) {
    if (tk_is_same_version(from, to)) {
        return false;
    }
    if (!from.has_symbols || !to.has_symbols) {
        tk_job_fail(
            job, TK_ERR_FORMAT,
            "this is another script, or another version of it, and the %s has no symbols to "
            "match by, as in release 1.0",
            from.has_symbols ? "new one" : "old one");
    }
    return tk_job_ok(job);
}

static bool is_enum(const tk_sym_type *type) {
    return type->kind == TK_VALUE_LONG && type->index;
}

bool tk_is_map_symbol(const tk_sym_object *type) {
    return type->field_count == TK_MAP_SLOTS &&
           tk_same_name(type->names.texts[0], TK_MAP_TYPE_NAME);
}

bool tk_can_convert(const tk_patch *patch, const tk_sym_type *from, const tk_sym_type *to) {
    if (is_enum(from) || is_enum(to)) {
        return is_enum(from) && is_enum(to) &&
               patch->from.enums[from->index - 1].successor == to->index;
    }
    if (from->kind != TK_KIND_OBJECT || to->kind != TK_KIND_OBJECT) {
        return from->kind == to->kind ? tk_same_name(from->handle, to->handle)
                                      : from->kind == TK_VALUE_LONG && to->kind == TK_VALUE_FIXED;
    }
    const tk_sym_object *old = &patch->from.types[from->index];
    const tk_sym_object *new = &patch->to.types[to->index];
    if (tk_is_map_symbol(old) && tk_is_map_symbol(new)) {
        return tk_can_convert(patch, &old->fields[TK_MAP_KEYS].type,
                              &new->fields[TK_MAP_KEYS].type) &&
               tk_can_convert(patch, &old->fields[TK_MAP_VALUES].type,
                              &new->fields[TK_MAP_VALUES].type);
    }
    if (old->names.count || new->names.count) {
        return patch->records[to->index].source == from->index;
    }
    return tk_can_convert(patch, &old->element, &new->element);
}

static tk_sym_variable *variable_in(tk_named_list list, uint32_t index) {
    return (tk_sym_variable *)(uintptr_t)((const char *)list.items + index * list.stride);
}

/* For lists of structs that begin with a variable. One whose type does not suit matches nothing. */
static uint32_t *match_variables(const tk_patch *patch, tk_named_list from, tk_named_list to) {
    uint32_t *sources = tk_match_names(patch->job, from, to, TK_FOR_JOB);
    for (uint32_t i = 0; i < from.count; i++) {
        variable_in(from, i)->unmatched = true;
    }
    for (uint32_t i = 0; sources && i < to.count; i++) {
        tk_sym_variable *new = variable_in(to, i);
        tk_sym_variable *old = sources[i] == TK_NO_INDEX ? NULL : variable_in(from, sources[i]);
        if (old && tk_can_convert(patch, &old->type, &new->type)) {
            old->unmatched = false;
        } else {
            new->unmatched = true;
            sources[i] = TK_NO_INDEX;
        }
    }
    return sources;
}

const uint32_t *tk_plan_fields(tk_patch *patch, uint32_t type) {
    tk_record_plan *plan = &patch->records[type];
    if (!plan->field_sources) {
        const tk_sym_object *old = &patch->from.types[plan->source];
        const tk_sym_object *new = &patch->to.types[type];
        plan->field_sources = match_variables(patch, TK_NAMED_LIST(old->fields, old->field_count),
                                              TK_NAMED_LIST(new->fields, new->field_count));
    }
    return plan->field_sources;
}

static bool match_record_types(tk_patch *patch) {
    const tk_sym_program *from = &patch->from;
    const tk_sym_program *to = &patch->to;
    patch->records = TK_JOB_ARRAY(patch->job, tk_record_plan, to->type_count, TK_FOR_JOB);
    const uint32_t *sources =
        tk_match_names(patch->job, TK_NAMED_LIST(from->types, from->type_count),
                       TK_NAMED_LIST(to->types, to->type_count), TK_FOR_NOW);
    for (uint32_t i = 0; sources && i < to->type_count; i++) {
        patch->records[i].source = sources[i];
    }
    return sources != NULL;
}

static void match_members(const tk_patch *patch, tk_sym_enum *old, const tk_sym_enum *new) {
    const uint32_t *sources =
        tk_match_names(patch->job, TK_NAMED_LIST(old->members, old->member_count),
                       TK_NAMED_LIST(new->members, new->member_count), TK_FOR_NOW);
    for (uint32_t i = 0; i < old->member_count; i++) {
        old->members[i].successor = TK_NO_INDEX;
    }
    for (uint32_t i = 0; sources && i < new->member_count; i++) {
        if (sources[i] != TK_NO_INDEX) {
            old->members[sources[i]].successor = i;
        }
    }
}

static bool match_enums(const tk_patch *patch) {
    const tk_sym_program *from = &patch->from;
    const tk_sym_program *to = &patch->to;
    const uint32_t *sources =
        tk_match_names(patch->job, TK_NAMED_LIST(from->enums, from->enum_count),
                       TK_NAMED_LIST(to->enums, to->enum_count), TK_FOR_NOW);
    for (uint32_t i = 0; sources && i < to->enum_count; i++) {
        if (sources[i] != TK_NO_INDEX) {
            from->enums[sources[i]].successor = i + 1;
            match_members(patch, &from->enums[sources[i]], &to->enums[i]);
        }
    }
    return tk_job_ok(patch->job);
}

static bool is_thunk(const tk_sym_routine *routine) {
    return routine->names.texts[0][0] == ' ';
}

/* A thunk's name says what its code does, so any with the same name will serve. */
static void match_thunks(const tk_patch *patch) {
    tk_hash_map thunks = {.job = patch->job, .lifetime = TK_FOR_NOW};
    for (uint32_t i = 0; i < patch->to.routine_count; i++) {
        if (is_thunk(&patch->to.routines[i])) {
            tk_map_put(&thunks, tk_hash_of_name(patch->to.routines[i].names.texts[0]), i + 1);
        }
    }
    for (uint32_t i = 0; i < patch->from.routine_count; i++) {
        const char *name = patch->from.routines[i].names.texts[0];
        uint32_t found = name[0] == ' ' ? tk_map_get(&thunks, tk_hash_of_name(name)) : 0;
        if (found && tk_same_name(name, patch->to.routines[found - 1].names.texts[0])) {
            patch->routines[i].to = &patch->to.routines[found - 1];
        }
    }
}

static bool match_routines(tk_patch *patch) {
    const tk_sym_program *from = &patch->from;
    const tk_sym_program *to = &patch->to;
    patch->routines = TK_JOB_ARRAY(patch->job, tk_routine_plan, from->routine_count, TK_FOR_JOB);
    const uint32_t *sources =
        tk_match_names(patch->job, TK_NAMED_LIST(from->routines, from->routine_count),
                       TK_NAMED_LIST(to->routines, to->routine_count), TK_FOR_NOW);
    if (!sources) {
        return false;
    }
    for (uint32_t i = 0; i < from->routine_count; i++) {
        patch->routines[i].from = &from->routines[i];
    }
    for (uint32_t i = 0; i < to->routine_count; i++) {
        /* A jump's target may stand in for any SUB, so a FUNCTION cannot take its place. */
        if (sources[i] != TK_NO_INDEX &&
            !(from->routines[sources[i]].flags & TK_SYMBOL_ROUTINE_IS_JUMP_TARGET &&
              tk_has_result(to->bytecode, i))) {
            patch->routines[sources[i]].to = &to->routines[i];
        }
    }
    match_thunks(patch);
    return tk_job_ok(patch->job);
}

bool tk_plan_patch(tk_patch *patch) {
    tk_sym_program *from = &patch->from;
    tk_sym_program *to = &patch->to;
    from->job = to->job = patch->job;
    tk_job_mark mark = tk_job_mark_now(patch->job);
    if (tk_read_program(from) && tk_read_program(to) && match_enums(patch) &&
        match_record_types(patch) && match_routines(patch)) {
        patch->global_sources =
            match_variables(patch, TK_NAMED_LIST(from->globals, from->global_count),
                            TK_NAMED_LIST(to->globals, to->global_count));
    }
    if (tk_job_ok(patch->job)) {
        tk_match_seen(patch);
    }
    tk_job_rewind(patch->job, mark);
    return tk_job_ok(patch->job);
}

tk_routine_plan *tk_plan_of_whole_index(const tk_patch *patch, uint32_t whole_index) {
    uint32_t index = tk_routine_in_program(&patch->from, whole_index);
    return index == TK_NO_INDEX ? NULL : &patch->routines[index];
}

uint32_t tk_plan_routine_value(const tk_patch *patch, uint32_t whole_index) {
    tk_routine_plan *plan = whole_index ? tk_plan_of_whole_index(patch, whole_index) : NULL;
    if (plan && plan->to && !tk_has_result(patch->to.bytecode, plan->to->index) &&
        tk_debug_list(patch->to.bytecode, plan->to->index, TK_DEBUG_KINDS).size == 1) {
        return plan->to->index;
    }
    if (plan) {
        plan->dropped_as_value = true;
    }
    return 0;
}

bool tk_plan_routine(tk_patch *patch, tk_routine_plan *routine) {
    if (routine->frames || !tk_read_routine(&patch->from, routine->from)) {
        return tk_job_ok(patch->job);
    }
    routine->frames =
        TK_JOB_ARRAY(patch->job, tk_frame_plan, routine->from->wait_count + (size_t)1, TK_FOR_JOB);
    routine->alignment = (tk_alignment){.from = routine->from, .to = routine->to};
    /* Many old thunks may share one new one. */
    bool has_new =
        routine->to && (routine->to->statements || tk_read_routine(&patch->to, routine->to));
    if (has_new && routine->from->wait_count) {
        (void)tk_align(patch->job, &routine->alignment);
    }
    return tk_job_ok(patch->job);
}
