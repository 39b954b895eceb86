/* Copies the state visitor's stream into a dump, and guesses each value from the dump before. */
#include "state_dump.h"

#include "core/debug/state_visitor.h"

/* How many objects past the last match are searched for the next. The replay format depends on it.
 */
#define DUMP_LOOKAHEAD 64

typedef struct dump_builder {
    tk_state_visitor visitor;
    tk_state_dump *dump;
    const tk_state_dump *earlier;  /* never null, but may be empty */
    size_t cursor;                 /* the index of the earlier object after the last match */
    const tk_dumped_object *match; /* the current object in the earlier dump, or null */
    tk_dumped_object *object;      /* the current object; null once memory has run out */
    bool failed;
} dump_builder;

uint32_t tk_dumped_object_key(const char *kind, uint32_t slot) {
    uint32_t code = 0;
    for (; *kind; kind++) {
        code = code * 31 + (unsigned char)*kind;
    }
    return code << 24 ^ slot;
}

const tk_dumped_object *tk_state_dump_find(const tk_state_dump *dump, size_t from, size_t most,
                                           uint32_t key) {
    const tk_dumped_object *objects = TK_ITEMS(const tk_dumped_object, dump->objects);
    for (size_t i = from; i < TK_ITEM_COUNT(tk_dumped_object, dump->objects) && i - from < most;
         i++) {
        if (objects[i].key == key) {
            return &objects[i];
        }
    }
    return NULL;
}

static void dump_object(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name) {
    dump_builder *builder = (dump_builder *)out;
    tk_state_dump *dump = builder->dump;
    const tk_state_dump *earlier = builder->earlier;
    const tk_dumped_object *before = TK_ITEMS(const tk_dumped_object, earlier->objects);
    tk_dumped_object object = {.kind = kind,
                               .name = name,
                               .slot = slot,
                               .key = tk_dumped_object_key(kind, slot),
                               .first = TK_ITEM_COUNT(tk_dumped_field, dump->fields)};
    if (builder->cursor < TK_ITEM_COUNT(tk_dumped_object, earlier->objects)) {
        object.guessed_key = before[builder->cursor].key;
    } else if (builder->object) {
        object.guessed_key = builder->object->key + 1;
    }
    builder->match = tk_state_dump_find(earlier, builder->cursor, DUMP_LOOKAHEAD, object.key);
    if (builder->match) {
        builder->cursor = (size_t)(builder->match - before) + 1;
        object.guessed_count = builder->match->count;
    }
    builder->failed = builder->failed || !tk_buffer_append(&dump->objects, &object, sizeof object);
    builder->object = builder->failed ? NULL
                                      : TK_ITEMS(tk_dumped_object, dump->objects) +
                                            TK_ITEM_COUNT(tk_dumped_object, dump->objects) - 1;
}

static void dump_field(tk_state_visitor *out, const char *name, uint32_t value) {
    dump_builder *builder = (dump_builder *)out;
    tk_state_dump *dump = builder->dump;
    tk_dumped_field field = {name, value, 0, 0};
    if (!builder->object || !tk_buffer_reserve(&dump->fields, sizeof field)) {
        builder->failed = true;
        return;
    }
    uint32_t place = builder->object->count++;
    if (builder->match && place < builder->match->count) {
        const tk_dumped_field *before = TK_ITEMS(const tk_dumped_field, builder->earlier->fields) +
                                        builder->match->first + place;
        field.change = value - before->value;
        field.guess = before->value + before->change;
    }
    TK_ITEMS(tk_dumped_field, dump->fields)
    [TK_ITEM_COUNT(tk_dumped_field, dump->fields)] = field;
    dump->fields.size += sizeof field;
}

/* Each word of tk_state is an object, so that a message gives its offset. */
static void dump_extras(const tk_world *world, tk_state_visitor *out) {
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

bool tk_state_dump_take(tk_state_dump *dump, const tk_world *world, const tk_state_dump *earlier,
                        bool extras) {
    const tk_state_dump nothing = {0};
    dump_builder builder = {.visitor = {.object = dump_object, .field = dump_field},
                            .dump = dump,
                            .earlier = earlier ? earlier : &nothing};
    dump->objects.size = dump->fields.size = 0;
    tk_visit_world(world, &builder.visitor);
    if (extras) {
        dump_extras(world, &builder.visitor);
    }
    return !builder.failed;
}

void tk_state_dump_free(tk_state_dump *dump) {
    tk_buffer_free(&dump->objects);
    tk_buffer_free(&dump->fields);
}
