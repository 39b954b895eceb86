/* Encodes a state dump, compares a dump with an encoded one, and reports the first difference. */
#include "state_diff.h"

/* Writes pairs of numbers: how many guesses were right, and by how much the next was wrong. */
typedef struct miss_writer {
    tk_buffer *out;
    uint32_t hits;
} miss_writer;

static void write_against_guess(miss_writer *writer, uint32_t value, uint32_t guess) {
    if (value == guess) {
        writer->hits++;
        return;
    }
    tk_emit_number(writer->out, writer->hits);
    tk_emit_number(writer->out, tk_fold_sign(value - guess));
    writer->hits = 0;
}

bool tk_state_dump_write(const tk_state_dump *dump, tk_buffer *out) {
    const tk_dumped_object *objects = TK_ITEMS(const tk_dumped_object, dump->objects);
    const tk_dumped_field *fields = TK_ITEMS(const tk_dumped_field, dump->fields);
    size_t object_count = TK_ITEM_COUNT(tk_dumped_object, dump->objects);
    size_t numbers = 2 * object_count + TK_ITEM_COUNT(tk_dumped_field, dump->fields);
    miss_writer writer = {out, 0};
    if (!tk_buffer_reserve(out, (numbers + 1) * (TK_VARINT_MAX_SIZE + 1))) {
        return false;
    }
    tk_emit_number(out, (uint32_t)object_count);
    for (const tk_dumped_object *object = objects; object < objects + object_count; object++) {
        write_against_guess(&writer, object->key, object->guessed_key);
        write_against_guess(&writer, object->count, object->guessed_count);
        for (size_t i = object->first; i < object->first + object->count; i++) {
            write_against_guess(&writer, fields[i].value, fields[i].guess);
        }
    }
    return true;
}

typedef struct miss_reader {
    tk_reader in;
    uint32_t hits;
    bool has_pair; /* `hits` has been read, and the miss after it has not */
} miss_reader;

static uint32_t read_against_guess(miss_reader *reader, uint32_t guess) {
    if (!reader->has_pair && reader->in.left) {
        reader->hits = tk_fetch_number(&reader->in);
        reader->has_pair = true;
    }
    if (!reader->has_pair || reader->hits-- > 0) {
        return guess;
    }
    reader->has_pair = false;
    return guess + tk_unfold_sign(tk_fetch_number(&reader->in));
}

static bool note_difference(tk_difference *difference, const tk_dumped_object *object,
                            const char *field, uint32_t expected, uint32_t actual) {
    *difference = (tk_difference){.slot = object->slot, .expected = expected, .actual = actual};
    tk_format(difference->kind, sizeof difference->kind, "%s", object->kind);
    tk_format(difference->name, sizeof difference->name, "%s", object->name ? object->name : "");
    tk_format(difference->field, sizeof difference->field, "%s", field);
    return false;
}

/* Notes an object that only the recording has. A key does not hold the name of its kind, so the
 * name comes from the usual kinds or from another object of that kind. */
static bool note_missing(tk_difference *difference, uint32_t key, const tk_state_dump *dump,
                         const tk_state_dump *earlier) {
    static const char *const usual[] = {"task",  "timer",   "signal", "group",  "entity", "effect",
                                        "actor", "walkbox", "choice", "script", "player"};
    tk_dumped_object missing = {.kind = "object", .slot = key & 0xFFFFFF};
    const tk_dumped_object *known = earlier ? tk_state_dump_find(earlier, 0, SIZE_MAX, key) : NULL;
    known = known ? known : tk_state_dump_find(dump, 0, SIZE_MAX, key - 1);
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        missing.kind =
            tk_dumped_object_key(usual[i], missing.slot) == key ? usual[i] : missing.kind;
    }
    missing.kind = known ? known->kind : missing.kind;
    return note_difference(difference, &missing, "exists", 1, 0);
}

static bool fields_match(const tk_state_dump *dump, const tk_dumped_object *object,
                         miss_reader *reader, tk_difference *difference) {
    const tk_dumped_field *fields = TK_ITEMS(const tk_dumped_field, dump->fields);
    uint32_t count = read_against_guess(reader, object->guessed_count);
    for (size_t i = 0; i < count && i < object->count; i++) {
        const tk_dumped_field *field = &fields[object->first + i];
        uint32_t value = read_against_guess(reader, field->guess);
        if (value != field->value) {
            return note_difference(difference, object, field->name, value, field->value);
        }
    }
    return count == object->count ||
           note_difference(difference, object, "number of fields", count, object->count);
}

bool tk_state_dump_matches(const tk_state_dump *dump, const tk_state_dump *earlier,
                           tk_reader written, tk_difference *difference) {
    const tk_dumped_object *objects = TK_ITEMS(const tk_dumped_object, dump->objects);
    size_t count = TK_ITEM_COUNT(tk_dumped_object, dump->objects);
    miss_reader reader = {written, 0, false};
    uint32_t written_count = tk_fetch_number(&reader.in);
    for (size_t i = 0; i < count; i++) {
        uint32_t key = read_against_guess(&reader, objects[i].guessed_key);
        if (i >= written_count ||
            (key != objects[i].key && tk_state_dump_find(dump, i, SIZE_MAX, key))) {
            return note_difference(difference, &objects[i], "exists", 0, 1);
        }
        if (key != objects[i].key) {
            return note_missing(difference, key, dump, earlier);
        }
        if (!fields_match(dump, &objects[i], &reader, difference)) {
            return false;
        }
    }
    /* Only extras come after the game's own object, and they are dumped with no earlier dump. */
    return written_count == count ||
           note_missing(difference, read_against_guess(&reader, objects[count - 1].key + 1), dump,
                        earlier);
}

void tk_name_differing_object(const tk_difference *difference, char object[TK_MESSAGE_SIZE]) {
    object[0] = 0;
    if (tk_same_text(difference->kind, "world") || tk_same_text(difference->kind, "game")) {
        tk_format(object, TK_MESSAGE_SIZE, "the %s: ", difference->kind);
    } else if (difference->kind[0]) {
        tk_format(object, TK_MESSAGE_SIZE,
                  difference->name[0] ? "%s %u (%s): " : "%s %u: ", difference->kind,
                  (unsigned)difference->slot, difference->name);
    }
}

tk_status tk_report_difference(const tk_world *world, const tk_difference *difference,
                               const char *who, const char *advice) {
    char object[TK_MESSAGE_SIZE];
    char change[TK_MESSAGE_SIZE];
    tk_name_differing_object(difference, object);
    if (tk_same_text(difference->field, "exists")) {
        tk_format(change, sizeof change, "it %s",
                  difference->actual ? "was not there the first time" : "is missing");
    } else {
        tk_format(change, sizeof change, "%s is %d, and was %d", difference->field,
                  (int)difference->actual, (int)difference->expected);
    }
    return tk_refuse(world, TK_E_DESYNC, who, (unsigned)difference->frame, object, change, advice);
}
