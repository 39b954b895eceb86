/* The records of what only some entities have. */
#ifndef TICKLET_ENTITY_ENTITY_EXTRAS_H
#define TICKLET_ENTITY_ENTITY_EXTRAS_H

#include "entity_action.h"

typedef struct tk_entity_look {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED uint32_t tint;
    TK_HASHED_SAVED tk_vec scale;
} tk_entity_look;

/* The game's bytes follow it, at TK_DATA_OFFSET. */
typedef struct tk_entity_bytes {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED uint16_t size;
} tk_entity_bytes;

#define TK_DATA_OFFSET ((sizeof(tk_entity_bytes) + TK_ALIGN - 1) / TK_ALIGN * TK_ALIGN)

/* A script's wait gives only one value, so it leaves the rest of a contact here. */
typedef struct tk_contact_note {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED tk_vec point;
    TK_HASHED_SAVED tk_vec normal;
} tk_contact_note;

extern const tk_entity_action_kind tk_look_kind, tk_data_kind, tk_contact_note_kind;

static inline uint8_t *tk_bytes_of(tk_entity_bytes *data) {
    return (uint8_t *)data + TK_DATA_OFFSET;
}

/* Null if the entity has none, or is gone. */
void *tk_find_extra(const tk_world *world, tk_entity entity, unsigned channel);

/* These read and write four bytes, lowest first. Bytes past the end read as zero, and a write adds
 * them, or refuses in the name of `call`. */
uint32_t tk_word_in_bytes(const tk_entity_bytes *data, size_t at);
void tk_set_data_word(tk_world *world, tk_entity entity, size_t at, uint32_t word,
                      const char *call);

/* Makes the note if need be. Null if the entity is gone, or after a refusal. */
tk_contact_note *tk_take_contact_note(tk_world *world, tk_entity entity, const char *call);

#endif
