/* The instruction set. An opcode's number is part of the bytecode format, and never changes. A new
 * opcode takes the next unused number, in whichever list suits it. */
#ifndef TICKLET_VM_OPCODES_H
#define TICKLET_VM_OPCODES_H

#include <ticklet/base.h>

/* An instruction is one byte of opcode, then its operands, which the descriptions call A, B, C and
 * so on. Each has a letter for its kind:
 *
 *   w  word register     d  two word registers in a row   q  TK_WAIT_WORDS of them
 *   s  string register   o  array or record register      r  any reference register
 *   b  byte              i  16 bits, signed               p  16 bits, above zero
 *   k  32 bits           g  global word, 16 bits          G  global reference, 16 bits
 *   t  string, 24 bits   j  jump forward, 24 bits         J  jump back, 24 bits
 *   h  import, 16 bits   c  a call: routine, arguments, result      *  see the verifier
 *
 * Jumps count from the start of their instruction. An instruction on an array or a record fails if
 * that is none, or if the index is out of range. */
/* clang-format off */

/* The common instructions, which the interpreter's loop runs itself. */
#define TK_FAST_OPS(X)                                                                             \
    X(0, MOVE, "ww")               /* A = B */                                                     \
    X(1, LOAD_SMALL, "wi")         /* A = the 16-bit constant B */                                 \
    X(2, LOAD, "wk")               /* A = the 32-bit constant B */                                 \
    X(3, GET_GLOBAL, "wg")         /* A = global word B */                                         \
    X(4, SET_GLOBAL, "gw")         /* global word A = B */                                         \
    X(5, ADD, "www")               /* A = B + C, wrapping */                                       \
    X(6, SUB, "www")               /* A = B - C, wrapping */                                       \
    X(7, MUL, "www")               /* A = B * C, wrapping */                                       \
    X(8, DIV, "www")               /* A = B / C, toward zero; fails if C is zero */                \
    X(9, MOD, "www")               /* A = B mod C, with B's sign; fails if C is zero */            \
    X(10, NEGATE, "ww")            /* A = -B */                                                    \
    X(11, ADD_I, "wwi")            /* A = B + the constant C */                                    \
    X(12, MUL_I, "wwi")            /* A = B * the constant C */                                    \
    X(13, DIV_I, "wwp")            /* A = B / the constant C */                                    \
    X(14, MOD_I, "wwp")            /* A = B mod the constant C */                                  \
    X(15, JUMP, "j")               /* jumps forward by A */                                        \
    X(16, IF_EQ, "wwj")            /* jumps by C if A == B */                                      \
    X(17, IF_NE, "wwj")            /* jumps by C if A != B */                                      \
    X(18, IF_LT, "wwj")            /* jumps by C if A < B */                                       \
    X(19, IF_LE, "wwj")            /* jumps by C if A <= B */                                      \
    X(20, IF_EQ_I, "wij")          /* jumps by C if A == the constant B */                         \
    X(21, IF_NE_I, "wij")          /* jumps by C if A != the constant B */                         \
    X(22, IF_LT_I, "wij")          /* jumps by C if A < the constant B */                          \
    X(23, IF_LE_I, "wij")          /* jumps by C if A <= the constant B */                         \
    X(24, IF_GT_I, "wij")          /* jumps by C if A > the constant B */                          \
    X(25, IF_GE_I, "wij")          /* jumps by C if A >= the constant B */                         \
    X(26, LOOP, "bJ")              /* uses A + 1 fuel, and jumps back by B */                      \
    X(27, FOR_NEXT, "wwbJ")        /* A += 1; unless A passed B, does LOOP C D */                  \
    X(28, FOR_NEXT_STEP, "wwwbJ")  /* A += C; unless A passed B, does LOOP D E */                  \
    X(29, GET_ELEMENT, "wow")      /* A = B[C], in an array of words */                            \
    X(30, SET_ELEMENT, "wow")      /* B[C] = A */                                                  \
    X(31, GET_IN_GLOBAL, "wGw")    /* A = B[C], where the array B is a global */                   \
    X(32, SET_IN_GLOBAL, "wGw")    /* B[C] = A, where the array B is a global */                   \
    X(33, GET_FIELD, "wob")        /* A = the word in slot C of record B */                        \
    X(34, SET_FIELD, "wob")        /* slot C of record B = A */                                    \
    X(35, LENGTH, "wo")            /* A = the number of elements in array B */                     \
    X(36, GET_REF, "row")          /* A = B[C], in an array of references */                       \
    X(37, GET_GLOBAL_REF, "rG")    /* A = global reference B */                                    \
    X(42, TO_FIXED, "ww")          /* A = the long B as a fixed; fails if it is too big */         \
    X(43, MUL_FIXED, "www")        /* A = B * C, in fixed point */                                 \
    X(47, LOAD_STRING, "st")       /* A = the literal at offset B of the data section */           \
    X(52, MOVE_REF, "rr")          /* A = B, so that both refer to one object */                   \
    X(38, CALL, "c")               /* calls a routine that does not wait */                        \
    X(39, RETURN, "")              /* returns nothing */                                           \
    X(40, RETURN_WORD, "w")        /* returns A */                                                 \
    X(41, CALL_HOST, "h*")         /* calls import A; its result and arguments follow */

/* The instructions in map_ops.c and search_ops.c, which value_ops.c dispatches. */
#define TK_COLLECTION_OPS(X)                                                                       \
    X(89, MAP_GET, "o*")           /* C = map A at key B, or a blank value */                      \
    X(90, MAP_ENTRY, "o*")         /* the same, but adds the key if it is missing */               \
    X(91, MAP_SET, "o*")           /* map A at key B = a copy of C */                              \
    X(92, MAP_FIND, "o*")          /* C = the entry of key B in map A, or -1 */                    \
    X(93, MAP_REMOVE, "o*")        /* removes key B from map A, if it is there */                  \
    X(94, MAP_NEXT, "oww*")        /* D = the key of A from serial B on; C = whether any */        \
    X(95, INDEX_OF, "o*")          /* C = the first index of item B in array A, or -1 */           \
    X(96, SORT, "obb")             /* sorts A, by slot B if of records; descending if C */

/* The instructions in value_ops.c. */
#define TK_VALUE_OPS(X)                                                                            \
    TK_COLLECTION_OPS(X)                                                                           \
    X(44, DIV_FIXED, "www")        /* A = B / C, in fixed point; fails if C is zero */             \
    X(45, DURATION, "dwb")         /* A = the amount B of unit C; fails if invalid */              \
    X(46, FOR_PREP, "wwwj")        /* jumps by D if A is past B; fails if step C is zero */        \
    X(48, TO_STRING, "swb")        /* A = B as text; C has B's tk_value_type and decimals */       \
    X(49, CONCAT, "sss")           /* A = B followed by C */                                       \
    X(50, COMPARE, "wss")          /* A = -1, 0 or 1 as B is before, same as or after C */         \
    X(51, PRINT, "s")              /* prints A as a line */                                        \
    X(53, SET_GLOBAL_REF, "rG")    /* global reference B = A */                                    \
    X(54, NEW, "r")                /* A = a new object of register A's type */                     \
    X(55, ASSIGN, "oo")            /* copies the contents of B into A, deeply */                   \
    X(56, RESIZE, "owb")           /* resizes C dimensions of A to last indexes B, B+1... */       \
    X(57, INSERT, "ow")            /* inserts a blank element at index B of A */                   \
    X(58, REMOVE, "ow")            /* removes the element at index B of A */                       \
    X(59, GET_PAIR, "dow")         /* A = B[C], in an array of handles or durations */             \
    X(60, SET_PAIR, "dow")         /* B[C] = A, in such an array */                                \
    X(61, SET_STRING, "sow")       /* B[C] = A, in an array of strings */                          \
    X(62, GET_FIELD_REF, "rob")    /* A = the reference in slot C of record B */                   \
    X(63, SET_FIELD_STRING, "sob") /* slot C of record B = the string A */

/* The instructions that task_ops.c dispatches, and that any routine may have. */
#define TK_TASK_OPS(X)                                                                             \
    X(97, CALL_VALUE, "w")         /* calls the routine A, or starts it if it waits */             \
    X(64, RETURN_PAIR, "d")        /* returns the handle or duration A */                          \
    X(65, RETURN_REF, "r")         /* returns the reference A */                                   \
    X(66, START, "b*")             /* spawns a task with flags A; a group and a call follow */     \
    X(67, DISMISS, "d")            /* dismisses task A */                                          \
    X(68, KILL, "d")               /* kills task A */                                              \
    X(69, WAIT_ERR, "w")           /* A = WaitErr, or zero outside a task */                       \
    X(70, BEGIN_WAIT, "hq*")       /* begins the host's wait A, state in B; arguments follow */

/* The instructions that task_ops.c dispatches, and that only a routine that waits may have. */
#define TK_WAIT_OPS(X)                                                                             \
    X(98, WAIT_VALUE, "w")         /* calls the routine A, in a heap frame */                      \
    X(71, FRAME, "")               /* waits one frame */                                           \
    X(72, FRAMES, "w")             /* waits the first of A frames, or only yields if A is 0 */     \
    X(73, MORE_FRAMES, "w")        /* follows FRAMES, and repeats until A is zero */               \
    X(74, SLEEP, "d")              /* waits for duration A */                                      \
    X(75, WAIT_CALL, "c")          /* calls a routine that may wait, in a heap frame */            \
    X(76, RESUME_WAIT, "hq*")      /* waits for the host's wait A, state in B; result follows */   \
    X(77, JOIN, "d")               /* waits for task A to end */                                   \
    X(78, AWAIT, "d")              /* waits for signal A */                                        \
    X(79, WAIT_GROUP, "bb*")       /* `race` if A, else `all`, of the B calls that follow */       \
    X(80, SET_WAIT_ERR, "")        /* sets WaitErr from how the last wait ended */                 \
    X(81, SIGNAL_VALUE, "w")       /* A = the value that the awaited signal carried */             \
    X(82, WINNER, "w")             /* A = the member that won the race, counted from 1 */          \
    X(83, ABORT_ON_ERR, "")        /* aborts the routine with WaitErr, unless it is zero */        \
    X(84, ABORT, "w")              /* aborts the routine with code A (0: WAITERR_ABORTED) */       \
    X(85, DEFER, "bc")             /* defers a call; A is set for the first of its block */        \
    X(86, RUN_DEFERRED, "")        /* makes the deferred calls of the innermost block */           \
    X(87, TAIL_CALL, "pc")         /* replaces the frame by a call; a root becomes routine A */    \
    X(88, PICKED, "wb")            /* A = the option picked in line B of the race, or -1 */
/* clang-format on */

#define TK_OPS(X) TK_FAST_OPS(X) TK_VALUE_OPS(X) TK_TASK_OPS(X) TK_WAIT_OPS(X)

#define TK_OP_ENUMERATOR(number, name, operands) TK_OP_##name = (number),
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a term of a sum */
#define TK_OP_PLUS_ONE(number, name, operands) +1
typedef enum tk_op { TK_OPS(TK_OP_ENUMERATOR) TK_OP_COUNT = 0 TK_OPS(TK_OP_PLUS_ONE) } tk_op;

#define TK_OP_CASE(number, name, operands) case number:

/* True for an opcode that task_ops.c dispatches. */
static inline bool tk_is_task_op(uint32_t op) {
    switch (op) {
        TK_TASK_OPS(TK_OP_CASE) TK_WAIT_OPS(TK_OP_CASE) return true;
    default:
        return false;
    }
}

/* True for an opcode that only a routine that waits may have. */
static inline bool tk_is_wait_op(uint32_t op) {
    switch (op) {
        TK_WAIT_OPS(TK_OP_CASE) return true;
    default:
        return false;
    }
}

static inline bool tk_is_return_op(uint32_t op) {
    return op == TK_OP_RETURN || op == TK_OP_RETURN_WORD || op == TK_OP_RETURN_PAIR ||
           op == TK_OP_RETURN_REF;
}

/* In bytes, for a letter other than `c` and `*`. */
static inline size_t tk_operand_size(char letter) {
    bool has_three = letter == 't' || letter == 'j' || letter == 'J';
    bool has_two =
        letter == 'i' || letter == 'p' || letter == 'g' || letter == 'G' || letter == 'h';
    return letter == 'k' ? 4 : has_three ? 3 : has_two ? 2 : 1;
}

/* True for a TO_STRING whose result the next instruction joins to a string, and the one after that
 * replaces, as in `"x " & x & " y"`. The first two, of this many bytes, may then be run as one. */
#define TK_JOINED_TEXT_SIZE 8
static inline bool tk_is_text_only_joined(const uint8_t *pc) {
    return pc[4] == TK_OP_CONCAT && pc[7] == pc[1] && pc[5] != pc[1] && pc[6] != pc[1] &&
           pc[8] == TK_OP_LOAD_STRING && pc[9] == pc[1];
}

/* The last operand of DURATION is a tk_unit, plus this if the amount is a fixed. */
#define TK_UNIT_OF_FIXED 8

/* The last operand of TO_STRING has, above these bits, one more than the count of decimals. */
#define TK_DECIMALS_SHIFT 4

extern const char *const tk_op_operands[TK_OP_COUNT];

#endif
