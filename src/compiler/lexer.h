/* The lexer: source to tokens, a statement's line at a time. */
#ifndef TICKLET_COMPILER_LEXER_H
#define TICKLET_COMPILER_LEXER_H

#include "compilation.h"

/* clang-format off */
#define TK_PUNCTUATION(X)                                                                          \
    X(ELLIPSIS, "...") X(NE, "<>") X(LE, "<=") X(GE, ">=") X(EQ, "=") X(LT, "<") X(GT, ">")        \
    X(PLUS, "+") X(MINUS, "-") X(TIMES, "*") X(OVER, "/") X(JOIN, "&") X(COMMA, ",") X(DOT, ".")   \
    X(OPEN, "(") X(CLOSE, ")") X(OPEN_LIST, "[") X(CLOSE_LIST, "]")

#define TK_RESERVED_WORDS(X)                                                                       \
    X(AND, "and") X(AS, "as") X(CASE, "case") X(CONST, "const") X(DIM, "dim") X(ELSE, "else")      \
    X(ELSEIF, "elseif") X(END, "end") X(EXIT, "exit") X(FALSE, "false") X(FOR, "for")              \
    X(FUNCTION, "function") X(IF, "if") X(MOD, "mod") X(NEXT, "next") X(NONE, "none")              \
    X(NOT, "not") X(OR, "or") X(RETURN, "return") X(SELECT, "select") X(SUB, "sub")                \
    X(THEN, "then") X(TO, "to") X(TRUE, "true") X(WAIT, "wait") X(WEND, "wend") X(WHILE, "while")

/* These are keywords only where a name could not stand, so a script may use them as names. */
#define TK_SOFT_WORDS(X)                                                                           \
    X(ABORT, "abort") X(ALL, "all") X(CONTINUE, "continue") X(CUTSCENE, "cutscene")                \
    X(DEFER, "defer") X(DELAY, "delay") X(DISMISS, "dismiss") X(DO, "do") X(KILL, "kill")          \
    X(PRINT, "print") X(RACE, "race") X(REDIM, "redim") X(START, "start") X(DECLARE, "declare")    \
    X(INCLUDE, "include") X(TYPE, "type") X(LOOP, "loop") X(ENDIF, "endif") X(EACH, "each")        \
    X(IN, "in") X(IS, "is") X(STEP, "step") X(UNTIL, "until") X(PROPERTY, "property")              \
    X(OBJECT, "object") X(READONLY, "readonly") X(REM, "rem") X(JIFFIES, "jiffies") X(MS, "ms")    \
    X(SEC, "sec") X(HZ, "hz") X(KHZ, "khz") X(FRAMES, "frames")
/* clang-format on */

#define TK_WORD_ENUMERATOR(name, text) TK_WORD_##name,
typedef enum tk_word {
    TK_WORD_NAME, /* any other */
    TK_WORD_LONG,
    TK_WORD_FIXED,
    TK_WORD_STRING,
    TK_WORD_LINE_END,
    TK_PUNCTUATION(TK_WORD_ENUMERATOR) TK_RESERVED_WORDS(TK_WORD_ENUMERATOR)
        TK_SOFT_WORDS(TK_WORD_ENUMERATOR) TK_WORD_COUNT
} tk_word;

#define TK_FIRST_RESERVED_WORD TK_WORD_AND
#define TK_FIRST_SOFT_WORD TK_WORD_ABORT

typedef struct tk_token {
    tk_word word;
    tk_position at;
    tk_atom *atom;    /* of a name or a keyword */
    const char *text; /* a name as it is spelled, or a string's bytes */
    int64_t value;    /* a number, which may be too big for its type, or a string's length */
} tk_token;

typedef struct tk_lexer {
    tk_compilation *c;
    tk_position at;
    tk_pile tokens; /* the line's, up to a TK_WORD_LINE_END */
    uint32_t end;   /* the offset after the line's last token */
} tk_lexer;

void tk_learn_words(tk_compilation *c);
const char *tk_word_text(tk_word word);
tk_lexer tk_lexer_of(tk_compilation *c, const tk_source *source);

/* The next line that is not empty. At the end of the source it has only its TK_WORD_LINE_END. */
const tk_token *tk_lex_line(tk_lexer *lexer);

static inline bool tk_is_name(const tk_token *token) {
    return token->word == TK_WORD_NAME || token->word >= TK_FIRST_SOFT_WORD;
}

#endif
