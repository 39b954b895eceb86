/* Allocates the registers of one routine. Word registers are a stack. A reference register keeps
 * its type for the whole routine, so it is reused only for that type. */
#include "generator.h"

static TK_NORETURN void run_out_of_registers(tk_generator *g, const char *what) {
    tk_error(g->c, g->at, TK_D_TOO_MANY, TK_MAX_REGISTERS, what,
             "split the routine, or keep values in arrays; a handle counts twice");
    tk_abort_compilation(g->c);
}

uint32_t tk_alloc_words(tk_generator *g, uint32_t count) {
    g->words += count;
    if (g->words > TK_MAX_REGISTERS) {
        run_out_of_registers(g, "numbers and handles in use here");
    }
    g->max_words = g->words > g->max_words ? g->words : g->max_words;
    return g->words - count;
}

uint32_t tk_alloc_register(tk_generator *g, tk_type *type) {
    if (!tk_is_ref_type(type)) {
        return tk_alloc_words(g, tk_width_of(type));
    }
    uint32_t ref = 0;
    while (ref < g->ref_count && (g->ref_in_use[ref] || g->ref_types[ref] != type)) {
        ref++;
    }
    if (ref == TK_MAX_REGISTERS && g->when_refs_run_out) {
        longjmp(*g->when_refs_run_out, 1);
    }
    if (ref == TK_MAX_REGISTERS && g->live_ref_count < TK_MAX_REGISTERS) {
        tk_error(g->c, g->at, TK_D_TOO_MANY, TK_MAX_REGISTERS,
                 "strings, arrays and records in this routine",
                 "split the routine; each type that it uses counts at least once");
        tk_abort_compilation(g->c);
    }
    if (ref == TK_MAX_REGISTERS) {
        run_out_of_registers(g, "strings, arrays and records in use here");
    }
    g->ref_count += ref == g->ref_count;
    g->ref_types[ref] = type;
    g->ref_in_use[ref] = true;
    g->live_refs[g->live_ref_count++] = (uint8_t)ref;
    return ref;
}

tk_register_mark tk_mark_registers(const tk_generator *g) {
    return (tk_register_mark){g->words, g->live_ref_count, g->cursor.live_locals,
                              g->cursor.temporaries};
}

void tk_free_registers(tk_generator *g, tk_register_mark mark) {
    TK_ASSERT(mark.words <= g->words && mark.refs <= g->live_ref_count);
    tk_end_locals(g, mark.locals);
    g->cursor.temporaries = mark.temporaries;
    g->words = mark.words;
    while (g->live_ref_count > mark.refs) {
        g->ref_in_use[g->live_refs[--g->live_ref_count]] = false;
    }
}
