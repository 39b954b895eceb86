/* The abstract syntax tree. The parser builds it, the checker rewrites it in place and adds types,
 * and the code generator reads it. */
#ifndef TICKLET_COMPILER_AST_H
#define TICKLET_COMPILER_AST_H

#include <ticklet/translation.h>

#include "lexer.h"

/* Each kind's comment shows its syntax, with the fields of tk_ast that it uses in <>. A <name> is
 * the pair `interned` and `text`. */
typedef enum tk_ast_kind {
    TK_AST_ERROR, /* in place of something that has been reported as wrong */

    /* Expressions. */
    TK_AST_LITERAL,    /* <token>, with <value>, and <text> or <high_word> */
    TK_AST_NAME,       /* <name> */
    TK_AST_MEMBER,     /* <object>.<name> */
    TK_AST_APPLY,      /* <applied>(<list>): a call or an indexing, which look alike */
    TK_AST_UNARY,      /* <token> <operand> */
    TK_AST_BINARY,     /* <left> <token> <right> */
    TK_AST_UNIT,       /* <operand> <token>, as in 2 sec; the checker sets <unit_code> */
    TK_AST_ARRAY,      /* [<list>] */
    TK_AST_SUBJECT,    /* the value that the innermost select tests */
    TK_AST_WAIT,       /* wait <operand>; <propagates_abort> */
    TK_AST_START,      /* start <operand> in <group>; <is_joinable> */
    TK_AST_DELAY,      /* delay <list>, which has one item; <counts_frames> */
    TK_AST_WAIT_GROUP, /* <token> is race or all, and <list> its lines; <gives_winner> */
    TK_AST_TEXT,       /* $"<list>", of strings and fills; <line> if it is for translation */
    TK_AST_FILL,       /* {<operand>:<decimals>} or {<operand>|<singular>|<plural>}; see <text> */
    TK_AST_LINE,       /* <speaker>: <spoken>, which is a TEXT */

    /* Expressions that only the checker makes, from those above. */
    TK_AST_VARIABLE,   /* <symbol> */
    TK_AST_ELEMENT,    /* <array>(<index>), also of a map; <adds_key> */
    TK_AST_FIELD,      /* <object>.<symbol> */
    TK_AST_CALL,       /* <callee>(<list>); <is_setter> */
    TK_AST_JOIN,       /* a wait for the one task or signal in <list> */
    TK_AST_CONVERT,    /* <operand>, converted to a long, a fixed or a string; <decimals> */
    TK_AST_LENGTH,     /* <array>.Length */
    TK_AST_WAIT_ERR,   /* WaitErr */
    TK_AST_INSERT,     /* <array>.Insert(<index>, <element>); with no <index>, Append */
    TK_AST_REMOVE,     /* <array>.Remove(<index>) */
    TK_AST_EITHER,     /* <when_true> if <condition> holds, and otherwise <when_false> */
    TK_AST_SHARED,     /* <operand>, whose register the local <symbol> then reads again */
    TK_AST_PICKED,     /* the option picked in line <value> of the race that has just ended */
    TK_AST_FIND,       /* where <index> is in the array or map <array>, or -1 */
    TK_AST_SORT,       /* <array>.Sort, by the field <symbol> if it is set; <is_descending> */
    TK_AST_CALL_VALUE, /* a call of the one routine value in <list>; <waits> */

    /* Statements. An expression can be a statement too. */
    TK_AST_DIM,    /* <name>(<list>) as <declared_type> = <initializer>; <rank>, <is_variadic> */
    TK_AST_CONST,  /* <name> as <declared_type> = <initializer> */
    TK_AST_REDIM,  /* redim <array>(<list>) */
    TK_AST_ASSIGN, /* <target> <token> <source>, with =, += or -= */
    TK_AST_CONDITIONAL, /* if, or select case <subject>; <body> is its arms */
    TK_AST_ARM,         /* runs <body> if a test in <list> is true; an else has no tests; <label> */
    TK_AST_LOOP,        /* <token> is while or do; <pre_test> <body> <post_test>; <has_exit> */
    TK_AST_FOR,         /* for <name> = <from> to <to> step <step> <body>; <declares_counter> */
    TK_AST_FOR_EACH,    /* for each <name> in <array> <body> */
    TK_AST_EXIT,        /* exit or continue <token>; <is_continue>; the checker sets <loop> */
    TK_AST_RETURN,      /* return <operand> */
    TK_AST_ABORT,       /* abort <operand> */
    TK_AST_PRINT,       /* print <list> */
    TK_AST_END_TASK,    /* <token> is dismiss or kill; <operand> */
    TK_AST_DEFER,       /* defer <operand> */
    TK_AST_CUTSCENE,    /* cutscene <body>; the checker sets <end_call> */
    TK_AST_JUMP,        /* jump <operand> */

    /* Statements that the checker turns into a CONDITIONAL. The first two keep their <mark>. */
    TK_AST_ONCE,   /* once <body> */
    TK_AST_VARY,   /* vary <token> <body> */
    TK_AST_CHOOSE, /* choose; <body> is its options */
    TK_AST_OPTION, /* option <is_once> if <list>: <label> <body>; an else has no <label> */

    /* #<text>, whose number is <value>, on the statement <marked>. A routine lists its <marks>. */
    TK_AST_MARK,

    /* Declarations. A DIM, a RECORD or a ROUTINE has its old names in <was>, newest first. */
    TK_AST_TYPE_NAME, /* <name>, or map(<left>, <right>); <rank> */
    TK_AST_RECORD,    /* type <name>; <list> is its fields, as dims */
    TK_AST_ENUM,      /* enum <name>; <list> is its members, as constants; <was> */
    TK_AST_ROUTINE,   /* <token> <name>(<list> of dims) as <declared_type> <body>; <waits> */
    /* What the host provides: <owner>.<name>(<list> of dims) as <declared_type>. It also uses
     * <declaration>, <binding_kind>, <bound_value> and <is_writable>. */
    TK_AST_BINDING
} tk_ast_kind;

/* A node. Each union is one slot with a name for each use, so a kind may use only one name from
 * each. An optional part that the source leaves out is null. */
typedef struct tk_ast tk_ast;
struct tk_ast {
    uint8_t kind;  /* a tk_ast_kind */
    uint8_t token; /* a tk_token_kind: the operator, keyword, unit or kind of literal */
    union {
        bool propagates_abort; /* WAIT: it is `wait abort` */
        bool is_joinable;      /* START: it is used as a value, and gives the task */
        bool counts_frames;    /* DELAY: set by the checker */
        bool gives_winner;     /* WAIT_GROUP: it is used as a value */
        bool is_setter;        /* CALL: it assigns to a property */
        bool is_variadic;      /* DIM: a parameter that ends in `...` */
        bool has_exit;         /* any loop: an `exit` leaves it; set by the checker */
        bool is_continue;      /* EXIT */
        bool is_once;          /* OPTION */
        bool waits;            /* ROUTINE: it is declared with WAIT. CALL_VALUE: it is waited for */
        bool adds_key;         /* ELEMENT of a map: it, or a part of it, is to be changed */
        bool is_descending;    /* SORT */
        bool is_writable;      /* BINDING: a property that has a setter */
    };
    bool is_parenthesized; /* `delay(3)` counts frames, and `delay 3` is an error */
    uint16_t height;       /* of an expression's subtree, to bound recursion over it */
    tk_position at;
    tk_interned *interned; /* the name, ignoring case */
    const char *text;      /* the name as it is spelled here, or a string literal's bytes */
    union {
        int64_t value; /* LITERAL: the number, a string's length, or the first of two words */
        int64_t rank;  /* DIM, TYPE_NAME: the number of array dimensions */
        int64_t binding_kind; /* BINDING: a tk_private_binding_kind */
    };
    union {
        uint32_t high_word;        /* LITERAL: the second word of a duration or a handle */
        uint32_t unit_code;        /* UNIT: the last operand of TK_OP_DURATION */
        uint32_t declares_counter; /* FOR: nonzero if the counter is not an existing local */
        uint32_t decimals;         /* FILL, CONVERT: one more than their count, or zero */
        uint32_t gives_pick;       /* CALL: it is the choice of a `choose` in a race */
        uint32_t bound_value;      /* BINDING: the tk_binding's value, such as a constant's */
    };

    union {
        tk_ast *first_child; /* for code that treats all kinds alike */
        tk_ast *operand, *left, *object, *applied, *array;
        tk_ast *initializer, *target, *subject, *pre_test, *from, *end_call;
        tk_ast *loop; /* EXIT: not a child, but the enclosing loop that it leaves */
        tk_ast *marks, *marked, *speaker, *condition;
        tk_ast *label; /* ARM: what it is hashed as, in place of its tests */
    };
    union {
        tk_ast *second_child;
        tk_ast *right, *index, *group, *declared_type, *source, *post_test, *to;
        tk_ast *spoken, *singular, *when_true;
    };
    union {
        tk_ast *third_child;
        tk_ast *element, *step, *owner, *was, *plural, *when_false, *mark;
    };
    tk_ast *list; /* the first of its arguments, items, bounds, tests, parameters or fields */
    union {
        tk_ast *body;            /* the first statement or arm */
        const char *declaration; /* BINDING: its whole text */
        struct tk_line_info *line;
    };
    tk_ast *next; /* its sibling in a list or a body */

    /* Set by the checker. */
    struct tk_type *type;     /* of an expression, or the one that a RECORD defines */
    struct tk_symbol *symbol; /* what it names or declares; a select's holds the subject */
    struct tk_callee *callee; /* of a CALL or a ROUTINE */
};

/* A text for translation: a spoken line, an option, or a $"…" with no fills. */
typedef struct tk_line_info {
    tk_line_kind kind;
    tk_position at;
    const tk_ast *routine; /* null outside any */
    const char *speaker;   /* as it is written, or "" */
    const char *source;    /* the text as it is written */
    const char *id;        /* "" for a $"…" */
    const char *pattern;   /* the text with a name for each fill; null if it cannot be translated */
    const char *legend;    /* what its numbered fills stand for */
    bool is_tagged;        /* the id is written in the source */
} tk_line_info;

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

/* Returns the declarations of the main file and its includes, as one list. */
tk_ast *tk_parse_program(tk_compilation *c, tk_source *source);

/* Parses the declaration of one of the host's bindings. `module` counts from 1. */
tk_ast *tk_parse_binding(tk_compilation *c, const tk_binding *binding, size_t module);

#endif
