/* The bytecode format, shared with the compiler. docs/bytecode.md explains it. */
#ifndef TICKLET_VM_BYTECODE_H
#define TICKLET_VM_BYTECODE_H

#include <ticklet/script.h>

#include "core/base/little_endian.h"

#define TK_BYTECODE_MAGIC 0x424B5489U /* "\x89TKB" */

/* Offsets in the header. The checksum and the fingerprint begin at TK_HEADER_GLOBAL_WORDS. */
enum {
    TK_HEADER_VERSION = 4,
    TK_HEADER_FILE_SIZE = 8,
    TK_HEADER_CHECKSUM = 12,
    TK_HEADER_GLOBAL_WORDS = 16,
    TK_HEADER_GLOBAL_REFS = 20,
    TK_HEADER_SECTIONS = 24, /* the size of each but the last */
    TK_HEADER_SIZE = 48
};

typedef enum tk_section {
    TK_SECTION_TYPES,
    TK_SECTION_IMPORTS,
    TK_SECTION_ROUTINES,
    TK_SECTION_DATA,
    TK_SECTION_CODE,
    TK_SECTION_STARTS, /* a bit for each byte of code, set where an instruction starts */
    TK_SECTION_DEBUG,  /* all that the fingerprint leaves out */
    TK_SECTION_COUNT
} tk_section;

/* Types of heap objects. Type 0 is the string. A type refers only to shallower ones, so objects
 * form no cycles, and counting references reclaims them all. */
typedef enum tk_shape {
    TK_SHAPE_STRING,
    TK_SHAPE_WORDS, /* three kinds of array */
    TK_SHAPE_PAIRS,
    TK_SHAPE_REFS,
    TK_SHAPE_RECORD
} tk_shape;

enum {
    TK_TYPE_SHAPE = 0,
    TK_TYPE_DEPTH = 1,
    TK_TYPE_ELEMENT = 2, /* of an array of references */
    TK_TYPE_WORDS = 2,   /* of a record, after its references */
    TK_TYPE_FIELDS = 4,  /* a list of a record's references */
    TK_TYPE_SIZE = 8,

    TK_FIELD_TYPE = 0,
    TK_FIELD_LENGTH = 2, /* with which an array begins */
    TK_FIELD_SIZE = 6,

    TK_IMPORT_SIGNATURE = 0,
    TK_IMPORT_KINDS = 4, /* a list: the result's kind, then each argument's */
    TK_IMPORT_SIZE = 8,

    TK_ROUTINE_CODE = 0,
    TK_ROUTINE_WORDS = 4,
    TK_ROUTINE_REFS = 5,
    TK_ROUTINE_WORD_PARAMS = 6,
    TK_ROUTINE_REF_PARAMS = 7,
    TK_ROUTINE_REF_TYPES = 8,
    TK_ROUTINE_RESULT = 12,
    TK_ROUTINE_FLAGS = 14,
    TK_ROUTINE_SIZE = 16,

    TK_DEBUG_NAME = 0,
    TK_DEBUG_KINDS = 4, /* as an import's */
    TK_DEBUG_FILE = 8,
    TK_DEBUG_LINES = 12,
    TK_DEBUG_SIZE = 16
};

enum { TK_ROUTINE_WAITS = 1, TK_ROUTINE_HIDDEN = 2 };

/* A routine's result. A reference is TK_RESULT_REF plus its type. */
enum { TK_RESULT_NONE, TK_RESULT_WORD, TK_RESULT_PAIR, TK_RESULT_REF };

/* The kinds of value that cross to the host are those of tk_value_type, and these. */
enum { TK_KIND_ROUTINE = TK_VALUE_HANDLE + 1, TK_KIND_OBJECT };

/* The first character of an import's signature. */
enum {
    TK_IMPORT_CONSTANT = 'c',
    TK_IMPORT_FUNCTION = 'f',
    TK_IMPORT_GETTER = 'g',
    TK_IMPORT_OBJECT = 'o',
    TK_IMPORT_SETTER = 's',
    TK_IMPORT_WAIT = 'w'
};

enum { TK_START_JOINABLE = 1, TK_START_IN_GROUP = 2 };

#define TK_MAX_REGISTERS 255 /* of each bank, in a frame or a record */
#define TK_MAX_TYPE_DEPTH 8
#define TK_MAX_MEMBERS 32
#define TK_MAX_SIGNATURE 200
#define TK_MAX_TABLE 65000 /* routines, imports, types and global words */
#define TK_MAX_LIST 65535  /* bytes */
#define TK_MAX_SECTION 0x7FFFFF

/* Each instruction with its operands:
 *   w  word register     d  two word registers in a row   q  TK_WAIT_WORDS of them
 *   s  string register   o  array or record register      r  any reference register
 *   b  byte              i  16 bits, signed               p  16 bits, above zero
 *   k  32 bits           g  global word, 16 bits          G  global reference, 16 bits
 *   t  text, 24 bits     j  jump forward, 24 bits         J  jump back, 24 bits
 *   h  import, 16 bits   c  a call: routine, arguments, result      *  see the verifier
 * Jumps count from the start of their instruction. */
/* clang-format off */
#define TK_FAST_OPS(X)                                                                             \
    X(MOVE, "ww") X(LOAD_SMALL, "wi") X(LOAD, "wk") X(GET_GLOBAL, "wg") X(SET_GLOBAL, "gw")             \
    X(ADD, "www") X(SUB, "www") X(MUL, "www") X(DIV, "www") X(MOD, "www") X(NEGATE, "ww")          \
    X(ADD_I, "wwi") X(MUL_I, "wwi") X(DIV_I, "wwp") X(MOD_I, "wwp") X(JUMP, "j") X(IF_EQ, "wwj")   \
    X(IF_NE, "wwj") X(IF_LT, "wwj") X(IF_LE, "wwj") X(IF_EQ_I, "wij") X(IF_NE_I, "wij")            \
    X(IF_LT_I, "wij") X(IF_LE_I, "wij") X(IF_GT_I, "wij") X(IF_GE_I, "wij") X(LOOP, "bJ")          \
    X(FOR_NEXT, "wwbJ") X(FOR_NEXT_STEP, "wwwbJ") X(GET_ELEMENT, "wow") X(SET_ELEMENT, "wow") X(GET_IN_GLOBAL, "wGw")   \
    X(SET_IN_GLOBAL, "wGw") X(GET_FIELD, "wob") X(SET_FIELD, "wob") X(LENGTH, "wo")                \
    X(GET_REF, "row") X(GET_GLOBAL_REF, "rG") X(CALL, "c") X(RETURN, "") X(RETURN_WORD, "w")       \
    X(CALL_HOST, "h*")

#define TK_VALUE_OPS(X)                                                                            \
    X(TO_FIXED, "ww") X(MUL_FIXED, "www") X(DIV_FIXED, "www") X(DURATION, "dwb")                   \
    X(FOR_PREP, "wwwj") X(LOAD_STRING, "st") X(TO_STRING, "swb") X(CONCAT, "sss") X(COMPARE, "wss")      \
    X(PRINT, "s") X(MOVE_REF, "rr") X(SET_GLOBAL_REF, "rG") X(NEW, "r") X(ASSIGN, "oo")            \
    X(RESIZE, "owb") X(INSERT, "ow") X(REMOVE, "ow") X(GET_PAIR, "dow") X(SET_PAIR, "dow")         \
    X(SET_STRING, "sow") X(GET_FIELD_REF, "rob") X(SET_FIELD_STRING, "sob")

#define TK_TASK_OPS(X)                                                                             \
    X(RETURN_PAIR, "d") X(RETURN_REF, "r") X(START, "b*") X(DISMISS, "d") X(KILL, "d")             \
    X(WAIT_ERR, "w") X(BEGIN_WAIT, "hq*")

/* Only a routine that waits may have these. */
#define TK_WAIT_OPS(X)                                                                             \
    X(FRAME, "") X(FRAMES, "w") X(MORE_FRAMES, "w") X(SLEEP, "d") X(WAIT_CALL, "c")                \
    X(RESUME_WAIT, "hq*") X(JOIN, "d") X(AWAIT, "d") X(WAIT_GROUP, "bb*") X(SET_WAIT_ERR, "") X(SIGNAL_VALUE, "w")  \
    X(WINNER, "w") X(ABORT_ON_ERR, "") X(ABORT, "w") X(DEFER, "bc") X(RUN_DEFERRED, "")
/* clang-format on */

#define TK_OPS(X) TK_FAST_OPS(X) TK_VALUE_OPS(X) TK_TASK_OPS(X) TK_WAIT_OPS(X)

#define TK_OP_ENUMERATOR(name, operands) TK_OP_##name,
typedef enum tk_op { TK_OPS(TK_OP_ENUMERATOR) TK_OP_COUNT } tk_op;

#define TK_FIRST_VALUE_OP TK_OP_TO_FIXED
#define TK_FIRST_TASK_OP TK_OP_RETURN_PAIR
#define TK_FIRST_WAIT_OP TK_OP_FRAME

/* The last operand of DURATION is a tk_unit, plus this if the amount is a fixed. */
#define TK_UNIT_OF_FIXED 8

extern const char *const tk_op_operands[TK_OP_COUNT];

/* It is always an operand, so there is a byte before it, and most CPUs need only one load. */
static inline uint32_t tk_read24(const uint8_t *at) {
    return tk_read32(at - 1) >> 8;
}

/* Writes how a binding is known to bytecode: the letter, then its declaration in lower case with no
 * parameter names, defaults or blanks. Returns the length, or zero if it is too long. */
size_t tk_write_signature(char letter, const char *declaration, int32_t value,
                          char signature[TK_MAX_SIGNATURE + 1]);

#endif
