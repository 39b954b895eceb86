/* Call frames: the registers of one call of a routine, and a task's chain of them. */
#ifndef TICKLET_VM_FRAME_H
#define TICKLET_VM_FRAME_H

#include "loaded_script.h"

/* A frame is a pointer to its first word register:
 *
 *     prefix | reference n-1 ... reference 0 | INFO | POSITION | word 0 ... word m-1
 *
 * The routine's entry gives n, m and the type of each reference, which are the same all through its
 * code. POSITION is the offset in the code at which the frame will resume. A root frame has no
 * caller. In any other frame, the last word of the prefix is the distance in words from the caller.
 *
 * CALL puts a frame on the script's stack, since its routine cannot wait. A task's root frame is
 * part of the task's state, and each WAIT_CALL puts a frame in a heap block of its own. */
enum { TK_FRAME_POSITION = -1, TK_FRAME_INFO = -2, TK_FRAME_HEADER = 2 };

/* INFO holds the routine's index in its low 16 bits, then n, then these flags. Unless the frame is
 * on the stack, the top four bits are the script's index. */
#define TK_INFO_REFS 0x00FF0000U
#define TK_INFO_ROOT 0x01000000U
#define TK_INFO_PENDING 0x02000000U      /* POSITION is at a RESUME_WAIT whose wait has begun */
#define TK_INFO_WOKEN 0x04000000U        /* that wait's resume hook has suspended the task */
#define TK_INFO_START_FAILED 0x08000000U /* the heap had no room for the arguments */
#define TK_INFO_SCRIPT_SHIFT 28
_Static_assert(TK_MAX_SCRIPTS <= 1 << (32 - TK_INFO_SCRIPT_SHIFT), "INFO holds a script's index");

/* The start of a script task's state. It is also the prefix of the root frame, which follows. */
typedef struct tk_script_state {
    TK_HASHED_SAVED uint32_t top;     /* the ref of its innermost frame */
    TK_HASHED_SAVED int32_t wait_err; /* WaitErr, perhaps with a reason; see wait.h */
} tk_script_state;

/* The prefix of a frame that WAIT_CALL made. */
typedef struct tk_frame_prefix {
    TK_DERIVED uint32_t depth; /* the words in this frame and its callers, not counting the root */
    TK_DERIVED uint32_t distance; /* this frame's address less its caller's, in words */
} tk_frame_prefix;

static inline uint32_t *tk_frame_ref(uint32_t *frame, size_t index) {
    return frame - TK_FRAME_HEADER - 1 - index;
}

static inline uint32_t tk_frame_routine(const uint32_t *frame) {
    return frame[TK_FRAME_INFO] & 0xFFFF;
}

static inline uint32_t tk_frame_refs(const uint32_t *frame) {
    return frame[TK_FRAME_INFO] >> 16 & 0xFF;
}

static inline tk_frame_prefix *tk_prefix_of(uint32_t *frame) {
    TK_ASSERT(!(frame[TK_FRAME_INFO] & TK_INFO_ROOT));
    return (tk_frame_prefix *)(frame - TK_FRAME_HEADER - tk_frame_refs(frame)) - 1;
}

/* Null for a root. */
static inline uint32_t *tk_frame_caller(uint32_t *frame) {
    return frame[TK_FRAME_INFO] & TK_INFO_ROOT
               ? NULL
               : frame - (int32_t)*tk_frame_ref(frame, tk_frame_refs(frame));
}

/* Only for a task's root frame, or one that WAIT_CALL made. */
static inline uint32_t tk_frame_depth(uint32_t *frame) {
    return frame[TK_FRAME_INFO] & TK_INFO_ROOT ? 0 : tk_prefix_of(frame)->depth;
}

/* For any frame that is not on the stack. */
static inline tk_script *tk_script_of(const tk_world *world, const uint32_t *frame) {
    TK_ASSERT(tk_script_at(world, frame[TK_FRAME_INFO] >> TK_INFO_SCRIPT_SHIFT));
    return tk_at(world, tk_scripts_of(world)->loaded[frame[TK_FRAME_INFO] >> TK_INFO_SCRIPT_SHIFT]);
}

/* The caller to show. A hidden one that waits is what a jump has left of a root, and counts as
 * none. */
static inline uint32_t *tk_visible_caller(const tk_script *script, uint32_t *frame) {
    uint32_t *caller = tk_frame_caller(frame);
    const uint8_t *entry =
        caller ? tk_routine_at(&script->bytecode, tk_frame_routine(caller)) : NULL;
    return entry && entry[TK_ROUTINE_FLAGS] == (TK_ROUTINE_HIDDEN | TK_ROUTINE_WAITS) ? NULL
                                                                                      : caller;
}

/* Script tasks are the only stackless tasks. */
static inline bool tk_is_script_task(const tk_task_record *task) {
    return !tk_has_stack(task);
}

static inline uint32_t *tk_top_frame(const tk_world *world, const tk_script_state *state) {
    return tk_at(world, (tk_ref)state->top);
}

/* The size of a routine's frame in words, without the prefix. */
static inline size_t tk_frame_words(const uint8_t *routine) {
    return (size_t)TK_FRAME_HEADER + routine[TK_ROUTINE_REFS] + routine[TK_ROUTINE_WORDS];
}

/* The bytes of a call's operands: its routine, its arguments and its result. */
static inline size_t tk_call_size(const uint8_t *routine) {
    return (size_t)3 + routine[TK_ROUTINE_WORD_PARAMS] + routine[TK_ROUTINE_REF_PARAMS];
}

/* Lays out a zeroed frame in tk_frame_words of memory. */
uint32_t *tk_frame_init(const tk_script *script, void *memory, uint32_t routine, uint32_t flags);

/* `arguments` points to a call's operands, which name the caller's registers. */
void tk_frame_copy_arguments(const tk_script *script, uint32_t *frame, uint32_t *caller,
                             const uint8_t *arguments);

/* Releases the references in the registers, and sets them to none. */
void tk_frame_release_refs(const tk_script *script, uint32_t *frame);

/* Releases the references of a task's top frame, frees it unless it is the root, and returns its
 * caller. */
uint32_t *tk_frame_pop(const tk_script *script, uint32_t *frame);

void tk_visit_frame(const tk_script *script, uint32_t *frame, tk_state_visitor *out);

/* Writes the source locations of a frame and its callers, as many as fit. Returns the number of
 * frames. */
size_t tk_frame_trace(const tk_script *script, uint32_t *frame, tk_source_place *places,
                      size_t capacity);

#endif
