/* The instruction set. */
#ifndef TICKLET_VM_OPCODES_H
#define TICKLET_VM_OPCODES_H

#include <ticklet/base.h>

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

#endif
