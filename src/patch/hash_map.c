/* Open addressing with linear probing. A map is never more than half full. */
#include "hash_map.h"

static tk_map_entry *entry_for_key(const tk_hash_map *map, uint32_t key) {
    uint32_t at = tk_hash_mix(0, key);
    while (map->entries[at & (map->capacity - 1)].value &&
           map->entries[at & (map->capacity - 1)].key != key) {
        at++;
    }
    return &map->entries[at & (map->capacity - 1)];
}

void tk_map_reserve(tk_hash_map *map, uint32_t count) {
    tk_hash_map grown = *map;
    for (grown.capacity = 4; grown.capacity / 2 < count && grown.capacity < 1U << 31;) {
        grown.capacity *= 2;
    }
    if (grown.capacity <= map->capacity) {
        return;
    }
    grown.entries = TK_JOB_ARRAY(map->job, tk_map_entry, grown.capacity, map->lifetime);
    if (!grown.entries) {
        return;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value) {
            *entry_for_key(&grown, map->entries[i].key) = map->entries[i];
        }
    }
    *map = grown;
}

uint32_t tk_map_get(const tk_hash_map *map, uint32_t key) {
    return map->capacity ? entry_for_key(map, key)->value : 0;
}

void tk_map_put(tk_hash_map *map, uint32_t key, uint32_t value) {
    TK_ASSERT(value);
    if (map->count == map->capacity / 2) {
        tk_map_reserve(map, map->count + 1);
    }
    if (map->count < map->capacity / 2) {
        tk_map_entry *entry = entry_for_key(map, key);
        map->count += !entry->value;
        *entry = (tk_map_entry){key, value};
    }
}
