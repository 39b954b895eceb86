/* The instructions that search and sort an array. Both stop comparing once the script is over its
 * limit of work, since comparing long strings can take far longer than the array's length suggests.
 */
#include "core/state/heap.h"
#include "items.h"
#include "ops.h"
#include "work_limit.h"

#define WORK_OF_COMPARISON 2U

static tk_flow finish_after_work(tk_vm *vm) {
    tk_flow flow = tk_check_work(vm, TK_WORK_OF_CALL);
    vm->pc += 4;
    return flow;
}

tk_flow tk_exec_index_of(tk_vm *vm) {
    uint32_t ref = *tk_frame_ref(vm->frame, vm->pc[1]);
    if (!ref) {
        return tk_runtime_error(vm, TK_F_BEFORE_DIM);
    }
    tk_items items = tk_items_in(vm->script, ref);
    const uint32_t *wanted = tk_item_operand(vm, &items, 2);
    uint32_t length = items.array->length;
    uint32_t index = 0;
    while (index < length && tk_has_work_left(vm->script) &&
           !tk_items_equal(&items, tk_item_at(&items, index), wanted)) {
        index++;
    }
    tk_add_work(vm->world, items.are_refs ? index * WORK_OF_COMPARISON : index);
    vm->frame[vm->pc[3]] = index < length ? index : (uint32_t)-1;
    return finish_after_work(vm);
}

typedef struct sort_order {
    const tk_script *script;
    uint8_t slot; /* of the key, if the items are records */
    bool by_field, by_text, descending;
} sort_order;

static uint32_t sort_key_of(const sort_order *order, uint32_t item) {
    return order->by_field ? tk_slots_of(tk_object_at(order->script->world, item))[order->slot]
                           : item;
}

static bool must_come_before(const sort_order *order, uint32_t item, uint32_t other) {
    uint32_t low = sort_key_of(order, order->descending ? other : item);
    uint32_t high = sort_key_of(order, order->descending ? item : other);
    return order->by_text
               ? tk_has_work_left(order->script) && tk_string_compare(order->script, low, high) < 0
               : (int32_t)low < (int32_t)high;
}

/* Merges the first `half` items with the rest. `spare` has room for that many. */
static void merge_runs(const sort_order *order, uint32_t *items, size_t half, size_t count,
                       uint32_t *spare) {
    const uint32_t *left = spare;
    const uint32_t *right = items + half;
    tk_copy(spare, items, half * sizeof *items);
    for (uint32_t *to = items; to != right; to++) {
        *to = right != items + count && must_come_before(order, *right, *left) ? *right++ : *left++;
    }
}

static void merge_sort(const sort_order *order, uint32_t *items, size_t count, uint32_t *spare) {
    for (size_t run = 1; run < count && tk_has_work_left(order->script); run *= 2) {
        tk_add_work(order->script->world, (uint32_t)count * WORK_OF_COMPARISON);
        for (size_t first = 0; first + run < count; first += 2 * run) {
            merge_runs(order, items + first, run, count - first < 2 * run ? count - first : 2 * run,
                       spare);
        }
    }
}

tk_flow tk_exec_sort(tk_vm *vm) {
    const tk_bytecode_reader *bytecode = &vm->script->bytecode;
    uint32_t ref = *tk_frame_ref(vm->frame, vm->pc[1]);
    if (!ref) {
        return tk_runtime_error(vm, TK_F_BEFORE_DIM);
    }
    tk_items items = tk_items_in(vm->script, ref);
    sort_order order = {vm->script, vm->pc[2], items.type != 0, items.are_refs, vm->pc[3] != 0};
    if (order.by_field) {
        order.by_text = order.slot < tk_record_refs(bytecode, tk_type_at(bytecode, items.type));
    }
    size_t count = items.array->length;
    if (count > 1) {
        uint32_t *spare = tk_heap_take(vm->world, count * sizeof *spare);
        if (!spare) {
            return tk_runtime_error(vm, TK_F_MEMORY);
        }
        merge_sort(&order, tk_item_at(&items, 0), count, spare);
        tk_heap_give(vm->world, spare);
    }
    return finish_after_work(vm);
}
