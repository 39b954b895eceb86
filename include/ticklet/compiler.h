/* The script compiler: source to bytecode. Unlike the runtime, it needs libc. */
#ifndef TICKLET_COMPILER_H
#define TICKLET_COMPILER_H

#include "binding.h"

/* An error or a warning. It is valid only during the callback that receives it. */
typedef struct tk_diagnostic {
    bool is_warning;
    const char *code; /* a stable name, such as "unknown-name" */
    const char *file;
    uint32_t line, column; /* from 1, in characters; zero if it is about a whole file */
    const char *message;
    const char *fix;  /* a suggested fix; may be empty */
    const char *text; /* all of the above for a terminal, with the line and a caret */
} tk_diagnostic;

typedef struct tk_compile_def {
    const char *path;   /* the source's name; includes are found relative to it */
    const char *source; /* the text. Default: read the file at `path` */
    size_t source_size; /* in bytes; zero if `source` is null-terminated */
    const tk_module *const *modules;
    size_t module_count;
    bool needs_main; /* it is an error if there is no Main that can be started */

    /* Receives each error and warning. By default its text goes to standard error. */
    void (*on_diagnostic)(const tk_diagnostic *diagnostic, void *user);

    /* Reads a file from somewhere other than the file system. The bytes must last until tk_compile
     * returns. Return null if there is no such file. */
    const char *(*read_file)(const char *path, size_t *size, void *user);

    void *user; /* passed to both callbacks */
} tk_compile_def;

typedef struct tk_bytecode {
    uint8_t *bytes; /* null if there were errors */
    size_t size;
} tk_bytecode;

TK_BEGIN_DECLS

/* Compiles a script. The same source and modules give the same bytes on every platform. */
TK_API tk_bytecode tk_compile(const tk_compile_def *def);

/* Frees the bytecode. No world may need it still; see on_release in tk_script_def. */
TK_API void tk_bytecode_free(tk_bytecode bytecode);

TK_END_DECLS

#endif
