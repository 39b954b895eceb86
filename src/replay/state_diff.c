#include "state_diff.h"

#include "core/debug/state_visitor.h"

/* How far on from the last match an object is looked for. Replays depend on it. */
#define PORTRAIT_LOOKAHEAD 64

typedef struct portrayed_object {
    const char *kind, *name; /* the name is good only until the world changes */
    uint32_t slot, key, count;
    uint32_t guessed_key, guessed_count;
    size_t first;
} portrayed_object;

typedef struct portrayed_field {
    const char *name;
    uint32_t value, change, guess;
} portrayed_field;

typedef struct portrait_taker {
    tk_state_visitor describer;
    tk_state_dump *portrait;
    const tk_state_dump *earlier;
    size_t cursor;                 /* among the earlier objects */
    const portrayed_object *match; /* of the present object, among them */
    portrayed_object *object;      /* null once memory has run out */
    bool failed;
} portrait_taker;

static uint32_t key_of_object(const char *kind, uint32_t slot) {
    uint32_t code = 0;
    for (; *kind; kind++) {
        code = code * 31 + (unsigned char)*kind;
    }
    return code << 24 ^ slot;
}

static const portrayed_object *find_portrayed(const tk_state_dump *portrait, size_t from,
                                              size_t most, uint32_t key) {
    const portrayed_object *objects = TK_ITEMS(const portrayed_object, portrait->objects);
    for (size_t i = from; i < TK_ITEM_COUNT(portrayed_object, portrait->objects) && i - from < most;
         i++) {
        if (objects[i].key == key) {
            return &objects[i];
        }
    }
    return NULL;
}

static void portray_object(tk_state_visitor *out, const char *kind, uint32_t slot,
                           const char *name) {
    portrait_taker *taker = (portrait_taker *)out;
    tk_state_dump *portrait = taker->portrait;
    const tk_state_dump *earlier = taker->earlier;
    const portrayed_object *before = TK_ITEMS(const portrayed_object, earlier->objects);
    portrayed_object object = {.kind = kind,
                               .name = name,
                               .slot = slot,
                               .key = key_of_object(kind, slot),
                               .first = TK_ITEM_COUNT(portrayed_field, portrait->fields)};
    portrait->hash = tk_hash_object(portrait->hash, kind, slot);
    if (taker->cursor < TK_ITEM_COUNT(portrayed_object, earlier->objects)) {
        object.guessed_key = before[taker->cursor].key;
    } else if (taker->object) {
        object.guessed_key = taker->object->key + 1;
    }
    taker->match = find_portrayed(earlier, taker->cursor, PORTRAIT_LOOKAHEAD, object.key);
    if (taker->match) {
        taker->cursor = (size_t)(taker->match - before) + 1;
        object.guessed_count = taker->match->count;
    }
    taker->failed = taker->failed || !tk_buffer_append(&portrait->objects, &object, sizeof object);
    taker->object = taker->failed ? NULL
                                  : TK_ITEMS(portrayed_object, portrait->objects) +
                                        TK_ITEM_COUNT(portrayed_object, portrait->objects) - 1;
}

static void portray_field(tk_state_visitor *out, const char *name, uint32_t value) {
    portrait_taker *taker = (portrait_taker *)out;
    tk_state_dump *portrait = taker->portrait;
    portrayed_field field = {name, value, 0, 0};
    if (!taker->object || !tk_buffer_reserve(&portrait->fields, sizeof field)) {
        taker->failed = true;
        return;
    }
    uint32_t place = taker->object->count++;
    if (taker->match && place < taker->match->count) {
        const portrayed_field *before =
            TK_ITEMS(const portrayed_field, taker->earlier->fields) + taker->match->first + place;
        field.change = value - before->value;
        field.guess = before->value + before->change;
    }
    TK_ITEMS(portrayed_field, portrait->fields)
    [TK_ITEM_COUNT(portrayed_field, portrait->fields)] = field;
    portrait->fields.size += sizeof field;
    portrait->hash = tk_hash_mix(portrait->hash, value);
}

/* Each word of tk_state is an object, so that a message gives its offset. */
static void describe_extras(const tk_world *world, tk_state_visitor *out) {
    for (size_t at = 0; at < world->state_size && !world->hash_state; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        size_t left = world->state_size - at;
        tk_copy(&word, (const char *)world->state + at, left < sizeof word ? left : sizeof word);
        tk_visit_object(out, "tk_state at byte", (uint32_t)at, NULL);
        tk_visit_field(out, "the word", word);
    }
    for (uint32_t i = 0; i < world->effects_shown; i++) {
        tk_visit_object(out, "effect", i, NULL);
        tk_visit_field(out, "kind", (uint32_t)world->effects[i].kind);
        tk_visit_field(out, "value", (uint32_t)world->effects[i].value);
        tk_visit_field(out, "at", world->effects[i].at);
    }
}

bool tk_state_dump_take(tk_state_dump *portrait, const tk_world *world,
                        const tk_state_dump *earlier, bool extras) {
    const tk_state_dump nothing = {0};
    portrait_taker taker = {.describer = {portray_object, portray_field},
                            .portrait = portrait,
                            .earlier = earlier ? earlier : &nothing};
    portrait->objects.size = portrait->fields.size = portrait->hash = 0;
    tk_visit_world(world, &taker.describer);
    if (extras) {
        describe_extras(world, &taker.describer);
    }
    return !taker.failed;
}

void tk_state_dump_free(tk_state_dump *portrait) {
    tk_buffer_free(&portrait->objects);
    tk_buffer_free(&portrait->fields);
}

/* Pairs of numbers: how many guesses were right, and by how much the next was wrong. */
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

bool tk_state_dump_write(const tk_state_dump *portrait, tk_buffer *out) {
    const portrayed_object *objects = TK_ITEMS(const portrayed_object, portrait->objects);
    const portrayed_field *fields = TK_ITEMS(const portrayed_field, portrait->fields);
    size_t object_count = TK_ITEM_COUNT(portrayed_object, portrait->objects);
    size_t numbers = 2 * object_count + TK_ITEM_COUNT(portrayed_field, portrait->fields);
    miss_writer writer = {out, 0};
    if (!tk_buffer_reserve(out, (numbers + 1) * (TK_VARINT_MAX_SIZE + 1))) {
        return false;
    }
    tk_emit_number(out, (uint32_t)object_count);
    for (const portrayed_object *object = objects; object < objects + object_count; object++) {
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
    bool has_pair;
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

static bool note_difference(tk_difference *difference, const portrayed_object *object,
                            const char *field, uint32_t expected, uint32_t actual) {
    *difference = (tk_difference){.slot = object->slot, .expected = expected, .actual = actual};
    tk_format(difference->kind, sizeof difference->kind, "%s", object->kind);
    tk_format(difference->name, sizeof difference->name, "%s", object->name ? object->name : "");
    tk_format(difference->field, sizeof difference->field, "%s", field);
    return false;
}

/* A key does not hold its kind's name, so that comes from an object of the same kind. */
static bool note_missing(tk_difference *difference, uint32_t key, const tk_state_dump *portrait,
                         const tk_state_dump *earlier) {
    static const char *const usual[] = {"task",   "timer", "signal",  "group",  "entity",
                                        "effect", "actor", "walkbox", "choice", "script"};
    portrayed_object missing = {.kind = "object", .slot = key & 0xFFFFFF};
    const portrayed_object *known = earlier ? find_portrayed(earlier, 0, SIZE_MAX, key) : NULL;
    known = known ? known : find_portrayed(portrait, 0, SIZE_MAX, key - 1);
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        missing.kind = key_of_object(usual[i], missing.slot) == key ? usual[i] : missing.kind;
    }
    missing.kind = known ? known->kind : missing.kind;
    return note_difference(difference, &missing, "exists", 1, 0);
}

static bool fields_match(const tk_state_dump *portrait, const portrayed_object *object,
                         miss_reader *reader, tk_difference *difference) {
    const portrayed_field *fields = TK_ITEMS(const portrayed_field, portrait->fields);
    uint32_t count = read_against_guess(reader, object->guessed_count);
    for (size_t i = 0; i < count && i < object->count; i++) {
        const portrayed_field *field = &fields[object->first + i];
        uint32_t value = read_against_guess(reader, field->guess);
        if (value != field->value) {
            return note_difference(difference, object, field->name, value, field->value);
        }
    }
    return count == object->count ||
           note_difference(difference, object, "number of fields", count, object->count);
}

bool tk_state_dump_matches(const tk_state_dump *portrait, const tk_state_dump *earlier,
                           tk_reader written, tk_difference *difference) {
    const portrayed_object *objects = TK_ITEMS(const portrayed_object, portrait->objects);
    size_t count = TK_ITEM_COUNT(portrayed_object, portrait->objects);
    miss_reader reader = {written, 0, false};
    uint32_t written_count = tk_fetch_number(&reader.in);
    for (size_t i = 0; i < count; i++) {
        uint32_t key = read_against_guess(&reader, objects[i].guessed_key);
        if (i >= written_count ||
            (key != objects[i].key && find_portrayed(portrait, i, SIZE_MAX, key))) {
            return note_difference(difference, &objects[i], "exists", 0, 1);
        }
        if (key != objects[i].key) {
            return note_missing(difference, key, portrait, earlier);
        }
        if (!fields_match(portrait, &objects[i], &reader, difference)) {
            return false;
        }
    }
    /* Only extras come after the game's own object, and they are taken with no earlier portrait. */
    return written_count == count ||
           note_missing(difference, read_against_guess(&reader, objects[count - 1].key + 1),
                        portrait, earlier);
}

tk_status tk_report_difference(const tk_world *world, const tk_difference *difference,
                               const char *who, const char *advice) {
    char object[TK_MESSAGE_SIZE] = "";
    char change[TK_MESSAGE_SIZE];
    if (tk_same_text(difference->kind, "world") || tk_same_text(difference->kind, "game")) {
        tk_format(object, sizeof object, "the %s: ", difference->kind);
    } else if (difference->kind[0]) {
        tk_format(object, sizeof object,
                  difference->name[0] ? "%s %u (%s): " : "%s %u: ", difference->kind,
                  (unsigned)difference->slot, difference->name);
    }
    if (tk_same_text(difference->field, "exists")) {
        tk_format(change, sizeof change, "it %s",
                  difference->actual ? "was not there the first time" : "is missing");
    } else {
        tk_format(change, sizeof change, "%s is %d, and was %d", difference->field,
                  (int)difference->actual, (int)difference->expected);
    }
    return tk_refuse(world, TK_E_DESYNC, who, (unsigned)difference->frame, object, change, advice);
}
