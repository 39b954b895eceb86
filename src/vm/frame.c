/* Creates, releases and visits call frames. */
#include "frame.h"

#include "core/debug/state_visitor.h"
#include "core/state/heap.h"
#include "object.h"

uint32_t *tk_frame_init(const tk_script *script, void *memory, uint32_t routine, uint32_t flags) {
    TK_ASSERT(!(flags & (TK_INFO_REFS | 0xFFFF)));
    const uint8_t *entry = tk_routine_at(&script->bytecode, routine);
    uint32_t refs = entry[TK_ROUTINE_REFS];
    uint32_t *frame = (uint32_t *)memory + refs + TK_FRAME_HEADER;
    tk_fill(memory, 0, tk_frame_words(entry) * sizeof *frame);
    frame[TK_FRAME_INFO] =
        routine | refs << 16 | flags | (uint32_t)script->index << TK_INFO_SCRIPT_SHIFT;
    frame[TK_FRAME_POSITION] = tk_read32(entry + TK_ROUTINE_CODE);
    return frame;
}

void tk_frame_copy_arguments(const tk_script *script, uint32_t *frame, uint32_t *caller,
                             const uint8_t *arguments) {
    const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    for (size_t i = 0; i < entry[TK_ROUTINE_WORD_PARAMS]; i++) {
        frame[i] = caller[*arguments++];
    }
    for (size_t i = 0; i < entry[TK_ROUTINE_REF_PARAMS]; i++) {
        *tk_frame_ref(frame, i) = tk_retain(script->world, *tk_frame_ref(caller, *arguments++));
    }
}

void tk_frame_release_refs(const tk_script *script, uint32_t *frame) {
    for (uint32_t i = 0; i < tk_frame_refs(frame); i++) {
        tk_store_ref(script, tk_frame_ref(frame, i), 0);
    }
}

uint32_t *tk_frame_pop(const tk_script *script, uint32_t *frame) {
    uint32_t *caller = tk_frame_caller(frame);
    tk_frame_release_refs(script, frame);
    if (caller) {
        tk_heap_give(script->world, tk_prefix_of(frame));
    }
    return caller;
}

void tk_visit_frame(const tk_script *script, uint32_t *frame, tk_state_visitor *out) {
    const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
    tk_byte_list types = tk_data_at(&script->bytecode, entry + TK_ROUTINE_REF_TYPES);
    tk_visit_field(out, "routine", frame[TK_FRAME_INFO]);
    tk_visit_field(out, "position in its code", frame[TK_FRAME_POSITION]);
    for (size_t i = 0; i < entry[TK_ROUTINE_WORDS]; i++) {
        tk_visit_field(out, "local", frame[i]);
    }
    for (size_t i = 0; i < entry[TK_ROUTINE_REFS]; i++) {
        tk_visit_ref(script, *tk_frame_ref(frame, i), tk_byte_list_word(types, i), out);
    }
}
