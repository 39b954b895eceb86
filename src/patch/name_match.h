/* Matches the named things of two versions of a script, following each `was`. */
#ifndef TICKLET_PATCH_NAME_MATCH_H
#define TICKLET_PATCH_NAME_MATCH_H

#include "symbol_reader.h"

/* Structs that each begin with a tk_sym_names. */
typedef struct tk_named_list {
    const void *items;
    size_t stride;
    uint32_t count;
    const uint32_t *picks; /* if set, the list is only the `count` items at these indexes */
} tk_named_list;

#define TK_NAMED_LIST(array, count) ((tk_named_list){array, sizeof *(array), count, NULL})

/* For each place in `to`, the place in `from` of the same thing, or TK_NO_INDEX. No two get the
 * same. Things that are nameless, or whose names begin with a space, match nothing. Null if the job
 * has failed. */
uint32_t *tk_match_names(tk_patch_job *job, tk_named_list from, tk_named_list to,
                         tk_lifetime lifetime);

/* Both ignore letter case, as the language does. */
bool tk_same_name(const char *a, const char *b);
uint32_t tk_hash_of_name(const char *name);

#endif
