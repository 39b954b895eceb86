/* The bytecode format, shared with the compiler. docs/bytecode.md explains it. */
#ifndef TICKLET_VM_BYTECODE_H
#define TICKLET_VM_BYTECODE_H

#include <ticklet/script.h>

#include "core/base/little_endian.h"
#include "opcodes.h"

#define TK_BYTECODE_MAGIC 0x424B5489U /* "\x89TKB" */

/* Offsets in the header. The checksum and the fingerprint begin at TK_HEADER_GLOBAL_WORDS. */
enum {
    TK_HEADER_VERSION = 4,
    TK_HEADER_FILE_SIZE = 8,
    TK_HEADER_CHECKSUM = 12,
    TK_HEADER_GLOBAL_WORDS = 16,
    TK_HEADER_GLOBAL_REFS = 20,
    TK_HEADER_SECTIONS = 24, /* the size of each section from types to starts */
    TK_HEADER_SIZE = 48
};

typedef enum tk_section {
    TK_SECTION_TYPES,
    TK_SECTION_IMPORTS,
    TK_SECTION_ROUTINES,
    TK_SECTION_DATA,
    TK_SECTION_CODE,
    TK_SECTION_STARTS, /* a bit for each byte of code, set where an instruction starts */
    TK_SECTION_DEBUG,  /* names, files and lines, which the fingerprint leaves out */
    TK_SECTION_COUNT
} tk_section;

/* From version 2 on, tagged sections follow the starts. In version 1 the debug section does. */
#define TK_TAG_DEBUG "DBUG"
#define TK_TAG_SYMBOLS "symb" /* optional; see symbol_format.h */
#define TK_TAG_LINES "line"   /* optional: the texts for translation */

/* In that section, a text's first number is its tk_line_kind and these flags. */
enum { TK_LINE_KIND_MASK = 15, TK_LINE_IS_TAGGED = 16, TK_LINE_IS_IN_ROUTINE = 32 };

/* The shape of a type of heap object. Type 0 is the string. A type refers only to types of a
 * smaller depth, so objects form no cycles, and reference counting frees them all. */
typedef enum tk_shape {
    TK_SHAPE_STRING,
    TK_SHAPE_WORDS, /* an array of one-word values */
    TK_SHAPE_PAIRS, /* an array of handles or durations */
    TK_SHAPE_REFS,  /* an array of strings, arrays or records */
    TK_SHAPE_RECORD
} tk_shape;

/* The offsets of the fields in an entry of each table, and the entry's size. A field that is a list
 * holds the offset of a tk_byte_list. */
enum {
    TK_TYPE_SHAPE = 0,
    TK_TYPE_DEPTH = 1,
    TK_TYPE_ELEMENT = 2, /* the element type of an array of references */
    TK_TYPE_WORDS = 2,   /* a record's count of words, which follow its references */
    TK_TYPE_FIELDS = 4,  /* a list of a record's references, as TK_FIELD entries */
    TK_TYPE_SIZE = 8,

    TK_FIELD_TYPE = 0,
    TK_FIELD_LENGTH = 2, /* the initial length, if the field is an array */
    TK_FIELD_SIZE = 6,

    TK_IMPORT_SIGNATURE = 0,
    TK_IMPORT_KINDS = 4, /* a list: the result's kind, then each argument's */
    TK_IMPORT_SIZE = 8,

    TK_ROUTINE_CODE = 0,  /* its offset in the code section */
    TK_ROUTINE_WORDS = 4, /* counts of registers, and of those that are parameters */
    TK_ROUTINE_REFS = 5,
    TK_ROUTINE_WORD_PARAMS = 6,
    TK_ROUTINE_REF_PARAMS = 7,
    TK_ROUTINE_REF_TYPES = 8, /* a list of each reference register's type */
    TK_ROUTINE_RESULT = 12,
    TK_ROUTINE_FLAGS = 14,
    TK_ROUTINE_SIZE = 16,

    TK_DEBUG_NAME = 0,
    TK_DEBUG_KINDS = 4, /* a list like TK_IMPORT_KINDS */
    TK_DEBUG_FILE = 8,
    TK_DEBUG_LINES = 12,
    TK_DEBUG_SIZE = 16
};

/* A routine's flags. C cannot find a hidden routine by its name. */
enum { TK_ROUTINE_WAITS = 1, TK_ROUTINE_HIDDEN = 2 };

/* A routine's result. A reference is TK_RESULT_REF plus its type. */
enum { TK_RESULT_NONE, TK_RESULT_WORD, TK_RESULT_PAIR, TK_RESULT_REF };

/* The kinds of value that cross to the host are those of tk_value_type, and these. */
enum { TK_KIND_ROUTINE = TK_VALUE_HANDLE + 1, TK_KIND_OBJECT };

/* In an import's kinds, an array is this plus the tk_value_type of its items. */
#define TK_KIND_ARRAY 16

static inline bool tk_is_array_kind(unsigned kind) {
    return kind > TK_KIND_ARRAY && kind <= TK_KIND_ARRAY + TK_VALUE_HANDLE;
}

/* The first character of an import's signature. */
enum {
    TK_IMPORT_CONSTANT = 'c',
    TK_IMPORT_FUNCTION = 'f',
    TK_IMPORT_GETTER = 'g',
    TK_IMPORT_OBJECT = 'o',
    TK_IMPORT_SETTER = 's',
    TK_IMPORT_WAIT = 'w'
};

/* The flags of START. With the last, a register that holds a routine stands in for the call. */
enum { TK_START_JOINABLE = 1, TK_START_IN_GROUP = 2, TK_START_BY_VALUE = 4 };

/* The routine that TAIL_CALL names begins with a WAIT_CALL of itself, of this many bytes. */
#define TK_JUMP_ROOT_CALL_SIZE 4

#define TK_MAX_REGISTERS 255 /* of words, and of references, in a frame or a record */
#define TK_MAX_TYPE_DEPTH 8
#define TK_MAX_MEMBERS 32 /* of a `race` or an `all` */
#define TK_MAX_SIGNATURE 200
#define TK_MAX_TABLE 65000 /* routines, imports, types and global words */
#define TK_MAX_LIST 65535  /* bytes */
#define TK_MAX_SECTION 0x7FFFFF

/* A 24-bit number is always an operand, so there is a byte before it. Reading that byte too lets
 * most CPUs use one load. */
static inline uint32_t tk_read24(const uint8_t *at) {
    return tk_read32(at - 1) >> 8;
}

/* Writes the signature by which bytecode imports a binding: the letter, then the declaration in
 * lower case with no parameter names, defaults or blanks. Returns the length, or zero if the
 * signature is too long. */
size_t tk_write_signature(char letter, const char *declaration, int32_t value,
                          char signature[TK_MAX_SIGNATURE + 1]);

#endif
