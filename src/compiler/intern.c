/* String interning: a hash table with one entry for each distinct key, so that equal keys
 * compare as equal pointers. */
#include "compilation.h"

static uint8_t key_byte(const tk_intern_table *table, const char *key, size_t index) {
    return (uint8_t)(table->ignores_case ? tk_ascii_lower(key[index]) : key[index]);
}

static void put_in_bucket(tk_intern_table *table, tk_interned *interned) {
    tk_interned **bucket = &table->buckets[interned->hash & (table->bucket_count - 1)];
    interned->next_in_bucket = *bucket;
    *bucket = interned;
}

tk_interned *tk_intern(tk_compilation *c, tk_intern_table *table, const void *key, size_t length) {
    if (table->count == table->bucket_count) {
        table->bucket_count = table->count ? 4 * table->count : 256;
        table->buckets = tk_arena_alloc(c, table->bucket_count * sizeof *table->buckets);
        for (tk_interned *interned = table->newest; interned; interned = interned->older) {
            put_in_bucket(table, interned);
        }
    }
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ key_byte(table, key, i)) * 16777619U;
    }
    hash ^= hash >> 15;
    tk_interned *interned = table->buckets[hash & (table->bucket_count - 1)];
    for (; interned; interned = interned->next_in_bucket) {
        size_t same = 0;
        while (interned->hash == hash && interned->length == length && same < length &&
               key_byte(table, key, same) == key_byte(table, interned->text, same)) {
            same++;
        }
        if (same == length && interned->length == length) {
            return interned;
        }
    }
    interned = tk_arena_alloc(c, sizeof *interned);
    *interned = (tk_interned){.older = table->newest,
                              .text = tk_arena_copy_text(c, key, length),
                              .length = (uint32_t)length,
                              .hash = hash};
    table->newest = interned;
    table->count++;
    put_in_bucket(table, interned);
    return interned;
}
