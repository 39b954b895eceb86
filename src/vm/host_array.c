/* The arrays that a host function reads and returns. */
#include "host_call.h"
#include "items.h"

/* False if the call has failed, or if the array is a global whose dim has not run. */
static bool find_array_argument(tk_host_call *call, size_t index, tk_items *items) {
    if (index >= call->count || !tk_is_array_kind(call->import->kinds[index + 1])) {
        tk_fail_for_argument(call, index, TK_KIND_ARRAY);
        return false;
    }
    uint32_t ref = *tk_frame_ref(call->vm->frame, call->arguments[index]);
    if (!ref) {
        tk_host_failf(call, TK_F_BEFORE_DIM);
        return false;
    }
    *items = tk_items_in(call->vm->script, ref);
    return true;
}

size_t tk_arg_length(tk_host_call *call, size_t index) {
    tk_items items;
    return find_array_argument(call, index, &items) ? items.array->length : 0;
}

tk_value tk_arg_item(tk_host_call *call, size_t index, size_t item) {
    static const uint32_t zeroes[2] = {0};
    tk_items items;
    if (!find_array_argument(call, index, &items)) {
        return (tk_value){.as.string = NULL};
    }
    const uint32_t *words =
        item < items.array->length ? tk_item_at(&items, (uint32_t)item) : zeroes;
    tk_value_type type = (tk_value_type)(call->import->kinds[index + 1] - TK_KIND_ARRAY);
    tk_add_work(call->vm->world, TK_WORK_OF_CALL);
    if (words == zeroes) {
        tk_host_failf(call, TK_F_HOST_ITEM, item, (unsigned)items.array->length);
    }
    if (type == TK_VALUE_STRING) {
        const char *text = tk_string_lend(call->vm->script, *words, false).bytes;
        if (!text) {
            tk_host_failf(call, TK_F_MEMORY);
        }
        return tk_string_value(text ? text : "");
    }
    return type == TK_VALUE_DURATION ? tk_duration_value((tk_duration){words[0], words[1]})
           : type == TK_VALUE_HANDLE ? tk_handle_value(words[0], words[1])
                                     : (tk_value){.type = type, .as.number = (int32_t)*words};
}

/* The result has the first type that is laid out for its items, until it is stored in a register.
 */
static bool begin_array_result(tk_host_call *call) {
    const tk_script *script = call->vm->script;
    uint32_t count = tk_section_size(&script->bytecode, TK_SECTION_TYPES) / TK_TYPE_SIZE;
    uint32_t type = 1;
    while (type < count && !tk_is_array_of_kind(&script->bytecode, type, call->import->kinds[0])) {
        type++;
    }
    tk_add_work(script->world, type);
    return type < count && tk_object_new(script, type, call->result);
}

static bool append_to_result(const tk_host_call *call, const tk_value *value) {
    tk_items items = tk_items_in(call->vm->script, call->result[0]);
    uint32_t index = items.array->length;
    if (!tk_array_resize(items.script, items.array, index + 1)) {
        return false;
    }
    uint32_t *item = tk_item_at(&items, index);
    if (value->type == TK_VALUE_STRING) {
        const char *text = value->as.string ? value->as.string : "";
        return tk_string_new(items.script->world, text, tk_text_length(text), item);
    }
    (void)tk_store_plain_value(item, value);
    return true;
}

void tk_return_item(tk_host_call *call, tk_value value) {
    uint8_t wanted = call->import->kinds[0];
    bool is_item = value.type > TK_VALUE_NONE && value.type <= TK_VALUE_HANDLE;
    uint8_t kind = (uint8_t)(TK_KIND_ARRAY + (is_item ? value.type : 0));
    tk_add_work(call->vm->world, TK_WORK_OF_CALL);
    if (kind != wanted) {
        tk_host_failf(call, TK_F_HOST_RESULT, tk_kind_name(kind), tk_kind_name(wanted));
    } else if (!(call->result[0] || begin_array_result(call)) || !append_to_result(call, &value)) {
        tk_host_failf(call, TK_F_MEMORY);
    }
}
