/* Outside state: a game's state that lies outside its world, such as a physics engine's. Once it is
 * attached, it is in every snapshot and in tk_hash. So histories, rollback and the sync test rewind
 * it, and replays check it. It is not in saves, unless the save def's `state` archives it. */
#ifndef TICKLET_OUTSIDE_H
#define TICKLET_OUTSIDE_H

#include "base.h"

#define TK_MAX_OUTSIDE_STATES (TK_BARE_METAL ? 1 : 8)

/* Receives state as named numbers, so that a difference can be named. */
typedef struct tk_hasher tk_hasher;

/* No callback may change the world. */
typedef struct tk_outside_def {
    const char *name; /* for messages and tk_outside_detach; it must stay valid while attached */
    void *user;

    /* Returns the size of the state in bytes, and writes the state if it fits in `capacity`. The
     * buffer has any alignment. It is null when only the size is wanted, and then an upper bound
     * will do. The bytes never leave the process, so they may hold pointers. */
    size_t (*save)(void *buffer, size_t capacity, void *user);

    /* Puts back what `save` wrote, after the world itself has been restored. It cannot fail. */
    void (*restore)(const void *bytes, size_t size, void *user);

    /* Gives the hasher every value that affects play, in an order that is the same on every
     * machine. Null leaves the state out of the hash, as suits what is only for show. */
    void (*hash)(tk_hasher *hasher, void *user);
} tk_outside_def;

TK_BEGIN_DECLS

/* Attaches state to the world. Neither this nor tk_outside_detach is allowed inside a step. After
 * either, earlier snapshots are refused. */
TK_API tk_status tk_outside_attach(tk_world *world, const tk_outside_def *def);

/* Destroying a world calls no callback, so there is no need to detach first. */
TK_API tk_status tk_outside_detach(tk_world *world, const char *name);

/* Begins an object, such as "body" 12. The fields that follow are that object's. `slot` should be
 * below 2^24, and stay the same for the object's life. A tk_difference points to `kind`, and to a
 * field's `name`, so give string literals. */
TK_API void tk_hasher_object(tk_hasher *hasher, const char *kind, uint32_t slot);

TK_API void tk_hasher_field(tk_hasher *hasher, const char *name, uint32_t value);

TK_END_DECLS

#endif
