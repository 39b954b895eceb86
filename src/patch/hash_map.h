/* A hash map from 32-bit keys to nonzero 32-bit values, in a patch job's memory. */
#ifndef TICKLET_PATCH_HASH_MAP_H
#define TICKLET_PATCH_HASH_MAP_H

#include "patch_job.h"

typedef struct tk_map_entry {
    uint32_t key, value;
} tk_map_entry;

/* Begin with only `job` and `lifetime` set. */
typedef struct tk_hash_map {
    tk_patch_job *job;
    tk_lifetime lifetime;
    tk_map_entry *entries;
    uint32_t capacity; /* zero or a power of two */
    uint32_t count;
} tk_hash_map;

/* Makes room for this many entries in all, which saves growing. */
void tk_map_reserve(tk_hash_map *map, uint32_t count);

/* Zero if there is no such key. */
uint32_t tk_map_get(const tk_hash_map *map, uint32_t key);

/* Adds or replaces. With no memory, it fails the job. */
void tk_map_put(tk_hash_map *map, uint32_t key, uint32_t value);

#endif
