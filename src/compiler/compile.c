#include <stdio.h>
#include <stdlib.h>

#include "generator.h"

static tk_bytecode run_stages(tk_compilation *c) {
    tk_checker checker = {.c = c};
    tk_learn_words(c);
    tk_source *source = tk_open_source(c, c->whole.path, NULL);
    tk_syntax *declarations = tk_parse_program(c, source);
    tk_check_program(&checker, declarations);
    return c->error_count ? (tk_bytecode){0} : tk_generate(&checker, source, declarations);
}

/* Apart from its caller, so that no local that changes lives across the jump. */
static tk_bytecode run_until_given_up(tk_compilation *c) {
    if (setjmp(c->give_up)) {
        return (tk_bytecode){0};
    }
    return run_stages(c);
}

tk_bytecode tk_compile(const tk_compile_def *def) {
    if (!def || (!def->path && !def->source)) {
        (void)fputs("tk_compile: the def has neither a path nor a source\n", stderr);
        return (tk_bytecode){0};
    }
    tk_compilation c = {.def = def,
                        .whole = {.path = def->path ? def->path : "script", .order = UINT32_MAX}};
    tk_bytecode bytecode = run_until_given_up(&c);
    tk_deliver_complaints(&c);
    tk_arena_free(&c);
    return bytecode;
}

void tk_bytecode_free(tk_bytecode bytecode) {
    free(bytecode.bytes);
}
