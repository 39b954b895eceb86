/* The code generator: a checked tree to bytecode. */
#ifndef TICKLET_COMPILER_GENERATOR_H
#define TICKLET_COMPILER_GENERATOR_H

#include "checker.h"

/* A routine whose code is complete. */
typedef struct tk_compiled_routine {
    tk_byte_buffer code, starts, lines; /* `starts` has a byte for each of code */
    uint8_t entry[TK_ROUTINE_SIZE];
    uint8_t kinds[TK_MAX_ARGUMENTS + 1];
    uint32_t kind_count;
    const char *name, *file;
} tk_compiled_routine;

/* The tables of the whole program. */
typedef struct tk_program_builder {
    tk_compilation *c;
    const tk_checker *checker;
    tk_byte_buffer sections[TK_SECTION_COUNT];
    tk_byte_buffer routines; /* of tk_compiled_routine, by index */
    tk_intern_table data, imports;
} tk_program_builder;

/* A forward jump that has yet to learn where it leads. */
typedef struct tk_jump {
    uint32_t start, end; /* of its instruction */
    struct tk_jump *next;
} tk_jump;

typedef struct tk_loop_context {
    const tk_ast *node;
    tk_jump *exits, *continues;
    uint32_t cutscenes; /* that were open when it began */
    struct tk_loop_context *outer;
} tk_loop_context;

/* One routine in the making. Words are taken and given back as on a stack. A reference register
 * keeps its type, so it is used again only for that type. */
typedef struct tk_generator {
    tk_program_builder *program;
    tk_compilation *c;
    tk_compiled_routine routine;
    tk_type *result;
    tk_position routine_at, at,
        last_line_at; /* of the routine, the current statement and the last line entry */
    uint32_t last_line_offset;

    uint32_t words, max_words;
    tk_type *ref_types[TK_MAX_REGISTERS];
    bool ref_in_use[TK_MAX_REGISTERS];
    uint8_t live_refs[TK_MAX_REGISTERS];
    uint32_t ref_count, live_ref_count;

    tk_loop_context *loop;
    uint32_t cutscenes;

    /* An instruction runs in every turn of its loop if no more jumps are open than at its top. */
    uint32_t pending_jumps, jumps_at_loop_top, loop_cost;
} tk_generator;

typedef struct tk_register_mark {
    uint32_t words, refs;
} tk_register_mark;

tk_bytecode tk_generate(const tk_checker *k, const tk_source *source, tk_ast *declarations);

/* The program's tables. Each gives an offset or an index, and adds the entry if it is new. */
uint32_t tk_add_data(tk_program_builder *program, const void *bytes, size_t size);
uint32_t tk_add_data_to(tk_program_builder *program, tk_intern_table *known, tk_section which,
                        const void *bytes, size_t size);
uint32_t tk_add_type(tk_program_builder *program, tk_type *type);
uint32_t tk_add_import(tk_program_builder *program, const tk_ast *call);
uint32_t tk_reserve_routine(tk_program_builder *program);
uint8_t tk_value_kind_of(const tk_type *type);

void tk_require_table_room(tk_program_builder *program, bool has_room, const char *what, int limit);

tk_bytecode tk_write_bytecode(tk_program_builder *program);

/* Parameters are added before any other register is taken. */
void tk_begin_routine(tk_generator *g, tk_program_builder *program, const char *name,
                      tk_position at, tk_type *result);
uint32_t tk_add_parameter(tk_generator *g, tk_type *type);
void tk_end_routine(tk_generator *g, uint32_t index, unsigned flags);

uint32_t tk_alloc_words(tk_generator *g, uint32_t count);
uint32_t tk_alloc_register(tk_generator *g, tk_type *type);
tk_register_mark tk_mark_registers(const tk_generator *g);
void tk_free_registers(tk_generator *g, tk_register_mark mark);

/* Writes the operands that the instruction's format has, up to a call or a `*`. A run-time error
 * in it will point at `node`, or with null at the statement. */
void tk_emit(tk_generator *g, const tk_ast *node, tk_op op, const uint32_t *operands);
#define TK_EMIT(g, node, op, ...) tk_emit(g, node, op, (const uint32_t[5]){__VA_ARGS__})
void tk_emit_uint(tk_generator *g, uint32_t value, size_t size);

/* Adds the jump that was just emitted to a list, and points a list at the next instruction. */
void tk_add_pending_jump(tk_generator *g, tk_jump **list);
void tk_patch_jumps(tk_generator *g, tk_jump *list);

/* Gives a register that holds the value: a local's own, or a temporary. */
uint32_t tk_gen_operand(tk_generator *g, const tk_ast *node);

/* `is_scratch` says that the target may be written before the whole value is known. */
void tk_gen_into(tk_generator *g, const tk_ast *node, uint32_t target, bool is_scratch);

/* Jumps, through the list, if the condition is as `when` says. */
void tk_gen_branch(tk_generator *g, const tk_ast *node, bool when, tk_jump **list);

void tk_gen_bool_value(tk_generator *g, const tk_ast *node, uint32_t target);

void tk_gen_number(tk_generator *g, uint32_t target, int32_t value);
void tk_gen_zero(tk_generator *g, const tk_type *type, uint32_t target);
void tk_gen_move(tk_generator *g, const tk_type *type, uint32_t target, uint32_t source);

/* Reads or writes an element of the array in a register. Writing an array or a record copies it. */
void tk_gen_element(tk_generator *g, const tk_ast *node, tk_type *type, bool writes,
                    const uint32_t *value_array_index);

/* Reads or writes a global, an element or a field. To write, `value` is evaluated after the place.
 */
void tk_gen_load(tk_generator *g, const tk_ast *lvalue, uint32_t target);
void tk_gen_store(tk_generator *g, const tk_ast *lvalue, const tk_ast *value);
void tk_gen_set_global(tk_generator *g, const tk_symbol *global, uint32_t source);

/* Calls and waits. With TK_NO_TARGET the result is dropped. */
#define TK_NO_TARGET 0xFFFFFFFFU
void tk_gen_call_or_wait(tk_generator *g, const tk_ast *node, uint32_t target);
void tk_gen_defer(tk_generator *g, const tk_ast *call, bool ends_block);

void tk_gen_block(tk_generator *g, const tk_ast *statements);
void tk_gen_statement(tk_generator *g, const tk_ast *node);
void tk_gen_return(tk_generator *g, const tk_ast *value);

static inline bool tk_is_small_literal(const tk_ast *node) {
    return node->kind == TK_AST_LITERAL && !tk_is_ref_type(node->type) && node->value > INT16_MIN &&
           node->value <= INT16_MAX;
}

#endif
