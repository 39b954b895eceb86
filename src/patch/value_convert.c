/* Converts values from the old script's types to the new one's.
 *
 * An array or a record may have several references, which must all lead to one new object. So the
 * first conversion leaves a forwarding stub in the old object's place: an empty string, which is
 * freed with its last reference. The map `forwarded` leads from it to the new object. */
#include "core/base/crc32.h"
#include "core/state/heap.h"
#include "patch_apply.h"
#include "vm/map.h"

void tk_fail_for_heap(const tk_patch *patch) {
    tk_job_fail(patch->job, TK_ERR_CAPACITY,
                "the heap has no room for the patched script; raise heap_size");
}

/* The key under which `texts` has this text, or would have it. Equal checksums take the next keys.
 */
static uint32_t key_of_text(const tk_patch *patch, tk_text text) {
    uint32_t key = tk_crc32(0, (const uint8_t *)text.bytes, text.length);
    for (uint32_t ref = tk_map_get(&patch->texts, key); ref;
         ref = tk_map_get(&patch->texts, ++key)) {
        bool is_new = ref & 1;
        tk_byte_list list = is_new ? tk_byte_list_in(patch->to.bytecode, TK_SECTION_DATA, ref >> 1)
                                   : (tk_byte_list){0};
        tk_text known = is_new ? (tk_text){(const char *)list.bytes, list.size}
                               : tk_text_of(patch->script, ref);
        if (tk_text_compare(known, text) == 0) {
            break;
        }
    }
    return key;
}

static void index_new_texts(tk_patch *patch) {
    const tk_bytecode_reader *bytecode = patch->to.bytecode;
    tk_map_reserve(&patch->texts, 1);
    for (uint32_t offset = 0; tk_byte_list_fits(bytecode, TK_SECTION_DATA, offset);) {
        tk_byte_list list = tk_byte_list_in(bytecode, TK_SECTION_DATA, offset);
        tk_text text = {(const char *)list.bytes, list.size};
        tk_map_put(&patch->texts, key_of_text(patch, text), offset << 1 | 1);
        offset += list.size + 3;
    }
}

/* A text that the new bytecode has too stays out of the heap. Any other is copied there once, and
 * `texts` holds a reference to it. `literals` remembers each answer by the old offset. */
uint32_t tk_convert_literal(tk_patch *patch, uint32_t offset, tk_text text) {
    tk_world *world = patch->script->world;
    uint32_t ref = tk_map_get(&patch->literals, offset);
    if (ref || !text.length) {
        return tk_retain(world, ref);
    }
    if (!patch->texts.capacity) {
        index_new_texts(patch);
    }
    uint32_t key = key_of_text(patch, text);
    ref = tk_map_get(&patch->texts, key);
    if (!ref && !tk_string_new(world, text.bytes, text.length, &ref)) {
        tk_fail_for_heap(patch);
        return 0;
    }
    tk_map_put(&patch->texts, key, ref);
    tk_map_put(&patch->literals, offset, ref);
    return tk_retain(world, ref);
}

void tk_end_conversion(tk_patch *patch) {
    for (uint32_t i = 0; i < patch->texts.capacity; i++) {
        tk_release(patch->script, patch->texts.entries[i].value);
    }
}

/* A member that is gone becomes the first. */
static uint32_t convert_member(const tk_sym_enum *old, uint32_t word) {
    if (word >= old->member_count) {
        return 0;
    }
    tk_sym_member *member = &old->members[word];
    member->unmatched = member->successor == TK_NO_INDEX;
    return member->unmatched ? 0 : member->successor;
}

static uint32_t convert_word(tk_patch *patch, uint32_t word, const tk_sym_type *from,
                             const tk_sym_type *to) {
    if (to->kind == TK_KIND_ROUTINE) {
        return tk_plan_routine_value(patch, word);
    }
    if (from->index) {
        return convert_member(&patch->from.enums[from->index - 1], word);
    }
    if (from->kind == to->kind) {
        return word;
    }
    TK_ASSERT(from->kind == TK_VALUE_LONG && to->kind == TK_VALUE_FIXED);
    int32_t number = (int32_t)word;
    bool fits = number >= INT16_MIN && number <= INT16_MAX;
    patch->clamped |= !fits;
    return fits ? word << 16 : number < 0 ? (uint32_t)INT32_MIN : (uint32_t)INT32_MAX;
}

static uint32_t convert_reference(tk_patch *patch, uint32_t ref, uint32_t from, uint32_t to);

static uint32_t new_object(tk_patch *patch, uint32_t type) {
    uint32_t ref = 0;
    if (!tk_object_new(patch->script, type, &ref)) {
        tk_fail_for_heap(patch);
    }
    return ref;
}

/* The new array takes over the old one's block of elements, and they are converted where they lie.
 */
static void convert_array(tk_patch *patch, tk_array *old, tk_array *new) {
    const tk_sym_type *from = &patch->from.types[old->object.type].element;
    const tk_sym_type *to = &patch->to.types[new->object.type].element;
    uint32_t *items = tk_items_of(patch->script->world, &old->object);
    bool changes =
        tk_is_reference(to) || to->kind == TK_KIND_ROUTINE || from->kind != to->kind || from->index;
    new->items = old->items;
    new->object.length = old->object.length;
    for (uint32_t i = 0; changes && i < old->object.length && tk_job_ok(patch->job); i++) {
        uint32_t item = items[i];
        if (tk_is_reference(to)) {
            items[i] = convert_reference(patch, item, from->index, to->index);
            tk_release(&patch->old, item);
        } else {
            items[i] = convert_word(patch, item, from, to);
        }
    }
}

static tk_slots slots_of_record(const tk_script *script, tk_object *record) {
    uint32_t refs = tk_record_refs(&script->bytecode, tk_type_at(&script->bytecode, record->type));
    return (tk_slots){tk_slots_of(record) + refs, tk_slots_of(record), 1};
}

/* A map's fields are always the same, so each comes from its own place. */
static const uint32_t *plan_map_fields(const tk_patch *patch, const tk_sym_object *from,
                                       const tk_sym_object *to, uint32_t sources[TK_MAP_SLOTS]) {
    for (uint32_t i = 0; i < TK_MAP_SLOTS; i++) {
        bool converts = tk_can_convert(patch, &from->fields[i].type, &to->fields[i].type);
        sources[i] = converts ? i : TK_NO_INDEX;
    }
    return sources;
}

/* A key that is a word may have changed, as a long does that becomes a fixed. */
static void rehash_converted_map(tk_patch *patch, const tk_object *map) {
    const tk_bytecode_reader *bytecode = patch->to.bytecode;
    if (tk_job_ok(patch->job) && tk_has_map_layout(bytecode, map->type) &&
        tk_type_at(bytecode, tk_map_part_type(bytecode, map->type, TK_MAP_KEYS))[TK_TYPE_SHAPE] ==
            TK_SHAPE_WORDS) {
        patch->merged_keys |= !tk_rehash_map(patch->script, tk_ref_of(patch->script->world, map));
    }
}

static void convert_record(tk_patch *patch, tk_object *old, tk_object *new) {
    const tk_sym_object *from = &patch->from.types[old->type];
    const tk_sym_object *to = &patch->to.types[new->type];
    bool is_map = tk_is_map_symbol(from) && tk_is_map_symbol(to);
    uint32_t map_sources[TK_MAP_SLOTS];
    const uint32_t *sources =
        is_map ? plan_map_fields(patch, from, to, map_sources) : tk_plan_fields(patch, new->type);
    tk_slots old_slots = slots_of_record(&patch->old, old);
    tk_slots new_slots = slots_of_record(patch->script, new);
    for (uint32_t i = 0; sources && i < to->field_count && tk_job_ok(patch->job); i++) {
        const tk_sym_variable *field = &to->fields[i];
        if (sources[i] == TK_NO_INDEX) {
            continue;
        }
        uint32_t *slot = tk_slot_of(new_slots, field);
        if (tk_is_reference(&field->type)) {
            tk_store_ref(patch->script, slot, 0);
        }
        const tk_sym_variable *source = &from->fields[sources[i]];
        tk_convert_variable(patch, source, tk_slot_of(old_slots, source), field, slot);
    }
    for (uint32_t *ref = old_slots.refs; ref < old_slots.words; ref++) {
        tk_release(&patch->old, *ref);
    }
    if (is_map) {
        rehash_converted_map(patch, new);
    }
}

/* Gives a reference that the caller owns. */
static uint32_t convert_reference(tk_patch *patch, uint32_t ref, uint32_t from, uint32_t to) {
    tk_world *world = patch->script->world;
    if (!to || !ref) {
        bool is_old_literal = (ref & 1) && !patch->literals_are_new;
        return is_old_literal ? tk_convert_literal(patch, ref >> 1, tk_text_of(&patch->old, ref))
                              : tk_retain(world, ref);
    }
    tk_object *old = tk_object_at(world, ref);
    uint32_t earlier = old->type ? 0 : tk_map_get(&patch->forwarded, ref);
    if (earlier && tk_object_at(world, earlier)->type == to) {
        return tk_retain(world, earlier);
    }
    uint32_t new = new_object(patch, to);
    patch->unshared |= !old->type;
    if (!new || !old->type) {
        return new;
    }
    TK_ASSERT(old->type == from);
    if (patch->to.types[to].names.count) {
        convert_record(patch, old, tk_object_at(world, new));
    } else {
        convert_array(patch, (tk_array *)old, (tk_array *)tk_object_at(world, new));
    }
    old->type = old->length = 0;
    if (old->ref_count > 1) {
        tk_map_put(&patch->forwarded, ref, new);
    }
    return new;
}

/* An array that still has the length with which it was declared grows when its declaration does.
 * `old` is null for a row that has just been added. */
static void grow_to_bounds(tk_patch *patch, uint32_t ref, const uint32_t *old, const uint32_t *new,
                           size_t rank) {
    tk_world *world = patch->script->world;
    tk_object *array = tk_object_at(world, ref);
    if (!rank || !ref || !tk_job_ok(patch->job) || patch->to.types[array->type].names.count) {
        return;
    }
    uint32_t length = array->length;
    if (length == (old ? *old : 0) && *new > length &&
        !tk_array_resize(patch->script, array, *new)) {
        tk_fail_for_heap(patch);
    }
    bool has_rows = rank > 1 && patch->to.types[array->type].element.kind == TK_KIND_OBJECT;
    for (uint32_t i = 0; has_rows && i < array->length; i++) {
        grow_to_bounds(patch, tk_items_of(world, array)[i], old && i < length ? old + 1 : NULL,
                       new + 1, rank - 1);
    }
}

void tk_convert_variable(tk_patch *patch, const tk_sym_variable *from, const uint32_t *old,
                         const tk_sym_variable *to, uint32_t *new) {
    if (!tk_is_reference(&to->type)) {
        for (uint32_t i = 0; i < tk_words_of(&to->type); i++) {
            new[i] = convert_word(patch, old[i], &from->type, &to->type);
        }
        return;
    }
    /* Two variables can share a register, as a `for each` does with the array that it walks. */
    if (!*new &&tk_job_ok(patch->job)) {
        *new = convert_reference(patch, *old, from->type.index, to->type.index);
        if (to->type.kind == TK_KIND_OBJECT && from->rank == to->rank) {
            grow_to_bounds(patch, *new, from->bounds, to->bounds, to->rank);
        }
    }
}

void tk_make_default_object(tk_patch *patch, const tk_sym_variable *variable, uint32_t *slot) {
    if (variable->type.kind == TK_KIND_OBJECT && !*slot) {
        *slot = new_object(patch, variable->type.index);
    }
}
