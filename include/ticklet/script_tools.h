/* For tools and build steps: formats a script, translates one to C, and writes the `declare` file
 * of a game's bindings. Like the compiler, these need libc. */
#ifndef TICKLET_SCRIPT_TOOLS_H
#define TICKLET_SCRIPT_TOOLS_H

#include "compiler.h"

typedef struct tk_native_source_def {
    const void *bytecode;
    size_t bytecode_size;
    const char *array_name; /* of the C array that holds the bytecode */
    bool is_static;         /* makes what it defines static, for use in a header */
} tk_native_source_def;

TK_BEGIN_DECLS

/* Returns the def's one file as `ticklet fmt` lays it out. Only blanks and line ends change, and
 * includes are not read. If the file has a syntax error, that goes to the def's on_diagnostic and
 * the result is null. Free the result with tk_source_free. */
TK_API char *tk_source_format(const tk_compile_def *def);
TK_API void tk_source_free(char *text);

/* Returns what `ticklet build --native` writes after the array: C that defines a tk_native
 * for tk_script_def, whose name is the array's with _native added. Free it with tk_source_free.
 * Returns null after logging the cause. */
TK_API char *tk_native_source(const tk_native_source_def *def);

/* Writes a script that declares each binding of these modules, for the game's scripts to include.
 * Leave out the library's own modules. A file that is already right is not touched. Returns false
 * after printing the cause on standard error. */
TK_API bool tk_declarations_write(const char *path, const tk_module *const *modules,
                                  size_t module_count);

TK_END_DECLS

#endif
