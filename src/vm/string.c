/* Creates, concatenates, slices, compares and frees strings. */
#include "core/state/heap.h"
#include "string_layout.h"
#include "work.h"

#define MAX_STRING_LENGTH ((size_t)(TK_MAX_REF / 4))

/* Values of a buffer's closed_from. */
#define CLOSED_TO_ALL 0U
#define OPEN_TO_ALL UINT32_MAX

static tk_string_buffer *buffer_of_string(const tk_world *world, const tk_object *string) {
    TK_ASSERT(tk_is_long_text(string->length));
    return tk_at(world, (tk_ref)((const tk_long_string *)string)->buffer);
}

static char *bytes_of_string(const tk_world *world, tk_object *string) {
    return tk_is_long_text(string->length)
               ? (char *)(buffer_of_string(world, string) + 1) + ((tk_long_string *)string)->start
               : (char *)(string + 1);
}

static inline tk_text text_of_ref(const tk_script *script, uint32_t ref) {
    if (ref & 1) {
        tk_byte_list list = tk_byte_list_in(&script->bytecode, TK_SECTION_DATA, ref >> 1);
        return (tk_text){(const char *)list.bytes, list.size};
    }
    tk_object *string = tk_object_at(script->world, ref);
    return ref ? (tk_text){bytes_of_string(script->world, string), string->length}
               : (tk_text){"", 0};
}

tk_text tk_text_of(const tk_script *script, uint32_t ref) {
    return text_of_ref(script, ref);
}

/* All of the room counts as copied, so that an append within it need count nothing. */
static tk_string_buffer *allocate_buffer(tk_world *world, size_t length, size_t room) {
    tk_string_buffer *buffer =
        room <= MAX_STRING_LENGTH ? tk_heap_take(world, sizeof *buffer + room + 1) : NULL;
    if (buffer) {
        *buffer = (tk_string_buffer){1, 0, (uint32_t)length, (uint32_t)room, OPEN_TO_ALL};
        ((char *)(buffer + 1))[length] = '\0';
        tk_add_layout_work(world, (uint32_t)room / TK_BYTES_COPIED_PER_WORK);
    }
    return buffer;
}

static void release_buffer(tk_world *world, tk_string_buffer *buffer) {
    TK_ASSERT(buffer->ref_count > 0);
    if (--buffer->ref_count == 0) {
        tk_heap_give(world, buffer);
    }
}

void tk_string_free(tk_world *world, tk_object *string) {
    if (tk_is_long_text(string->length)) {
        release_buffer(world, buffer_of_string(world, string));
    }
    tk_heap_give(world, string);
}

static TK_NOT_INLINE tk_object *allocate_long_string(tk_world *world, size_t length, size_t room) {
    tk_string_buffer *buffer = allocate_buffer(world, length, room);
    tk_long_string *string = buffer ? tk_heap_take(world, sizeof *string) : NULL;
    if (string) {
        *string = (tk_long_string){{1, (uint32_t)length, 0}, .buffer = tk_ref_of(world, buffer)};
    } else if (buffer) {
        release_buffer(world, buffer);
    }
    return (tk_object *)string;
}

/* The caller writes the bytes. The string can grow in place to `room` bytes. */
static inline tk_object *allocate_string(tk_world *world, size_t length, size_t room) {
    if (tk_is_long_text(length)) {
        return allocate_long_string(world, length, room);
    }
    tk_object *string =
        room <= MAX_STRING_LENGTH ? tk_heap_take(world, sizeof *string + room + 1) : NULL;
    if (string) {
        *string = (tk_object){1, (uint32_t)length, 0};
        ((char *)(string + 1))[length] = '\0';
    }
    return string;
}

tk_object *tk_string_allocate(tk_world *world, size_t length) {
    TK_ASSERT(length > 0);
    return allocate_string(world, length, length);
}

char *tk_string_bytes(const tk_world *world, tk_object *string) {
    return bytes_of_string(world, string);
}

bool tk_string_new(tk_world *world, const char *bytes, size_t length, uint32_t *owned) {
    tk_object *string = length ? allocate_string(world, length, length) : NULL;
    if (string) {
        tk_copy(bytes_of_string(world, string), bytes, length);
    }
    *owned = string ? tk_ref_of(world, string) : 0;
    return string || !length;
}

/* Another long string with the same span and index, or null. */
static tk_long_string *share_buffer(tk_world *world, const tk_long_string *original) {
    tk_long_string *string = tk_heap_take(world, sizeof *string);
    if (string) {
        *string = *original;
        string->object.ref_count = 1;
        buffer_of_string(world, &string->object)->ref_count++;
    }
    return string;
}

static bool ends_its_buffer(const tk_world *world, const tk_object *string) {
    return ((const tk_long_string *)string)->start + string->length ==
           buffer_of_string(world, string)->used;
}

static bool begins_its_buffer(const tk_world *world, const tk_object *string) {
    return ((const tk_long_string *)string)->start == buffer_of_string(world, string)->first;
}

/* A long string with room at both ends, or with none if the heap lacks that. */
static tk_object *allocate_padded(tk_world *world, size_t before, size_t length, size_t after) {
    tk_object *string = allocate_long_string(world, before + length, before + length + after);
    if (!string) {
        return before + after ? allocate_long_string(world, length, length) : NULL;
    }
    string->length = (uint32_t)length;
    buffer_of_string(world, string)->first = ((tk_long_string *)string)->start = (uint32_t)before;
    return string;
}

static inline void append_bytes(char *end, tk_text text) {
    end[text.length] = '\0';
    if (text.length == 1) {
        *end = *text.bytes;
    } else {
        tk_copy(end, text.bytes, text.length);
    }
}

/* With `will_grow` the string gets room for half as much again, if the heap has that. */
static inline tk_object *join_texts(tk_world *world, tk_text first, tk_text second,
                                    bool will_grow) {
    size_t length = (size_t)first.length + second.length;
    tk_object *string = will_grow ? allocate_string(world, length, length + length / 2) : NULL;
    string = string ? string : allocate_string(world, length, length);
    if (string) {
        char *bytes = bytes_of_string(world, string);
        tk_copy(bytes, first.bytes, first.length);
        tk_copy(bytes + first.length, second.bytes, second.length);
    }
    return string;
}

/* The mirror of copy_and_prepend. */
static TK_NOT_INLINE tk_long_string *copy_and_append(tk_world *world, tk_object *old,
                                                     tk_text added) {
    size_t length = (size_t)old->length + added.length;
    size_t before = begins_its_buffer(world, old) ? buffer_of_string(world, old)->first : 0;
    size_t after = ends_its_buffer(world, old) ? length / 2 : 0;
    tk_object *string = allocate_padded(world, before < length ? before : length, length, after);
    if (string) {
        tk_copy(bytes_of_string(world, string), bytes_of_string(world, old), old->length);
        tk_copy(bytes_of_string(world, string) + old->length, added.bytes, added.length);
        ((tk_long_string *)string)->index = ((tk_long_string *)old)->index;
    }
    return (tk_long_string *)string;
}

/* Writes after `old` in its buffer, if nothing is there and there is room. Otherwise it copies. */
static TK_NOT_INLINE bool append_to_long_string(const tk_script *script, uint32_t *slot,
                                                uint32_t left, tk_text added) {
    tk_world *world = script->world;
    tk_object *old = tk_object_at(world, left);
    tk_string_buffer *buffer = buffer_of_string(world, old);
    tk_long_string *string = (tk_long_string *)old;
    uint32_t used = buffer->used;
    if (!ends_its_buffer(world, old) || added.length > buffer->room - used ||
        (buffer->closed_from != OPEN_TO_ALL &&
         tk_scripts_of(world)->nesting >= buffer->closed_from)) {
        string = copy_and_append(world, old, added);
    } else if ((*slot == left && old->ref_count == 1) ||
               (string = share_buffer(world, string)) != NULL) {
        buffer->used += added.length;
        buffer->closed_from = OPEN_TO_ALL;
        string->object.length += added.length;
        append_bytes((char *)(buffer + 1) + used, added);
    }
    if (string && string->index.characters) {
        string->index.characters += tk_count_characters(added);
        tk_add_layout_work(world, added.length / TK_BYTES_READ_PER_WORK);
    }
    if (string && &string->object != old) {
        tk_store_ref(script, slot, tk_ref_of(world, string));
    }
    return string != NULL;
}

/* A copy with room before it for half as much again, if the heap has that. It keeps any room that
 * the old one had after it, for a string that grows at both ends. */
static tk_long_string *copy_and_prepend(tk_world *world, tk_text added, tk_object *old) {
    const tk_string_buffer *from = buffer_of_string(world, old);
    size_t length = (size_t)added.length + old->length;
    size_t before = begins_its_buffer(world, old) ? length / 2 : 0;
    size_t after = ends_its_buffer(world, old) ? from->room - from->used : 0;
    tk_object *string = allocate_padded(world, before, length, after < length ? after : length);
    if (string) {
        tk_copy(bytes_of_string(world, string), added.bytes, added.length);
        tk_copy(bytes_of_string(world, string) + added.length, bytes_of_string(world, old),
                old->length);
    }
    return (tk_long_string *)string;
}

/* Writes before `right` in its buffer, if nothing is there and there is room. Otherwise it copies.
 */
static TK_NOT_INLINE bool prepend_to_long_string(const tk_script *script, uint32_t *slot,
                                                 uint32_t left, uint32_t right) {
    tk_world *world = script->world;
    tk_text added = text_of_ref(script, left);
    tk_long_string *old = (tk_long_string *)tk_object_at(world, right);
    tk_long_string *string = NULL;
    if (!begins_its_buffer(world, &old->object) || added.length > old->start) {
        string = copy_and_prepend(world, added, &old->object);
    } else if ((string = share_buffer(world, old)) != NULL) {
        buffer_of_string(world, &old->object)->first = string->start -= added.length;
        string->object.length += added.length;
        tk_copy(bytes_of_string(world, &string->object), added.bytes, added.length);
    }
    if (string) {
        string->index = (tk_text_index){0};
        if (old->index.characters) {
            string->index.characters = old->index.characters + tk_count_characters(added);
            tk_add_layout_work(world, added.length / TK_BYTES_READ_PER_WORK);
        }
        tk_store_ref(script, slot, tk_ref_of(world, string));
    }
    return string != NULL;
}

static TK_NOT_INLINE bool join_into_slot(const tk_script *script, uint32_t *slot, uint32_t left,
                                         tk_text added, bool will_grow) {
    tk_object *string = join_texts(script->world, text_of_ref(script, left), added, will_grow);
    if (string) {
        tk_store_ref(script, slot, tk_ref_of(script->world, string));
    }
    return string != NULL;
}

/* The string grows in place only if the slot holds the one reference to it. */
static inline bool append_to_short_string(const tk_script *script, uint32_t *slot, uint32_t left,
                                          tk_text added) {
    tk_object *old = tk_object_at(script->world, left);
    bool growing = *slot == left && tk_is_counted(left) && old->ref_count == 1;
    size_t length = growing ? (size_t)old->length + added.length : 0;
    if (!growing || tk_is_long_text(length) || sizeof *old + length >= tk_heap_block_size(old)) {
        return join_into_slot(script, slot, left, added, growing);
    }
    char *end = (char *)(old + 1) + old->length;
    *old = (tk_object){1, (uint32_t)length, 0};
    append_bytes(end, added);
    return true;
}

static inline bool is_long_string(const tk_world *world, uint32_t ref) {
    return tk_is_counted(ref) && tk_is_long_text(tk_object_at(world, ref)->length);
}

bool tk_string_add_text(const tk_script *script, uint32_t *slot, uint32_t left, tk_text added) {
    TK_ASSERT(added.length > 0);
    return !is_long_string(script->world, left) &&
           append_to_short_string(script, slot, left, added);
}

static inline uint32_t length_of_ref(const tk_script *script, uint32_t ref) {
    return tk_is_counted(ref) ? tk_object_at(script->world, ref)->length
                              : text_of_ref(script, ref).length;
}

bool tk_string_concat(const tk_script *script, uint32_t *slot, uint32_t left, uint32_t right) {
    tk_world *world = script->world;
    tk_text added = text_of_ref(script, right);
    uint32_t length = length_of_ref(script, left);
    if (!length || !added.length) {
        tk_store_ref(script, slot, tk_retain(world, length ? left : right));
        return true;
    }
    if (TK_UNLIKELY(added.length > length && is_long_string(world, right))) {
        return prepend_to_long_string(script, slot, left, right);
    }
    return is_long_string(world, left) ? append_to_long_string(script, slot, left, added)
                                       : append_to_short_string(script, slot, left, added);
}

static uint32_t bytes_in_buffer(const tk_string_buffer *buffer) {
    return buffer->used - buffer->first;
}

/* A part shares the buffer only if it is at least half of it, so that little memory is held for
 * nothing. A string that is taken apart bit by bit is then copied each time it has halved. */
bool tk_string_slice(tk_world *world, uint32_t whole, tk_text part, uint32_t characters,
                     uint32_t *owned) {
    const tk_object *original = tk_object_at(world, whole);
    if (!tk_is_long_text(part.length) || !tk_is_counted(whole) ||
        part.length < bytes_in_buffer(buffer_of_string(world, original)) / 2) {
        return tk_string_new(world, part.bytes, part.length, owned);
    }
    tk_long_string *string = share_buffer(world, (const tk_long_string *)original);
    if (string) {
        string->start = (uint32_t)(part.bytes - (char *)(buffer_of_string(world, original) + 1));
        string->object.length = part.length;
        string->index = (tk_text_index){.characters = characters};
    }
    *owned = string ? tk_ref_of(world, string) : 0;
    return string != NULL;
}

/* A string that does not end its buffer has no zero after it, so it moves to a buffer of its own.
 */
static TK_NOT_INLINE const char *lend_long_string(tk_world *world, tk_object *string,
                                                  bool for_good) {
    if (!ends_its_buffer(world, string)) {
        tk_string_buffer *own = allocate_buffer(world, string->length, string->length);
        if (!own) {
            return NULL;
        }
        tk_copy(own + 1, bytes_of_string(world, string), string->length);
        release_buffer(world, buffer_of_string(world, string));
        ((tk_long_string *)string)->buffer = tk_ref_of(world, own);
        ((tk_long_string *)string)->start = 0;
    }
    tk_string_buffer *buffer = buffer_of_string(world, string);
    uint32_t level = for_good ? CLOSED_TO_ALL : tk_scripts_of(world)->nesting + 1U;
    buffer->closed_from = level < buffer->closed_from ? level : buffer->closed_from;
    return bytes_of_string(world, string);
}

tk_text tk_string_lend(const tk_script *script, uint32_t ref, bool for_good) {
    tk_text text = text_of_ref(script, ref);
    if (tk_is_long_text(text.length) && tk_is_counted(ref)) {
        text.bytes = lend_long_string(script->world, tk_object_at(script->world, ref), for_good);
    }
    return text;
}

static int32_t order_after(tk_text left, tk_text right, uint32_t same) {
    if (same < left.length && same < right.length) {
        return (uint8_t)left.bytes[same] < (uint8_t)right.bytes[same] ? -1 : 1;
    }
    return left.length < right.length ? -1 : left.length > right.length;
}

int32_t tk_text_compare(tk_text left, tk_text right) {
    return order_after(left, right, tk_text_common_length(left, right));
}

int32_t tk_string_compare(const tk_script *script, uint32_t left, uint32_t right) {
    tk_text first = text_of_ref(script, left);
    tk_text second = text_of_ref(script, right);
    uint32_t same = tk_text_common_length(first, second);
    tk_add_work(script->world, same / TK_BYTES_READ_PER_WORK);
    return order_after(first, second, same);
}
