/* The tree that the parser builds, the checker completes and the generator reads. */
#ifndef TICKLET_COMPILER_AST_H
#define TICKLET_COMPILER_AST_H

#include "lexer.h"

typedef enum tk_form {
    TK_FORM_ERROR,

    /* Expressions. */
    TK_FORM_LITERAL, /* word; value and text, or value and second for a pair */
    TK_FORM_NAME,    /* atom */
    TK_FORM_MEMBER,  /* a.atom */
    TK_FORM_APPLY,   /* a(list) */
    TK_FORM_UNARY,   /* word a */
    TK_FORM_BINARY,  /* a word b */
    TK_FORM_UNIT,    /* a word */
    TK_FORM_ARRAY,   /* [list] */
    TK_FORM_SUBJECT, /* of the innermost select */
    TK_FORM_WAIT,    /* wait a; flag for `wait abort` */
    TK_FORM_START,   /* start a in b; flag if joinable */
    TK_FORM_DELAY,   /* delay list; once checked, flag for frames */
    TK_FORM_GATHER,  /* word is race or all; list; flag if the winner is wanted */

    /* What the checker turns expressions into. */
    TK_FORM_VARIABLE, /* symbol */
    TK_FORM_ELEMENT,  /* a(b) */
    TK_FORM_FIELD,    /* a.symbol */
    TK_FORM_CALL,     /* callee(list); flag for a property's setter */
    TK_FORM_JOIN,     /* waits for the task or signal in list */
    TK_FORM_CONVERT,  /* a, to a fixed or a string */
    TK_FORM_LENGTH,   /* of a */
    TK_FORM_WAIT_ERR,
    TK_FORM_INSERT, /* c in a, at b or the end */
    TK_FORM_REMOVE, /* b from a */

    /* Statements. An expression can be one too. */
    TK_FORM_DIM,      /* atom(list) as b = a; value is the rank; flag for `...` */
    TK_FORM_CONST,    /* atom as b = a */
    TK_FORM_REDIM,    /* a(list) */
    TK_FORM_ASSIGN,   /* a = b */
    TK_FORM_CHOICE,   /* if or select: the subject a, if any; body of arms */
    TK_FORM_ARM,      /* runs body if any of list is true, or if there is none */
    TK_FORM_LOOP,     /* word; runs body while a, before it, and b, after it */
    TK_FORM_FOR,      /* atom = a to b step c; body; second if it declares the counter */
    TK_FORM_FOR_EACH, /* atom in a; body */
    TK_FORM_EXIT,     /* exit word, or with flag continue; once checked, a is the loop */
    TK_FORM_RETURN,   /* a */
    TK_FORM_ABORT,    /* a */
    TK_FORM_PRINT,    /* list */
    TK_FORM_END_TASK, /* word is dismiss or kill; a */
    TK_FORM_DEFER,    /* a */
    TK_FORM_CUTSCENE, /* body; once checked, a is the call that ends it */

    /* Declarations. */
    TK_FORM_TYPE_NAME, /* atom; value is the rank */
    TK_FORM_RECORD,    /* atom; list of dims */
    TK_FORM_ROUTINE,   /* word; atom(list of dims) as b; body; flag if it waits */
    TK_FORM_BINDING    /* the same for the host's; c is its owner's type; value is its kind */
} tk_form;

typedef struct tk_syntax tk_syntax;
struct tk_syntax {
    uint8_t form, word;
    bool flag;
    bool is_bracketed; /* it stood in ( ) */
    uint16_t height;
    tk_position at;
    tk_atom *atom;
    const char *text;
    int64_t value;
    uint32_t second;
    tk_syntax *a, *b, *c, *list, *body, *next;

    /* The checker's. */
    struct tk_type *type;
    struct tk_symbol *symbol;
    struct tk_callee *callee;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is declared here */
#define TK_EACH_ITEM(item, first) for (tk_syntax *item = (first); item; item = item->next)

static inline tk_syntax *tk_new_syntax(tk_compilation *c, tk_form form, tk_position at) {
    tk_syntax *node = tk_arena_take(c, sizeof *node);
    node->form = (uint8_t)form;
    node->at = at;
    return node;
}

static inline uint32_t tk_count_items(const tk_syntax *list) {
    uint32_t count = 0;
    for (; list; list = list->next) {
        count++;
    }
    return count;
}

/* The declarations of the main file and its includes. */
tk_syntax *tk_parse_program(tk_compilation *c, tk_source *source);

/* In the node, body->text is the whole declaration, `second` is the binding's value, and `flag`
 * says that a property can be set. */
tk_syntax *tk_parse_binding(tk_compilation *c, const tk_binding *binding, size_t module);

#endif
