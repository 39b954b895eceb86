/* A script's values as the debugger reads them, and expressions over them. Nothing here changes
 * what the world will do. */
#ifndef TICKLET_DEBUGGER_VALUE_H
#define TICKLET_DEBUGGER_VALUE_H

#include "program.h"
#include "vm/object.h"

/* One call in a task's stack. With no frame, it stands for the script's globals alone. */
typedef struct tk_dbg_call {
    tk_dbg_program *program;
    uint32_t *frame;
    uint32_t routine;
    uint32_t position; /* of a byte of the instruction that the call is at */
    tk_task task;      /* none outside any task */
    bool has_registers;
    bool is_nested; /* it runs inside its task's turn, but not as part of it, as a deferred call */
} tk_dbg_call;

/* It is valid until a script next runs. A kind of TK_VALUE_NONE is `none`. */
typedef struct tk_dbg_value {
    tk_sym_type type;
    uint32_t words[2];
    tk_text text; /* of a string */
} tk_dbg_value;

/* Text that is cut short, with "...", when its room is full. */
typedef struct tk_dbg_text {
    char *bytes;
    size_t room, length;
} tk_dbg_text;

#define TK_DBG_TEXT(room) ((tk_dbg_text){(char[room]){0}, (room), 0})

void tk_dbg_append(tk_dbg_text *text, const char *format, ...) TK_FORMAT(2, 3);

/* ---- value.c ---- */

tk_dbg_value tk_dbg_read_global(const tk_dbg_program *program, const tk_sym_variable *global);
tk_dbg_value tk_dbg_read_local(const tk_dbg_call *call, const tk_sym_variable *local);

/* The live locals that have names, from `*index` on. Returns null after the last. */
const tk_sym_variable *tk_dbg_next_local(const tk_dbg_call *call, uint32_t *index);

/* Null unless the value is a member of an enum. */
const char *tk_dbg_member_name(const tk_dbg_program *program, const tk_dbg_value *value);

typedef enum tk_dbg_shape { TK_DBG_SCALAR, TK_DBG_ARRAY, TK_DBG_MAP, TK_DBG_RECORD } tk_dbg_shape;

/* An array's children are its elements, a record's are its fields, and a map's are its values. A
 * map has gaps among them, where entries were removed. */
tk_dbg_shape tk_dbg_shape_of(const tk_dbg_program *program, const tk_dbg_value *value);
uint32_t tk_dbg_child_count(const tk_dbg_program *program, const tk_dbg_value *value);
tk_dbg_value tk_dbg_child(const tk_dbg_program *program, const tk_dbg_value *value, uint32_t index);
bool tk_dbg_is_gap(const tk_dbg_program *program, const tk_dbg_value *value, uint32_t index);
uint32_t tk_dbg_length(const tk_dbg_program *program, const tk_dbg_value *value); /* with no gaps */
tk_dbg_value tk_dbg_key(const tk_dbg_program *program, const tk_dbg_value *map, uint32_t index);
const char *tk_dbg_field_name(const tk_dbg_program *program, const tk_dbg_value *record,
                              uint32_t index);

/* Each writes as a script would spell it. */
void tk_dbg_write_child_name(tk_dbg_text *out, const tk_dbg_program *program,
                             const tk_dbg_value *parent, uint32_t index);
void tk_dbg_write_value(tk_dbg_text *out, const tk_dbg_program *program, const tk_dbg_value *value);
void tk_dbg_write_type(tk_dbg_text *out, const tk_dbg_program *program, const tk_sym_type *type);

/* Of the whole contents, and never of an address. */
uint64_t tk_dbg_hash_value(const tk_dbg_program *program, const tk_dbg_value *value);

/* ---- expression.c ---- */

typedef struct tk_dbg_evaluator {
    tk_dbg_call call;
    tk_patch_job *memory; /* holds the strings that it makes */

    /* Finds a constant of the script's, which the symbols leave out. May be null. */
    bool (*find_constant)(void *user, const tk_dbg_program *program, tk_text name,
                          tk_dbg_value *value);
    void *user;

    /* Set by an evaluation. */
    bool reads_local, calls_host;
    char error[TK_MESSAGE_SIZE]; /* empty if all went well */
} tk_dbg_evaluator;

tk_dbg_value tk_dbg_evaluate(tk_dbg_evaluator *evaluator, const char *expression);

/* Reads the expression without evaluating it, so the evaluator needs no call. False after an error.
 */
bool tk_dbg_check_syntax(tk_dbg_evaluator *evaluator, const char *expression);

/* Only the first failure counts. Returns `none`. */
tk_dbg_value tk_dbg_fail(tk_dbg_evaluator *evaluator, const char *format, ...) TK_FORMAT(2, 3);

/* A string of the two texts, in the evaluator's memory. */
tk_dbg_value tk_dbg_new_string(tk_dbg_evaluator *evaluator, tk_text head, tk_text tail);

/* ---- operators.c ---- */

/* In three groups: comparisons, then arithmetic, then the rest. */
typedef enum tk_dbg_operator {
    TK_DBG_NE,
    TK_DBG_LE,
    TK_DBG_GE,
    TK_DBG_EQ,
    TK_DBG_LT,
    TK_DBG_GT,
    TK_DBG_ADD,
    TK_DBG_SUBTRACT,
    TK_DBG_MULTIPLY,
    TK_DBG_DIVIDE,
    TK_DBG_MOD,
    TK_DBG_JOIN,
    TK_DBG_OPERATOR_COUNT
} tk_dbg_operator;

extern const char *const tk_dbg_operator_texts[TK_DBG_OPERATOR_COUNT];

tk_dbg_value tk_dbg_apply(tk_dbg_evaluator *evaluator, tk_dbg_operator op, tk_dbg_value left,
                          tk_dbg_value right);

/* Makes a long a fixed, and leaves any other value as it is. */
tk_dbg_value tk_dbg_to_fixed(tk_dbg_evaluator *evaluator, tk_dbg_value value);

static inline tk_dbg_value tk_dbg_word(uint8_t kind, uint32_t word) {
    return (tk_dbg_value){.type.kind = kind, .words = {word}};
}

/* ---- host_values.c ---- */

#define TK_DBG_MAX_ARGUMENTS 8

/* Reads a constant, an object or a property of the host's, or calls a built-in for strings or
 * maths. `owner` is a handle, or null. False if the host has no such name. */
bool tk_dbg_ask_host(tk_dbg_evaluator *evaluator, const tk_dbg_value *owner, tk_text name,
                     const tk_dbg_value *arguments, size_t count, tk_dbg_value *result);

/* The name of a handle's property, counted from 0. Empty past the last. */
tk_text tk_dbg_property_name(const tk_dbg_program *program, const tk_dbg_value *handle,
                             size_t index);

#endif
