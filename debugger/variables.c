/* The requests that read values: scopes, variables and evaluate. */
#include <stdio.h>
#include <string.h>

#include "session.h"

#define LONGEST_VALUE 4096

/* An editor that does not ask for pages gets no more than this. */
#define MOST_CHILDREN 100000

typedef enum container_kind { LOCALS, GLOBALS, CHILDREN } container_kind;

/* What a variablesReference stands for. */
typedef struct container {
    container_kind kind;
    tk_dbg_call call;
    tk_dbg_value value;
    const char *path; /* an expression that gives the value */
} container;

void tk_dbg_forget_references(tk_debugger *d) {
    d->calls.size = d->containers.size = 0;
    tk_job_end(&d->stop_memory);
    d->stop_memory = (tk_patch_job){0};
}

static json_int_t add_container(tk_debugger *d, container added) {
    return tk_buffer_append(&d->containers, &added, sizeof added)
               ? (json_int_t)TK_ITEM_COUNT(container, d->containers)
               : 0;
}

/* It is copied, since the table may move. */
static bool find_container(const tk_debugger *d, json_int_t reference, container *found) {
    bool exists = reference > 0 && reference <= (json_int_t)TK_ITEM_COUNT(container, d->containers);
    if (exists) {
        *found = TK_ITEMS(container, d->containers)[reference - 1];
    }
    return exists;
}

static void write_child_path(const container *parent, const char *name, tk_dbg_text *path) {
    if (parent->kind != CHILDREN) {
        tk_dbg_append(path, "%s", name);
    } else if (parent->value.type.kind == TK_VALUE_HANDLE ||
               tk_dbg_shape_of(parent->call.program, &parent->value) == TK_DBG_RECORD) {
        tk_dbg_append(path, "%s.%s", parent->path, name);
    } else {
        tk_dbg_append(path, "%s(%s)", parent->path, name);
    }
}

/* A global is evaluated with no frame, so that no local hides it. */
bool tk_dbg_path_of_child(tk_debugger *d, json_int_t reference, const char *name, tk_dbg_text *path,
                          tk_dbg_call *call) {
    container parent;
    if (!find_container(d, reference, &parent)) {
        return false;
    }
    write_child_path(&parent, name, path);
    *call = parent.call;
    return true;
}

/* While the program runs, a value does not last long enough to be opened. */
static void describe_value(tk_debugger *d, json_t *out, const char *text_key, container shown) {
    const tk_dbg_program *program = shown.call.program;
    tk_dbg_text text = TK_DBG_TEXT(LONGEST_VALUE);
    tk_dbg_text type = TK_DBG_TEXT(TK_MESSAGE_SIZE);
    uint32_t count = tk_dbg_child_count(program, &shown.value);
    bool opens = d->is_stopped && (count || tk_dbg_property_name(program, &shown.value, 0).length);
    char *path = opens ? tk_job_take(&d->stop_memory, strlen(shown.path) + 1, 1, TK_FOR_JOB) : NULL;
    shown.path = path ? memcpy(path, shown.path, strlen(shown.path) + 1) : NULL;
    tk_dbg_write_value(&text, program, &shown.value);
    tk_dbg_write_type(&type, program, &shown.value.type);
    tk_dbg_set(out, text_key, tk_json_text(text.bytes));
    tk_dbg_set(out, "type", tk_json_text(type.bytes));
    tk_dbg_set(out, "variablesReference", json_integer(path ? add_container(d, shown) : 0));
    if (path && count && tk_dbg_shape_of(program, &shown.value) != TK_DBG_RECORD) {
        tk_dbg_set(out, "indexedVariables", json_integer(count));
    }
}

static void add_variable(tk_debugger *d, json_t *list, const container *parent, const char *name,
                         tk_dbg_value value) {
    tk_dbg_text path = TK_DBG_TEXT(LONGEST_VALUE);
    write_child_path(parent, name, &path);
    json_t *variable =
        json_pack("{so so}", "name", tk_json_text(name), "evaluateName", tk_json_text(path.bytes));
    describe_value(d, variable, "value", (container){CHILDREN, parent->call, value, path.bytes});
    (void)json_array_append_new(list, variable);
}

static bool is_hidden_by_later_local(const tk_dbg_call *call, uint32_t index, const char *name) {
    for (const tk_sym_variable *later; (later = tk_dbg_next_local(call, &index)) != NULL;) {
        if (tk_is_same_word(name, strlen(name), tk_present_name(&later->names))) {
            return true;
        }
    }
    return false;
}

static void list_locals(tk_debugger *d, json_t *list, const container *scope) {
    uint32_t index = 0;
    for (const tk_sym_variable *local; (local = tk_dbg_next_local(&scope->call, &index)) != NULL;) {
        const char *name = tk_present_name(&local->names);
        if (!is_hidden_by_later_local(&scope->call, index, name)) {
            add_variable(d, list, scope, name, tk_dbg_read_local(&scope->call, local));
        }
    }
}

/* The counters of `once` and `vary`, whose names have a space, are left out. */
static void list_globals(tk_debugger *d, json_t *list, const container *scope) {
    const tk_dbg_program *program = scope->call.program;
    for (uint32_t i = 0; program->has_symbols && i < program->symbols.global_count; i++) {
        const tk_sym_variable *global = &program->symbols.globals[i].variable;
        const char *declared = tk_present_name(&global->names);
        bool counts_visits = *declared == *TK_VISITS_PREFIX;
        tk_dbg_text name = TK_DBG_TEXT(TK_MESSAGE_SIZE);
        tk_dbg_append(&name, counts_visits ? "Visits(%s)" : "%s", declared + counts_visits);
        if (!strchr(declared, ' ')) {
            add_variable(d, list, scope, name.bytes, tk_dbg_read_global(program, global));
        }
    }
}

/* One that cannot be read, as of an actor that has gone, is left out. */
static void list_properties(tk_debugger *d, json_t *list, const container *handle) {
    tk_text name;
    for (size_t i = 0;
         (name = tk_dbg_property_name(handle->call.program, &handle->value, i)).length; i++) {
        tk_dbg_evaluator evaluator = tk_dbg_evaluator_at(d, handle->call, &d->stop_memory);
        tk_dbg_text label = TK_DBG_TEXT(TK_MESSAGE_SIZE);
        tk_dbg_value value;
        tk_dbg_append(&label, "%.*s", (int)name.length, name.bytes);
        if (tk_dbg_ask_host(&evaluator, &handle->value, name, NULL, 0, &value) &&
            !*evaluator.error) {
            add_variable(d, list, handle, label.bytes, value);
        }
    }
}

static void list_children(tk_debugger *d, json_t *list, const container *parent, json_int_t first,
                          json_int_t most) {
    const tk_dbg_program *program = parent->call.program;
    json_int_t count = tk_dbg_child_count(program, &parent->value);
    most = most > 0 && most < MOST_CHILDREN ? most : MOST_CHILDREN;
    for (json_int_t i = first > 0 ? first : 0; i < count && most-- > 0; i++) {
        if (tk_dbg_is_gap(program, &parent->value, (uint32_t)i)) {
            continue;
        }
        tk_dbg_text name = TK_DBG_TEXT(TK_MESSAGE_SIZE);
        tk_dbg_write_child_name(&name, program, &parent->value, (uint32_t)i);
        add_variable(d, list, parent, name.bytes,
                     tk_dbg_child(program, &parent->value, (uint32_t)i));
    }
}

const char *tk_dbg_variables(tk_debugger *d, json_t *arguments, json_t *body) {
    const char *filter = tk_dbg_text_field(arguments, "filter");
    container parent;
    if (!find_container(d, tk_dbg_number_field(arguments, "variablesReference"), &parent)) {
        return "there is no such variablesReference in this stop";
    }
    json_t *list = json_array();
    tk_dbg_shape shape = tk_dbg_shape_of(parent.call.program, &parent.value);
    bool is_indexed = shape != TK_DBG_SCALAR && shape != TK_DBG_RECORD;
    tk_dbg_set(body, "variables", json_incref(list));
    if (filter && (strcmp(filter, "indexed") == 0) != is_indexed) {
        /* It has none of that sort. */
    } else if (parent.kind != CHILDREN) {
        (parent.kind == LOCALS ? list_locals : list_globals)(d, list, &parent);
    } else if (shape == TK_DBG_SCALAR) {
        list_properties(d, list, &parent);
    } else {
        list_children(d, list, &parent, tk_dbg_number_field(arguments, "start"),
                      tk_dbg_number_field(arguments, "count"));
    }
    json_decref(list);
    return NULL;
}

static json_t *new_scope(tk_debugger *d, const char *name, container scope) {
    return json_pack("{ss ss* sI sb}", "name", name, "presentationHint",
                     scope.kind == LOCALS ? "locals" : NULL, "variablesReference",
                     add_container(d, scope), "expensive", false);
}

const char *tk_dbg_scopes(tk_debugger *d, json_t *arguments, json_t *body) {
    tk_dbg_call call;
    if (!tk_dbg_call_of_request(d, arguments, &call)) {
        return "there is no such frame in this stop";
    }
    json_t *locals = new_scope(d, "Locals", (container){.kind = LOCALS, .call = call});
    json_t *globals =
        new_scope(d, "Globals", (container){.kind = GLOBALS, .call.program = call.program});
    tk_dbg_set(body, "scopes", json_pack("[oo]", locals, globals));
    return NULL;
}

const char *tk_dbg_evaluate_request(tk_debugger *d, json_t *arguments, json_t *body) {
    const char *expression = tk_dbg_text_field(arguments, "expression");
    const char *context = tk_dbg_text_field(arguments, "context");
    tk_dbg_call call;
    if (!expression) {
        return "there is no expression";
    }
    bool is_console = !context || strcmp(context, "repl") == 0;
    const char *picked = is_console ? tk_dbg_answer_choice(d, expression) : NULL;
    if (picked) {
        tk_dbg_set(body, "result", tk_json_text(picked));
        tk_dbg_set(body, "variablesReference", json_integer(0));
        return NULL;
    }
    if (!tk_dbg_call_of_request(d, arguments, &call)) {
        return "there is no such frame in this stop";
    }
    tk_dbg_evaluator evaluator = tk_dbg_evaluator_at(d, call, &d->stop_memory);
    tk_dbg_value value = tk_dbg_evaluate(&evaluator, expression);
    if (!*evaluator.error) {
        describe_value(d, body, "result", (container){CHILDREN, call, value, expression});
    }
    if (!d->is_stopped) {
        tk_dbg_forget_references(d);
    }
    return *evaluator.error ? tk_dbg_refuse(d, "%s", evaluator.error) : NULL;
}
