/* A script's outline: as much of its tables and symbols as it takes to read a save's data and to
 * match it with a later script, when the old bytecode is no longer at hand.
 *
 * It is laid out as bytecode is, with no code, so that the same readers serve. It has only the
 * routines that the save refers to, and only the names of those that no frame is in. */
#include "archive.h"
#include "vm/routine_number.h"
#include "vm/script_task.h"
#include "vm/symbol_format.h"

/* The sizes of these parts come first, each as a word. */
enum {
    OUTLINE_INDEXES,
    OUTLINE_TYPES,
    OUTLINE_ROUTINES,
    OUTLINE_DATA,
    OUTLINE_SYMBOLS,
    OUTLINE_PARTS
};

typedef struct outline_writer {
    tk_writer *out;
    const tk_script *script;
    const tk_bytecode_reader *bytecode;
    uint32_t data_size; /* of the lists that the tables so far have referred to */
} outline_writer;

static void mark_routine_of(const tk_script *script, const uint32_t *frame) {
    uint32_t routine = tk_frame_routine(frame);
    tk_routine_marks(script)[routine / 8] |= (uint8_t)(1U << routine % 8);
}

static void mark_routines_with_frames(const tk_script *script) {
    const tk_world *world = script->world;
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (!tk_is_alive(task) || !tk_is_script_task(task)) {
            continue;
        }
        uint32_t *frame = tk_top_frame(world, tk_stackless_state(task->self));
        if (tk_script_of(world, frame) != script) {
            continue;
        }
        for (; frame; frame = tk_frame_caller(frame)) {
            mark_routine_of(script, frame);
        }
        TK_EACH_LINK (link, world, task->resources) {
            if (TK_CONTAINER(link, tk_resource, link)->kind == &tk_script_defer_kind) {
                mark_routine_of(
                    script,
                    tk_at(world,
                          (tk_ref)TK_CONTAINER(link, tk_script_defer, resource.link)->frame));
            }
        }
    }
}

static bool has_frames(const outline_writer *w, uint32_t routine) {
    return (tk_routine_marks(w->script)[routine / 8] >> routine % 8 & 1) != 0;
}

static tk_reader symbols_of_routine(const outline_writer *w, uint32_t routine) {
    const uint8_t *offsets = w->bytecode->symbols + 4 * (size_t)routine;
    return (tk_reader){w->bytecode->symbols + tk_read32(offsets),
                       tk_read32(offsets + 4) - tk_read32(offsets), false};
}

/* A renamed routine is needed to show that the save's script had made that rename already. One that
 * jumps may have been called, though it has no frame. */
static bool is_in_outline(const outline_writer *w, uint32_t routine) {
    tk_reader symbols = symbols_of_routine(w, routine);
    return !routine || has_frames(w, routine) ||
           (w->script->keys && tk_keys_by_routine(w->script->keys)[routine]) ||
           (tk_fetch_number(&symbols) &
            (TK_SYMBOL_ROUTINE_IS_VALUE | TK_SYMBOL_ROUTINE_RENAMED | TK_SYMBOL_ROUTINE_JUMPS));
}

/* The next routine of the outline from this one on, or else the count of routines. */
static uint32_t next_in_outline(const outline_writer *w, uint32_t routine) {
    while (routine < tk_routine_count(w->bytecode) && !is_in_outline(w, routine)) {
        routine++;
    }
    return routine;
}

#define EACH_IN_OUTLINE(routine, w)                                                                \
    for (uint32_t routine = 0; (routine) < tk_routine_count((w)->bytecode);                        \
         (routine) = next_in_outline(w, (routine) + 1))

/* Writes the offset that the list will have in the outline's own data. */
static void write_list_offset(outline_writer *w, const uint8_t *field) {
    tk_emit_word(w->out, w->data_size);
    w->data_size += tk_data_at(w->bytecode, field).size + 3;
}

static void write_list(const outline_writer *w, const uint8_t *field) {
    tk_byte_list list = tk_data_at(w->bytecode, field);
    tk_emit_bytes(w->out, list.bytes - 2, list.size + 3);
}

static void write_outline_indexes(outline_writer *w) {
    EACH_IN_OUTLINE(routine, w) {
        tk_emit_bytes(w->out, (const uint8_t[]){(uint8_t)routine, (uint8_t)(routine >> 8)}, 2);
    }
}

static uint32_t count_outline_types(const outline_writer *w) {
    return tk_section_size(w->bytecode, TK_SECTION_TYPES) / TK_TYPE_SIZE;
}

static void write_outline_types(outline_writer *w) {
    for (uint32_t i = 0; i < count_outline_types(w); i++) {
        const uint8_t *type = tk_type_at(w->bytecode, i);
        tk_emit_bytes(w->out, type, TK_TYPE_FIELDS);
        if (type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD) {
            write_list_offset(w, type + TK_TYPE_FIELDS);
        } else {
            tk_emit_word(w->out, 0);
        }
    }
}

static void write_outline_routines(outline_writer *w) {
    EACH_IN_OUTLINE(routine, w) {
        const uint8_t *entry = tk_routine_at(w->bytecode, routine);
        tk_emit_bytes(w->out, entry, TK_ROUTINE_REF_TYPES);
        write_list_offset(w, entry + TK_ROUTINE_REF_TYPES);
        tk_emit_bytes(w->out, entry + TK_ROUTINE_RESULT, TK_ROUTINE_SIZE - TK_ROUTINE_RESULT);
    }
}

static void write_outline_data(outline_writer *w) {
    write_list(w, w->bytecode->header + TK_HEADER_GLOBAL_REFS);
    for (uint32_t i = 0; i < count_outline_types(w); i++) {
        if (tk_type_at(w->bytecode, i)[TK_TYPE_SHAPE] == TK_SHAPE_RECORD) {
            write_list(w, tk_type_at(w->bytecode, i) + TK_TYPE_FIELDS);
        }
    }
    EACH_IN_OUTLINE(routine, w) {
        write_list(w, tk_routine_at(w->bytecode, routine) + TK_ROUTINE_REF_TYPES);
    }
}

/* With no frames in it, a routine has its flags and its names, and three empty lists. */
static void write_routine_symbols(const outline_writer *w, uint32_t routine) {
    tk_reader whole = symbols_of_routine(w, routine);
    if (has_frames(w, routine)) {
        tk_emit_bytes(w->out, whole.at, whole.left);
        return;
    }
    tk_reader rest = whole;
    (void)tk_fetch_number(&rest);
    for (uint32_t names = tk_fetch_number(&rest); names && !rest.failed; names--) {
        (void)tk_fetch_text(&rest);
    }
    tk_emit_bytes(w->out, whole.at, rest.failed ? 0 : whole.left - rest.left);
    tk_emit_bytes(w->out, "\0\0", 3);
}

static void write_outline_symbols(outline_writer *w) {
    tk_writer *out = w->out;
    size_t start = out->size;
    size_t entry = start;
    EACH_IN_OUTLINE(routine, w) {
        tk_emit_word(out, 0);
    }
    tk_emit_word(out, 0);
    size_t table = 4 * (tk_routine_count(w->bytecode) + (size_t)1);
    tk_emit_bytes(out, w->bytecode->symbols + table, tk_read32(w->bytecode->symbols) - table);
    EACH_IN_OUTLINE(routine, w) {
        tk_patch_word(out, entry, (uint32_t)(out->size - start));
        write_routine_symbols(w, routine);
        entry += 4;
    }
    tk_patch_word(out, entry, (uint32_t)(out->size - start));
}

void tk_write_outline(tk_writer *out, const tk_script *script) {
    static void (*const parts[OUTLINE_PARTS])(outline_writer * w) = {
        write_outline_indexes, write_outline_types, write_outline_routines, write_outline_data,
        write_outline_symbols};
    outline_writer w = {out, script, &script->bytecode, 0};
    size_t sizes = out->size;
    mark_routines_with_frames(script);
    for (size_t part = 0; part < OUTLINE_PARTS; part++) {
        tk_emit_word(out, 0);
    }
    tk_emit_word(out, tk_global_words(w.bytecode));
    write_list_offset(&w, w.bytecode->header + TK_HEADER_GLOBAL_REFS);
    for (size_t part = 0; part < OUTLINE_PARTS; part++) {
        size_t start = out->size;
        parts[part](&w);
        tk_patch_word(out, sizes + 4 * part, (uint32_t)(out->size - start));
    }
    tk_fill(tk_routine_marks(script), 0, (tk_routine_count(w.bytecode) + 7) / 8);
}

bool tk_read_outline(tk_reader *in, tk_bytecode_reader *outline, const uint8_t **whole_indexes) {
    uint32_t sizes[OUTLINE_PARTS];
    const uint8_t *parts[OUTLINE_PARTS];
    for (size_t part = 0; part < OUTLINE_PARTS; part++) {
        sizes[part] = tk_fetch_word(in);
    }
    const uint8_t *globals = tk_fetch_bytes(in, TK_HEADER_SECTIONS - TK_HEADER_GLOBAL_WORDS);
    for (size_t part = 0; part < OUTLINE_PARTS; part++) {
        parts[part] = tk_fetch_bytes(in, sizes[part]);
    }
    if (in->failed || sizes[OUTLINE_INDEXES] / 2 != sizes[OUTLINE_ROUTINES] / TK_ROUTINE_SIZE) {
        return false;
    }
    /* Only the header's two fields on globals are read, and the sizes lie where the rest would. */
    *outline = (tk_bytecode_reader){.header = globals - TK_HEADER_GLOBAL_WORDS,
                                    .symbols = parts[OUTLINE_SYMBOLS],
                                    .symbols_size = sizes[OUTLINE_SYMBOLS]};
    outline->sections[TK_SECTION_TYPES] = parts[OUTLINE_TYPES];
    outline->sections[TK_SECTION_IMPORTS] = outline->sections[TK_SECTION_ROUTINES] =
        parts[OUTLINE_ROUTINES];
    outline->sections[TK_SECTION_DATA] = parts[OUTLINE_DATA];
    for (size_t section = TK_SECTION_CODE; section <= TK_SECTION_COUNT; section++) {
        outline->sections[section] = parts[OUTLINE_SYMBOLS];
    }
    *whole_indexes = parts[OUTLINE_INDEXES];
    return !tk_verify_layout(outline);
}
