/* A host function's view of its call: arguments, result and failure. */
#include "host_call.h"

#include "routine_number.h"
#include "work.h"

tk_world *tk_host_world(const tk_host_call *call) {
    return call->vm->world;
}

int32_t tk_host_tag(const tk_host_call *call) {
    return call->import->binding->value;
}

tk_task tk_host_task(const tk_host_call *call) {
    return call->vm->self ? tk_task_of(call->vm->self) : (tk_task){0};
}

void tk_host_failf(tk_host_call *call, const char *format, ...) {
    if (!call->failed) {
        va_list arguments;
        call->failed = true;
        va_start(arguments, format);
        tk_runtime_error_list(call->vm, format, &arguments);
        va_end(arguments);
    }
}

void tk_host_fail(tk_host_call *call, const char *message) {
    tk_host_failf(call, "%s", message ? message : TK_F_REFUSED);
}

#if !TK_BARE_METAL
const char *tk_private_host_declaration(const tk_host_call *call) {
    return call->import->binding->declaration;
}

bool tk_private_host_failed(const tk_host_call *call) {
    return call->failed;
}
#endif

void tk_host_charge(tk_host_call *call, uint32_t instructions) {
    tk_add_work(call->vm->world, instructions);
}

size_t tk_arg_count(const tk_host_call *call) {
    return call->count;
}

void tk_fail_for_argument(tk_host_call *call, size_t index, uint8_t kind) {
    if (index < call->count) {
        tk_host_failf(call, TK_F_HOST_ARGUMENT, index, tk_kind_name(kind),
                      tk_kind_name(call->import->kinds[index + 1]));
    } else if (index < call->import->count) {
        tk_host_failf(call, TK_F_HOST_LATE_ARGUMENT);
    } else {
        tk_host_failf(call, TK_F_HOST_NO_ARGUMENT, index, (unsigned)call->import->count);
    }
}

/* Returns the argument's register. If there is no such argument of this kind, it fails the call and
 * returns zeroes. */
static inline const uint32_t *argument_of_kind(tk_host_call *call, size_t index, uint8_t kind) {
    static const uint32_t zeroes[2] = {0};
    if (TK_UNLIKELY(index >= call->count || call->kinds[index + 1] != kind)) {
        tk_fail_for_argument(call, index, kind);
        return zeroes;
    }
    uint8_t at = call->arguments[index];
    return kind == TK_VALUE_STRING ? tk_frame_ref(call->vm->frame, at) : &call->frame[at];
}

int32_t tk_arg_long(tk_host_call *call, size_t index) {
    return (int32_t)*argument_of_kind(call, index, TK_VALUE_LONG);
}

tk_fixed tk_arg_fixed(tk_host_call *call, size_t index) {
    return (tk_fixed)*argument_of_kind(call, index, TK_VALUE_FIXED);
}

bool tk_arg_bool(tk_host_call *call, size_t index) {
    return *argument_of_kind(call, index, TK_VALUE_BOOL) != 0;
}

uint32_t tk_arg_string_ref(tk_host_call *call, size_t index) {
    return *argument_of_kind(call, index, TK_VALUE_STRING);
}

/* A C task may keep the text while it waits and other scripts run. */
const char *tk_arg_string(tk_host_call *call, size_t index, size_t *length) {
    tk_text text = tk_string_lend(call->vm->script, *argument_of_kind(call, index, TK_VALUE_STRING),
                                  call->import->binding->task != NULL);
    if (TK_UNLIKELY(!text.bytes)) {
        tk_host_failf(call, TK_F_MEMORY);
        text = (tk_text){"", 0};
    }
    if (length) {
        *length = text.length;
    }
    return text.bytes;
}

tk_duration tk_arg_duration(tk_host_call *call, size_t index) {
    const uint32_t *pair = argument_of_kind(call, index, TK_VALUE_DURATION);
    return (tk_duration){pair[0], pair[1]};
}

tk_handle tk_arg_handle(tk_host_call *call, size_t index) {
    const uint32_t *pair = argument_of_kind(call, index, TK_VALUE_HANDLE);
    return (tk_handle){pair[0], pair[1]};
}

tk_task tk_arg_task(tk_host_call *call, size_t index) {
    tk_handle handle = tk_arg_handle(call, index);
    return (tk_task){handle.slot, handle.generation};
}

tk_signal tk_arg_signal(tk_host_call *call, size_t index) {
    tk_handle handle = tk_arg_handle(call, index);
    return (tk_signal){handle.slot, handle.generation};
}

tk_timer tk_arg_timer(tk_host_call *call, size_t index) {
    tk_handle handle = tk_arg_handle(call, index);
    return (tk_timer){handle.slot, handle.generation};
}

tk_group tk_arg_group(tk_host_call *call, size_t index) {
    tk_handle handle = tk_arg_handle(call, index);
    return (tk_group){handle.slot, handle.generation};
}

tk_entity tk_arg_entity(tk_host_call *call, size_t index) {
    tk_handle handle = tk_arg_handle(call, index);
    return (tk_entity){handle.slot, handle.generation};
}

tk_actor tk_arg_actor(tk_host_call *call, size_t index) {
    tk_handle handle = tk_arg_handle(call, index);
    return (tk_actor){handle.slot, handle.generation};
}

/* Routine 0 sets up the globals and has no name, so a script can never mean it, and 0 stands for
 * none. The result holds the script's index plus one, above the routine's 16 bits. */
intptr_t tk_arg_routine(tk_host_call *call, size_t index) {
    uint32_t routine = *argument_of_kind(call, index, TK_KIND_ROUTINE) & 0xFFFF;
    if (routine == 0) {
        tk_host_failf(call, TK_F_NONE, "routine");
    }
    return tk_number_of_routine(call->vm->script, routine);
}

bool tk_arg_within(tk_host_call *call, size_t index, const char *what, int32_t low, int32_t high,
                   int32_t *value) {
    *value = (int32_t)*argument_of_kind(call, index, TK_VALUE_LONG);
    if (*value < low || *value > high) {
        tk_host_failf(call, TK_F_RANGE, what, (int)*value, (int)low, (int)high);
    }
    return !call->failed;
}

static TK_COLD void fail_for_none_receiver(tk_host_call *call) {
    char type[32];
    const char *declaration = call->import->binding->declaration;
    size_t length = 0;
    for (; length < sizeof type - 1 && declaration[length] != '.'; length++) {
        type[length] = declaration[length];
    }
    type[length] = '\0';
    tk_host_failf(call, TK_F_NONE, type);
}

bool tk_host_has_object(tk_host_call *call) {
    if (TK_UNLIKELY(argument_of_kind(call, 0, TK_VALUE_HANDLE)[1] == 0)) {
        fail_for_none_receiver(call);
    }
    return !call->failed;
}

static inline bool returns_kind(tk_host_call *call, uint8_t kind) {
    if (TK_UNLIKELY(call->kinds[0] != kind)) {
        tk_host_failf(call, TK_F_HOST_RESULT, tk_kind_name(kind),
                      tk_kind_name(call->import->kinds[0]));
        return false;
    }
    return true;
}

static inline void return_words(tk_host_call *call, uint8_t kind, uint32_t first, uint32_t second) {
    if (returns_kind(call, kind)) {
        call->result[0] = first;
        call->result[1] = second;
    }
}

void tk_return_long(tk_host_call *call, int32_t value) {
    return_words(call, TK_VALUE_LONG, (uint32_t)value, 0);
}

void tk_return_fixed(tk_host_call *call, tk_fixed value) {
    return_words(call, TK_VALUE_FIXED, (uint32_t)value, 0);
}

void tk_return_bool(tk_host_call *call, bool value) {
    return_words(call, TK_VALUE_BOOL, value, 0);
}

void tk_return_text(tk_host_call *call, const char *bytes, size_t length) {
    uint32_t string = 0;
    if (!returns_kind(call, TK_VALUE_STRING)) {
        return;
    }
    if (!tk_string_new(call->vm->world, bytes, bytes ? length : 0, &string)) {
        tk_host_failf(call, TK_F_MEMORY);
    }
    tk_store_ref(call->vm->script, call->result, string);
}

void tk_return_part(tk_host_call *call, uint32_t whole, tk_text part, uint32_t characters) {
    TK_ASSERT(!call->result[0]);
    if (returns_kind(call, TK_VALUE_STRING) &&
        !tk_string_slice(call->vm->world, whole, part, characters, call->result)) {
        tk_host_failf(call, TK_F_MEMORY);
    }
}

void tk_return_string(tk_host_call *call, const char *text) {
    tk_return_text(call, text, text ? tk_text_length(text) : 0);
}

void tk_return_duration(tk_host_call *call, tk_duration value) {
    return_words(call, TK_VALUE_DURATION, value.num, value.den);
}

/* None is always stored as two zeroes, so that handles can be compared by their bits. */
void tk_return_handle(tk_host_call *call, tk_handle value) {
    return_words(call, TK_VALUE_HANDLE, value.generation ? value.slot : 0, value.generation);
}

void tk_return_task(tk_host_call *call, tk_task value) {
    tk_return_handle(call, (tk_handle){value.slot, value.generation});
}

void tk_return_signal(tk_host_call *call, tk_signal value) {
    tk_return_handle(call, (tk_handle){value.slot, value.generation});
}

void tk_return_timer(tk_host_call *call, tk_timer value) {
    tk_return_handle(call, (tk_handle){value.slot, value.generation});
}

void tk_return_group(tk_host_call *call, tk_group value) {
    tk_return_handle(call, (tk_handle){value.slot, value.generation});
}

void tk_return_entity(tk_host_call *call, tk_entity value) {
    tk_return_handle(call, (tk_handle){value.slot, value.generation});
}

void tk_return_actor(tk_host_call *call, tk_actor value) {
    tk_return_handle(call, (tk_handle){value.slot, value.generation});
}

/* If the host has returned no items, there is no array yet. */
static TK_NOT_INLINE void store_array_result(tk_host_call *call, uint32_t *frame, uint8_t target) {
    const tk_script *script = call->vm->script;
    const uint8_t *routine = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    uint32_t type =
        tk_byte_list_word(tk_data_at(&script->bytecode, routine + TK_ROUTINE_REF_TYPES), target);
    if (call->result[0] || tk_object_new(script, type, call->result)) {
        tk_object_at(script->world, call->result[0])->type = type;
        tk_store_ref(script, tk_frame_ref(frame, target), call->result[0]);
    } else {
        tk_host_failf(call, TK_F_MEMORY);
    }
}

void tk_host_store_result(tk_host_call *call, uint32_t *frame, uint8_t target) {
    uint8_t kind = call->import->kinds[0];
    if (kind == TK_VALUE_STRING && frame) {
        tk_store_ref(call->vm->script, tk_frame_ref(frame, target), call->result[0]);
    } else if (kind > TK_KIND_ARRAY && frame) {
        store_array_result(call, frame, target);
    } else if (kind == TK_VALUE_STRING || kind > TK_KIND_ARRAY) {
        tk_release(call->vm->script, call->result[0]);
    } else if (kind != TK_VALUE_NONE && frame) {
        frame[target] = call->result[0];
        if (kind == TK_VALUE_DURATION || kind == TK_VALUE_HANDLE) {
            frame[target + 1] = call->result[1];
        }
    }
    call->result[0] = 0;
}
