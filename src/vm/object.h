/* Strings, arrays and records: reference-counted blocks of the world's heap.
 *
 * A reference is zero for none or the empty string. It is odd for a string literal in the bytecode:
 * its offset, doubled, plus one. Any other reference is the ref of a block.
 *
 * A string never changes once it is shared. An array or a record is part of at most one other
 * object, though any number of registers may refer to it. */
#ifndef TICKLET_VM_OBJECT_H
#define TICKLET_VM_OBJECT_H

#include "core/base/c_string.h"
#include "vm.h"

/* The header of every object. A record's slots or an array's `items` follow. For a string, see
 * string_layout.h. */
typedef tk_private_object tk_object;
typedef tk_private_array tk_array;

/* A view of a string's bytes. */
typedef struct tk_text {
    const char *bytes; /* with a zero after them only if they are from tk_string_lend */
    uint32_t length;
} tk_text;

#define TK_NUMBER_TEXT_SIZE 16

static inline tk_object *tk_object_at(const tk_world *world, uint32_t ref) {
    return tk_at(world, (tk_ref)ref);
}

/* Its index in the types section, which is zero for a string. */
static inline uint32_t tk_type_index_of(const tk_object *object) {
    return object->type & ~TK_PRIVATE_ASCII;
}

static inline uint32_t *tk_slots_of(tk_object *record) {
    return (uint32_t *)(record + 1);
}

static inline uint32_t *tk_items_of(const tk_world *world, const tk_object *array) {
    return tk_at(world, (tk_ref)((const tk_array *)array)->items);
}

/* Whether a reference is to a block, and so has a count. */
static inline bool tk_is_counted(uint32_t ref) {
    return tk_private_is_counted(ref);
}

/* `offset` is in the data section. */
static inline uint32_t tk_ref_of_literal(uint32_t offset) {
    return offset << 1 | 1;
}

static inline uint32_t tk_retain(const tk_world *world, uint32_t ref) {
    if (tk_is_counted(ref)) {
        TK_ASSERT(tk_object_at(world, ref)->ref_count > 0);
        tk_object_at(world, ref)->ref_count++;
    }
    return ref;
}

void tk_object_free(const tk_script *script, tk_object *object);

static inline void tk_release(const tk_script *script, uint32_t ref) {
    TK_ASSERT(!tk_is_counted(ref) || tk_object_at(script->world, ref)->ref_count > 0);
    if (tk_is_counted(ref) && --tk_object_at(script->world, ref)->ref_count == 0) {
        tk_object_free(script, tk_object_at(script->world, ref));
    }
}

/* Stores a reference that the caller owns, and releases the one that the slot held. */
static inline void tk_store_ref(const tk_script *script, uint32_t *slot, uint32_t owned) {
    uint32_t old = *slot;
    *slot = owned;
    tk_release(script, old);
}

/* These return false when the heap is full, and leave every object valid. The caller must release
 * what they write to `owned`. */
bool tk_object_new(const tk_script *script, uint32_t type, uint32_t *owned);
bool tk_object_assign(const tk_script *script, tk_object *to, tk_object *from);
bool tk_array_resize(const tk_script *script, tk_object *array, uint32_t length);
bool tk_array_insert(const tk_script *script, tk_object *array, uint32_t index);
bool tk_string_new(tk_world *world, const char *bytes, size_t length, uint32_t *owned);
bool tk_string_concat(const tk_script *script, uint32_t *slot, uint32_t left, uint32_t right);

/* As tk_string_concat, with text that is not empty. It also fails if `left` is long. */
bool tk_string_add_text(const tk_script *script, uint32_t *slot, uint32_t left, tk_text added);

/* `part` lies in the text of the string `whole`. `characters` is its count, or zero if unknown. */
bool tk_string_slice(tk_world *world, uint32_t whole, tk_text part, uint32_t characters,
                     uint32_t *owned);

/* Returns a string whose bytes the caller must write, or null when the heap is full. */
tk_object *tk_string_allocate(tk_world *world, size_t length);
char *tk_string_bytes(const tk_world *world, tk_object *string);
void tk_string_free(tk_world *world, tk_object *string);

void tk_array_remove(const tk_script *script, tk_object *array, uint32_t index);

tk_text tk_text_of(const tk_script *script, uint32_t ref);

/* The text for the host, with a zero after it. The bytes are null if the heap is full. The zero
 * stays until the running script goes on or, with `for_good`, as long as the string. */
tk_text tk_string_lend(const tk_script *script, uint32_t ref, bool for_good);

int32_t tk_text_compare(tk_text left, tk_text right);

/* tk_text_compare of two strings, counted as work. */
int32_t tk_string_compare(const tk_script *script, uint32_t left, uint32_t right);

/* Writes a value that is not a string, and returns how many words it took. */
static inline size_t tk_store_plain_value(uint32_t *words, const tk_value *value) {
    if (value->type == TK_VALUE_DURATION) {
        words[0] = value->as.duration.num;
        words[1] = value->as.duration.den;
        return 2;
    }
    if (value->type == TK_VALUE_HANDLE) {
        words[0] = value->as.handle.generation ? value->as.handle.slot : 0;
        words[1] = value->as.handle.generation;
        return 2;
    }
    words[0] = value->type == TK_VALUE_BOOL ? value->as.number != 0 : (uint32_t)value->as.number;
    return 1;
}

/* Writes a long, a fixed or a bool, and returns the length. */
size_t tk_format_value(char text[TK_NUMBER_TEXT_SIZE], uint32_t value, unsigned kind);

/* Visits an object's contents and never its address, so the hash does not depend on the heap's
 * layout. */
void tk_visit_ref(const tk_script *script, uint32_t ref, uint32_t type, tk_state_visitor *out);

#endif
