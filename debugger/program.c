/* Reads a script's symbols and line tables into the tables that the debugger needs. */
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#endif
#include "program.h"

#include <stdlib.h>
#include <string.h>

char *tk_dbg_copy_text(const char *text) {
    char *copy = text ? malloc(strlen(text) + 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

char *tk_dbg_path_key(const char *path) {
#ifdef _WIN32
    char *key = _fullpath(NULL, path, 0);
    for (char *at = key; at && *at; at++) {
        *at = *at == '\\' ? '/' : tk_ascii_lower(*at);
    }
#else
    char *key = realpath(path, NULL);
#endif
    return key ? key : tk_dbg_copy_text(path);
}

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

bool tk_dbg_is_absolute(const char *path) {
    return is_separator(path[0]) || (path[0] && path[1] == ':');
}

static bool path_ends_with(const char *path, const char *tail) {
    size_t length = strlen(path);
    size_t size = strlen(tail);
    return size < length && is_separator(path[length - size - 1]) &&
           strcmp(path + length - size, tail) == 0;
}

/* With no main path, a relative name is all that is known of a file. */
bool tk_dbg_is_file(const tk_dbg_file *file, const char *key) {
    return strcmp(file->key, key) == 0 ||
           (!tk_dbg_is_absolute(file->key) && path_ends_with(key, file->name));
}

size_t tk_dbg_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length && !is_separator(path[length - 1])) {
        length--;
    }
    return length;
}

static const char *join_texts(tk_dbg_program *program, const char *head, size_t length,
                              const char *tail) {
    char *text = tk_job_take(&program->memory, length + strlen(tail) + 1, 1, TK_FOR_JOB);
    if (text) {
        memcpy(text, head, length);
        memcpy(text + length, tail, strlen(tail) + 1);
    }
    return text ? text : "";
}

static const char *name_of_file(const tk_dbg_program *program, uint32_t routine) {
    return (const char *)tk_debug_list(&program->bytecode, routine, TK_DEBUG_FILE).bytes;
}

/* The compiler names an include by the main file's folder and then its own path. So that folder is
 * exchanged for the one where the main file is now. */
static void locate_file(tk_dbg_program *program, tk_dbg_file *file, const char *main_path) {
    const char *main_name = name_of_file(program, 0);
    size_t folder = tk_dbg_folder_length(main_name);
    bool moves = main_path && strncmp(file->name, main_name, folder) == 0 &&
                 !tk_dbg_is_absolute(file->name + folder) &&
                 strcmp(main_name + folder, main_path + tk_dbg_folder_length(main_path)) == 0;
    file->key = file->path =
        moves ? join_texts(program, main_path, tk_dbg_folder_length(main_path), file->name + folder)
              : file->name;
    char *key = tk_dbg_is_absolute(file->path) || moves ? tk_dbg_path_key(file->path) : NULL;
    if (key) {
        file->key = join_texts(program, "", 0, key);
        file->path =
            !tk_dbg_is_absolute(file->path) || strstr(file->path, "./") ? file->key : file->path;
        free(key);
    }
}

/* Routines come file by file, so most have the file of the one before. */
static void find_files(tk_dbg_program *program, const char *main_path) {
    tk_dbg_file *file = NULL;
    for (uint32_t i = 0; i < tk_routine_count(&program->bytecode); i++) {
        if (!file || strcmp(file->name, name_of_file(program, i)) != 0) {
            file = TK_JOB_ARRAY(&program->memory, tk_dbg_file, 1, TK_FOR_JOB);
            if (!file) {
                return;
            }
            file->name = name_of_file(program, i);
            locate_file(program, file, main_path);
        }
        program->file_of[i] = file;
    }
}

static void add_point(tk_dbg_program *program, uint32_t routine, uint32_t position,
                      bool is_statement) {
    if (tk_is_instruction_of(&program->bytecode, routine, position) &&
        !program->point_at[position]) {
        tk_dbg_point *point = TK_JOB_ARRAY(&program->memory, tk_dbg_point, 1, TK_FOR_JOB);
        if (point) {
            *point = (tk_dbg_point){.routine = routine, .is_statement = is_statement};
        }
        program->point_at[position] = point;
    }
}

/* A `while` jumps back to its own start. The other loops have code after their bodies. */
static void add_statement_points(tk_dbg_program *program, const tk_sym_routine *routine) {
    const uint8_t *code = program->bytecode.sections[TK_SECTION_CODE];
    uint32_t base = tk_code_start_of(&program->symbols, routine->index);
    for (uint32_t i = 0; i < routine->statement_count; i++) {
        const tk_sym_statement *statement = &routine->statements[i];
        uint32_t last = statement->last_child;
        uint32_t tail = last == TK_NO_INDEX ? statement->body : routine->statements[last].end;
        if (statement->end > statement->start) {
            add_point(program, routine->index, base + statement->start, true);
        }
        if (statement->kind == TK_STATEMENT_FOR || statement->kind == TK_STATEMENT_FOR_EACH ||
            (statement->kind == TK_STATEMENT_LOOP &&
             tk_is_instruction_of(&program->bytecode, routine->index, base + tail) &&
             code[base + tail] != TK_OP_LOOP)) {
            add_point(program, routine->index, base + tail, true);
        }
    }
}

static uint32_t code_end_of(const tk_dbg_program *program, uint32_t routine) {
    return routine + 1 < program->symbols.routine_count
               ? tk_code_start_of(&program->symbols, routine + 1)
               : tk_section_size(&program->bytecode, TK_SECTION_CODE);
}

/* Also gives every point of the routine its line. A statement such as `once` is compiled as several
 * at one place, and only the first of those is stepped to. */
static void add_resume_points(tk_dbg_program *program, uint32_t routine) {
    const uint8_t *code = program->bytecode.sections[TK_SECTION_CODE];
    tk_line_cursor cursor = {0};
    tk_source_place last = {0};
    bool follows_call = false;
    for (uint32_t at = tk_code_start_of(&program->symbols, routine);
         at < code_end_of(program, routine); at++) {
        if (!tk_is_instruction_of(&program->bytecode, routine, at)) {
            continue;
        }
        if (follows_call) {
            add_point(program, routine, at, false);
        }
        follows_call = code[at] == TK_OP_CALL || tk_is_wait_op(code[at]);
        tk_dbg_point *point = program->point_at[at];
        if (point) {
            tk_source_place place =
                tk_source_place_near(&program->bytecode, &cursor, routine, at + 1);
            point->line = place.line;
            point->is_statement &= place.line != last.line || place.column != last.column;
            last = point->is_statement ? place : last;
        }
    }
}

static bool read_symbols(tk_dbg_program *program) {
    tk_sym_program *symbols = &program->symbols;
    *symbols = (tk_sym_program){.job = &program->memory, .bytecode = &program->bytecode};
    bool is_sound = program->bytecode.symbols && tk_read_program(symbols);
    for (uint32_t i = 0; is_sound && i < symbols->routine_count; i++) {
        is_sound = tk_read_routine(symbols, &symbols->routines[i]);
    }
    return is_sound;
}

bool tk_dbg_open_program(tk_dbg_program *program, const tk_bytecode_reader *bytecode,
                         const char *main_path) {
    *program = (tk_dbg_program){.bytecode = *bytecode,
                                .checksum = tk_read32(bytecode->header + TK_HEADER_CHECKSUM)};
    tk_patch_job *memory = &program->memory;
    tk_job_begin(memory, NULL, 0, 0);
    program->has_symbols = read_symbols(program);
    memory->status = TK_OK; /* a script with no symbols still has files and lines */
    program->point_at = TK_JOB_ARRAY(memory, tk_dbg_point *,
                                     tk_section_size(bytecode, TK_SECTION_CODE), TK_FOR_JOB);
    program->file_of =
        TK_JOB_ARRAY(memory, const tk_dbg_file *, tk_routine_count(bytecode), TK_FOR_JOB);
    if (!tk_job_ok(memory)) {
        return false;
    }
    find_files(program, main_path);
    for (uint32_t i = 0; program->has_symbols && i < program->symbols.routine_count; i++) {
        if (!(program->symbols.routines[i].flags & TK_SYMBOL_ROUTINE_HIDDEN)) {
            add_statement_points(program, &program->symbols.routines[i]);
            add_resume_points(program, i);
        }
    }
    return tk_job_ok(memory);
}

void tk_dbg_close_program(tk_dbg_program *program) {
    tk_job_end(&program->memory);
    *program = (tk_dbg_program){0};
}

tk_dbg_point *tk_dbg_point_at_line(const tk_dbg_program *program, const char *key, uint32_t line) {
    tk_dbg_point *best = NULL;
    for (uint32_t i = 0; program->has_symbols && i < program->symbols.routine_count; i++) {
        uint32_t start = tk_code_start_of(&program->symbols, i);
        if (!tk_dbg_is_file(program->file_of[i], key) ||
            tk_source_place_of(&program->bytecode, i, start).line > line) {
            continue;
        }
        for (uint32_t at = start; at < code_end_of(program, i); at++) {
            tk_dbg_point *point = program->point_at[at];
            if (point && point->is_statement && point->line >= line &&
                (!best || point->line < best->line)) {
                best = point;
            }
        }
    }
    return best;
}
