/* The items of an array of any shape, for code that searches and moves them. */
#ifndef TICKLET_VM_ITEMS_H
#define TICKLET_VM_ITEMS_H

#include "object.h"
#include "work.h"

typedef struct tk_items {
    const tk_script *script;
    tk_object *array;
    uint32_t type; /* of each item, if it is a reference */
    uint8_t width; /* in words */
    bool are_refs;
} tk_items;

static inline tk_items tk_items_in(const tk_script *script, uint32_t ref) {
    tk_object *array = tk_object_at(script->world, ref);
    const uint8_t *type = tk_type_at(&script->bytecode, array->type);
    bool are_refs = type[TK_TYPE_SHAPE] == TK_SHAPE_REFS;
    return (tk_items){script, array, are_refs ? tk_read16(type + TK_TYPE_ELEMENT) : 0,
                      type[TK_TYPE_SHAPE] == TK_SHAPE_PAIRS ? 2 : 1, are_refs};
}

static inline uint32_t *tk_item_at(const tk_items *items, uint32_t index) {
    TK_ASSERT(index < items->array->length);
    return tk_items_of(items->script->world, items->array) + ((size_t)index << (items->width - 1));
}

/* The register that an operand names, for one such item. */
static inline uint32_t *tk_item_operand(const tk_vm *vm, const tk_items *items, size_t at) {
    return items->are_refs ? tk_frame_ref(vm->frame, vm->pc[at]) : &vm->frame[vm->pc[at]];
}

/* For items that are not arrays or records. Strings are compared even if they are one object, so
 * that the work does not depend on what is shared. */
static inline bool tk_items_equal(const tk_items *items, const uint32_t *a, const uint32_t *b) {
    return items->are_refs ? tk_string_compare(items->script, *a, *b) == 0
                           : a[0] == b[0] && a[items->width - 1] == b[items->width - 1];
}

/* An array or a record is shared by this, and not copied. */
static inline void tk_copy_item(const tk_items *items, uint32_t *to, const uint32_t *from) {
    if (items->are_refs) {
        tk_store_ref(items->script, to, tk_retain(items->script->world, *from));
    } else {
        to[0] = from[0];
        to[items->width - 1] = from[items->width - 1];
    }
}

static inline bool tk_has_work_left(const tk_script *script) {
    return script->world->script_work.left >= 0;
}

#endif
