/* The archive: serializes numbers, text and the names of functions, and records the first failure.
 */
#include "archive.h"

#include "core/state/heap.h"

/* How many loaded names are searched for one to reuse. A game has few different names, and the
 * limit keeps a load's time linear for any file. */
#define NAMES_SEARCHED 256

void tk_archive_refuse(tk_archive *archive, tk_status status, const char *format, ...) {
    if (tk_archive_ok(archive)) {
        va_list arguments;
        va_start(arguments, format);
        tk_format_list(archive->fault, sizeof archive->fault, format, &arguments);
        va_end(arguments);
        archive->status = status;
    }
}

static void format_context(const tk_archive *archive, char *text, size_t capacity) {
    if (!archive->kind) {
        tk_format(text, capacity, "the world");
    } else {
        tk_format(text, capacity, archive->name ? "%s %u (%s)" : "%s %u", archive->kind,
                  (unsigned)archive->slot, archive->name);
    }
}

void tk_cannot_save(tk_archive *archive, const char *why, const char *detail) {
    char object[TK_MESSAGE_SIZE / 2];
    if (tk_archive_ok(archive)) {
        format_context(archive, object, sizeof object);
        tk_archive_refuse(archive, archive->loading ? TK_ERR_FORMAT : TK_ERR_STATE, "%s %s%s",
                          object, why, detail);
    }
}

void tk_archive_check_failed(tk_archive *archive, const char *what) {
    char object[TK_MESSAGE_SIZE / 2];
    if (archive->loading && tk_archive_ok(archive)) {
        format_context(archive, object, sizeof object);
        tk_archive_refuse(archive, TK_ERR_FORMAT, "the save is damaged: %s has a bad %s", object,
                          what);
    }
    tk_cannot_save(archive, "has a bad ", what);
}

void tk_archive_check_status(tk_archive *archive, tk_status status) {
    if (status == TK_ERR_ARGUMENT) {
        archive->status = TK_OK;
        tk_archive_check_failed(archive, "value");
    }
}

bool tk_archive_check_room(tk_archive *archive, size_t needed, size_t capacity, const char *field) {
    if (needed > capacity) {
        tk_archive_refuse(archive, TK_ERR_CAPACITY, "the save needs room for %zu more; raise %s",
                          needed - capacity, field);
    }
    return tk_archive_ok(archive);
}

uint32_t tk_serialize(tk_archive *archive, uint32_t value) {
    if (!archive->loading) {
        tk_emit_number(&archive->out, value);
        return value;
    }
    value = tk_fetch_number(&archive->in);
    return tk_archive_check(archive, !archive->in.failed, "number") ? value : 0;
}

uint32_t tk_serialize_up_to(tk_archive *archive, uint32_t value, uint32_t most, const char *what) {
    value = tk_serialize(archive, value);
    return tk_archive_check(archive, value <= most, what) || !archive->loading ? value : 0;
}

uint32_t tk_serialize_count(tk_archive *archive, size_t count) {
    size_t most = archive->loading ? archive->in.left : TK_LARGEST_FILE;
    return tk_serialize_up_to(archive, (uint32_t)count, (uint32_t)most, "count");
}

const char *tk_serialize_text(tk_archive *archive, const char *text) {
    if (!archive->loading) {
        tk_emit_text(&archive->out, text);
        return text;
    }
    text = tk_fetch_text(&archive->in);
    return tk_archive_check(archive, !archive->in.failed, "text") ? text : "";
}

void *tk_archive_alloc(tk_archive *archive, size_t size) {
    TK_ASSERT(archive->loading);
    return tk_archive_ok(archive) ? tk_heap_require(archive->world, size, "the save") : NULL;
}

typedef struct loaded_name {
    struct loaded_name *earlier;
    char text[];
} loaded_name;

const char *tk_serialize_name(tk_archive *archive, const char *name) {
    if (!tk_serialize_flag(archive, name != NULL)) {
        return NULL;
    }
    name = tk_serialize_text(archive, name);
    if (!archive->loading) {
        return name;
    }
    loaded_name *kept = archive->names;
    for (int searched = 0; kept && searched < NAMES_SEARCHED; kept = kept->earlier, searched++) {
        if (tk_same_text(kept->text, name)) {
            return kept->text;
        }
    }
    kept = tk_archive_alloc(archive, sizeof *kept + tk_size_of_text(name));
    if (!kept) {
        return NULL;
    }
    tk_copy(kept->text, name, tk_size_of_text(name));
    kept->earlier = archive->names;
    archive->names = kept;
#ifdef TK_CHECKED
    archive->world->live.heap.name_blocks++;
#endif
    return kept->text;
}

/* The library's own functions. The $ keeps their names apart from any C identifier. */
static const tk_save_name library_names[] = {{.name = "$routine", .handler = tk_run_routine},
                                             {.name = "$dropped", .task = tk_dropped_task}};
#define LIBRARY_NAME_COUNT (sizeof library_names / sizeof *library_names)

/* The library's names, then the def's. Null past the end. */
static const tk_save_name *save_name_at(const tk_archive *archive, size_t index) {
    if (index < LIBRARY_NAME_COUNT) {
        return &library_names[index];
    }
    index -= LIBRARY_NAME_COUNT;
    return index < archive->def->name_count ? &archive->def->names[index] : NULL;
}

static tk_any_function *function_named(const tk_save_name *name, tk_name_kind kind) {
    return kind == TK_NAMES_HANDLER   ? (tk_any_function *)name->handler
           : kind == TK_NAMES_CONTACT ? (tk_any_function *)name->contact_handler
                                      : (tk_any_function *)name->task;
}

const tk_save_name *tk_find_function(const tk_archive *archive, tk_name_kind kind,
                                     tk_any_function *function) {
    const tk_save_name *name = save_name_at(archive, 0);
    for (size_t i = 1; name && function_named(name, kind) != function; i++) {
        name = save_name_at(archive, i);
    }
    return name;
}

static void refuse_missing_name(tk_archive *archive, const char *text) {
    tk_archive_refuse(archive, TK_ERR_FORMAT,
                      "the save needs %s, which is not among the def's names", text);
}

const tk_save_name *tk_serialize_function(tk_archive *archive, tk_name_kind kind,
                                          tk_any_function *function) {
    static const char *const remedies[] = {"a handler with no TK_SAVE_HANDLER",
                                           "a contact handler with no TK_SAVE_CONTACT_HANDLER",
                                           "a C function with no TK_SAVE_TASK"};
    if (!archive->loading) {
        const tk_save_name *name = function ? tk_find_function(archive, kind, function) : NULL;
        if (function && !name) {
            tk_cannot_save(archive, "has ", remedies[kind]);
        }
        (void)tk_serialize_text(archive, name ? name->name : "");
        return name;
    }
    const char *text = tk_serialize_text(archive, NULL);
    const tk_save_name *name = NULL;
    for (size_t i = 0; *text && (name = save_name_at(archive, i)) != NULL; i++) {
        if (function_named(name, kind) && tk_same_text(name->name, text)) {
            return name;
        }
    }
    if (*text) {
        refuse_missing_name(archive, text);
    }
    return NULL;
}

tk_handler *tk_serialize_handler(tk_archive *archive, tk_handler *handler) {
    const tk_save_name *name =
        tk_serialize_function(archive, TK_NAMES_HANDLER, (tk_any_function *)handler);
    return name ? name->handler : handler;
}

intptr_t tk_serialize_data(tk_archive *archive, intptr_t data) {
    const tk_save_name *names = archive->def->names;
    const char *text = "";
    for (size_t i = 0; data && i < archive->def->name_count && !*text; i++) {
        text = (intptr_t)names[i].pointer == data ? names[i].name : "";
    }
    text = tk_serialize_text(archive, text);
    if (!*text) {
        int32_t number = (int32_t)data;
        if (number != data) {
            tk_cannot_save(archive, "has data that is ",
                           "neither a 32-bit number nor a TK_SAVE_OBJECT");
        }
        tk_archive_i32(archive, &number);
        return archive->loading ? number : data;
    }
    for (size_t i = 0; archive->loading && i < archive->def->name_count; i++) {
        if (names[i].pointer && tk_same_text(names[i].name, text)) {
            return (intptr_t)names[i].pointer;
        }
    }
    if (archive->loading) {
        refuse_missing_name(archive, text);
    }
    return data;
}

void tk_serialize_carry(tk_archive *archive, tk_carry *carry) {
    if (archive->format_version >= 2) {
        tk_archive_u32(archive, &carry->part);
        if (carry->part) {
            tk_archive_u32(archive, &carry->den);
            (void)tk_archive_check(archive, carry->part < carry->den, "carry");
        }
    }
}

void tk_serialize_period(tk_archive *archive, tk_period *period, uint32_t *remainder) {
    period->den = tk_serialize(archive, period->den);
    if (period->den) {
        period->whole = tk_serialize_up_to(archive, period->whole, TK_MAX_JIFFIES, "period");
        period->part = tk_serialize_up_to(archive, period->part, period->den - 1, "period");
        *remainder = tk_serialize_up_to(archive, *remainder, period->den - 1, "period");
        (void)tk_archive_check(archive, period->whole || period->part, "period");
    }
}

void tk_archive_bool(tk_archive *archive, bool *value) {
    *value = tk_serialize_flag(archive, !archive->loading && *value);
}

void tk_archive_u8(tk_archive *archive, uint8_t *value) {
    *value = (uint8_t)tk_serialize_up_to(archive, *value, UINT8_MAX, "number");
}

void tk_archive_u16(tk_archive *archive, uint16_t *value) {
    *value = (uint16_t)tk_serialize_up_to(archive, *value, UINT16_MAX, "number");
}

void tk_archive_u32(tk_archive *archive, uint32_t *value) {
    *value = tk_serialize(archive, *value);
}

void tk_archive_u64(tk_archive *archive, uint64_t *value) {
    uint32_t low = tk_serialize(archive, (uint32_t)*value);
    *value = (uint64_t)tk_serialize(archive, (uint32_t)(*value >> 32)) << 32 | low;
}

void tk_archive_i8(tk_archive *archive, int8_t *value) {
    *value = (int8_t)tk_unfold_sign(
        tk_serialize_up_to(archive, tk_fold_sign((uint32_t)*value), UINT8_MAX, "number"));
}

void tk_archive_i16(tk_archive *archive, int16_t *value) {
    *value = (int16_t)tk_unfold_sign(
        tk_serialize_up_to(archive, tk_fold_sign((uint32_t)*value), UINT16_MAX, "number"));
}

void tk_archive_i32(tk_archive *archive, int32_t *value) {
    *value = (int32_t)tk_unfold_sign(tk_serialize(archive, tk_fold_sign((uint32_t)*value)));
}

void tk_archive_i64(tk_archive *archive, int64_t *value) {
    uint64_t folded = (uint64_t)*value << 1 ^ (*value < 0 ? UINT64_MAX : 0);
    tk_archive_u64(archive, &folded);
    *value = (int64_t)(folded >> 1 ^ (folded & 1 ? UINT64_MAX : 0));
}

void tk_archive_bytes(tk_archive *archive, void *bytes, size_t size) {
    if (!archive->loading) {
        tk_emit_bytes(&archive->out, bytes, size);
        return;
    }
    const uint8_t *found = tk_fetch_bytes(&archive->in, size);
    if (tk_archive_check(archive, found != NULL, "size") && size) {
        tk_copy(bytes, found, size);
    } else if (size) {
        tk_fill(bytes, 0, size);
    }
}

void *tk_archive_block(tk_archive *archive, void *block, size_t size) {
    if (!tk_serialize_flag(archive, block != NULL)) {
        return NULL;
    }
    archive->blocks++;
    return archive->loading ? tk_alloc(archive->world, size) : block;
}

tk_world *tk_archive_world(const tk_archive *archive) {
    return archive->world;
}

bool tk_archive_loading(const tk_archive *archive) {
    return archive->loading;
}

uint32_t tk_archive_version(const tk_archive *archive) {
    return archive->version;
}

void tk_archive_fail(tk_archive *archive, const char *cause) {
    tk_archive_refuse(archive, archive->loading ? TK_ERR_FORMAT : TK_ERR_STATE, "%s",
                      cause ? cause : "the game refused");
}
