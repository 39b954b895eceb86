/* Gives a script its native code, and serves the calls that the code makes of the library. */
#include "host_call.h"
#include "ops.h"

/* Names, lines and symbols may differ, since native code has none of them. */
static bool was_translated_from(const tk_native *native, const tk_bytecode_reader *bytecode) {
    const uint8_t *bytes = bytecode->header;
    size_t end = (size_t)(bytecode->sections[TK_SECTION_STARTS] - bytes);
    size_t at = bytes == native->bytecode ? end : TK_HEADER_GLOBAL_WORDS;
    /* The sections' sizes come first, so this cannot run past the end of shorter bytecode. */
    while (at < end && bytes[at] == native->bytecode[at]) {
        at++;
    }
    return at == end;
}

const char *tk_attach_native(tk_script *script, const tk_native *native) {
    if (!was_translated_from(native, &script->bytecode)) {
        return "the native code was made from other bytecode; build both again";
    }
    for (uint32_t i = 0; i < native->built_in_count; i++) {
        if (!script->imports[native->built_ins[i]].built_in) {
            return "the game replaces a built-in that native code runs inline, such as Abs or Len; "
                   "give the game's function another name";
        }
    }
    script->native = native;
    return NULL;
}

bool tk_script_is_native(const tk_script *script) {
    return script && tk_runs_native(script);
}

bool tk_private_native_value_op(tk_vm *vm) {
    return tk_exec_value_op(vm) == TK_FLOW_CONTINUE;
}

bool tk_private_native_concat(tk_vm *vm) {
    return tk_exec_concat(vm) == TK_FLOW_CONTINUE;
}

bool tk_private_native_to_string(tk_vm *vm) {
    return tk_exec_to_string(vm) == TK_FLOW_CONTINUE;
}

bool tk_private_native_call_host(tk_vm *vm) {
    return tk_call_host(vm, &vm->script->imports[tk_read16(vm->pc + 1)]);
}

bool tk_private_native_out_of_work(tk_vm *vm) {
    return tk_run_out_of_work(vm) == TK_FLOW_CONTINUE;
}

void tk_private_native_free(const tk_private_run *run, tk_private_object *object) {
    tk_object_free((const tk_script *)(const void *)run, object);
}
