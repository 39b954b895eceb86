/* Maps. A map is a record of arrays, so it is copied, freed, hashed and saved as any record is.
 * docs/bytecode.md gives the layout, which is part of the format of saves.
 *
 * The entries lie in order of insertion. A removed entry stays, marked in its stamp, until over
 * half are removed. A file can put any numbers in a map, so none is used before it is checked. */
#ifndef TICKLET_VM_MAP_H
#define TICKLET_VM_MAP_H

#include "bytecode_reader.h"

/* The record's slots. The first three arrays have an item for each entry. */
enum {
    TK_MAP_KEYS,
    TK_MAP_VALUES,
    TK_MAP_STAMPS, /* twice the entry's serial number, plus one if it is removed; ascending */
    TK_MAP_TABLE,  /* a hash table of entries' indexes plus one; empty in a small map */
    TK_MAP_REFS,
    TK_MAP_COUNT = TK_MAP_REFS, /* of entries that are not removed */
    TK_MAP_NEXT_SERIAL,
    TK_MAP_FIRST, /* every entry before this one is removed */
    TK_MAP_SLOTS
};

/* A map's name in the symbols. No script can give a record this name. */
#define TK_MAP_TYPE_NAME " map"

static inline uint32_t tk_map_part_type(const tk_bytecode_reader *bytecode, uint32_t map,
                                        size_t slot) {
    return tk_read16(tk_record_field(bytecode, tk_type_at(bytecode, map), slot) + TK_FIELD_TYPE);
}

/* Whether a type is an array whose items can be compared: words, pairs or strings. */
static inline bool tk_has_plain_items(const tk_bytecode_reader *bytecode, uint32_t array) {
    const uint8_t *type = tk_type_at(bytecode, array);
    return type[TK_TYPE_SHAPE] == TK_SHAPE_WORDS || type[TK_TYPE_SHAPE] == TK_SHAPE_PAIRS ||
           (type[TK_TYPE_SHAPE] == TK_SHAPE_REFS && tk_read16(type + TK_TYPE_ELEMENT) == 0);
}

static inline bool tk_has_map_layout(const tk_bytecode_reader *bytecode, uint32_t map) {
    const uint8_t *type = tk_type_at(bytecode, map);
    if (type[TK_TYPE_SHAPE] != TK_SHAPE_RECORD || tk_record_refs(bytecode, type) != TK_MAP_REFS ||
        tk_read16(type + TK_TYPE_WORDS) != TK_MAP_SLOTS - TK_MAP_REFS) {
        return false;
    }
    uint8_t shapes[TK_MAP_REFS];
    for (size_t slot = 0; slot < TK_MAP_REFS; slot++) {
        shapes[slot] = tk_type_at(bytecode, tk_map_part_type(bytecode, map, slot))[TK_TYPE_SHAPE];
    }
    return tk_has_plain_items(bytecode, tk_map_part_type(bytecode, map, TK_MAP_KEYS)) &&
           shapes[TK_MAP_VALUES] != TK_SHAPE_STRING && shapes[TK_MAP_VALUES] != TK_SHAPE_RECORD &&
           shapes[TK_MAP_STAMPS] == TK_SHAPE_WORDS && shapes[TK_MAP_TABLE] == TK_SHAPE_WORDS;
}

/* Call this after a map's keys have been changed in place. Of keys that have become equal, the
 * first stays. Returns false if an entry was dropped for that. */
bool tk_rehash_map(const tk_script *script, uint32_t map);

#endif
