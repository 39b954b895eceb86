/* The compiler's entry point, tk_compile. It parses the source, checks the AST, generates bytecode
 * if there were no errors, and delivers the diagnostics. */
#include <stdio.h>
#include <stdlib.h>

#include "generator.h"

static tk_bytecode run_passes(tk_compilation *c) {
    tk_checker checker = {.c = c};
    tk_intern_keywords(c);
    tk_source *source = tk_open_source(c, c->whole_program.path, NULL);
    tk_ast *declarations = tk_parse_program(c, source);
    if (c->has_own_jump && c->has_read_jump) {
        return (tk_bytecode){0};
    }
    tk_check_identities(c, declarations);
    tk_assign_line_ids(c);
    tk_check_program(&checker, declarations);
    return c->error_count ? (tk_bytecode){0} : tk_generate(&checker, source, declarations);
}

/* A function of its own, because longjmp leaves the changed locals of the function that called
 * setjmp indeterminate. */
static tk_bytecode run_passes_catching_abort(tk_compilation *c) {
    if (setjmp(c->abort_jump)) {
        return (tk_bytecode){0};
    }
    return run_passes(c);
}

tk_bytecode tk_compile(const tk_compile_def *def) {
    if (!def || (!def->path && !def->source)) {
        (void)fputs("tk_compile: the def has neither a path nor a source\n", stderr);
        return (tk_bytecode){0};
    }
    tk_source whole = {.path = def->path ? def->path : "script", .order = UINT32_MAX};
    tk_compilation c = {.def = def, .whole_program = whole};
    tk_bytecode bytecode = run_passes_catching_abort(&c);
    if (c.has_own_jump && c.has_read_jump) {
        tk_arena_free(&c);
        c = (tk_compilation){.def = def, .whole_program = whole, .has_own_jump = true};
        bytecode = run_passes_catching_abort(&c);
    }
    tk_deliver_diagnostics(&c);
    tk_arena_free(&c);
    return bytecode;
}

void tk_bytecode_free(tk_bytecode bytecode) {
    free(bytecode.bytes);
}
