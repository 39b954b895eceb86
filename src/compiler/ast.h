/* The tree that the parser builds, the checker completes and the generator reads. */
#ifndef TICKLET_COMPILER_AST_H
#define TICKLET_COMPILER_AST_H

#include "lexer.h"

typedef enum tk_ast_kind {
    TK_AST_ERROR,

    /* Expressions. */
    TK_AST_LITERAL,    /* word; value and text, or value and second for a pair */
    TK_AST_NAME,       /* atom */
    TK_AST_MEMBER,     /* a.atom */
    TK_AST_APPLY,      /* a(list) */
    TK_AST_UNARY,      /* word a */
    TK_AST_BINARY,     /* a word b */
    TK_AST_UNIT,       /* a word */
    TK_AST_ARRAY,      /* [list] */
    TK_AST_SUBJECT,    /* of the innermost select */
    TK_AST_WAIT,       /* wait a; flag for `wait abort` */
    TK_AST_START,      /* start a in b; flag if joinable */
    TK_AST_DELAY,      /* delay list; once checked, flag for frames */
    TK_AST_WAIT_GROUP, /* word is race or all; list; flag if the winner is wanted */

    /* What the checker turns expressions into. */
    TK_AST_VARIABLE, /* symbol */
    TK_AST_ELEMENT,  /* a(b) */
    TK_AST_FIELD,    /* a.symbol */
    TK_AST_CALL,     /* callee(list); flag for a property's setter */
    TK_AST_JOIN,     /* waits for the task or signal in list */
    TK_AST_CONVERT,  /* a, to a fixed or a string */
    TK_AST_LENGTH,   /* of a */
    TK_AST_WAIT_ERR,
    TK_AST_INSERT, /* c in a, at b or the end */
    TK_AST_REMOVE, /* b from a */

    /* Statements. An expression can be one too. */
    TK_AST_DIM,         /* atom(list) as b = a; value is the rank; flag for `...` */
    TK_AST_CONST,       /* atom as b = a */
    TK_AST_REDIM,       /* a(list) */
    TK_AST_ASSIGN,      /* a = b */
    TK_AST_CONDITIONAL, /* if or select: the subject a, if any; body of arms */
    TK_AST_ARM,         /* runs body if any of list is true, or if there is none */
    TK_AST_LOOP,        /* word; runs body while a, before it, and b, after it */
    TK_AST_FOR,         /* atom = a to b step c; body; second if it declares the counter */
    TK_AST_FOR_EACH,    /* atom in a; body */
    TK_AST_EXIT,        /* exit word, or with flag continue; once checked, a is the loop */
    TK_AST_RETURN,      /* a */
    TK_AST_ABORT,       /* a */
    TK_AST_PRINT,       /* list */
    TK_AST_END_TASK,    /* word is dismiss or kill; a */
    TK_AST_DEFER,       /* a */
    TK_AST_CUTSCENE,    /* body; once checked, a is the call that ends it */

    /* Declarations. */
    TK_AST_TYPE_NAME, /* atom; value is the rank */
    TK_AST_RECORD,    /* atom; list of dims */
    TK_AST_ROUTINE,   /* word; atom(list of dims) as b; body; flag if it waits */
    TK_AST_BINDING    /* the same for the host's; c is its owner's type; value is its kind */
} tk_ast_kind;

typedef struct tk_ast tk_ast;
struct tk_ast {
    uint8_t kind, token;
    bool flag;
    bool is_parenthesized; /* it stood in ( ) */
    uint16_t height;
    tk_position at;
    tk_interned *interned;
    const char *text;
    int64_t value;
    uint32_t second;
    tk_ast *a, *b, *c, *list, *body, *next;

    /* The checker's. */
    struct tk_type *type;
    struct tk_symbol *symbol;
    struct tk_callee *callee;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is declared here */
#define TK_EACH_ITEM(item, first) for (tk_ast *item = (first); item; item = item->next)

static inline tk_ast *tk_new_node(tk_compilation *c, tk_ast_kind kind, tk_position at) {
    tk_ast *node = tk_arena_alloc(c, sizeof *node);
    node->kind = (uint8_t)kind;
    node->at = at;
    return node;
}

static inline uint32_t tk_count_items(const tk_ast *list) {
    uint32_t count = 0;
    for (; list; list = list->next) {
        count++;
    }
    return count;
}

/* The declarations of the main file and its includes. */
tk_ast *tk_parse_program(tk_compilation *c, tk_source *source);

/* In the node, body->text is the whole declaration, `second` is the binding's value, and `flag`
 * says that a property can be set. */
tk_ast *tk_parse_binding(tk_compilation *c, const tk_binding *binding, size_t module);

#endif
