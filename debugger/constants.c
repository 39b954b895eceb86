/* Finds the value of a script's constant. The symbols leave constants out, but they give a local's
 * first value if that is constant. So the source is compiled once more, with a routine added that
 * has such a local. */
#include "session.h"

#define PROBE "DebuggersProbe_"

/* [kind, word, word, enum], or the text of a string. Null if the local's value is not constant. */
static json_t *first_value_of(const tk_dbg_program *program, const tk_sym_local *local) {
    if (local->first_kind == TK_FIRST_STRING) {
        tk_byte_list text =
            tk_byte_list_in(&program->bytecode, TK_SECTION_DATA, local->first_value[0]);
        return tk_json_bytes((const char *)text.bytes, text.size);
    }
    return local->first_kind == TK_FIRST_WORDS && local->variable.type.kind < TK_VALUE_HANDLE
               ? json_pack("[iIIi]", local->variable.type.kind, (json_int_t)local->first_value[0],
                           (json_int_t)local->first_value[1], local->variable.type.index)
               : json_null();
}

static json_t *probe_for_constant(tk_debugger *d, const char *name) {
    tk_dbg_text addition = TK_DBG_TEXT((size_t)2 * TK_MESSAGE_SIZE);
    tk_dbg_append(&addition, "\nSUB " PROBE "\ndim " PROBE "1 = %s\nEND SUB\n", name);
    tk_bytecode bytecode = tk_dbg_compile_with(d, addition.bytes);
    tk_bytecode_reader reader;
    tk_dbg_program probe = {0};
    json_t *found = json_null();
    if (bytecode.bytes && !tk_verify_bytecode(&reader, bytecode.bytes, bytecode.size) &&
        tk_dbg_open_program(&probe, &reader, NULL) && probe.has_symbols) {
        const tk_sym_routine *routine = &probe.symbols.routines[tk_find_routine(&reader, PROBE)];
        found = first_value_of(&probe, routine->locals);
    }
    tk_dbg_close_program(&probe);
    tk_bytecode_free(bytecode);
    return found;
}

bool tk_dbg_find_constant(void *debugger, const tk_dbg_program *program, tk_text name,
                          tk_dbg_value *value) {
    tk_debugger *d = debugger;
    json_t *known = d->sources.constants;
    tk_dbg_text key = TK_DBG_TEXT(TK_MESSAGE_SIZE);
    if (!known || program != &d->programs[d->sources.script_index]) {
        return false;
    }
    tk_dbg_append(&key, "%.*s", (int)name.length, name.bytes);
    if (!json_object_get(known, key.bytes)) {
        (void)json_object_set_new_nocheck(known, key.bytes, probe_for_constant(d, key.bytes));
    }
    const json_t *found = json_object_get(known, key.bytes);
    *value = (tk_dbg_value){
        .type.kind = json_is_string(found) ? (uint8_t)TK_VALUE_STRING
                                           : (uint8_t)json_integer_value(json_array_get(found, 0)),
        .type.index = (uint16_t)json_integer_value(json_array_get(found, 3)),
        .words = {(uint32_t)json_integer_value(json_array_get(found, 1)),
                  (uint32_t)json_integer_value(json_array_get(found, 2))},
        .text = {json_string_value(found), (uint32_t)json_string_length(found)}};
    return value->type.kind != TK_VALUE_NONE;
}
