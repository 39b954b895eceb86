/* The compiler's entry point, tk_compile. It parses the source, checks the AST, generates bytecode
 * if there were no errors, and delivers the diagnostics. */
#include <stdio.h>
#include <stdlib.h>

#include "generator.h"

static TK_NOT_INLINE tk_bytecode run_passes(tk_compilation *c) {
    tk_checker checker = {.c = c};
    tk_intern_keywords(c);
    tk_source *source = tk_open_source(c, c->whole_program.path, NULL);
    tk_ast *declarations = tk_parse_program(c, source);
    if ((c->has_own_jump && c->has_read_jump) || (c->index && c->index->parses_one_file)) {
        return (tk_bytecode){0};
    }
    if (c->index) {
        c->index->declarations = declarations;
    }
    tk_check_identities(c, declarations);
    tk_assign_line_ids(c);
    tk_check_program(&checker, declarations);
    if (c->index) {
        c->index->is_checked = true;
    }
    return c->error_count ? (tk_bytecode){0} : tk_generate(&checker, source, declarations);
}

/* A function of its own, because longjmp leaves the changed locals of the function that called
 * setjmp indeterminate. For the same reason, what it calls is not inlined. */
static tk_bytecode run_passes_catching_abort(tk_compilation *c) {
    if (setjmp(c->abort_jump)) {
        return (tk_bytecode){0};
    }
    return run_passes(c);
}

bool tk_has_something_to_read(const tk_compile_def *def, const char *caller) {
    if (!def || (!def->path && !def->source)) {
        (void)fprintf(stderr, "%s: the def has neither a path nor a source\n", caller);
        return false;
    }
    return true;
}

tk_bytecode tk_run_compiler(tk_compilation *c, const tk_compile_def *def, tk_source_index *index) {
    tk_source whole = {.path = def->path ? def->path : "script", .order = UINT32_MAX};
    *c = (tk_compilation){.def = def, .index = index, .whole_program = whole};
    c->has_own_jump = index && index->assumes_own_jump;
    tk_bytecode bytecode = run_passes_catching_abort(c);
    if (c->has_own_jump && c->has_read_jump) {
        tk_arena_free(c);
        if (index) {
            *index = (tk_source_index){.parses_one_file = index->parses_one_file};
        }
        *c = (tk_compilation){
            .def = def, .index = index, .whole_program = whole, .has_own_jump = true};
        bytecode = run_passes_catching_abort(c);
    }
    return bytecode;
}

tk_bytecode tk_compile(const tk_compile_def *def) {
    if (!tk_has_something_to_read(def, "tk_compile")) {
        return (tk_bytecode){0};
    }
    tk_compilation c;
    tk_bytecode bytecode = tk_run_compiler(&c, def, NULL);
    tk_deliver_diagnostics(&c);
    tk_arena_free(&c);
    return bytecode;
}

void tk_bytecode_free(tk_bytecode bytecode) {
    free(bytecode.bytes);
}
