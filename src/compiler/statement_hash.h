/* Hashes of checked statements and expressions, by which two versions of a routine are aligned.
 * Saves keep these hashes, so how they are computed is part of the bytecode format. */
#ifndef TICKLET_COMPILER_STATEMENT_HASH_H
#define TICKLET_COMPILER_STATEMENT_HASH_H

#include "symbols.h"
#include "vm/symbol_format.h"

typedef struct tk_statement_hashes {
    uint32_t present; /* of its own tree, without the statements inside it */
    uint32_t former;  /* the same, with each name's oldest `was` in its place */
    uint32_t words;   /* a bit for each number, word of text and host's name in it */
    uint16_t shape;   /* of its kind, and what it calls or waits for */
} tk_statement_hashes;

tk_statement_kind tk_statement_kind_of(const tk_ast *node);

/* `callees` has the script's routines by index, to name the value of a `routine` constant. */
tk_statement_hashes tk_hash_statement(const tk_callee *const *callees, const tk_ast *node);

/* An expression's hash, with the oldest names. */
uint32_t tk_hash_value(const tk_callee *const *callees, const tk_ast *node);

static inline uint32_t tk_mix_hash(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B1U + 0x7F4A7C15U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    return hash ^ hash >> 13;
}

#endif
