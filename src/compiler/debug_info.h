/* What the generator records about each routine for the bytecode's symbols: its statements, its
 * locals and its waits. Offsets count from the start of the routine's code. */
#ifndef TICKLET_COMPILER_DEBUG_INFO_H
#define TICKLET_COMPILER_DEBUG_INFO_H

#include "statement_hash.h"

typedef struct tk_statement_info {
    const tk_ast *node;
    const tk_ast *mark;                      /* or null */
    struct tk_statement_info *parent, *next; /* `next` is in pre-order */
    uint32_t index;
    uint32_t start, body, end;
    uint32_t restart; /* where to jump to run it again, for a wait that is generated next */
    tk_statement_hashes hashes; /* only in a routine that waits */
} tk_statement_info;

typedef struct tk_local_info {
    const char *name;
    const tk_ast *dim; /* its declaration; null for a local of a loop or a thunk */
    const tk_type *type;
    const tk_statement_info *statement; /* that declares it; null for a parameter */
    tk_local_role role;
    uint32_t slot, start, end;
    struct tk_local_info *next;  /* in order of start */
    struct tk_local_info *outer; /* the newest local that was live when this one began */
} tk_local_info;

/* A temporary that has been written and is still to be read. They form a stack whose entries are
 * never reused, so a wait keeps the temporaries that it interrupts by pointing at the top one. */
typedef struct tk_temporary {
    const tk_type *type;
    const tk_ast *value; /* what it holds; if null, `value_hash` is set from the start */
    struct tk_temporary *below;
    uint32_t slot;
    uint32_t value_hash;
    uint32_t hash; /* differs from that of each temporary below; set once a wait needs it */
    bool has_hash;
} tk_temporary;

typedef struct tk_wait_info {
    const tk_statement_info *statement;
    const tk_type *result; /* null if there is none */
    const tk_temporary *pending;
    uint32_t at, after, restart, result_slot;
    struct tk_wait_info *next;
} tk_wait_info;

typedef struct tk_routine_info {
    const tk_ast *definition; /* null for a hidden routine */
    const char *key;          /* a hidden routine's name, which begins with a space */
    tk_statement_info *statements;
    tk_local_info *locals;
    tk_wait_info *waits;
    uint32_t statement_count, local_count, wait_count;
} tk_routine_info;

/* The code that gives a global its first value. */
typedef struct tk_global_info {
    const tk_ast *dim;
    uint32_t routine, start, end;
} tk_global_info;

/* Where the recording of one routine has got to. */
typedef struct tk_info_cursor {
    tk_statement_info *statement; /* the innermost that is being generated */
    tk_local_info *live_locals;   /* newest first, linked by `outer` */
    tk_temporary *temporaries;    /* the top of the stack */
    const tk_ast *next_mark;      /* marks and statements both come in the order of the source */
    tk_statement_info **statements_end, **last_statement; /* links in the routine's lists */
    tk_local_info **locals_end;
    tk_wait_info **waits_end;
    uint32_t last_instruction; /* where it starts */
    bool can_wait;             /* it is one of the script's own WAIT routines */
} tk_info_cursor;

#endif
