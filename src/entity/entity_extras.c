/* What only some entities have: a tint and a scale, the game's own bytes, and a script's note of a
 * contact. Each is kept as an action that does nothing, so it is freed, hashed and saved with the
 * others. */
#include "entity_extras.h"

#include "core/state/heap.h"

static void visit_look(const tk_world *world, const tk_entity_action *action,
                       tk_state_visitor *out) {
    const tk_entity_look *look = (const tk_entity_look *)action;
    (void)world;
    tk_visit_field(out, "tint", look->tint);
    tk_visit_vec(out, "scale", look->scale);
}

static void visit_entity_data(const tk_world *world, const tk_entity_action *action,
                              tk_state_visitor *out) {
    const tk_entity_bytes *data = (const tk_entity_bytes *)action;
    (void)world;
    tk_visit_field(out, "size of data", data->size);
    for (size_t at = 0; at < data->size; at += 4) {
        tk_visit_field(out, "data", tk_word_in_bytes(data, at));
    }
}

static void visit_contact_note(const tk_world *world, const tk_entity_action *action,
                               tk_state_visitor *out) {
    const tk_contact_note *note = (const tk_contact_note *)action;
    (void)world;
    tk_visit_vec(out, "point", note->point);
    tk_visit_vec(out, "normal", note->normal);
}

const tk_entity_action_kind tk_look_kind = {.name = "tint and scale", .visit = visit_look};
const tk_entity_action_kind tk_data_kind = {.name = "game's data", .visit = visit_entity_data};
const tk_entity_action_kind tk_contact_note_kind = {.name = "last contact",
                                                    .visit = visit_contact_note};

void *tk_find_extra(const tk_world *world, tk_entity handle, unsigned channel) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    return entity ? tk_find_action(world, entity, channel) : NULL;
}

/* Zeroed. When the heap is full it refuses, and returns null. */
static void *add_extra(tk_world *world, tk_entity_record *entity, const tk_entity_action_kind *kind,
                       unsigned channel, size_t size, const char *call) {
    tk_entity_action *action = tk_heap_require(world, size, call);
    if (action) {
        tk_entity_action_start(world, action, kind, entity, channel);
    }
    return action;
}

/* An entity that looks as it began needs no block. */
static tk_status set_look(tk_world *world, tk_entity handle, uint32_t tint, tk_vec scale,
                          const char *call) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return TK_OK;
    }
    if (tint == TK_NO_TINT && scale.x == TK_FIXED_ONE && scale.y == TK_FIXED_ONE) {
        tk_end_actions(world, entity, TK_CHANNEL_LOOK, TK_GONE);
        return TK_OK;
    }
    tk_entity_look *look = tk_find_extra(world, handle, TK_CHANNEL_LOOK);
    look =
        look ? look : add_extra(world, entity, &tk_look_kind, TK_CHANNEL_LOOK, sizeof *look, call);
    if (!look) {
        return TK_ERR_CAPACITY;
    }
    look->tint = tint;
    look->scale = scale;
    return TK_OK;
}

tk_status tk_entity_set_tint(tk_world *world, tk_entity entity, uint32_t tint) {
    static const char call[] = "tk_entity_set_tint";
    return tint > TK_NO_TINT ? tk_refuse(world, TK_E_FAULT, call, "a tint is 0 to 0xFFFFFF")
                             : set_look(world, entity, tint, tk_entity_scale(world, entity), call);
}

tk_status tk_entity_set_scale(tk_world *world, tk_entity entity, tk_vec scale) {
    return set_look(world, entity, tk_entity_tint(world, entity), scale, "tk_entity_set_scale");
}

uint32_t tk_entity_tint(const tk_world *world, tk_entity entity) {
    const tk_entity_look *look = tk_find_extra(world, entity, TK_CHANNEL_LOOK);
    return look ? look->tint : tk_find_entity(world, entity) ? TK_NO_TINT : 0;
}

tk_vec tk_entity_scale(const tk_world *world, tk_entity entity) {
    const tk_entity_look *look = tk_find_extra(world, entity, TK_CHANNEL_LOOK);
    return look ? look->scale : tk_find_entity(world, entity) ? TK_VEC(1, 1) : TK_VEC(0, 0);
}

/* Keeps the bytes that fit, and adds zeros. The caller frees the old block once it has read its
 * source, which may be in that block. */
static tk_entity_bytes *resize_data(tk_world *world, tk_entity_record *entity, tk_entity_bytes *old,
                                    size_t size, const char *call) {
    if (old && old->size == size) {
        return old;
    }
    tk_entity_bytes *data =
        add_extra(world, entity, &tk_data_kind, TK_CHANNEL_DATA, TK_DATA_OFFSET + size, call);
    if (data) {
        data->size = (uint16_t)size;
    }
    if (data && old) {
        tk_copy(tk_bytes_of(data), tk_bytes_of(old), old->size < size ? old->size : size);
    }
    return data;
}

tk_status tk_entity_set_data(tk_world *world, tk_entity handle, const void *bytes, size_t size) {
    static const char call[] = "tk_entity_set_data";
    if (size > TK_MAX_ENTITY_DATA) {
        return tk_refuse(world, TK_E_FAULT, call, "the data must be at most 256 bytes");
    }
    if (!bytes && size) {
        return tk_refuse(world, TK_E_NULL, call, "data");
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    tk_entity_bytes *old = tk_find_extra(world, handle, TK_CHANNEL_DATA);
    tk_entity_bytes *data = entity && size ? resize_data(world, entity, old, size, call) : NULL;
    if (entity && size && !data) {
        return TK_ERR_CAPACITY;
    }
    if (data && tk_bytes_of(data) != bytes) {
        tk_copy(tk_bytes_of(data), bytes, size);
    }
    if (old && old != data) {
        tk_entity_action_end(world, &old->action, TK_GONE);
    }
    return TK_OK;
}

void *tk_entity_data(const tk_world *world, tk_entity entity) {
    tk_entity_bytes *data = tk_find_extra(world, entity, TK_CHANNEL_DATA);
    return data ? tk_bytes_of(data) : NULL;
}

size_t tk_entity_data_size(const tk_world *world, tk_entity entity) {
    const tk_entity_bytes *data = tk_find_extra(world, entity, TK_CHANNEL_DATA);
    return data ? data->size : 0;
}

uint32_t tk_word_in_bytes(const tk_entity_bytes *data, size_t at) {
    const uint8_t *bytes = (const uint8_t *)data + TK_DATA_OFFSET;
    uint32_t word = 0;
    for (size_t i = at + 4; i-- > at;) {
        word = word << 8 | (i < data->size ? bytes[i] : 0);
    }
    return word;
}

void tk_set_data_word(tk_world *world, tk_entity handle, size_t at, uint32_t word,
                      const char *call) {
    TK_ASSERT(at + 4 <= TK_MAX_ENTITY_DATA);
    tk_entity_record *entity = tk_find_entity(world, handle);
    tk_entity_bytes *old = tk_find_extra(world, handle, TK_CHANNEL_DATA);
    size_t size = old && old->size > at + 4 ? old->size : at + 4;
    tk_entity_bytes *data = entity ? resize_data(world, entity, old, size, call) : NULL;
    for (size_t i = 0; data && i < 4; i++, word >>= 8) {
        tk_bytes_of(data)[at + i] = (uint8_t)word;
    }
    if (old && data && old != data) {
        tk_entity_action_end(world, &old->action, TK_GONE);
    }
}

tk_contact_note *tk_take_contact_note(tk_world *world, tk_entity handle, const char *call) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    tk_contact_note *note = tk_find_extra(world, handle, TK_CHANNEL_CONTACT);
    return note || !entity ? note
                           : add_extra(world, entity, &tk_contact_note_kind, TK_CHANNEL_CONTACT,
                                       sizeof *note, call);
}
