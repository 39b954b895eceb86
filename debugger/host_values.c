/* Reads the host's constants and properties for an expression, and calls the built-ins that only
 * calculate. Any other function could change the game, so it is refused. */
#include <stdlib.h>
#include <string.h>

#include "value.h"
#include "vm/host_call.h"
#include "vm/script_tracer.h"

/* A binding's types, from its signature. The first is the result's. */
typedef struct call_plan {
    char signature[TK_MAX_SIGNATURE + 1];
    const char *result;
    uint8_t kinds[TK_DBG_MAX_ARGUMENTS + 1];
    size_t count; /* of parameters */
} call_plan;

/* The declared name, if the binding belongs to this type of handle; or to none, for null. */
static tk_text name_of_binding(const tk_binding *binding, const char *owner) {
    const char *at = binding->declaration ? binding->declaration : "";
    at += strspn(at, " \t");
    size_t length = strcspn(at, ".( \t");
    if (owner && at[length] == '.' && tk_is_same_word(at, length, owner)) {
        at += length + 1;
        return (tk_text){at, (uint32_t)strcspn(at, "( \t")};
    }
    return (tk_text){at, owner || at[length] == '.' ? 0 : (uint32_t)length};
}

static uint8_t kind_of_type_name(const char *name, size_t length) {
    static const char *const names[] = {"", "long", "fixed", "bool", "string", "duration"};
    uint8_t kind = 0;
    while (kind < TK_VALUE_HANDLE && !tk_is_same_word(name, length, names[kind])) {
        kind++;
    }
    return kind;
}

static bool plan_call(call_plan *plan, const tk_binding *binding) {
    if (!tk_write_signature(TK_IMPORT_FUNCTION, binding->declaration, 0, plan->signature)) {
        return false;
    }
    const char *at = plan->signature + strcspn(plan->signature, ",:");
    for (plan->count = 0; *at == ',' && plan->count < TK_DBG_MAX_ARGUMENTS;) {
        size_t length = strcspn(++at, ",:");
        plan->kinds[++plan->count] = kind_of_type_name(at, length);
        at += length;
    }
    plan->result = at + (*at == ':');
    plan->kinds[0] = kind_of_type_name(plan->result, strlen(plan->result));
    return *at == ':';
}

/* The built-ins' defaults are all longs. */
static bool find_default(const tk_binding *binding, size_t parameter, tk_dbg_value *value) {
    const char *at = binding->declaration;
    for (size_t i = 0; i < parameter; i++) {
        at = strchr(at, ',') + 1;
    }
    at += strcspn(at, "=,)");
    *value = tk_dbg_word(TK_VALUE_LONG, *at == '=' ? (uint32_t)strtol(at + 1, NULL, 0) : 0);
    return *at == '=';
}

static bool match_arguments(const call_plan *plan, const tk_binding *binding, bool widens,
                            tk_dbg_value *arguments, size_t count) {
    bool matches = count <= plan->count;
    for (size_t i = 0; matches && i < plan->count; i++) {
        matches = (i < count || find_default(binding, i, &arguments[i])) &&
                  (arguments[i].type.kind == plan->kinds[i + 1] ||
                   (widens && arguments[i].type.kind == TK_VALUE_LONG &&
                    plan->kinds[i + 1] == TK_VALUE_FIXED));
    }
    return matches;
}

static tk_dbg_value value_of_result(tk_dbg_evaluator *evaluator, const call_plan *plan,
                                    const uint32_t *words) {
    const tk_text empty = {"", 0};
    tk_dbg_value value = {.type.kind = plan->kinds[0], .words = {words[0], words[1]}};
    if (value.type.kind == TK_VALUE_STRING) {
        const tk_script *script = evaluator->call.program->script;
        return tk_dbg_new_string(evaluator, tk_text_of(script, words[0]), empty);
    }
    if (value.type.kind == TK_VALUE_HANDLE) {
        tk_text name = {plan->result, (uint32_t)strlen(plan->result)};
        value.type.handle = tk_dbg_new_string(evaluator, name, empty).text.bytes;
    }
    return value;
}

/* Makes a frame of just the arguments. The tracer catches any run-time error. */
static tk_dbg_value call_binding(tk_dbg_evaluator *evaluator, const tk_binding *binding,
                                 const call_plan *plan, const tk_dbg_value *arguments) {
    tk_script *script = evaluator->call.program->script;
    tk_world *world = script->world;
    uint32_t memory[3 * TK_DBG_MAX_ARGUMENTS + TK_FRAME_HEADER] = {0};
    uint32_t *frame = memory + TK_DBG_MAX_ARGUMENTS + TK_FRAME_HEADER;
    uint8_t registers[TK_DBG_MAX_ARGUMENTS] = {0};
    for (uint8_t i = 0; i < plan->count; i++) {
        tk_dbg_value value = plan->kinds[i + 1] == TK_VALUE_FIXED
                                 ? tk_dbg_to_fixed(evaluator, arguments[i])
                                 : arguments[i];
        registers[i] = value.type.kind == TK_VALUE_STRING ? i : (uint8_t)(2 * i);
        memcpy(frame + (size_t)2 * i, value.words, sizeof value.words);
        if (value.type.kind == TK_VALUE_STRING &&
            !tk_string_new(world, value.text.bytes, value.text.length, tk_frame_ref(frame, i))) {
            (void)tk_dbg_fail(evaluator, TK_F_MEMORY);
        }
    }
    const tk_task_record *task = tk_find_task(world, evaluator->call.task);
    tk_vm vm = tk_vm_of(script, task ? task->self : NULL, frame);
    tk_bound_import import = {
        .binding = binding, .fn = binding->fn, .kinds = plan->kinds, .count = (uint8_t)plan->count};
    tk_host_call call = tk_host_call_of(&vm, &import, registers);
    if (!*evaluator->error) {
        world->script_tracer->caught = evaluator->error;
        binding->fn(&call);
        world->script_tracer->caught = NULL;
    }
    tk_dbg_value result = value_of_result(evaluator, plan, call.result);
    tk_host_store_result(&call, NULL, 0);
    for (size_t i = 0; i < plan->count; i++) {
        tk_release(script, *tk_frame_ref(frame, i));
    }
    return result;
}

static tk_dbg_value read_binding(tk_dbg_evaluator *evaluator, const tk_binding *binding,
                                 call_plan *plan, const tk_dbg_value *owner,
                                 const tk_dbg_value *arguments) {
    if (binding->kind == TK_PRIVATE_BINDING_CONSTANT ||
        binding->kind == TK_PRIVATE_BINDING_OBJECT) {
        const uint32_t words[] = {(uint32_t)binding->value, plan->kinds[0] == TK_VALUE_HANDLE};
        return value_of_result(evaluator, plan, words);
    }
    if (owner && !owner->words[1]) {
        return tk_dbg_fail(evaluator, TK_F_NONE, owner->type.handle);
    }
    if (owner) {
        plan->kinds[plan->count = 1] = TK_VALUE_HANDLE;
    }
    tk_world *world = evaluator->call.program->script->world;
    tk_script_work work = world->script_work;
    tk_dbg_value result = call_binding(evaluator, binding, plan, owner ? owner : arguments);
    world->script_work = work;
    evaluator->calls_host = true;
    return result;
}

static bool changes_nothing(const tk_module *module, const tk_binding *binding) {
    if (binding->kind == TK_PRIVATE_BINDING_FUNCTION) {
        return module->bindings == tk_string_module.bindings ||
               module->bindings == tk_math_module.bindings;
    }
    return binding->kind == TK_PRIVATE_BINDING_CONSTANT ||
           binding->kind == TK_PRIVATE_BINDING_OBJECT ||
           (binding->kind == TK_PRIVATE_BINDING_PROPERTY && binding->fn);
}

static bool is_named(const tk_binding *binding, const tk_dbg_value *owner, tk_text name) {
    tk_text declared = name_of_binding(binding, owner ? owner->type.handle : NULL);
    uint32_t same = 0;
    while (declared.length == name.length && same < name.length &&
           tk_ascii_lower(declared.bytes[same]) == tk_ascii_lower(name.bytes[same])) {
        same++;
    }
    return same == name.length && binding->kind != TK_PRIVATE_BINDING_TYPE;
}

/* An overload whose types match exactly goes before one that needs a long made a fixed. */
bool tk_dbg_ask_host(tk_dbg_evaluator *evaluator, const tk_dbg_value *owner, tk_text name,
                     const tk_dbg_value *arguments, size_t count, tk_dbg_value *result) {
    const tk_script *script = evaluator->call.program->script;
    const char *fault = NULL;
    tk_dbg_value all[TK_DBG_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        all[i] = arguments[i];
    }
    for (size_t turn = 2 * script->module_count; turn-- > 0;) {
        const tk_module *module = &script->modules[turn % script->module_count];
        for (const tk_binding *binding = module->bindings;
             binding < module->bindings + module->count; binding++) {
            call_plan plan;
            if (!is_named(binding, owner, name)) {
                continue;
            }
            if (!changes_nothing(module, binding)) {
                fault = "is not called, since it could change the game";
            } else if (plan_call(&plan, binding) &&
                       match_arguments(&plan, binding, turn < script->module_count, all, count)) {
                *result = read_binding(evaluator, binding, &plan, owner, all);
                return true;
            } else {
                fault = "does not take those arguments";
            }
        }
    }
    if (fault) {
        *result = tk_dbg_fail(evaluator, "'%.*s' %s", (int)name.length, name.bytes, fault);
    }
    return fault != NULL;
}

tk_text tk_dbg_property_name(const tk_dbg_program *program, const tk_dbg_value *handle,
                             size_t index) {
    const tk_script *script = program->script;
    bool has_properties = handle->type.kind == TK_VALUE_HANDLE && handle->words[1];
    for (size_t m = 0; has_properties && m < script->module_count; m++) {
        for (size_t i = 0; i < script->modules[m].count; i++) {
            const tk_binding *binding = &script->modules[m].bindings[i];
            tk_text name = name_of_binding(binding, handle->type.handle);
            if (binding->kind == TK_PRIVATE_BINDING_PROPERTY && name.length && index-- == 0) {
                return name;
            }
        }
    }
    return (tk_text){"", 0};
}
