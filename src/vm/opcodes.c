/* The operand letters of each opcode, as a table for the verifier and the compiler. */
#include "opcodes.h"

#define OPERANDS_OF_OP(name, operands) operands,
const char *const tk_op_operands[TK_OP_COUNT] = {TK_OPS(OPERANDS_OF_OP)};
