/* Creates, resizes, copies and frees arrays and records. These functions recurse no deeper than
 * TK_MAX_TYPE_DEPTH. */
#include "object.h"

#include "core/base/crc32.h"
#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "work.h"

#define MAX_ARRAY_LENGTH ((uint32_t)(TK_MAX_REF / 32 * 3))

static const uint8_t *type_of_object(const tk_script *script, const tk_object *object) {
    return tk_type_at(&script->bytecode, object->type);
}

/* The contents of an array or a record: `count` words, of which the first `refs` are references. */
typedef struct word_span {
    uint32_t *words;
    uint32_t count, refs;
} word_span;

static unsigned element_shift(const uint8_t *type) {
    return type[TK_TYPE_SHAPE] == TK_SHAPE_PAIRS;
}

static inline word_span words_of_object(const tk_script *script, tk_object *object) {
    TK_ASSERT(tk_type_index_of(object) != 0);
    const uint8_t *type = type_of_object(script, object);
    if (type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD) {
        return (word_span){tk_slots_of(object), object->length,
                           tk_record_refs(&script->bytecode, type)};
    }
    return (word_span){tk_items_of(script->world, object), object->length << element_shift(type),
                       type[TK_TYPE_SHAPE] == TK_SHAPE_REFS ? object->length : 0};
}

static uint32_t type_in_slot(const tk_script *script, const tk_object *object, uint32_t slot) {
    const uint8_t *type = type_of_object(script, object);
    return tk_read16(type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD
                         ? tk_record_field(&script->bytecode, type, slot) + TK_FIELD_TYPE
                         : type + TK_TYPE_ELEMENT);
}

void tk_object_free(const tk_script *script, tk_object *object) {
    if (tk_type_index_of(object) == 0) {
        tk_string_free(script->world, object);
        return;
    }
    word_span span = words_of_object(script, object);
    for (uint32_t i = 0; i < span.refs; i++) {
        tk_release(script, span.words[i]);
    }
    if (type_of_object(script, object)[TK_TYPE_SHAPE] != TK_SHAPE_RECORD &&
        ((tk_array *)object)->items) {
        tk_heap_give(script->world, span.words);
    }
    tk_heap_give(script->world, object);
}

static bool fill_record(const tk_script *script, tk_object *record, const uint8_t *type) {
    for (uint32_t slot = 0; slot < tk_record_refs(&script->bytecode, type); slot++) {
        const uint8_t *field = tk_record_field(&script->bytecode, type, slot);
        uint32_t *ref = &tk_slots_of(record)[slot];
        if (!tk_object_new(script, tk_read16(field + TK_FIELD_TYPE), ref)) {
            return false;
        }
        tk_object *part = tk_object_at(script->world, *ref);
        if (*ref && type_of_object(script, part)[TK_TYPE_SHAPE] != TK_SHAPE_RECORD &&
            !tk_array_resize(script, part, tk_read32(field + TK_FIELD_LENGTH))) {
            return false;
        }
    }
    return true;
}

bool tk_object_new(const tk_script *script, uint32_t type_index, uint32_t *owned) {
    *owned = 0;
    if (type_index == 0) {
        return true;
    }
    const uint8_t *type = tk_type_at(&script->bytecode, type_index);
    bool is_record = type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD;
    uint32_t slots =
        is_record ? tk_record_refs(&script->bytecode, type) + tk_read16(type + TK_TYPE_WORDS) : 0;
    size_t size = is_record ? sizeof(tk_object) + slots * sizeof(uint32_t) : sizeof(tk_array);
    tk_object *object = tk_heap_take(script->world, size);
    if (!object) {
        return false;
    }
    tk_add_work(script->world, TK_WORK_OF_OBJECT + slots / 4);
    tk_fill(object, 0, size);
    *object = (tk_object){1, slots, type_index};
    if (is_record && !fill_record(script, object, type)) {
        tk_object_free(script, object);
        return false;
    }
    *owned = tk_ref_of(script->world, object);
    return true;
}

/* Moves the first `kept` bytes of the elements to a new block of `size` bytes. */
static bool reallocate_items(tk_world *world, tk_array *array, size_t kept, size_t size) {
    TK_ASSERT(kept <= size);
    void *old = array->items ? tk_at(world, (tk_ref)array->items) : NULL;
    void *items = size ? tk_heap_take(world, size) : NULL;
    if (size && !items) {
        return false;
    }
    if (old && items) {
        tk_copy(items, old, kept);
    }
    if (old) {
        tk_heap_give(world, old);
    }
    array->items = items ? tk_ref_of(world, items) : 0;
    return true;
}

/* The block grows by half, so that adding elements one at a time takes linear time. */
static bool fit_capacity(tk_world *world, tk_array *array, size_t used, size_t size) {
    size_t room = array->items ? tk_heap_block_size(tk_items_of(world, &array->object)) : 0;
    if (size > room) {
        return (used + used / 2 > size && reallocate_items(world, array, used, used + used / 2)) ||
               reallocate_items(world, array, used, size);
    }
    if (size < room / 4) {
        (void)reallocate_items(world, array, size, size);
    }
    return true;
}

bool tk_array_resize(const tk_script *script, tk_object *array, uint32_t length) {
    TK_ASSERT(type_of_object(script, array)[TK_TYPE_SHAPE] != TK_SHAPE_RECORD);
    const uint8_t *type = type_of_object(script, array);
    unsigned shift = element_shift(type) + 2;
    word_span span = words_of_object(script, array);
    size_t used = (size_t)array->length << shift;
    size_t size = (size_t)length << shift;
    if (length > MAX_ARRAY_LENGTH) {
        return false;
    }
    for (uint32_t i = length; i < span.refs; i++) {
        tk_release(script, span.words[i]);
    }
    if (!fit_capacity(script->world, (tk_array *)array, used, size)) {
        return false;
    }
    uint32_t *items = tk_items_of(script->world, array);
    if (length > array->length + 1) {
        size_t per_work = type[TK_TYPE_SHAPE] == TK_SHAPE_REFS ? 2 : TK_BYTES_COPIED_PER_WORK / 2;
        tk_add_work(script->world, (uint32_t)((size - used) / per_work));
    }
    if (length > array->length) {
        tk_fill((char *)items + used, 0, size - used);
    }
    for (; type[TK_TYPE_SHAPE] == TK_SHAPE_REFS && array->length < length; array->length++) {
        if (!tk_object_new(script, tk_read16(type + TK_TYPE_ELEMENT), &items[array->length])) {
            return false;
        }
    }
    array->length = length;
    return true;
}

static inline void move_words(tk_world *world, uint32_t *to, const uint32_t *from, uint32_t count) {
    if (count >= TK_BYTES_COPIED_PER_WORK / sizeof *to) {
        tk_add_work(world, count / (TK_BYTES_COPIED_PER_WORK / sizeof *to));
    }
    tk_move(to, from, count * sizeof *to);
}

bool tk_array_insert(const tk_script *script, tk_object *array, uint32_t index) {
    TK_ASSERT(index <= array->length);
    if (!tk_array_resize(script, array, array->length + 1)) {
        return false;
    }
    if (index == array->length - 1) {
        return true;
    }
    unsigned shift = element_shift(type_of_object(script, array));
    word_span span = words_of_object(script, array);
    uint32_t *at = span.words + (index << shift);
    uint32_t added = span.words[span.count - 1];
    move_words(script->world, at + (1U << shift), at, (array->length - 1 - index) << shift);
    at[0] = at[shift] = added;
    return true;
}

void tk_array_remove(const tk_script *script, tk_object *array, uint32_t index) {
    TK_ASSERT(index < array->length);
    unsigned shift = element_shift(type_of_object(script, array));
    word_span span = words_of_object(script, array);
    uint32_t *at = span.words + (index << shift);
    uint32_t removed = *at;
    move_words(script->world, at, at + (1U << shift), (array->length - 1 - index) << shift);
    span.words[span.count - 1] = removed;
    (void)tk_array_resize(script, array, array->length - 1);
}

bool tk_object_assign(const tk_script *script, tk_object *to, tk_object *from) {
    TK_ASSERT(to->type == from->type);
    if (to->length != from->length && !tk_array_resize(script, to, from->length)) {
        return false;
    }
    word_span source = words_of_object(script, from);
    bool is_record = type_of_object(script, from)[TK_TYPE_SHAPE] == TK_SHAPE_RECORD;
    uint32_t *target = is_record ? tk_slots_of(to) : tk_items_of(script->world, to);
    for (uint32_t i = 0; i < source.refs; i++) {
        if (type_in_slot(script, to, i) == 0) {
            tk_store_ref(script, &target[i], tk_retain(script->world, source.words[i]));
        } else if (!tk_object_assign(script, tk_object_at(script->world, target[i]),
                                     tk_object_at(script->world, source.words[i]))) {
            return false;
        }
    }
    tk_add_work(script->world, 4 + 2 * source.refs);
    move_words(script->world, target + source.refs, source.words + source.refs,
               source.count - source.refs);
    return true;
}

void tk_visit_ref(const tk_script *script, uint32_t ref, uint32_t type, tk_state_visitor *out) {
    if (type == 0) {
        tk_text text = tk_text_of(script, ref);
        tk_visit_field(out, "length of a string", text.length);
        tk_visit_field(out, "string", tk_crc32(0, (const uint8_t *)text.bytes, text.length));
        return;
    }
    tk_object *object = tk_object_at(script->world, ref);
    tk_visit_field(out, "length of an array or record", ref ? object->length + 1 : 0);
    word_span span = ref ? words_of_object(script, object) : (word_span){0};
    for (uint32_t i = 0; i < span.count; i++) {
        if (i < span.refs) {
            tk_visit_ref(script, span.words[i], type_in_slot(script, object, i), out);
        } else {
            tk_visit_field(out, "element or field", span.words[i]);
        }
    }
}
