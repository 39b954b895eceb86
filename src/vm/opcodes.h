/* The instruction set. An opcode's number is its position in these lists, and is part of the
 * bytecode format, so a new opcode goes after the last. */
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
    X(MOVE, "ww")              /* A = B */                                                         \
    X(LOAD_SMALL, "wi")        /* A = the 16-bit constant B */                                     \
    X(LOAD, "wk")              /* A = the 32-bit constant B */                                     \
    X(GET_GLOBAL, "wg")        /* A = global word B */                                             \
    X(SET_GLOBAL, "gw")        /* global word A = B */                                             \
    X(ADD, "www")              /* A = B + C, wrapping */                                           \
    X(SUB, "www")              /* A = B - C, wrapping */                                           \
    X(MUL, "www")              /* A = B * C, wrapping */                                           \
    X(DIV, "www")              /* A = B / C, toward zero; fails if C is zero */                    \
    X(MOD, "www")              /* A = B mod C, with B's sign; fails if C is zero */                \
    X(NEGATE, "ww")            /* A = -B */                                                        \
    X(ADD_I, "wwi")            /* A = B + the constant C */                                        \
    X(MUL_I, "wwi")            /* A = B * the constant C */                                        \
    X(DIV_I, "wwp")            /* A = B / the constant C */                                        \
    X(MOD_I, "wwp")            /* A = B mod the constant C */                                      \
    X(JUMP, "j")               /* jumps forward by A */                                            \
    X(IF_EQ, "wwj")            /* jumps by C if A == B */                                          \
    X(IF_NE, "wwj")            /* jumps by C if A != B */                                          \
    X(IF_LT, "wwj")            /* jumps by C if A < B */                                           \
    X(IF_LE, "wwj")            /* jumps by C if A <= B */                                          \
    X(IF_EQ_I, "wij")          /* jumps by C if A == the constant B */                             \
    X(IF_NE_I, "wij")          /* jumps by C if A != the constant B */                             \
    X(IF_LT_I, "wij")          /* jumps by C if A < the constant B */                              \
    X(IF_LE_I, "wij")          /* jumps by C if A <= the constant B */                             \
    X(IF_GT_I, "wij")          /* jumps by C if A > the constant B */                              \
    X(IF_GE_I, "wij")          /* jumps by C if A >= the constant B */                             \
    X(LOOP, "bJ")              /* uses A + 1 fuel, and jumps back by B */                          \
    X(FOR_NEXT, "wwbJ")        /* A += 1; unless A passed B, does LOOP C D */                      \
    X(FOR_NEXT_STEP, "wwwbJ")  /* A += C; unless A passed B, does LOOP D E */                      \
    X(GET_ELEMENT, "wow")      /* A = B[C], in an array of words */                                \
    X(SET_ELEMENT, "wow")      /* B[C] = A */                                                      \
    X(GET_IN_GLOBAL, "wGw")    /* A = B[C], where the array B is a global */                       \
    X(SET_IN_GLOBAL, "wGw")    /* B[C] = A, where the array B is a global */                       \
    X(GET_FIELD, "wob")        /* A = the word in slot C of record B */                            \
    X(SET_FIELD, "wob")        /* slot C of record B = A */                                        \
    X(LENGTH, "wo")            /* A = the number of elements in array B */                         \
    X(GET_REF, "row")          /* A = B[C], in an array of references */                           \
    X(GET_GLOBAL_REF, "rG")    /* A = global reference B */                                        \
    X(CALL, "c")               /* calls a routine that does not wait */                            \
    X(RETURN, "")              /* returns nothing */                                               \
    X(RETURN_WORD, "w")        /* returns A */                                                     \
    X(CALL_HOST, "h*")         /* calls import A; its result and arguments follow */

/* The instructions in value_ops.c. */
#define TK_VALUE_OPS(X)                                                                            \
    X(TO_FIXED, "ww")          /* A = the long B as a fixed; fails if it is too big */             \
    X(MUL_FIXED, "www")        /* A = B * C, in fixed point */                                     \
    X(DIV_FIXED, "www")        /* A = B / C, in fixed point; fails if C is zero */                 \
    X(DURATION, "dwb")         /* A = the amount B of unit C; fails if invalid */                  \
    X(FOR_PREP, "wwwj")        /* jumps by D if A is past B; fails if step C is zero */            \
    X(LOAD_STRING, "st")       /* A = the literal at offset B of the data section */               \
    X(TO_STRING, "swb")        /* A = B as text; C is B's tk_value_type */                         \
    X(CONCAT, "sss")           /* A = B followed by C */                                           \
    X(COMPARE, "wss")          /* A = -1, 0 or 1 as B is before, same as or after C */             \
    X(PRINT, "s")              /* prints A as a line */                                            \
    X(MOVE_REF, "rr")          /* A = B, so that both refer to one object */                       \
    X(SET_GLOBAL_REF, "rG")    /* global reference B = A */                                        \
    X(NEW, "r")                /* A = a new object of register A's type */                         \
    X(ASSIGN, "oo")            /* copies the contents of B into A, deeply */                       \
    X(RESIZE, "owb")           /* resizes C dimensions of A to last indexes B, B+1... */           \
    X(INSERT, "ow")            /* inserts a blank element at index B of A */                       \
    X(REMOVE, "ow")            /* removes the element at index B of A */                           \
    X(GET_PAIR, "dow")         /* A = B[C], in an array of handles or durations */                 \
    X(SET_PAIR, "dow")         /* B[C] = A, in such an array */                                    \
    X(SET_STRING, "sow")       /* B[C] = A, in an array of strings */                              \
    X(GET_FIELD_REF, "rob")    /* A = the reference in slot C of record B */                       \
    X(SET_FIELD_STRING, "sob") /* slot C of record B = the string A */

/* The instructions that task_ops.c dispatches, and that any routine may have. */
#define TK_TASK_OPS(X)                                                                             \
    X(RETURN_PAIR, "d")        /* returns the handle or duration A */                              \
    X(RETURN_REF, "r")         /* returns the reference A */                                       \
    X(START, "b*")             /* spawns a task with flags A; a group and a call follow */         \
    X(DISMISS, "d")            /* dismisses task A */                                              \
    X(KILL, "d")               /* kills task A */                                                  \
    X(WAIT_ERR, "w")           /* A = WaitErr, or zero outside a task */                           \
    X(BEGIN_WAIT, "hq*")       /* begins the host's wait A, state in B; arguments follow */

/* The instructions that task_ops.c dispatches, and that only a routine that waits may have. */
#define TK_WAIT_OPS(X)                                                                             \
    X(FRAME, "")               /* waits one frame */                                               \
    X(FRAMES, "w")             /* waits the first of A frames, or only yields if A is 0 */         \
    X(MORE_FRAMES, "w")        /* follows FRAMES, and repeats until A is zero */                   \
    X(SLEEP, "d")              /* waits for duration A */                                          \
    X(WAIT_CALL, "c")          /* calls a routine that may wait, in a heap frame */                \
    X(RESUME_WAIT, "hq*")      /* waits for the host's wait A, state in B; result follows */       \
    X(JOIN, "d")               /* waits for task A to end */                                       \
    X(AWAIT, "d")              /* waits for signal A */                                            \
    X(WAIT_GROUP, "bb*")       /* `race` if A, else `all`, of the B calls that follow */           \
    X(SET_WAIT_ERR, "")        /* sets WaitErr from how the last wait ended */                     \
    X(SIGNAL_VALUE, "w")       /* A = the value that the awaited signal carried */                 \
    X(WINNER, "w")             /* A = the member that won the race, counted from 1 */              \
    X(ABORT_ON_ERR, "")        /* aborts the routine with WaitErr, unless it is zero */            \
    X(ABORT, "w")              /* aborts the routine with code A (0: WAITERR_ABORTED) */           \
    X(DEFER, "bc")             /* defers a call; A is set for the first of its block */            \
    X(RUN_DEFERRED, "")        /* makes the deferred calls of the innermost block */
/* clang-format on */

#define TK_OPS(X) TK_FAST_OPS(X) TK_VALUE_OPS(X) TK_TASK_OPS(X) TK_WAIT_OPS(X)

#define TK_OP_ENUMERATOR(name, operands) TK_OP_##name,
typedef enum tk_op { TK_OPS(TK_OP_ENUMERATOR) TK_OP_COUNT } tk_op;

#define TK_FIRST_VALUE_OP TK_OP_TO_FIXED
#define TK_FIRST_TASK_OP TK_OP_RETURN_PAIR
#define TK_FIRST_WAIT_OP TK_OP_FRAME

_Static_assert(TK_FIRST_VALUE_OP == 42 && TK_FIRST_TASK_OP == 64 && TK_FIRST_WAIT_OP == 71 &&
                   TK_OP_RUN_DEFERRED == 86,
               "the numbers of the opcodes are frozen");

/* The last operand of DURATION is a tk_unit, plus this if the amount is a fixed. */
#define TK_UNIT_OF_FIXED 8

extern const char *const tk_op_operands[TK_OP_COUNT];

#endif
