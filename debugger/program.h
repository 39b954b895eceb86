/* What the debugger knows of one script's bytecode: its symbols, its files, and where it can stop.
 */
#ifndef TICKLET_DEBUGGER_PROGRAM_H
#define TICKLET_DEBUGGER_PROGRAM_H

#include "patch/symbol_reader.h"

typedef struct tk_dbg_file {
    const char *name; /* as the bytecode has it */
    const char *path; /* for the editor */
    const char *key;  /* from tk_dbg_path_key */
} tk_dbg_file;

/* An instruction that the debugger counts each time that it runs. It begins a statement or a loop's
 * next turn, or else it follows a call or a wait in the middle of a statement. */
typedef struct tk_dbg_point {
    uint32_t routine, line;
    bool is_statement, has_breakpoint;
    uint64_t step_serial, visits; /* how often it has been reached in that run of a step */
} tk_dbg_point;

/* Bytecode with no sound symbols has no points and no variables. */
typedef struct tk_dbg_program {
    tk_script *script;
    tk_bytecode_reader bytecode;
    uint32_t checksum;
    tk_patch_job memory;
    tk_sym_program symbols;
    bool has_symbols;
    tk_dbg_point **point_at;     /* for each byte of code */
    const tk_dbg_file **file_of; /* for each routine */
} tk_dbg_program;

/* Relative names of files are found from `main_path`, which may be null. The program must not move.
 * False if there is no memory; it must be closed even then. */
bool tk_dbg_open_program(tk_dbg_program *program, const tk_bytecode_reader *bytecode,
                         const char *main_path);
void tk_dbg_close_program(tk_dbg_program *program);

/* The first statement at or after a line, in the routine that the line is in. Null if none. */
tk_dbg_point *tk_dbg_point_at_line(const tk_dbg_program *program, const char *key, uint32_t line);

/* One that the compiler has added, such as the root under a task that has jumped. */
static inline bool tk_dbg_is_hidden(const tk_dbg_program *program, uint32_t routine) {
    return (tk_routine_at(&program->bytecode, routine)[TK_ROUTINE_FLAGS] & TK_ROUTINE_HIDDEN) != 0;
}

bool tk_dbg_is_absolute(const char *path);

/* The bytes of a path that come before the file's own name. */
size_t tk_dbg_folder_length(const char *path);

/* The same text for every way of naming one file, from malloc. */
char *tk_dbg_path_key(const char *path);

/* Whether the editor's path, as a key, can be this file. */
bool tk_dbg_is_file(const tk_dbg_file *file, const char *key);

/* From malloc. Null for null. */
char *tk_dbg_copy_text(const char *text);

#endif
