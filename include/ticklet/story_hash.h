/* A hash of where a script's story stands, whatever time it took to get there. A tool that tries
 * each choice, such as `ticklet explore`, uses it to notice that two ways have met. */
#ifndef TICKLET_STORY_HASH_H
#define TICKLET_STORY_HASH_H

#include "script.h"

/* A routine's visits beyond this many all hash alike. */
#define TK_MAX_HASHED_VISITS 10

typedef struct tk_story_hasher tk_story_hasher;

TK_BEGIN_DECLS

/* Reads the script's symbols, into memory from the system. Null if refused, as bytecode of version
 * 1 is. After a reload, create another. */
TK_API tk_story_hasher *tk_story_hasher_create(const tk_script *script);
TK_API void tk_story_hasher_destroy(tk_story_hasher *hasher);

/* Hashes the script's globals, what it has seen, and each of its tasks' place and live locals. It
 * leaves out time, the random numbers, the rest of the world, the generation of a handle in a
 * variable, and the visits that no `Visits` asks for. Call it between steps. Zero after a reload.
 */
TK_API uint64_t tk_story_hash(const tk_story_hasher *hasher);

TK_END_DECLS

#endif
