/* A random script and a random edit of it, as one tree in which each part says which of the two
 * versions has it. Several tasks run it, and each has data of its own, by its number `me`. */
#ifndef TESTS_PATCHING_RANDOM_PROGRAM_H
#define TESTS_PATCHING_RANDOM_PROGRAM_H

#include "support/cases.h"

enum { OLD, NEW };
enum { ROUTINES = 5, VARIABLES = 9, TASKS = 3, MAX_STATEMENTS = 1000 };

/* Which edits are made together. The first four leave no doubt about where a task belongs. */
typedef enum edit_style {
    INSERTIONS,   /* of statements, and of blocks around statements */
    REMOVALS,     /* of statements, blocks and routines, and of blocks from around statements */
    CHANGES,      /* of arguments, beside insertions that do not wait */
    MARKED_TWINS, /* insertions, where statements are alike but each wait has a #mark */
    MIXTURE,      /* all of the first three, and calls of other routines */
    INSERTED_TWINS,
    REMOVED_TWINS,
    EDIT_STYLES
} edit_style;

typedef enum statement_kind { PRINT, ADD, DELAY, CALL, IF, FOR } statement_kind;

typedef struct statement {
    statement_kind kind;
    bool in[2];      /* in each version */
    bool is_wrapper; /* a block that one version lacks, although it has the block's body */
    int number[2];   /* what it prints, adds, waits for or passes, in each version */
    int callee[2];
    int variable;
    struct statement *next, *body, *otherwise;
} statement;

typedef struct variable {
    enum { GLOBAL, FIELD, LOCAL } kind; /* each routine has every LOCAL */
    bool in[2];
    bool is_renamed, becomes_fixed;
    int first_value;
} variable;

typedef struct routine {
    statement *body;
    bool is_renamed, is_removed;
} routine;

typedef struct program {
    edit_style style;
    uint32_t dice;
    variable variables[VARIABLES];
    routine routines[ROUTINES]; /* each calls only later ones; see pick_callee */
    statement statements[MAX_STATEMENTS];
    int statement_count;
} program;

void make_program(program *p, uint32_t seed, edit_style style);

/* The new version also has its declarations in another order. */
const char *write_program(const program *p, int version);

#endif
