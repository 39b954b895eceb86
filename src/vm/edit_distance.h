/* How far apart two spellings are. The compiler suggests names by it, and a patch matches texts. */
#ifndef TICKLET_VM_EDIT_DISTANCE_H
#define TICKLET_VM_EDIT_DISTANCE_H

#include <ticklet/base.h>

#define TK_LONGEST_COMPARED 200

/* Counts insertions, deletions, substitutions and swaps of adjacent bytes, ignoring case. May stop
 * early, and return `limit`, if the count is at least that. */
size_t tk_edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                        size_t limit);

#endif
