/* Translates verified bytecode to C, one function a routine. No text of the script's goes into the
 * C, but for the plain letters of routines' names. */
#include "native_writer.h"

#include <stdio.h>
#include <stdlib.h>

#include "port/port.h"

#define LONGEST_ARRAY_NAME 200
#define LONGEST_SHOWN_NAME 60
#define NUMBERS_PER_ROW 16

/* A routine's bytes of bytecode. */
#define LONGEST_TRANSLATED 16384
#define LONGEST_MERGED 1000 /* into its one caller's loop */
#define LONGEST_COPIED 32   /* into each caller */

static uint32_t size_of_routine(const tk_native_writer *w, uint32_t routine) {
    return tk_start_of_routine(w, routine + 1) - tk_start_of_routine(w, routine);
}

/* A C compiler takes minutes over a huge function. Routine 0 runs once, to give the globals their
 * first values, which may be long tables. */
static bool stays_bytecode(const tk_native_writer *w, uint32_t routine) {
    return size_of_routine(w, routine) > LONGEST_TRANSLATED ||
           (routine == 0 && !(w->routines[0] & TK_MAKES_CALLS));
}

static bool is_plain_letter(char c) {
    char lower = tk_ascii_lower(c);
    return (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

/* The C compiler would not merge these into their callers by itself, since the table of routines
 * needs a copy too. Neither kind can be recursive. */
static const char *storage_of_routine(const tk_native_writer *w, uint32_t routine) {
    uint8_t flags = w->routines[routine];
    uint32_t size = size_of_routine(w, routine);
    bool has_one_caller = flags & TK_IS_CALLED_IN_LOOP && !(flags & TK_IS_CALLED_TWICE);
    bool merges = flags & TK_IS_CALLED && !(flags & TK_MAY_PAUSE) &&
                  (has_one_caller ? size <= LONGEST_MERGED
                                  : size <= LONGEST_COPIED && !(flags & TK_MAKES_CALLS));
    return merges ? "TK_PRIVATE_OP" : "static";
}

static void put_c_heading(tk_native_writer *w, uint32_t routine) {
    const char *name = tk_routine_name(&w->bytecode, routine);
    tk_put_c(w, "\n/* ");
    for (size_t i = 0; name[i] && i < LONGEST_SHOWN_NAME; i++) {
        tk_put_c_bytes(w, is_plain_letter(name[i]) ? &name[i] : "_", 1);
    }
    tk_put_c(w,
             " */\n%s int32_t %s_routine_%lu(tk_private_vm *vm, tk_private_register *r, "
             "int32_t fuel, int32_t at) {\n",
             storage_of_routine(w, routine), w->def->array_name, (unsigned long)routine);
    tk_put_c(w, "    TK_PRIVATE_LOCALS;\n");
}

/* A patch can leave a frame at any other position, from which the interpreter takes it to its next
 * wait. */
static void put_c_entries(tk_native_writer *w, uint32_t routine) {
    unsigned long start = tk_start_of_routine(w, routine);
    tk_put_c(w, "    switch (at) {\n");
    if (w->routines[routine] & TK_IS_CALLED) {
        tk_put_c(w, "    case TK_PRIVATE_CALLED:\n");
        if (w->routines[routine] & TK_CALLS_DEEPLY) {
            tk_put_c(w,
                     "        TK_PRIVATE_STOP_UNLESS(run->stack_top - vm->native_base <= "
                     "TK_PRIVATE_WORDS_PER_C_STACK, UNWIND, %lu);\n",
                     start);
        }
        tk_put_c(w, "        break;\n");
    }
    tk_put_c(w, "    case %lu: break;\n", start);
    for (unsigned long at = start + 1, end = tk_start_of_routine(w, routine + 1); at < end; at++) {
        if (w->positions[at] & TK_IS_ENTRY) {
            tk_put_c(w, "    case %lu: goto at_%lu;\n", at, at);
        }
    }
    tk_put_c(w, "    default: TK_PRIVATE_STOP(INTERPRET, at);\n    }\n");
}

static void put_c_exits(tk_native_writer *w, uint32_t routine) {
    size_t refs = tk_routine_at(&w->bytecode, routine)[TK_ROUTINE_REFS];
    if (w->routines[routine] & TK_IS_CALLED && !stays_bytecode(w, routine)) {
        tk_put_c(w, "returned:\n");
        for (size_t i = 0; i < refs; i++) {
            tk_put_c(w, "    tk_private_release(run, r[%d].v);\n", tk_ref_index(i));
        }
        tk_put_c(w, "    return fuel;\n");
    }
    tk_put_c(w, "stopped:\n    tk_private_place(vm, run, r, position)->fuel = fuel;\n");
    tk_put_c(w, "    return reason;\n}\n");
}

static void put_c_body(tk_native_writer *w, uint32_t routine) {
    uint32_t start = tk_start_of_routine(w, routine);
    uint32_t line = 0;
    tk_line_cursor cursor = {0};
    put_c_entries(w, routine);
    for (uint32_t at = start; at < tk_start_of_routine(w, routine + 1);
         at = tk_after_instruction(w, at)) {
        if (w->positions[at] & (at == start ? TK_IS_TARGET : TK_IS_TARGET | TK_IS_ENTRY)) {
            tk_put_c(w, "at_%lu:\n", (unsigned long)at);
        }
        if (tk_source_place_near(&w->bytecode, &cursor, routine, at + 1).line != line) {
            line = cursor.line;
            tk_put_c(w, "    /* line %lu */\n", (unsigned long)line);
        }
        tk_put_instruction(w, routine, at);
    }
}

static void put_c_routine(tk_native_writer *w, uint32_t routine) {
    put_c_heading(w, routine);
    if (stays_bytecode(w, routine)) {
        tk_put_c(w, "    /* This one stays bytecode. */\n");
        tk_put_c(w, "    TK_PRIVATE_STOP(INTERPRET, at == TK_PRIVATE_CALLED ? %lu : at);\n",
                 (unsigned long)tk_start_of_routine(w, routine));
    } else {
        put_c_body(w, routine);
    }
    put_c_exits(w, routine);
}

static void put_c_opening(tk_native_writer *w) {
    tk_put_c(w, "\n/* The same script as C. */\n"
                "#ifdef __cplusplus\n#error \"compile a native script as C\"\n#endif\n");
    tk_put_c(w, "#if !defined(TICKLET_TICKLET_H) && defined(__has_include)\n"
                "#if __has_include(\"ticklet.h\") /* the library in two files */\n"
                "#include \"ticklet.h\"\n#endif\n#endif\n"
                "#ifndef TK_PRIVATE_NATIVE_VERSION\n#include <ticklet/private/native.h>\n#endif\n");
    tk_put_c(
        w,
        "#if TK_PRIVATE_NATIVE_VERSION != %d\n"
        "#error \"another release of Ticklet made this file; run ticklet build again\"\n#endif\n",
        TK_PRIVATE_NATIVE_VERSION);
    tk_put_c(w, "#ifdef _MSC_VER /* unreachable code, and constant conditions */\n"
                "#pragma warning(push)\n#pragma warning(disable : 4702 4127)\n#endif\n\n");
    for (unsigned long i = 0; i < tk_routine_count(&w->bytecode); i++) {
        tk_put_c(w, "%s tk_private_routine %s_routine_%lu;\n", storage_of_routine(w, (uint32_t)i),
                 w->def->array_name, i);
    }
}

static void put_c_tables(tk_native_writer *w) {
    const char *name = w->def->array_name;
    unsigned long count = 0;
    tk_put_c(w, "\nstatic tk_private_routine *const %s_routines[] = {\n", name);
    for (unsigned long i = 0; i < tk_routine_count(&w->bytecode); i++) {
        tk_put_c(w, "    %s_routine_%lu,\n", name, i);
    }
    tk_put_c(w, "};\nstatic const uint16_t %s_built_ins[] = {", name);
    for (unsigned long i = 0; i < tk_import_count(&w->bytecode); i++) {
        if (w->built_ins[i]) {
            tk_put_c(w, count++ % NUMBERS_PER_ROW ? " %lu," : "\n    %lu,", i);
        }
    }
    tk_put_c(w, "%s};\n", count ? "" : "0");
    tk_put_c(w, "%sconst tk_native %s_native = {\n", w->def->is_static ? "static " : "", name);
    tk_put_c(w, "    %s, %s_routines,\n", name, name);
    tk_put_c(w, "    %s_built_ins, %lu};\n", name, count);
    tk_put_c(w, "#ifdef _MSC_VER\n#pragma warning(pop)\n#endif\n");
}

static void translate_bytecode(tk_native_writer *w) {
    uint32_t count = tk_routine_count(&w->bytecode);
    tk_survey_bytecode(w);
    put_c_opening(w);
    for (uint32_t i = 0; i < count && !w->failed; i++) {
        put_c_routine(w, i);
    }
    put_c_tables(w);
}

static bool is_array_name(const char *name) {
    size_t length = 0;
    while (name && is_plain_letter(name[length])) {
        length++;
    }
    return length && length <= LONGEST_ARRAY_NAME && !name[length] && name[0] > '9';
}

static char *refuse_translation(const char *fault) {
    char line[TK_MESSAGE_SIZE];
    (void)snprintf(line, sizeof line, "tk_native_source: %s", fault);
    tk_port_log(line);
    return NULL;
}

char *tk_native_source(const tk_native_source_def *def) {
    tk_native_writer w = {.def = def};
    const char *fault = !def ? "the def is null"
                        : !is_array_name(def->array_name)
                            ? "the name must be a C identifier of at most 200 letters"
                            : tk_verify_bytecode(&w.bytecode, def->bytecode, def->bytecode_size);
    if (fault) {
        return refuse_translation(fault);
    }
    size_t code_size = tk_section_size(&w.bytecode, TK_SECTION_CODE);
    size_t routines = tk_routine_count(&w.bytecode);
    w.code = w.bytecode.sections[TK_SECTION_CODE];
    w.positions = calloc(code_size + routines + tk_import_count(&w.bytecode), 1);
    w.failed = !w.positions;
    if (w.positions) {
        w.routines = w.positions + code_size;
        w.built_ins = w.routines + routines;
        translate_bytecode(&w);
        free(w.positions);
    }
    if (w.failed) {
        free(w.text);
        return refuse_translation("the system is out of memory");
    }
    return w.text;
}
