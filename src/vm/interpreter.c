/* The interpreter's loop. It runs the common instructions itself, and passes the others to ops.h.
 * It relies on the verifier for every check that does not depend on values.
 *
 * Only a backward jump or a call can make a routine run long, so only they use fuel. A backward
 * jump is charged for the instructions that every iteration must run, which the compiler has
 * counted. What an instruction costs beyond that is counted in work.h. */
#include "interpreter.h"
#include "host_call.h"
#include "inline_built_ins.h"
#include "ops.h"
#include "script_tracer.h"
#include "work_limit.h"

/* The limit on calls between scripts and the host. Each puts an interpreter on the host's stack. */
#define MAX_NESTED_CALLS (TK_BARE_METAL ? 4 : 64)

static inline uint32_t small_bits(const uint8_t *at) {
    return (uint32_t)(int32_t)(int16_t)tk_read16(at);
}

static TK_COLD tk_flow fail_out_of_fuel(tk_vm *vm) {
    return tk_runtime_error(vm, TK_F_ENDLESS, (unsigned)vm->script->max_instructions);
}

static TK_COLD tk_flow fail_to_call(tk_vm *vm) {
    const tk_script *script = vm->script;
    return vm->fuel < 0 ? fail_out_of_fuel(vm)
                        : tk_runtime_error(vm, TK_F_RECURSION,
                                           (size_t)(script->run.stack_end - script->stack) *
                                               sizeof(uint32_t));
}

static void init_ref_registers(const tk_world *world, const uint8_t *routine, uint32_t *frame,
                               uint32_t *caller, const uint8_t *arguments) {
    for (size_t i = 0; i < routine[TK_ROUTINE_REFS]; i++) {
        *tk_frame_ref(frame, i) = i < routine[TK_ROUTINE_REF_PARAMS]
                                      ? tk_retain(world, *tk_frame_ref(caller, arguments[i]))
                                      : 0;
    }
}

/* Returns the start of the frame's prefix. */
static TK_NOT_INLINE uint32_t *release_ref_registers(const tk_script *script, uint32_t *frame) {
    uint32_t *prefix = tk_frame_ref(frame, tk_frame_refs(frame));
    for (const uint32_t *ref = tk_frame_ref(frame, 0); ref != prefix; ref--) {
        tk_release(script, *ref);
    }
    return prefix;
}

/* A range runs outside any task, so it cannot wait either. */
static bool has_left_range(const tk_vm *vm) {
    return vm->frame == vm->base_frame &&
           (vm->pc < vm->range->start || vm->pc >= vm->range->end || tk_is_wait_op(*vm->pc));
}

#if TK_DEBUG_TOOLS
#define VM_CHECKS_INSTRUCTIONS (world->checks_instructions)
#else
#define VM_CHECKS_INSTRUCTIONS (vm->range != NULL)
#endif

static TK_NOT_INLINE tk_flow check_instruction(const tk_vm *vm) {
#if TK_DEBUG_TOOLS
    if (!vm->range) {
        tk_script_tracer *tracer = vm->world->script_tracer;
        return !tracer || tracer->on_instruction(tracer, vm) ? TK_FLOW_CONTINUE : TK_FLOW_FAILED;
    }
#endif
    return has_left_range(vm) ? TK_FLOW_RETURNED : TK_FLOW_CONTINUE;
}

/* With computed goto, each instruction jumps straight to the next one's code. */
#if TK_PRIVATE_GNU
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is an element of a list */
#define VM_FAST_LABEL(number, name, operands) [number] = &&do_##name,
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define VM_VALUE_LABEL(number, name, operands) [number] = &&value_op,
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define VM_TASK_LABEL(number, name, operands) [number] = &&task_op,
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define VM_CHECK_LABEL(number, name, operands) [number] = &&check,
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define VM_DISPATCH goto *table[*pc]
#else
#define VM_DISPATCH goto dispatch
#define VM_FAST_CASE(number, name, operands)                                                       \
    case TK_OP_##name:                                                                             \
        goto do_##name;
#endif

/* `r` is the running frame, `n` the offset of an operand, and `size` the size of the
 * instruction. */
#define VM_NEXT(size)                                                                              \
    pc += (size);                                                                                  \
    VM_DISPATCH
#define VM_WORD(n) r[pc[n]]
#define VM_LONG(n) ((int32_t)r[pc[n]])
#define VM_REF(n) (*tk_frame_ref(r, pc[n]))
#define VM_SMALL(n) ((int32_t)(int16_t)tk_read16(pc + (n)))
#define VM_GLOBAL_REF(n) script->global_refs[tk_read16(pc + (n))]

#define VM_BRANCH(condition, size)                                                                 \
    if (condition) {                                                                               \
        VM_NEXT(tk_read24(pc + (size)-3));                                                         \
    }                                                                                              \
    VM_NEXT(size)

#define VM_REPEAT(size)                                                                            \
    fuel -= pc[(size)-4] + 1;                                                                      \
    if (TK_UNLIKELY(fuel < 0)) {                                                                   \
        goto out_of_fuel;                                                                          \
    }                                                                                              \
    pc -= tk_read24(pc + (size)-3);                                                                \
    VM_DISPATCH

/* These leave an object that is none, or a bad index, for tk_exec_value_op to report. */
#define VM_OBJECT(ref)                                                                             \
    if (TK_UNLIKELY(!(ref))) {                                                                     \
        goto value_op;                                                                             \
    }                                                                                              \
    object = tk_object_at(world, ref)
#define VM_ARRAY(ref, index)                                                                       \
    VM_OBJECT(ref);                                                                                \
    if (TK_UNLIKELY((index) >= object->length)) {                                                  \
        goto value_op;                                                                             \
    }

/* Each is a case of a switch, which it leaves if the binding must be called after all. */
#define VM_NEXT_IF(is_done, size)                                                                  \
    if (TK_LIKELY(is_done)) {                                                                      \
        VM_NEXT(size);                                                                             \
    }                                                                                              \
    break
#define VM_ARGUMENT(n) VM_LONG(4 + (n))
#define VM_MATHS_CASE(name, arguments)                                                             \
    case TK_BUILT_IN_##name:                                                                       \
        if (TK_UNLIKELY(!tk_private_spend(&script->run, 0))) {                                     \
            break;                                                                                 \
        }                                                                                          \
        VM_WORD(3) = (uint32_t)tk_private_math_##name(TK_ARGUMENTS_##arguments(VM_ARGUMENT));      \
        VM_NEXT(4 + (arguments));

/* Leaves a frame that is on the stack. */
#define VM_LEAVE                                                                                   \
    if (TK_UNLIKELY(r == vm->base_frame)) {                                                        \
        goto task_op;                                                                              \
    }                                                                                              \
    sp = r - TK_FRAME_HEADER - 1;                                                                  \
    if (r[TK_FRAME_INFO] & TK_INFO_REFS) {                                                         \
        sp = release_ref_registers(script, r);                                                     \
    }                                                                                              \
    r -= (int32_t)*sp;                                                                             \
    pc = code + r[TK_FRAME_POSITION]

/* Writes the loop's locals back, before it calls anything that reads them. */
#define VM_SAVE_PLACE (vm->pc = pc, vm->frame = r, script->run.stack_top = sp)
#define VM_SAVE (VM_SAVE_PLACE, vm->fuel = fuel)

/* NOLINTNEXTLINE(readability-function-size): only one function can keep its state in registers */
static TK_NOT_INLINE tk_flow run_instructions(tk_vm *vm) {
    tk_script *const script = vm->script;
    const tk_world *const world = vm->world;
    const uint8_t *const code = tk_code_of_script(script);
    const uint8_t *pc = vm->pc;
    uint32_t *r = vm->frame;
    uint32_t *sp = script->run.stack_top;
    int32_t fuel = vm->fuel;
    tk_object *object = NULL;
    tk_flow flow = TK_FLOW_CONTINUE;
#if TK_PRIVATE_GNU
    static const void *const labels[] = {TK_FAST_OPS(VM_FAST_LABEL) TK_VALUE_OPS(VM_VALUE_LABEL)
                                             TK_TASK_OPS(VM_TASK_LABEL) TK_WAIT_OPS(VM_TASK_LABEL)};
    /* A second table checks each instruction, so that the usual case pays nothing for that. */
    static const void *const checks[] = {TK_OPS(VM_CHECK_LABEL)};
    static const void *const *const tables[] = {labels, checks};
    const void *const *const table = tables[VM_CHECKS_INSTRUCTIONS];
    VM_DISPATCH;
check:
    VM_SAVE;
    flow = check_instruction(vm);
    if (flow != TK_FLOW_CONTINUE) {
        return flow;
    }
    fuel = vm->fuel; /* if it lived across the call, it would lose its register */
    goto *labels[*pc];
#else
dispatch:
    if (VM_CHECKS_INSTRUCTIONS) {
        VM_SAVE_PLACE;
        flow = check_instruction(vm);
        if (flow != TK_FLOW_CONTINUE) {
            return flow;
        }
    }
    switch (*pc) { TK_FAST_OPS(VM_FAST_CASE) }
    if (!tk_is_task_op(*pc)) {
        goto value_op;
    }
    goto task_op;
#endif

do_MOVE:
    VM_WORD(1) = VM_WORD(2);
    VM_NEXT(3);
do_LOAD_SMALL:
    VM_WORD(1) = (uint32_t)VM_SMALL(2);
    VM_NEXT(4);
do_LOAD:
    VM_WORD(1) = tk_read32(pc + 2);
    VM_NEXT(6);
do_GET_GLOBAL:
    VM_WORD(1) = script->global_words[tk_read16(pc + 2)];
    VM_NEXT(4);
do_SET_GLOBAL:
    script->global_words[tk_read16(pc + 1)] = VM_WORD(3);
    VM_NEXT(4);

do_ADD:
    VM_WORD(1) = VM_WORD(2) + VM_WORD(3);
    VM_NEXT(4);
do_SUB:
    VM_WORD(1) = VM_WORD(2) - VM_WORD(3);
    VM_NEXT(4);
do_MUL:
    VM_WORD(1) = VM_WORD(2) * VM_WORD(3);
    VM_NEXT(4);
do_DIV:
    if (TK_UNLIKELY(VM_WORD(3) + 1 <= 1)) {
        goto value_op; /* by 0 or -1 */
    }
    VM_WORD(1) = (uint32_t)(VM_LONG(2) / VM_LONG(3));
    VM_NEXT(4);
do_MOD:
    if (TK_UNLIKELY(VM_WORD(3) + 1 <= 1)) {
        goto value_op;
    }
    VM_WORD(1) = (uint32_t)(VM_LONG(2) % VM_LONG(3));
    VM_NEXT(4);
do_NEGATE:
    VM_WORD(1) = 0U - VM_WORD(2);
    VM_NEXT(3);
do_ADD_I:
    VM_WORD(1) = VM_WORD(2) + small_bits(pc + 3);
    VM_NEXT(5);
do_MUL_I:
    VM_WORD(1) = VM_WORD(2) * small_bits(pc + 3);
    VM_NEXT(5);
do_DIV_I:
    VM_WORD(1) = (uint32_t)(VM_LONG(2) / (int32_t)tk_read16(pc + 3));
    VM_NEXT(5);
do_MOD_I:
    VM_WORD(1) = (uint32_t)(VM_LONG(2) % (int32_t)tk_read16(pc + 3));
    VM_NEXT(5);
do_TO_FIXED:
    if (TK_UNLIKELY(!tk_private_fits_fixed(VM_LONG(2)))) {
        goto value_op;
    }
    VM_WORD(1) = VM_WORD(2) << 16;
    VM_NEXT(3);
do_MUL_FIXED:
    VM_WORD(1) = (uint32_t)tk_private_fixed_product(VM_LONG(2), VM_LONG(3));
    VM_NEXT(4);

do_JUMP:
    VM_NEXT(tk_read24(pc + 1));
do_IF_EQ:
    VM_BRANCH(VM_WORD(1) == VM_WORD(2), 6);
do_IF_NE:
    VM_BRANCH(VM_WORD(1) != VM_WORD(2), 6);
do_IF_LT:
    VM_BRANCH(VM_LONG(1) < VM_LONG(2), 6);
do_IF_LE:
    VM_BRANCH(VM_LONG(1) <= VM_LONG(2), 6);
do_IF_EQ_I:
    VM_BRANCH(VM_LONG(1) == VM_SMALL(2), 7);
do_IF_NE_I:
    VM_BRANCH(VM_LONG(1) != VM_SMALL(2), 7);
do_IF_LT_I:
    VM_BRANCH(VM_LONG(1) < VM_SMALL(2), 7);
do_IF_LE_I:
    VM_BRANCH(VM_LONG(1) <= VM_SMALL(2), 7);
do_IF_GT_I:
    VM_BRANCH(VM_LONG(1) > VM_SMALL(2), 7);
do_IF_GE_I:
    VM_BRANCH(VM_LONG(1) >= VM_SMALL(2), 7);
do_LOOP:
    VM_REPEAT(5);
do_FOR_NEXT : {
    int32_t last = VM_LONG(2);
    if (TK_LIKELY((int32_t)VM_WORD(1)++ < last)) {
        VM_REPEAT(7);
    }
    VM_NEXT(7);
}
do_FOR_NEXT_STEP : {
    bool goes_on = tk_private_for_goes_on(VM_LONG(1), VM_LONG(2), VM_LONG(3));
    VM_WORD(1) += VM_WORD(3);
    if (goes_on) {
        VM_REPEAT(8);
    }
    VM_NEXT(8);
}

do_GET_ELEMENT:
    VM_ARRAY(VM_REF(2), VM_WORD(3))
    VM_WORD(1) = tk_items_of(world, object)[VM_WORD(3)];
    VM_NEXT(4);
do_SET_ELEMENT:
    VM_ARRAY(VM_REF(2), VM_WORD(3))
    tk_items_of(world, object)[VM_WORD(3)] = VM_WORD(1);
    VM_NEXT(4);
do_GET_IN_GLOBAL:
    VM_ARRAY(VM_GLOBAL_REF(2), VM_WORD(4))
    VM_WORD(1) = tk_items_of(world, object)[VM_WORD(4)];
    VM_NEXT(5);
do_SET_IN_GLOBAL:
    VM_ARRAY(VM_GLOBAL_REF(2), VM_WORD(4))
    tk_items_of(world, object)[VM_WORD(4)] = VM_WORD(1);
    VM_NEXT(5);
do_GET_FIELD:
    VM_OBJECT(VM_REF(2));
    VM_WORD(1) = tk_slots_of(object)[pc[3]];
    VM_NEXT(4);
do_SET_FIELD:
    VM_OBJECT(VM_REF(2));
    tk_slots_of(object)[pc[3]] = VM_WORD(1);
    VM_NEXT(4);
do_LENGTH:
    VM_OBJECT(VM_REF(2));
    VM_WORD(1) = object->length;
    VM_NEXT(3);
do_GET_REF:
    VM_ARRAY(VM_REF(2), VM_WORD(3))
    tk_store_ref(script, &VM_REF(1), tk_retain(world, tk_items_of(world, object)[VM_WORD(3)]));
    VM_NEXT(4);
do_GET_GLOBAL_REF:
    tk_store_ref(script, &VM_REF(1), tk_retain(world, VM_GLOBAL_REF(2)));
    VM_NEXT(4);
do_LOAD_STRING:
    tk_store_ref(script, &VM_REF(1), tk_ref_of_literal(tk_read24(pc + 2)));
    VM_NEXT(5);
do_MOVE_REF:
    tk_store_ref(script, &VM_REF(1), tk_retain(world, VM_REF(2)));
    VM_NEXT(3);

do_CALL : {
    uint32_t index = tk_read16(pc + 1);
    const uint8_t *routine = tk_routine_at(&script->bytecode, index);
    size_t refs = routine[TK_ROUTINE_REFS];
    size_t size = 1 + tk_frame_words(routine);
    size_t count = routine[TK_ROUTINE_WORD_PARAMS];
    fuel -= TK_CALL_COST;
    if (TK_UNLIKELY(fuel < 0 || size > (size_t)(script->run.stack_end - sp))) {
        VM_SAVE;
        return fail_to_call(vm);
    }
    uint32_t *callee = sp + 1 + TK_FRAME_HEADER + refs;
    const uint8_t *entry = code + tk_read32(routine + TK_ROUTINE_CODE);
    for (size_t i = 0; i < count; i++) {
        callee[i] = r[pc[3 + i]];
    }
    pc += 4 + count;
    if (refs) {
        init_ref_registers(world, routine, callee, r, pc - 1);
        pc += routine[TK_ROUTINE_REF_PARAMS];
    }
    r[TK_FRAME_POSITION] = (uint32_t)(pc - code);
    callee[TK_FRAME_INFO] = index | (uint32_t)refs << 16;
    *sp = (uint32_t)(callee - r);
    sp += size;
    r = callee;
    pc = entry;
    VM_DISPATCH;
}
do_RETURN:
    VM_LEAVE;
    VM_DISPATCH;
do_RETURN_WORD : {
    uint32_t result = VM_WORD(1);
    VM_LEAVE;
    VM_WORD(-1) = result;
    VM_DISPATCH;
}
do_CALL_HOST : {
    const tk_bound_import *import = &script->imports[tk_read16(pc + 1)];
    if (import->built_in) {
        switch (import->built_in) {
            TK_INLINE_MATHS(VM_MATHS_CASE)
        case TK_BUILT_IN_len:
            VM_NEXT_IF(tk_private_text_len(&script->run, &VM_WORD(3), VM_REF(4)), 5);
        case TK_BUILT_IN_asc:
            VM_NEXT_IF(tk_private_text_asc(&script->run, &VM_WORD(3), VM_REF(4)), 5);
        default:
            VM_NEXT_IF(
                tk_private_text_mid(&script->run, VM_REF(3), VM_REF(4), VM_WORD(5), VM_WORD(6)), 7);
        }
    }
    VM_SAVE;
    if (TK_UNLIKELY(!tk_call_host(vm, import))) {
        return TK_FLOW_FAILED;
    }
    sp = script->run.stack_top; /* if these lived across the call, they would lose registers */
    fuel = vm->fuel;
    VM_NEXT(4 + import->count);
}

value_op:
    VM_SAVE;
    flow = *pc == TK_OP_CONCAT      ? tk_exec_concat(vm)
           : *pc == TK_OP_TO_STRING ? tk_exec_to_string(vm)
                                    : tk_exec_value_op(vm);
    goto reload;
task_op:
    VM_SAVE;
    flow = tk_exec_task_op(vm);
reload:
    if (flow != TK_FLOW_CONTINUE) {
        return flow;
    }
    pc = vm->pc;
    r = vm->frame;
    sp = script->run.stack_top;
    fuel = vm->fuel;
    VM_DISPATCH;
out_of_fuel:
    VM_SAVE;
    return fail_out_of_fuel(vm);
}

#if TK_PRIVATE_GNU
#pragma GCC diagnostic pop
#endif

/* Does what native code has stopped for, and enters it again. Returns TK_FLOW_CONTINUE if the
 * interpreter is to finish the run. */
static tk_flow serve_native_code(tk_vm *vm, int32_t reason) {
    for (;; reason = tk_enter_native(vm)) {
        TK_ASSERT(reason < 0);
        if (reason == TK_PRIVATE_NEXT_FRAME) {
            tk_begin_next(tk_record_of(vm->self));
            vm->frame = vm->base_frame;
            return TK_FLOW_WAITING;
        }
        if (reason == TK_PRIVATE_FAILED || reason == TK_PRIVATE_INTERPRET) {
            return reason == TK_PRIVATE_FAILED ? TK_FLOW_FAILED : TK_FLOW_CONTINUE;
        }
        tk_flow flow = reason == TK_PRIVATE_TASK_OP ? tk_exec_task_op(vm) : TK_FLOW_CONTINUE;
        if (flow != TK_FLOW_CONTINUE) {
            return flow;
        }
    }
}

tk_flow tk_finish_run(tk_vm *vm, int32_t reason, uint32_t *stack_top) {
    TK_ASSERT(stack_top >= vm->script->stack && stack_top <= vm->script->run.stack_end);
    tk_flow flow =
        reason == TK_PRIVATE_INTERPRET ? TK_FLOW_CONTINUE : serve_native_code(vm, reason);
    flow = flow == TK_FLOW_CONTINUE ? run_instructions(vm) : flow;
    for (; vm->frame != vm->base_frame; vm->frame = tk_frame_caller(vm->frame)) {
        tk_frame_release_refs(vm->script, vm->frame);
    }
    vm->script->run.stack_top = stack_top;
    return flow;
}

static tk_flow interpret_nested(tk_vm *vm) {
    tk_scripts *scripts = tk_scripts_of(vm->world);
    TK_ASSERT(vm->frame[TK_FRAME_INFO] & TK_INFO_ROOT);
    if (scripts->nesting == MAX_NESTED_CALLS) {
        return tk_runtime_error(vm, TK_F_REENTRY, MAX_NESTED_CALLS);
    }
    scripts->nesting++;
    tk_script_work outer = vm->world->script_work;
    tk_reset_work(vm);
    tk_flow flow = tk_interpret(vm);
    tk_end_nested_work(vm, outer);
    scripts->nesting--;
    return flow;
}

bool tk_run_code_range(tk_script *script, uint32_t *frame, uint32_t size) {
    const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    tk_vm vm = tk_vm_of(script, NULL, frame);
    uint32_t left = tk_section_size(&script->bytecode, TK_SECTION_CODE) - frame[TK_FRAME_POSITION];
    vm.range = &(tk_code_range){vm.pc, vm.pc + (size < left ? size : left)};
#if TK_DEBUG_TOOLS
    vm.world->checks_instructions = true;
#endif
    tk_flow flow = interpret_nested(&vm);
#if TK_DEBUG_TOOLS
    vm.world->checks_instructions = vm.world->script_tracer != NULL;
#endif
    if (tk_read16(entry + TK_ROUTINE_RESULT) >= TK_RESULT_REF) {
        tk_release(script, vm.result[0]);
    }
    return flow == TK_FLOW_RETURNED;
}

bool tk_call_outside_task(tk_script *script, uint32_t *frame, uint32_t *result) {
    const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    tk_vm vm = tk_vm_of(script, NULL, frame);
    TK_ASSERT(!(entry[TK_ROUTINE_FLAGS] & TK_ROUTINE_WAITS));
    tk_flow flow = interpret_nested(&vm);
    tk_frame_release_refs(script, frame);
    if (result) {
        result[0] = vm.result[0];
        result[1] = vm.result[1];
    } else if (tk_read16(entry + TK_ROUTINE_RESULT) >= TK_RESULT_REF) {
        tk_release(script, vm.result[0]);
    }
    return flow == TK_FLOW_RETURNED;
}
