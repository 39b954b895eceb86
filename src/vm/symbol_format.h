/* The constants of the bytecode's symbols, by which a save is matched with a later script.
 * docs/bytecode.md gives the layout. */
#ifndef TICKLET_VM_SYMBOL_FORMAT_H
#define TICKLET_VM_SYMBOL_FORMAT_H

/* A routine's flags. */
enum {
    TK_SYMBOL_ROUTINE_HIDDEN = 1,
    TK_SYMBOL_ROUTINE_IS_VALUE = 2, /* its name is used as a `routine` value */
    TK_SYMBOL_ROUTINE_RENAMED = 4,  /* it has a `was` */
    TK_SYMBOL_ROUTINE_JUMPS = 8,
    TK_SYMBOL_ROUTINE_IS_JUMP_TARGET = 16
};

/* The hidden routine that a task's first frame becomes at a jump. */
#define TK_JUMP_ROOT_NAME " jump"

/* A type that is an enum. Its number, from 1, follows. */
#define TK_SYMBOL_ENUM 9

/* The global that counts a routine's visits has this and the routine's name as its name. */
#define TK_VISITS_PREFIX "#"

/* The global of a `once`, a `vary` or an `option once` has four names: its kind and id, its
 * routine, the first bytes of its text, and hashes of the first lines in it. */
#define TK_SEEN_NAME_COUNT 4
#define TK_SEEN_TEXT 48
#define TK_SEEN_SAMPLES 4

typedef enum tk_statement_kind {
    TK_STATEMENT_SIMPLE,      /* also a race or an all */
    TK_STATEMENT_CONDITIONAL, /* an if or a select */
    TK_STATEMENT_ARM,         /* one branch of a conditional, with its tests */
    TK_STATEMENT_LOOP,        /* a while or a do */
    TK_STATEMENT_FOR,
    TK_STATEMENT_FOR_EACH,
    TK_STATEMENT_CUTSCENE
} tk_statement_kind;

/* Each of the compiler's 100 levels of blocks can be a conditional and an arm. */
#define TK_MAX_STATEMENT_DEPTH 256

/* A statement's first number is its kind and these flags. */
enum {
    TK_STATEMENT_KIND_MASK = 15,
    TK_STATEMENT_HAS_HASHES = 16,
    TK_STATEMENT_HAS_FORMER = 32,
    TK_STATEMENT_HAS_MARK = 64
};

typedef enum tk_local_role {
    TK_LOCAL_VARIABLE,      /* a parameter or a dim */
    TK_LOCAL_LOOP_VARIABLE, /* a counter that its `for` declares, or the item of a `for each` */
    TK_LOCAL_LIMIT,         /* of a `for` */
    TK_LOCAL_STEP,
    TK_LOCAL_ARRAY, /* of a `for each` */
    TK_LOCAL_INDEX
} tk_local_role;

/* How a local's constant first value is given. */
typedef enum tk_first_value {
    TK_FIRST_NONE,
    TK_FIRST_WORDS,    /* two words follow */
    TK_FIRST_STRING,   /* an offset in the data section follows */
    TK_FIRST_STATEMENT /* the index of a dim follows, whose code can run alone in a fresh frame */
} tk_first_value;

#endif
