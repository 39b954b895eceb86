/* Marks that say, for each field of a world's rewinding state, whether the hash and a save cover
 * it. Snapshots copy memory, so they cover every field whatever its mark.
 *
 * A mark expands to nothing. cmake/FieldMarks.cmake reads the marks before the library compiles,
 * and stops the build at a field that has none. tests/record/field_marks.c checks them against what
 * the hash and a save really do. The state visitors and src/save/ are written by hand, since their
 * streams are frozen, so a field marked as covered must be added there too.
 *
 * A field counts as covered if it is in any state: `due` is hashed only while its node is armed. A
 * ref, a link or a pointer is covered if what it leads to is, as a slot, an order or a name. Part
 * of a nested struct is covered only if both its own mark and the outer field's say so. */
#ifndef TICKLET_CORE_BASE_FIELD_MARKS_H
#define TICKLET_CORE_BASE_FIELD_MARKS_H

/* The usual mark, for anything that affects what happens next. */
#define TK_HASHED_SAVED

/* In the hash only. A load works it out again, or a save is refused while it matters. */
#define TK_HASHED

/* In a save only. */
#define TK_SAVED

/* In neither: a cache, an index or a place in memory, which follows from the other fields. */
#define TK_DERIVED

/* In neither: it matters only inside a step or a call, or in a wait that cannot be saved. */
#define TK_TRANSIENT

/* In neither: the host supplies it, and supplies it again for a load. */
#define TK_HOST

#endif
