/* Saves and loads the call frames and the deferred calls of script tasks. The verifier has shown
 * that the code is safe at any instruction with any plain values, as long as each reference has its
 * declared type. So a load checks the positions and the types. */
#include "archive.h"
#include "patch/patch_plan.h"
#include "vm/object.h"
#include "vm/script_task.h"

_Static_assert(TK_INFO_PENDING >> 25 == 1 && TK_INFO_WOKEN >> 25 == 2 &&
                   TK_INFO_START_FAILED >> 25 == 4,
               "saves hold these numbers");
#define FRAME_FLAGS_SHIFT 25
#define FRAME_FLAGS (TK_INFO_PENDING | TK_INFO_WOKEN | TK_INFO_START_FAILED)

static tk_byte_list ref_types_of_frame(const tk_script *script, const uint32_t *frame) {
    const uint8_t *routine = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    return tk_data_at(&script->bytecode, routine + TK_ROUTINE_REF_TYPES);
}

static void serialize_registers(tk_archive *archive, const tk_script *script, uint32_t *frame) {
    tk_byte_list types = ref_types_of_frame(script, frame);
    tk_serialize_words(archive, frame,
                       tk_routine_at(&script->bytecode, tk_frame_routine(frame))[TK_ROUTINE_WORDS]);
    for (uint32_t i = 0; i < tk_frame_refs(frame); i++) {
        tk_serialize_script_ref(archive, script, tk_frame_ref(frame, i),
                                tk_byte_list_word(types, i), false);
    }
}

/* Null on failure. */
static const tk_saved_script *serialize_script_of(tk_archive *archive, const uint32_t *frame) {
    uint32_t index =
        tk_serialize_up_to(archive, frame ? tk_script_of(archive->world, frame)->index : 0,
                           TK_MAX_SCRIPTS - 1, "script");
    const tk_saved_script *saved = &archive->scripts[index];
    return tk_archive_check(archive, saved->script, "script") ? saved : NULL;
}

/* An outline has only some of its script's routines, so their indexes differ. */
static uint32_t serialize_routine(tk_archive *archive, const tk_saved_script *saved,
                                  const uint32_t *frame) {
    uint32_t routine = tk_serialize(archive, frame ? tk_frame_routine(frame) : 0);
    routine = saved->patch ? tk_routine_in_program(&saved->patch->from, routine) : routine;
    return tk_archive_check(archive, routine < tk_routine_count(&saved->script->bytecode),
                            "routine")
               ? routine
               : 0;
}

/* When loading, `frame` is null: this allocates *block, and opens the frame `prefix` bytes into it.
 */
static uint32_t *serialize_frame(tk_archive *archive, const tk_saved_script *saved, uint32_t *frame,
                                 size_t prefix, uint32_t flags, void **block) {
    const tk_script *script = saved->script;
    uint32_t routine = serialize_routine(archive, saved, frame);
    if (!frame) {
        size_t words = tk_frame_words(tk_routine_at(&script->bytecode, routine));
        *block = tk_archive_alloc(archive, prefix + words * sizeof(uint32_t));
        frame = *block ? tk_frame_init(script, (char *)*block + prefix, routine, flags) : NULL;
    }
    if (frame) {
        serialize_registers(archive, script, frame);
    }
    return tk_archive_ok(archive) ? frame : NULL;
}

/* Whether the frame stands just after a call of the callee, which says where the result goes. After
 * a jump it is a call of another routine, and neither has a result. */
static bool follows_call(const tk_script *script, const uint32_t *frame, const uint32_t *callee) {
    const tk_bytecode_reader *bytecode = &script->bytecode;
    if (tk_follows_wait_value(bytecode, tk_frame_routine(frame), frame[TK_FRAME_POSITION])) {
        return true; /* it can call any routine, and takes no result */
    }
    uint32_t call = frame[TK_FRAME_POSITION] - 1;
    for (int i = 0; i < 4 + 2 * TK_MAX_REGISTERS; i++, call--) {
        if (tk_is_instruction_of(bytecode, tk_frame_routine(frame), call)) {
            const uint8_t *pc = tk_code_of_script(script) + call;
            return *pc == TK_OP_WAIT_CALL &&
                   (size_t)i == tk_call_size(tk_routine_at(bytecode, tk_read16(pc + 1))) &&
                   (tk_read16(pc + 1) == tk_frame_routine(callee) ||
                    (!tk_has_result(bytecode, tk_read16(pc + 1)) &&
                     !tk_has_result(bytecode, tk_frame_routine(callee))));
        }
    }
    return false;
}

static void serialize_position(tk_archive *archive, const tk_saved_script *saved, uint32_t *frame,
                               const uint32_t *callee) {
    tk_archive_u32(archive, &frame[TK_FRAME_POSITION]);
    if (!callee) {
        frame[TK_FRAME_INFO] |=
            tk_serialize_up_to(archive, (frame[TK_FRAME_INFO] & FRAME_FLAGS) >> FRAME_FLAGS_SHIFT,
                               FRAME_FLAGS >> FRAME_FLAGS_SHIFT, "wait")
            << FRAME_FLAGS_SHIFT;
    }
    if (saved->patch) {
        return; /* there is no code to check it against, so the patch checks it against the symbols
                 */
    }
    const tk_script *script = saved->script;
    uint32_t position = frame[TK_FRAME_POSITION];
    bool pending = (frame[TK_FRAME_INFO] & TK_INFO_PENDING) != 0;
    (void)tk_archive_check(
        archive,
        tk_is_instruction_of(&script->bytecode, tk_frame_routine(frame), position) &&
            (!callee || follows_call(script, frame, callee)) &&
            (pending ? tk_code_of_script(script)[position] == TK_OP_RESUME_WAIT
                     : !(frame[TK_FRAME_INFO] & TK_INFO_WOKEN)),
        "position");
}

static uint32_t words_of_call(const tk_script *script, const uint32_t *frame) {
    return (uint32_t)(sizeof(tk_frame_prefix) / sizeof(uint32_t) +
                      tk_frame_words(tk_routine_at(&script->bytecode, tk_frame_routine(frame))));
}

static void set_frame_depths(const tk_script *script, uint32_t *top) {
    uint32_t depth = 0;
    for (uint32_t *frame = top; tk_frame_caller(frame); frame = tk_frame_caller(frame)) {
        depth += words_of_call(script, frame);
    }
    for (uint32_t *frame = top; tk_frame_caller(frame); frame = tk_frame_caller(frame)) {
        tk_prefix_of(frame)->depth = depth;
        depth -= words_of_call(script, frame);
    }
}

tk_self *tk_serialize_script_task(tk_archive *archive, tk_self *self) {
    tk_world *world = archive->world;
    uint32_t *top = self ? tk_top_frame(world, tk_stackless_state(self)) : NULL;
    const tk_saved_script *saved = serialize_script_of(archive, top);
    uint32_t *callee = NULL;
    void *block = self;
    for (bool root = false; !root;) {
        uint32_t *frame = !self ? NULL : callee ? tk_frame_caller(callee) : top;
        root = tk_serialize_flag(archive, frame && !tk_frame_caller(frame));
        size_t prefix =
            root ? TK_STACKLESS_STATE_OFFSET + sizeof(tk_script_state) : sizeof(tk_frame_prefix);
        frame =
            saved ? serialize_frame(archive, saved, frame, prefix, root ? TK_INFO_ROOT : 0, &block)
                  : NULL;
        if (!frame) {
            return NULL;
        }
        serialize_position(archive, saved, frame, callee);
        if (callee) {
            tk_prefix_of(callee)->distance = (uint32_t)(callee - frame);
        } else {
            top = frame;
        }
        callee = frame;
    }
    tk_script_state *state = tk_stackless_state(block);
    tk_archive_i32(archive, &state->wait_err);
    if (!self) {
        self = block;
        self->world = world;
        self->canary = &tk_unmatched_canary;
        state->top = tk_ref_of(world, top);
        set_frame_depths(saved->script, top);
    }
    return self;
}

bool tk_script_was_in_wait_group(const tk_world *world, tk_self *self) {
    const uint32_t *frame = tk_top_frame(world, tk_stackless_state(self));
    const tk_script *script = tk_script_of(world, frame);
    uint32_t first =
        tk_read32(tk_routine_at(&script->bytecode, tk_frame_routine(frame)) + TK_ROUTINE_CODE);
    for (uint32_t position = frame[TK_FRAME_POSITION]; position-- > first;) {
        if (tk_is_instruction_of(&script->bytecode, tk_frame_routine(frame), position)) {
            return tk_code_of_script(script)[position] == TK_OP_WAIT_GROUP;
        }
    }
    return false;
}

tk_resource *tk_serialize_script_defer(tk_archive *archive, tk_resource *resource,
                                       tk_task_record *task) {
    tk_world *world = archive->world;
    if (!tk_archive_check(archive, !tk_has_stack(task), "deferred call")) {
        return NULL;
    }
    tk_script_state *state = tk_stackless_state(task->self);
    const tk_script *script = tk_script_of(world, tk_top_frame(world, state));
    void *block = resource;
    uint32_t *frame = resource ? tk_at(world, (tk_ref)((tk_script_defer *)resource)->frame) : NULL;
    frame = serialize_frame(archive, tk_saved_script_of(archive, script), frame,
                            sizeof(tk_script_defer), TK_INFO_ROOT, &block);
    if (!frame) {
        return NULL;
    }
    tk_script_defer *deferred = block;
    deferred->frame = tk_ref_of(world, frame);
    deferred->owner = tk_ref_of(world, state);
    tk_archive_u32(archive, &deferred->depth);
    tk_archive_bool(archive, &deferred->ends_block);
    uint8_t flags = tk_routine_at(&script->bytecode, tk_frame_routine(frame))[TK_ROUTINE_FLAGS];
    return tk_archive_check(archive, !(flags & TK_ROUTINE_WAITS), "deferred call")
               ? &deferred->resource
               : NULL;
}

static void unmark_frames(const tk_world *world, uint32_t *frame) {
    for (; frame; frame = tk_frame_caller(frame)) {
        const tk_script *script = tk_script_of(world, frame);
        tk_byte_list types = ref_types_of_frame(script, frame);
        for (uint32_t i = 0; i < tk_frame_refs(frame); i++) {
            tk_unmark_script_ref(script, *tk_frame_ref(frame, i), tk_byte_list_word(types, i));
        }
    }
}

static void unmark_written_objects(tk_world *world) {
    TK_EACH_SCRIPT (script, world) {
        tk_byte_list types = tk_global_ref_types(&script->bytecode);
        for (uint32_t i = 0; i < types.size / 2; i++) {
            tk_unmark_script_ref(script, script->global_refs[i], tk_byte_list_word(types, i));
        }
    }
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (!tk_is_alive(task) || !tk_is_script_task(task)) {
            continue;
        }
        unmark_frames(world, tk_top_frame(world, tk_stackless_state(task->self)));
        TK_EACH_LINK (link, world, task->resources) {
            const tk_script_defer *deferred = TK_CONTAINER(link, tk_script_defer, resource.link);
            if (TK_CONTAINER(link, tk_resource, link)->kind == &tk_script_defer_kind) {
                unmark_frames(world, tk_at(world, (tk_ref)deferred->frame));
            }
        }
    }
}

void tk_unmark_script_objects(tk_archive *archive) {
    if (!archive->loading && archive->shared_count) {
        unmark_written_objects(archive->world);
    } else if (archive->shared) {
        tk_free_shared_object_table(archive);
    }
}
