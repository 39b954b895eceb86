/* Creates, concatenates and compares strings. */
#include "core/state/heap.h"
#include "object.h"

#define MAX_STRING_LENGTH ((size_t)(TK_MAX_REF / 4))

static char *bytes_of_string(tk_object *string) {
    return (char *)(string + 1);
}

tk_text tk_text_of(const tk_script *script, uint32_t ref) {
    if (ref & 1) {
        tk_byte_list list = tk_byte_list_in(&script->bytecode, TK_SECTION_DATA, ref >> 1);
        return (tk_text){(const char *)list.bytes, list.size};
    }
    tk_object *string = tk_object_at(script->world, ref);
    return ref ? (tk_text){bytes_of_string(string), string->length} : (tk_text){"", 0};
}

static void append_to_string(tk_object *string, const char *bytes, size_t length) {
    TK_ASSERT(sizeof *string + string->length + length < tk_heap_block_size(string));
    tk_copy(bytes_of_string(string) + string->length, bytes, length);
    string->length += (uint32_t)length;
    bytes_of_string(string)[string->length] = '\0';
}

static tk_object *allocate_string(tk_world *world, size_t room) {
    tk_object *string =
        room <= MAX_STRING_LENGTH ? tk_heap_take(world, sizeof(tk_object) + room + 1) : NULL;
    if (string) {
        *string = (tk_object){.ref_count = 1};
    }
    return string;
}

bool tk_string_new(tk_world *world, const char *bytes, size_t length, uint32_t *owned) {
    tk_object *string = length ? allocate_string(world, length) : NULL;
    if (string) {
        append_to_string(string, bytes, length);
    }
    *owned = string ? tk_ref_of(world, string) : 0;
    return string || !length;
}

/* If the slot holds the only reference to `left`, that string grows in place, so that building a
 * string piece by piece takes linear time. */
bool tk_string_concat(const tk_script *script, uint32_t *slot, uint32_t left, uint32_t right) {
    tk_world *world = script->world;
    tk_text first = tk_text_of(script, left);
    tk_text second = tk_text_of(script, right);
    size_t length = (size_t)first.length + second.length;
    if (!first.length || !second.length) {
        tk_store_ref(script, slot, tk_retain(world, first.length ? left : right));
        return true;
    }
    tk_object *old = tk_object_at(world, left);
    bool growing = *slot == left && tk_is_counted(left) && old->ref_count == 1;
    if (growing && sizeof(tk_object) + length < tk_heap_block_size(old)) {
        append_to_string(old, second.bytes, second.length);
        return true;
    }
    tk_object *string = growing ? allocate_string(world, length + length / 2) : NULL;
    string = string ? string : allocate_string(world, length);
    if (string) {
        append_to_string(string, first.bytes, first.length);
        append_to_string(string, second.bytes, second.length);
        tk_store_ref(script, slot, tk_ref_of(world, string));
    }
    return string != NULL;
}

int32_t tk_text_compare(tk_text left, tk_text right) {
    for (uint32_t i = 0; i < left.length && i < right.length; i++) {
        if (left.bytes[i] != right.bytes[i]) {
            return (uint8_t)left.bytes[i] < (uint8_t)right.bytes[i] ? -1 : 1;
        }
    }
    return left.length < right.length ? -1 : left.length > right.length;
}
