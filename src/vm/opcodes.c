/* The operand letters of each opcode, as a table for the verifier and the compiler. */
#include "opcodes.h"

/* A gap in the numbers would put the highest one outside the table, which does not compile. */
#define OPERANDS_OF_OP(number, name, operands) [number] = (operands),
const char *const tk_op_operands[TK_OP_COUNT] = {TK_OPS(OPERANDS_OF_OP)};
