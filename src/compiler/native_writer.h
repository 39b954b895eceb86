/* Translating verified bytecode to C. ticklet/private/native.h says how that C runs. */
#ifndef TICKLET_COMPILER_NATIVE_WRITER_H
#define TICKLET_COMPILER_NATIVE_WRITER_H

#include <ticklet/script_tools.h>

#include "vm/host_call.h"
#include "vm/inline_built_ins.h"

#define TK_MOST_OPERANDS 5

/* What is known of a position in the code. */
enum {
    TK_IS_TARGET = 1,
    TK_IS_ENTRY = 2, /* the library may enter the function here */
};

/* What is known of a routine. */
enum {
    TK_IS_CALLED = 1,
    TK_IS_CALLED_TWICE = 2,
    TK_IS_CALLED_IN_LOOP = 4,
    TK_MAKES_CALLS = 8,
    TK_CALLS_DEEPLY = 16, /* it calls one that makes calls, so it may be recursive */
    TK_HAS_TASK_OPS = 32,
    TK_CALLS_TASK_OPS = 64,

    /* It may stop and be entered again, and then so must its caller be. */
    TK_MAY_PAUSE = TK_CALLS_DEEPLY | TK_HAS_TASK_OPS | TK_CALLS_TASK_OPS
};

typedef struct tk_native_writer {
    const tk_native_source_def *def;
    tk_bytecode_reader bytecode;
    const uint8_t *code;
    uint8_t *positions, *routines; /* the flags above */
    uint8_t *built_ins;            /* for each import */
    uint32_t work_checked_to;      /* the maths before this position is known to have work left */
    char *text;
    size_t length, capacity;
    bool failed; /* for lack of memory */
} tk_native_writer;

/* The index from a frame of a reference register. */
static inline int tk_ref_index(size_t ref) {
    return -TK_FRAME_HEADER - 1 - (int)ref;
}

/* native_survey.c. The routine after the last starts at the end of the code. */
uint32_t tk_start_of_routine(const tk_native_writer *w, uint32_t routine);
uint32_t tk_after_instruction(const tk_native_writer *w, uint32_t at);

/* For an instruction with no `c` or `*`. A jump's operand is its target. */
void tk_read_operands(const tk_native_writer *w, uint32_t at, uint32_t operands[TK_MOST_OPERANDS]);

/* Fills in the three tables. */
void tk_survey_bytecode(tk_native_writer *w);

/* native_text.c */
void tk_put_c(tk_native_writer *w, const char *format, ...) TK_FORMAT(2, 3);
void tk_put_c_bytes(tk_native_writer *w, const char *bytes, size_t size);

/* native_ops.c */
void tk_put_instruction(tk_native_writer *w, uint32_t routine, uint32_t at);

#endif
