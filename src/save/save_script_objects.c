/* Saves and loads the strings, arrays and records of scripts. An object with several references is
 * written once, and later references give its number. */
#include "archive.h"
#include "core/state/heap.h"
#include "patch/patch_apply.h"

typedef enum saved_ref { REF_NONE, REF_LITERAL, REF_OBJECT, REF_SHARED, REF_REPEATED } saved_ref;

/* During a save, the `type` of a shared object that has been written holds this bit and the
 * object's number. */
#define WRITTEN_MARK 0x80000000U

/* Set beside the ref in a load's table of shared objects, once the object is inside another. */
#define CONTAINED_MARK 1U

/* An array or a record as `count` words, of which the first `refs` are references. */
typedef struct saved_row {
    uint32_t *words;
    uint32_t count, refs;
} saved_row;

static saved_row row_to_save(const tk_script *script, tk_object *object, const uint8_t *type) {
    uint8_t shape = type[TK_TYPE_SHAPE];
    if (shape == TK_SHAPE_RECORD) {
        return (saved_row){tk_slots_of(object), object->length,
                           tk_record_refs(&script->bytecode, type)};
    }
    return (saved_row){tk_items_of(script->world, object),
                       object->length << (shape == TK_SHAPE_PAIRS),
                       shape == TK_SHAPE_REFS ? object->length : 0};
}

static uint32_t type_in_row(const tk_script *script, const uint8_t *type, uint32_t place) {
    return tk_read16(type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD
                         ? tk_record_field(&script->bytecode, type, place) + TK_FIELD_TYPE
                         : type + TK_TYPE_ELEMENT);
}

void tk_serialize_words(tk_archive *archive, uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        words[i] = tk_unfold_sign(tk_serialize(archive, tk_fold_sign(words[i])));
    }
}

static tk_object *serialize_string(tk_archive *archive, tk_object *string) {
    uint32_t length = tk_serialize_count(archive, string ? string->length : 0);
    if (!string && tk_archive_check(archive, length > 0, "string") &&
        (string = tk_string_allocate(archive->world, length)) == NULL) {
        tk_refuse(archive->world, TK_E_HEAP_FULL, "the save", (size_t)length);
    }
    if (string) {
        tk_archive_bytes(archive, tk_string_bytes(archive->world, string), length);
    }
    return string;
}

static tk_object *make_row(tk_archive *archive, const tk_script *script, uint32_t type_index,
                           uint32_t length) {
    const uint8_t *type = tk_type_at(&script->bytecode, type_index);
    bool is_record = type[TK_TYPE_SHAPE] == TK_SHAPE_RECORD;
    size_t each = sizeof(uint32_t) << (type[TK_TYPE_SHAPE] == TK_SHAPE_PAIRS);
    size_t size = length < TK_MAX_REF / 16 ? length * each : TK_MAX_REF / 2;
    uint32_t slots = is_record
                         ? tk_record_refs(&script->bytecode, type) + tk_read16(type + TK_TYPE_WORDS)
                         : length;
    if (!tk_archive_check(archive, length == slots && (size == length * each || TK_SMALL),
                          "length")) {
        return NULL;
    }
    tk_object *object =
        tk_archive_alloc(archive, is_record ? sizeof(tk_object) + size : sizeof(tk_array));
    void *items = !is_record && length ? tk_archive_alloc(archive, size) : NULL;
    if (!object || !tk_archive_ok(archive)) {
        return NULL;
    }
    *object = (tk_object){1, length, type_index};
    if (items) {
        ((tk_array *)object)->items = tk_ref_of(archive->world, items);
    }
    return object;
}

/* The recursion is no deeper than the script's types nest. */
static tk_object *serialize_row(tk_archive *archive, const tk_script *script, tk_object *object,
                                uint32_t type_index) {
    const uint8_t *type = tk_type_at(&script->bytecode, type_index);
    uint32_t length = tk_serialize_count(archive, object ? object->length : 0);
    object = object ? object : make_row(archive, script, type_index, length);
    if (!object) {
        return NULL;
    }
    saved_row row = row_to_save(script, object, type);
    for (uint32_t i = 0; i < row.refs && tk_archive_ok(archive); i++) {
        uint32_t inner = type_in_row(script, type, i);
        tk_serialize_script_ref(archive, script, &row.words[i], inner, inner != 0);
    }
    tk_serialize_words(archive, row.words + row.refs, row.count - row.refs);
    return object;
}

static void share_object(tk_archive *archive, tk_object *object, bool contained) {
    tk_world *world = archive->world;
    uint32_t count = archive->shared_count;
    TK_ASSERT(!(object->type & WRITTEN_MARK));
    if (!archive->loading) {
        object->type = WRITTEN_MARK | archive->shared_count++;
        return;
    }
    if ((count & (count - 1)) == 0) {
        uint32_t *grown =
            tk_archive_alloc(archive, (count ? 2 * (size_t)count : 1) * sizeof *grown);
        if (!grown) {
            return;
        }
        if (count) {
            tk_copy(grown, archive->shared, count * sizeof *grown);
            tk_heap_give(world, archive->shared);
        }
        archive->shared = grown;
    }
    archive->shared[archive->shared_count++] =
        tk_ref_of(world, object) | (contained ? CONTAINED_MARK : 0);
}

static uint32_t serialize_repeated_ref(tk_archive *archive, const tk_script *script, uint32_t ref,
                                       uint32_t type, bool contained) {
    tk_world *world = archive->world;
    uint32_t number =
        tk_serialize(archive, ref ? tk_object_at(world, ref)->type & ~WRITTEN_MARK : 0);
    if (!archive->loading ||
        !tk_archive_check(archive, number < archive->shared_count, "reference")) {
        return ref;
    }
    uint32_t *entry = &archive->shared[number];
    tk_object *object = tk_object_at(world, *entry & ~CONTAINED_MARK);
    uint32_t wanted = type ? type | (uint32_t)script->index << 16 : 0;
    if (!tk_archive_check(archive,
                          object->type == wanted && !(contained && (*entry & CONTAINED_MARK)),
                          "reference")) {
        return 0;
    }
    *entry |= contained ? CONTAINED_MARK : 0;
    return tk_retain(world, tk_ref_of(world, object));
}

/* The text is written once, and then given by its place in the file, for as long as a small cache
 * remembers that. */
static void write_literal_text(tk_archive *archive, const tk_script *script, uint32_t ref) {
    tk_text text = tk_text_of(script, ref);
    tk_written_text *cached = &archive->texts[tk_hash_mix(0, ref) % TK_WRITTEN_TEXTS];
    bool written = cached->bytes == text.bytes;
    (void)tk_serialize(archive, written ? cached->position : 0);
    if (!written) {
        *cached = (tk_written_text){text.bytes, (uint32_t)archive->out.size};
        (void)tk_serialize(archive, text.length);
        tk_emit_bytes(&archive->out, text.bytes, text.length);
    }
}

static tk_text read_literal_text(tk_archive *archive) {
    uint32_t position = tk_serialize(archive, 0);
    tk_reader earlier = archive->sections;
    (void)tk_fetch_bytes(&earlier, position - TK_FILE_HEADER_SIZE);
    tk_reader *in = position ? &earlier : &archive->in;
    uint32_t length = tk_fetch_number(in);
    const uint8_t *bytes = tk_fetch_bytes(in, length);
    bool sound = tk_archive_check(archive, !in->failed && length <= TK_MAX_LIST, "string");
    return sound ? (tk_text){(const char *)bytes, length} : (tk_text){"", 0};
}

/* A string that lies in the bytecode. Beside an outline it has its text too, for a patch. */
static uint32_t serialize_literal(tk_archive *archive, const tk_script *script, uint32_t ref) {
    const tk_saved_script *saved = tk_saved_script_of(archive, script);
    uint32_t offset = tk_serialize(archive, ref >> 1);
    if (saved->has_outline && !archive->loading) {
        write_literal_text(archive, script, ref);
    } else if (saved->has_outline) {
        tk_text text = read_literal_text(archive);
        if (saved->patch) {
            ref = tk_archive_ok(archive) ? tk_convert_literal(saved->patch, offset, text) : 0;
            return tk_archive_follow_job(archive) ? ref : 0;
        }
    }
    bool fits = tk_byte_list_fits(&script->bytecode, TK_SECTION_DATA, offset);
    return tk_archive_check(archive, fits, "string") ? offset << 1 | 1 : 0;
}

/* An array or record that is `contained` in another is never none, and has only one container. */
void tk_serialize_script_ref(tk_archive *archive, const tk_script *script, uint32_t *ref,
                             uint32_t type, bool contained) {
    tk_object *object = tk_is_counted(*ref) ? tk_object_at(archive->world, *ref) : NULL;
    uint32_t form = !object                       ? *ref ? REF_LITERAL : REF_NONE
                    : object->type & WRITTEN_MARK ? REF_REPEATED
                    : object->ref_count > 1       ? REF_SHARED
                                                  : REF_OBJECT;
    form = tk_serialize_up_to(archive, form, REF_REPEATED, "reference");
    if (form == REF_NONE) {
        (void)tk_archive_check(archive, !contained, "reference");
    } else if (form == REF_LITERAL) {
        *ref = tk_archive_check(archive, !type, "string") ? serialize_literal(archive, script, *ref)
                                                          : 0;
    } else if (form == REF_REPEATED) {
        *ref = serialize_repeated_ref(archive, script, *ref, type, contained);
    } else {
        object =
            type ? serialize_row(archive, script, object, type) : serialize_string(archive, object);
        if (!object) {
            return;
        }
        *ref = tk_ref_of(archive->world, object);
        if (form == REF_SHARED) {
            /* Each script numbers its own types, so a load notes the script too. */
            object->type |= type ? (uint32_t)script->index << 16 : 0;
            share_object(archive, object, contained);
        }
    }
}

/* A shared object with no mark has been unmarked already, or was never written. */
void tk_unmark_script_ref(const tk_script *script, uint32_t ref, uint32_t type_index) {
    tk_object *object = tk_is_counted(ref) ? tk_object_at(script->world, ref) : NULL;
    if (!object || (object->ref_count > 1 && !(object->type & WRITTEN_MARK))) {
        return;
    }
    object->type = type_index;
    const uint8_t *type = tk_type_at(&script->bytecode, type_index);
    saved_row row = type_index ? row_to_save(script, object, type) : (saved_row){0};
    for (uint32_t i = 0; i < row.refs; i++) {
        tk_unmark_script_ref(script, row.words[i], type_in_row(script, type, i));
    }
}

void tk_free_shared_object_table(tk_archive *archive) {
    for (uint32_t i = 0; i < archive->shared_count; i++) {
        tk_object_at(archive->world, archive->shared[i] & ~CONTAINED_MARK)->type &= 0xFFFF;
    }
    tk_heap_give(archive->world, archive->shared);
}
