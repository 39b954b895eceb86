/* A state dump: every object and field that the hash covers, kept so that another run can be
 * compared with it. */
#ifndef TICKLET_REPLAY_STATE_DUMP_H
#define TICKLET_REPLAY_STATE_DUMP_H

#include "io/buffer.h"

typedef struct tk_dumped_object {
    const char *kind, *name; /* the name is valid only until the world changes */
    uint32_t slot;
    uint32_t key;                        /* from tk_dumped_object_key */
    uint32_t count;                      /* of its fields */
    uint32_t guessed_key, guessed_count; /* what the earlier dump predicts */
    size_t first;                        /* the index of its first field */
} tk_dumped_object;

typedef struct tk_dumped_field {
    const char *name;
    uint32_t value;
    uint32_t change; /* since the earlier dump */
    uint32_t guess;  /* the earlier value plus the earlier change */
} tk_dumped_field;

typedef struct tk_state_dump {
    tk_buffer objects, fields; /* arrays of the two structs above */
} tk_state_dump;

/* With `extras`, the dump also holds the step's effects, and tk_state unless hash_state covers
 * that. `earlier` may be null. False if there is no memory. */
bool tk_state_dump_take(tk_state_dump *dump, const tk_world *world, const tk_state_dump *earlier,
                        bool extras);

void tk_state_dump_free(tk_state_dump *dump);

/* Identifies an object from one dump to the next. */
uint32_t tk_dumped_object_key(const char *kind, uint32_t slot);

/* Searches at most `most` objects, starting at index `from`. Null if none has the key. */
const tk_dumped_object *tk_state_dump_find(const tk_state_dump *dump, size_t from, size_t most,
                                           uint32_t key);

#endif
