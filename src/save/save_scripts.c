/* The scripts' globals, frames and objects. The verifier has shown that the code is safe at any
 * instruction with any words, as long as each reference has its type. So that is what a load
 * checks.
 */
#include "archive.h"
#include "core/state/heap.h"
#include "vm/object.h"
#include "vm/script_task.h"

_Static_assert(TK_INFO_PENDING >> 25 == 1 && TK_INFO_WOKEN >> 25 == 2 &&
                   TK_INFO_START_FAILED >> 25 == 4,
               "saves hold these numbers");
#define FRAME_FLAGS_SHIFT 25
#define FRAME_FLAGS (TK_INFO_PENDING | TK_INFO_WOKEN | TK_INFO_START_FAILED)

typedef enum saved_ref { REF_NONE, REF_LITERAL, REF_OBJECT, REF_SHARED, REF_REPEATED } saved_ref;

/* During a save, a shared object that has been written has this and its number as its type. */
#define WRITTEN_MARK 0x80000000U

/* In a load's table, beside the ref. */
#define CONTAINED_MARK 1U

/* An array or a record as a row of words, of which the first few are references. */
typedef struct saved_row {
    uint32_t *words;
    uint32_t count, refs;
} saved_row;

static saved_row row_to_save(const tk_script *script, tk_object *object, const uint8_t *type) {
    uint8_t shape = type[TK_TYPE_SHAPE];
    if (shape == TK_SHAPE_RECORD) {
        return (saved_row){tk_slots_of(object), object->length,
                           tk_record_refs(&script->bytecode, type)};
    }
    return (saved_row){tk_items_of(script->world, object),
                       object->length << (shape == TK_SHAPE_PAIRS),
                       shape == TK_SHAPE_REFS ? object->length : 0};
}

static uint32_t type_in_row(const tk_script *script, const uint8_t *type, uint32_t place) {
    return tk_read16(type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD
                         ? tk_record_field(&script->bytecode, type, place) + TK_FIELD_TYPE
                         : type + TK_TYPE_ELEMENT);
}

static void tk_serialize_words(tk_archive *archive, uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        words[i] = tk_unfold_sign(tk_serialize(archive, tk_fold_sign(words[i])));
    }
}

static tk_object *serialize_string(tk_archive *archive, tk_object *string) {
    uint32_t length = tk_serialize_count(archive, string ? string->length : 0);
    if (!string && tk_archive_check(archive, length > 0, "string") &&
        (string = tk_archive_alloc(archive, sizeof *string + length + 1)) != NULL) {
        *string = (tk_object){1, length, 0};
    }
    if (string) {
        tk_archive_bytes(archive, string + 1, length);
    }
    return string;
}

static tk_object *make_row(tk_archive *archive, const tk_script *script, uint32_t type_index,
                           uint32_t length) {
    const uint8_t *type = tk_type_at(&script->bytecode, type_index);
    bool is_record = type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD;
    size_t each = sizeof(uint32_t) << (type[TK_TYPE_SHAPE] == TK_SHAPE_PAIRS);
    size_t size = length < TK_MAX_REF / 16 ? length * each : TK_MAX_REF / 2;
    uint32_t slots = is_record
                         ? tk_record_refs(&script->bytecode, type) + tk_read16(type + TK_TYPE_WORDS)
                         : length;
    if (!tk_archive_check(archive, length == slots && (size == length * each || TK_SMALL),
                          "length")) {
        return NULL;
    }
    tk_object *object =
        tk_archive_alloc(archive, is_record ? sizeof(tk_object) + size : sizeof(tk_array));
    void *items = !is_record && length ? tk_archive_alloc(archive, size) : NULL;
    if (!object || !tk_archive_ok(archive)) {
        return NULL;
    }
    *object = (tk_object){1, length, type_index};
    if (items) {
        ((tk_array *)object)->items = tk_ref_of(archive->world, items);
    }
    return object;
}

static void tk_serialize_script_ref(tk_archive *archive, const tk_script *script, uint32_t *ref,
                                    uint32_t type, bool contained);

/* It recurses no deeper than types nest. */
static tk_object *serialize_row(tk_archive *archive, const tk_script *script, tk_object *object,
                                uint32_t type_index) {
    const uint8_t *type = tk_type_at(&script->bytecode, type_index);
    uint32_t length = tk_serialize_count(archive, object ? object->length : 0);
    object = object ? object : make_row(archive, script, type_index, length);
    if (!object) {
        return NULL;
    }
    saved_row row = row_to_save(script, object, type);
    for (uint32_t i = 0; i < row.refs && tk_archive_ok(archive); i++) {
        uint32_t inner = type_in_row(script, type, i);
        tk_serialize_script_ref(archive, script, &row.words[i], inner, inner != 0);
    }
    tk_serialize_words(archive, row.words + row.refs, row.count - row.refs);
    return object;
}

static void share_object(tk_archive *archive, tk_object *object, bool contained) {
    tk_world *world = archive->world;
    uint32_t count = archive->shared_count;
    if (!archive->loading) {
        object->type = WRITTEN_MARK | archive->shared_count++;
        return;
    }
    if ((count & (count - 1)) == 0) {
        uint32_t *grown =
            tk_archive_alloc(archive, (count ? 2 * (size_t)count : 1) * sizeof *grown);
        if (!grown) {
            return;
        }
        if (count) {
            tk_copy(grown, archive->shared, count * sizeof *grown);
            tk_heap_give(world, archive->shared);
        }
        archive->shared = grown;
    }
    archive->shared[archive->shared_count++] =
        tk_ref_of(world, object) | (contained ? CONTAINED_MARK : 0);
}

static uint32_t serialize_repeated_ref(tk_archive *archive, const tk_script *script, uint32_t ref,
                                       uint32_t type, bool contained) {
    tk_world *world = archive->world;
    uint32_t number =
        tk_serialize(archive, ref ? tk_object_at(world, ref)->type & ~WRITTEN_MARK : 0);
    if (!archive->loading ||
        !tk_archive_check(archive, number < archive->shared_count, "reference")) {
        return ref;
    }
    uint32_t *entry = &archive->shared[number];
    tk_object *object = tk_object_at(world, *entry & ~CONTAINED_MARK);
    uint32_t wanted = type ? type | (uint32_t)script->index << 16 : 0;
    if (!tk_archive_check(archive,
                          object->type == wanted && !(contained && (*entry & CONTAINED_MARK)),
                          "reference")) {
        return 0;
    }
    *entry |= contained ? CONTAINED_MARK : 0;
    return tk_retain(world, tk_ref_of(world, object));
}

/* An array or record that is `contained` in another is never none, and is in no third. */
static void tk_serialize_script_ref(tk_archive *archive, const tk_script *script, uint32_t *ref,
                                    uint32_t type, bool contained) {
    tk_object *object = tk_is_counted(*ref) ? tk_object_at(archive->world, *ref) : NULL;
    uint32_t form = !object                       ? *ref ? REF_LITERAL : REF_NONE
                    : object->type & WRITTEN_MARK ? REF_REPEATED
                    : object->ref_count > 1       ? REF_SHARED
                                                  : REF_OBJECT;
    form = tk_serialize_up_to(archive, form, REF_REPEATED, "reference");
    if (form == REF_NONE) {
        (void)tk_archive_check(archive, !contained, "reference");
    } else if (form == REF_LITERAL) {
        uint32_t offset = tk_serialize(archive, *ref >> 1);
        if (tk_archive_check(archive,
                             !type && tk_byte_list_fits(&script->bytecode, TK_SECTION_DATA, offset),
                             "string")) {
            *ref = offset << 1 | 1;
        }
    } else if (form == REF_REPEATED) {
        *ref = serialize_repeated_ref(archive, script, *ref, type, contained);
    } else {
        object =
            type ? serialize_row(archive, script, object, type) : serialize_string(archive, object);
        if (!object) {
            return;
        }
        *ref = tk_ref_of(archive->world, object);
        if (form == REF_SHARED) {
            /* Types are numbered within a script, so a load notes whose it is. */
            object->type |= type ? (uint32_t)script->index << 16 : 0;
            share_object(archive, object, contained);
        }
    }
}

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

static uint32_t loaded_script_count(const tk_world *world) {
    return tk_scripts_of(world) ? tk_scripts_of(world)->count : 0;
}

static tk_script *script_at(const tk_world *world, uint32_t index) {
    return tk_at(world, tk_scripts_of(world)->loaded[index]);
}

bool tk_is_script_block(const tk_world *world, const void *block) {
    for (uint32_t i = 0; i < loaded_script_count(world); i++) {
        if (block == script_at(world, i)) {
            return true;
        }
    }
    return block == tk_scripts_of(world);
}

void tk_serialize_scripts(tk_archive *archive) {
    const tk_world *world = archive->world;
    uint32_t count = tk_serialize(archive, loaded_script_count(world));
    if (count != loaded_script_count(world)) {
        tk_archive_refuse(
            archive, TK_ERR_FORMAT,
            "the save is of %u script%s, and the world has loaded %u; load the same ones first",
            (unsigned)count, count == 1 ? "" : "s", (unsigned)loaded_script_count(world));
    }
    for (uint32_t index = 0; index < count && tk_archive_ok(archive); index++) {
        tk_script *script = script_at(world, index);
        tk_byte_list types = tk_global_ref_types(&script->bytecode);
        tk_archive_set_context(archive, "script", index, NULL);
        if (tk_serialize(archive, script->bytecode.fingerprint) != script->bytecode.fingerprint) {
            tk_archive_refuse(archive, TK_ERR_FORMAT,
                              "the save is of another script, or of another version of this one");
        }
        if (archive->loading) {
            script->last_result = 0;
            tk_fill(script->global_refs, 0, types.size / 2 * sizeof(uint32_t));
        }
        tk_serialize_words(archive, script->global_words, tk_global_words(&script->bytecode));
        for (uint32_t i = 0; i < types.size / 2; i++) {
            tk_serialize_script_ref(archive, script, &script->global_refs[i],
                                    tk_byte_list_word(types, i), false);
        }
    }
}

/* Null after giving up. */
static tk_script *serialize_script_of(tk_archive *archive, const uint32_t *frame) {
    const tk_world *world = archive->world;
    uint32_t index = tk_serialize(archive, frame ? tk_script_of(world, frame)->index : 0);
    return tk_archive_check(archive, index < loaded_script_count(world), "script")
               ? script_at(world, index)
               : NULL;
}

/* In a load the frame is null, and this makes one after `prefix` bytes of a block, which it gives.
 */
static uint32_t *serialize_frame(tk_archive *archive, const tk_script *script, uint32_t *frame,
                                 size_t prefix, uint32_t flags, void **block) {
    uint32_t routine = tk_serialize_up_to(archive, frame ? tk_frame_routine(frame) : 0,
                                          tk_routine_count(&script->bytecode) - 1, "routine");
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

static bool is_instruction_of(const tk_script *script, uint32_t routine, uint32_t position) {
    const tk_bytecode_reader *bytecode = &script->bytecode;
    uint32_t end = routine + 1 < tk_routine_count(bytecode)
                       ? tk_read32(tk_routine_at(bytecode, routine + 1) + TK_ROUTINE_CODE)
                       : tk_section_size(bytecode, TK_SECTION_CODE);
    return position >= tk_read32(tk_routine_at(bytecode, routine) + TK_ROUTINE_CODE) &&
           position < end &&
           (bytecode->sections[TK_SECTION_STARTS][position / 8] >> position % 8 & 1);
}

/* A callee's result goes where the call before its caller's position says. */
static bool follows_call(const tk_script *script, const uint32_t *frame, const uint32_t *callee) {
    uint32_t routine = tk_frame_routine(callee);
    uint32_t call = frame[TK_FRAME_POSITION] - 1 -
                    (uint32_t)tk_call_size(tk_routine_at(&script->bytecode, routine));
    return is_instruction_of(script, tk_frame_routine(frame), call) &&
           tk_code_of_script(script)[call] == TK_OP_WAIT_CALL &&
           tk_read16(tk_code_of_script(script) + call + 1) == routine;
}

static void serialize_position(tk_archive *archive, const tk_script *script, uint32_t *frame,
                               const uint32_t *callee) {
    tk_archive_u32(archive, &frame[TK_FRAME_POSITION]);
    if (!callee) {
        frame[TK_FRAME_INFO] |=
            tk_serialize_up_to(archive, (frame[TK_FRAME_INFO] & FRAME_FLAGS) >> FRAME_FLAGS_SHIFT,
                               FRAME_FLAGS >> FRAME_FLAGS_SHIFT, "wait")
            << FRAME_FLAGS_SHIFT;
    }
    uint32_t position = frame[TK_FRAME_POSITION];
    bool pending = (frame[TK_FRAME_INFO] & TK_INFO_PENDING) != 0;
    (void)tk_archive_check(archive,
                           is_instruction_of(script, tk_frame_routine(frame), position) &&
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
    const tk_script *script = serialize_script_of(archive, top);
    uint32_t *callee = NULL;
    void *block = self;
    for (bool root = false; !root;) {
        uint32_t *frame = !self ? NULL : callee ? tk_frame_caller(callee) : top;
        root = tk_serialize_flag(archive, frame && !tk_frame_caller(frame));
        size_t prefix =
            root ? TK_STACKLESS_STATE_OFFSET + sizeof(tk_script_state) : sizeof(tk_frame_prefix);
        frame = script ? serialize_frame(archive, script, frame, prefix, root ? TK_INFO_ROOT : 0,
                                         &block)
                       : NULL;
        if (!frame) {
            return NULL;
        }
        serialize_position(archive, script, frame, callee);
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
        self->canary = &tk_nobody;
        state->top = tk_ref_of(world, top);
        set_frame_depths(script, top);
    }
    return self;
}

bool tk_script_was_in_wait_group(const tk_world *world, tk_self *self) {
    const uint32_t *frame = tk_top_frame(world, tk_stackless_state(self));
    const tk_script *script = tk_script_of(world, frame);
    uint32_t first =
        tk_read32(tk_routine_at(&script->bytecode, tk_frame_routine(frame)) + TK_ROUTINE_CODE);
    for (uint32_t position = frame[TK_FRAME_POSITION]; position-- > first;) {
        if (is_instruction_of(script, tk_frame_routine(frame), position)) {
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
    frame = serialize_frame(archive, script, frame, sizeof(tk_script_defer), TK_INFO_ROOT, &block);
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

/* A shared object with no mark has been done, or was never reached. */
static void tk_unmark_script_ref(const tk_script *script, uint32_t ref, uint32_t type_index) {
    tk_object *object = tk_is_counted(ref) ? tk_object_at(script->world, ref) : NULL;
    if (!object || (object->ref_count > 1 && !(object->type & WRITTEN_MARK))) {
        return;
    }
    object->type = type_index;
    const uint8_t *type = tk_type_at(&script->bytecode, type_index);
    saved_row row = type_index ? row_to_save(script, object, type) : (saved_row){0};
    for (uint32_t i = 0; i < row.refs; i++) {
        tk_unmark_script_ref(script, row.words[i], type_in_row(script, type, i));
    }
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
    for (uint32_t index = 0; index < loaded_script_count(world); index++) {
        const tk_script *script = script_at(world, index);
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
        for (uint32_t i = 0; i < archive->shared_count; i++) {
            tk_object_at(archive->world, archive->shared[i] & ~CONTAINED_MARK)->type &= 0xFFFF;
        }
        tk_heap_give(archive->world, archive->shared);
    }
}
