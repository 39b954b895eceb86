/* The code generator: turns a checked AST into bytecode for a register machine. */
#ifndef TICKLET_COMPILER_GENERATOR_H
#define TICKLET_COMPILER_GENERATOR_H

#include "checker.h"
#include "core/base/byte_stream.h"
#include "debug_info.h"

/* Each wait lists every temporary that it interrupts, so a contrived script's symbols can be
 * hundreds of times its size. Over this many bytes they are left out, with a warning. */
#define TK_MAX_SYMBOLS (32 << 20)

/* One routine's code and metadata, kept until all routines are laid out. */
typedef struct tk_compiled_routine {
    tk_byte_buffer code;
    tk_byte_buffer starts; /* a byte for each byte of code: 1 where an instruction starts */
    tk_byte_buffer lines;  /* the encoded line table */
    uint8_t entry[TK_ROUTINE_SIZE];      /* its row of the routine table */
    uint8_t kinds[TK_MAX_ARGUMENTS + 1]; /* the result's value kind, then each parameter's */
    uint32_t kind_count;
    const char *name, *file;
    tk_routine_info info;
} tk_compiled_routine;

/* The bytecode of the whole program, while it is being built. */
typedef struct tk_program_builder {
    tk_compilation *c;
    const tk_checker *checker;
    tk_byte_buffer sections[TK_SECTION_COUNT];
    tk_byte_buffer routines;       /* a tk_compiled_routine for each routine index */
    tk_intern_table data, imports; /* what those two sections hold, to avoid duplicates */
    tk_byte_buffer types;          /* a tk_type pointer for each type index from 1 on */
    tk_byte_buffer globals;        /* a tk_global_info for each, in the order of declaration */
    const tk_callee **callees;     /* the script's own routines, by index */
    uint32_t jump_root; /* the routine that a task's first frame turns into at a jump, or zero */
} tk_program_builder;

/* A forward jump whose target is not known yet. Jumps to one target form a list. */
typedef struct tk_jump_list {
    uint32_t start, end; /* its instruction's offsets; the last 3 bytes are the distance */
    struct tk_jump_list *next;
} tk_jump_list;

/* A loop whose body is being generated. */
typedef struct tk_loop_context {
    const tk_ast *node;
    tk_jump_list *exits, *continues; /* the jumps past the loop, and to the end of its body */
    uint32_t cutscenes;              /* how many cutscene blocks were open when it began */
    struct tk_loop_context *outer;
} tk_loop_context;

/* The state of the one routine that is being generated. */
typedef struct tk_generator {
    tk_program_builder *program;
    tk_compilation *c;
    tk_compiled_routine routine;
    tk_type *result;

    tk_position routine_at;    /* where the routine begins */
    tk_position at;            /* the current statement */
    tk_position last_line_at;  /* the position in the line table's last entry */
    uint32_t last_line_offset; /* the code offset in that entry */

    uint32_t words, max_words; /* word registers: how many are in use, and the most so far */
    tk_type *ref_types[TK_MAX_REGISTERS]; /* each reference register's type */
    bool ref_in_use[TK_MAX_REGISTERS];
    uint8_t live_refs[TK_MAX_REGISTERS]; /* those in use, in the order of allocation */
    uint32_t ref_count, live_ref_count;
    jmp_buf *when_refs_run_out; /* where to go instead of reporting an error; may be null */

    tk_loop_context *loop; /* the innermost, or null */
    uint32_t cutscenes;    /* how many cutscene blocks are open */

    /* A loop's back jump charges the VM's fuel for the instructions that run in every iteration.
     * An instruction counts towards `loop_cost` if no jump from inside the body can skip it, which
     * is when `pending_jumps` equals `jumps_at_loop_top`. */
    uint32_t pending_jumps, jumps_at_loop_top, loop_cost;

    tk_info_cursor cursor;
} tk_generator;

/* How many registers were in use at some point. tk_free_registers frees all allocated since,
 * which ends the locals and the temporaries in them. */
typedef struct tk_register_mark {
    uint32_t words, refs;
    const tk_local_info *locals;
    tk_temporary *temporaries;
} tk_register_mark;

/* The program must have been checked with no errors. The bytecode comes from malloc. */
tk_bytecode tk_generate(const tk_checker *k, const tk_source *source, tk_ast *declarations);

/* The program's tables. Each of these adds an entry if it is new, and returns its offset or index.
 * Data is stored as a 16-bit length, the bytes, and a zero. */
uint32_t tk_add_data(tk_program_builder *program, const void *bytes, size_t size);
uint32_t tk_add_data_to(tk_program_builder *program, tk_intern_table *known, tk_section which,
                        const void *bytes, size_t size);
uint32_t tk_add_type(tk_program_builder *program, tk_type *type);
uint32_t tk_add_import(tk_program_builder *program, const tk_ast *call);

/* Returns the index of a new, empty routine, for tk_end_routine to fill. */
uint32_t tk_reserve_routine(tk_program_builder *program);

/* The byte that stands for this type in the list of an import's or a routine's kinds. */
uint8_t tk_value_kind_of(const tk_type *type);

/* Unless `has_room`, reports that the script has over `limit` of `what`, and aborts. */
void tk_require_table_room(tk_program_builder *program, bool has_room, const char *what, int limit);

tk_bytecode tk_write_bytecode(tk_program_builder *program);

/* Writes the contents of the symbols' section into an empty writer. Once that holds over
 * TK_MAX_SYMBOLS bytes, it writes only a part of the rest. */
void tk_write_symbols(tk_writer *out, tk_program_builder *program);

/* Writes the contents of the section that lists the texts for translation. */
void tk_write_lines(tk_writer *out, const tk_compilation *c);

/* Begins to record the routine for the symbols. A hidden one has a `key` and no `definition`. */
void tk_begin_info(tk_generator *g, const tk_ast *definition, const char *key);

/* These go around a statement's code. A block calls tk_begin_body before its first child. */
void tk_begin_statement(tk_generator *g, const tk_ast *node);
void tk_begin_body(tk_generator *g);
void tk_end_statement(tk_generator *g);

/* A local is live from the next instruction until tk_end_locals ends all that are newer than
 * `kept`. tk_record_variable is for a parameter or a dim. */
tk_local_info *tk_record_local(tk_generator *g, tk_local_role role, const char *name,
                               const tk_type *type, uint32_t slot);
void tk_record_variable(tk_generator *g, const tk_ast *dim);
void tk_end_locals(tk_generator *g, const tk_local_info *kept);

/* These say what a temporary holds: an expression's value, or a blank value of `length` items.
 * tk_record_item adds an item to the newest, which is a line or an array that is being built. */
void tk_record_value(tk_generator *g, const tk_ast *node, uint32_t slot);
void tk_record_blank(tk_generator *g, const tk_type *type, uint32_t slot, uint32_t length);
void tk_record_item(tk_generator *g, const tk_ast *item);

/* Records that the instruction just emitted waits. `pending` is the top temporary from before its
 * arguments were evaluated. Its value, of type `result` unless that is null, goes to `slot`. */
void tk_record_wait(tk_generator *g, tk_temporary *pending, const tk_type *result, uint32_t slot);

/* One routine. Add its parameters before allocating any other register or emitting code. */
void tk_begin_routine(tk_generator *g, tk_program_builder *program, const char *name,
                      tk_position at, tk_type *result);
uint32_t tk_add_parameter(tk_generator *g, tk_type *type);
void tk_end_routine(tk_generator *g, uint32_t index, unsigned flags);

/* Registers. An allocation returns its first register, or aborts the compilation. */
uint32_t tk_alloc_words(tk_generator *g, uint32_t count);
uint32_t tk_alloc_register(tk_generator *g, tk_type *type);
tk_register_mark tk_mark_registers(const tk_generator *g);
void tk_free_registers(tk_generator *g, tk_register_mark mark);

/* Emits an instruction with the operands that its format lists before any `c` or `*`. The caller
 * adds the rest with tk_emit_uint. A run-time error in the instruction will point at `node`, or at
 * the current statement if `node` is null. */
void tk_emit(tk_generator *g, const tk_ast *node, tk_op op, const uint32_t *operands);
#define TK_EMIT(g, node, op, ...) tk_emit(g, node, op, (const uint32_t[5]){__VA_ARGS__})
void tk_add_line_entry(tk_generator *g, tk_position at);
void tk_emit_uint(tk_generator *g, uint32_t value, size_t size);

/* Adds the forward jump that was just emitted to a list. */
void tk_add_pending_jump(tk_generator *g, tk_jump_list **list);

/* Points every jump in the list at the next instruction to be emitted. */
void tk_patch_jumps(tk_generator *g, tk_jump_list *list);

/* Returns a register that holds the value: a local's own, or a new temporary. */
uint32_t tk_gen_operand(tk_generator *g, const tk_ast *node);

/* Computes the value into `target`. Pass `is_scratch` if the expression does not read the target,
 * which may then hold intermediate results. */
void tk_gen_into(tk_generator *g, const tk_ast *node, uint32_t target, bool is_scratch);

/* Jumps if the condition equals `when`, and otherwise falls through. Adds the jumps to `list`. */
void tk_gen_branch(tk_generator *g, const tk_ast *node, bool when, tk_jump_list **list);

/* Computes a comparison or a logical operator into `target`, as 0 or 1. */
void tk_gen_bool_value(tk_generator *g, const tk_ast *node, uint32_t target);

void tk_gen_number(tk_generator *g, uint32_t target, int32_t value);
void tk_gen_zero(tk_generator *g, const tk_type *type, uint32_t target);
void tk_gen_move(tk_generator *g, const tk_type *type, uint32_t target, uint32_t source);

/* Reads or writes an array's element. The operands are three registers: the value, the array and
 * the index. Writing an array or a record copies it. */
void tk_gen_element(tk_generator *g, const tk_ast *node, tk_type *type, bool writes,
                    const uint32_t *value_array_index);

/* These read or write a variable, an element or a field. A store evaluates the array, the index or
 * the record before `value`. */
void tk_gen_load(tk_generator *g, const tk_ast *lvalue, uint32_t target);
void tk_gen_store(tk_generator *g, const tk_ast *lvalue, const tk_ast *value);
void tk_gen_set_global(tk_generator *g, const tk_symbol *global, uint32_t source);

/* An instruction that looks up a key, or an array's item. The operands are three registers. */
void tk_gen_map_entry(tk_generator *g, const tk_ast *node, tk_op op, const uint32_t *value_map_key);

/* Nodes of these kinds. The last is a map's Remove or Clear. */
void tk_gen_find(tk_generator *g, const tk_ast *node, uint32_t target);
void tk_gen_length(tk_generator *g, const tk_ast *node, uint32_t target);
void tk_gen_sort(tk_generator *g, const tk_ast *node);
void tk_gen_map_removal(tk_generator *g, const tk_ast *node);

/* Calls and waits. With TK_NO_TARGET the result is dropped. */
#define TK_NO_TARGET 0xFFFFFFFFU
void tk_gen_call_or_wait(tk_generator *g, const tk_ast *node, uint32_t target);

/* `ends_block` is for a cutscene, whose deferred call is made at the end of its block. */
void tk_gen_defer(tk_generator *g, const tk_ast *call, bool ends_block);

void tk_gen_jump(tk_generator *g, const tk_ast *call);

void tk_gen_block(tk_generator *g, const tk_ast *statements);
void tk_gen_statement(tk_generator *g, const tk_ast *node);

/* Only the code of a statement that declares no variable for later ones. */
void tk_gen_non_declaring_statement(tk_generator *g, const tk_ast *node);

/* With a null `value`, a FUNCTION returns zero, empty or none. */
void tk_gen_return(tk_generator *g, const tk_ast *value);

/* True if the literal, and its negation too, fits an immediate operand of 16 bits. */
static inline bool tk_is_small_literal(const tk_ast *node) {
    return node->kind == TK_AST_LITERAL && !tk_is_ref_type(node->type) && node->value > INT16_MIN &&
           node->value <= INT16_MAX;
}

#endif
