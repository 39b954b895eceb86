/* Links a script to the host: finds the binding that matches each import's signature. */
#include "host_call.h"
#include "inline_built_ins.h"

static void return_named_object(tk_host_call *call) {
    tk_return_handle(call, (tk_handle){(uint32_t)tk_host_tag(call), 1});
}

static bool binding_has_kind(const tk_binding *binding, char letter) {
    switch (binding->kind) {
    case TK_PRIVATE_BINDING_CONSTANT:
        return letter == TK_IMPORT_CONSTANT;
    case TK_PRIVATE_BINDING_OBJECT:
        return letter == TK_IMPORT_OBJECT;
    case TK_PRIVATE_BINDING_FUNCTION:
        return letter == TK_IMPORT_FUNCTION && binding->fn;
    case TK_PRIVATE_BINDING_PROPERTY:
        return letter == TK_IMPORT_GETTER ? binding->fn != NULL
                                          : letter == TK_IMPORT_SETTER && binding->set;
    case TK_PRIVATE_BINDING_TASK:
    case TK_PRIVATE_BINDING_WAIT:
        return letter == TK_IMPORT_WAIT && (binding->task || binding->wait);
    default:
        return false;
    }
}

static bool binding_matches(const tk_binding *binding, tk_text wanted) {
    char signature[TK_MAX_SIGNATURE + 1];
    char letter = wanted.bytes[0];
    if (!binding->declaration || !binding_has_kind(binding, letter)) {
        return false;
    }
    char initial = tk_ascii_lower(binding->declaration[0]);
    if (initial > ' ' && initial != wanted.bytes[1]) {
        return false;
    }
    size_t length = tk_write_signature(letter, binding->declaration, binding->value, signature);
    return tk_text_compare((tk_text){signature, (uint32_t)length}, wanted) == 0;
}

const tk_binding *tk_find_binding(const tk_script *script, const char *signature, size_t length) {
    for (size_t m = script->module_count; m-- > 0;) {
        const tk_module *module = &script->modules[m];
        for (size_t i = module->count; i-- > 0;) {
            if (binding_matches(&module->bindings[i], (tk_text){signature, (uint32_t)length})) {
                return &module->bindings[i];
            }
        }
    }
    return NULL;
}

static const char *name_of_import_letter(char letter) {
    return letter == TK_IMPORT_CONSTANT   ? "constant"
           : letter == TK_IMPORT_OBJECT   ? "object"
           : letter == TK_IMPORT_FUNCTION ? "function"
           : letter == TK_IMPORT_WAIT     ? "wait"
           : letter == TK_IMPORT_SETTER   ? "writable property"
                                          : "property";
}

static bool has_array_kind(tk_byte_list kinds) {
    bool found = false;
    for (uint32_t i = 0; i < kinds.size; i++) {
        found |= tk_is_array_kind(kinds.bytes[i]);
    }
    return found;
}

static bool is_plain_kind(char initial, uint8_t kind) {
    return (initial == 'l' && kind == TK_VALUE_LONG) ||
           (initial == 'f' && kind == TK_VALUE_FIXED) ||
           (initial == 's' && kind == TK_VALUE_STRING);
}

static bool kinds_fit_signature(const char *signature, tk_byte_list kinds) {
    uint32_t arguments = 0;
    for (; *signature && *signature != ':'; signature++) {
        if (*signature == ',' &&
            (++arguments >= kinds.size || !is_plain_kind(signature[1], kinds.bytes[arguments]))) {
            return false;
        }
    }
    return *signature && arguments + 1 == kinds.size && is_plain_kind(signature[1], kinds.bytes[0]);
}

uint8_t tk_built_in_of(const tk_binding *binding, const char *signature, tk_byte_list kinds) {
    bool is_inline = binding->kind == TK_PRIVATE_BINDING_FUNCTION && binding->set &&
                     kinds_fit_signature(signature, kinds);
    return is_inline ? (uint8_t)binding->value : (uint8_t)TK_NO_BUILT_IN;
}

static bool bind_import(tk_script *script, uint32_t index, const char *call) {
    const uint8_t *entry = tk_import_at(&script->bytecode, index);
    tk_byte_list list = tk_data_at(&script->bytecode, entry + TK_IMPORT_SIGNATURE);
    tk_byte_list kinds = tk_data_at(&script->bytecode, entry + TK_IMPORT_KINDS);
    tk_text signature = {(const char *)list.bytes, list.size};
    const tk_binding *binding = tk_find_binding(script, signature.bytes, signature.length);
    char letter = signature.bytes[0];
    if (!binding) {
        tk_free_script_tables(script);
        tk_refuse(script->world, TK_E_UNBOUND, call, name_of_import_letter(letter),
                  signature.bytes + (letter != 0));
        return false;
    }
    /* A C task keeps its arguments and its result through a reload, which renumbers the types. */
    if (binding->task && has_array_kind(kinds)) {
        tk_free_script_tables(script);
        tk_refuse(script->world, TK_E_ARRAY_IN_TASK, call, signature.bytes + 1);
        return false;
    }
    script->imports[index] =
        (tk_bound_import){.binding = binding,
                          .fn = letter == TK_IMPORT_OBJECT   ? return_named_object
                                : letter == TK_IMPORT_SETTER ? binding->set
                                                             : binding->fn,
                          .kinds = kinds.bytes,
                          .count = (uint8_t)(kinds.size - 1),
                          .is_method = tk_declares_method(binding->declaration),
                          .built_in = tk_built_in_of(binding, signature.bytes, kinds)};
    return true;
}

tk_status tk_bind_imports(tk_script *script, const char *call) {
    for (uint32_t i = 0; i < tk_import_count(&script->bytecode); i++) {
        if (!bind_import(script, i, call)) {
            return TK_ERR_FORMAT;
        }
    }
    return TK_OK;
}
