/* Tokens, keywords and the lexer's interface. */
#ifndef TICKLET_COMPILER_LEXER_H
#define TICKLET_COMPILER_LEXER_H

#include "compilation.h"

/* The lexer tries punctuation in this order, so "<=" must come before "<". The six comparisons stay
 * together and in order, and so do the units of time, because both are used as indexes. */
/* clang-format off */
#define TK_PUNCTUATION(X)                                                                          \
    X(ELLIPSIS, "...") X(NE, "<>") X(LE, "<=") X(GE, ">=") X(EQ, "=") X(LT, "<") X(GT, ">")        \
    X(PLUS_EQ, "+=") X(MINUS_EQ, "-=")                                                             \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(AMPERSAND, "&") X(COMMA, ",")          \
    X(DOT, ".") X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]")

#define TK_RESERVED_KEYWORDS(X)                                                                    \
    X(AND, "and") X(AS, "as") X(CASE, "case") X(CONST, "const") X(DIM, "dim") X(ELSE, "else")      \
    X(ELSEIF, "elseif") X(END, "end") X(EXIT, "exit") X(FALSE, "false") X(FOR, "for")              \
    X(FUNCTION, "function") X(IF, "if") X(MOD, "mod") X(NEXT, "next") X(NONE, "none")              \
    X(NOT, "not") X(OR, "or") X(RETURN, "return") X(SELECT, "select") X(SUB, "sub")                \
    X(THEN, "then") X(TO, "to") X(TRUE, "true") X(WAIT, "wait") X(WEND, "wend") X(WHILE, "while")

/* These are keywords only where a name could not stand, so a script may use them as names. */
#define TK_CONTEXTUAL_KEYWORDS(X)                                                                  \
    X(ABORT, "abort") X(ALL, "all") X(CONTINUE, "continue") X(CUTSCENE, "cutscene")                \
    X(DEFER, "defer") X(DELAY, "delay") X(DISMISS, "dismiss") X(DO, "do") X(KILL, "kill")          \
    X(PRINT, "print") X(RACE, "race") X(REDIM, "redim") X(START, "start") X(DECLARE, "declare")    \
    X(INCLUDE, "include") X(TYPE, "type") X(LOOP, "loop") X(ENDIF, "endif") X(EACH, "each")        \
    X(IN, "in") X(IS, "is") X(STEP, "step") X(UNTIL, "until") X(PROPERTY, "property")              \
    X(OBJECT, "object") X(READONLY, "readonly") X(REM, "rem") X(JIFFIES, "jiffies") X(MS, "ms")    \
    X(SEC, "sec") X(HZ, "hz") X(KHZ, "khz") X(FRAMES, "frames")

/* These are lexed as names, and tk_is_word tells them. They are not interned ahead: the order of
 * interning is the order in which a host's constants are imported, so that would change the code of
 * a script that uses a constant of the same name. */
#define TK_PLAIN_WORDS(X)                                                                          \
    X(ONCE, "once") X(VARY, "vary") X(CHOOSE, "choose") X(OPTION, "option") X(CYCLE, "cycle")      \
    X(RANDOM, "random") X(JUMP, "jump") X(ENUM, "enum") X(WAS, "was")
/* clang-format on */

#define TK_TOKEN_ENUMERATOR(name, text) TK_TOKEN_##name,
typedef enum tk_token_kind {
    TK_TOKEN_NAME, /* an identifier that is not a keyword */
    TK_TOKEN_LONG, /* this and the next two are literals */
    TK_TOKEN_FIXED,
    TK_TOKEN_STRING,

    /* A text is one of the first two, then its pieces and fills, then a TEXT_END. */
    TK_TOKEN_COLON,
    TK_TOKEN_DOLLAR_QUOTE,
    TK_TOKEN_PIECE,
    TK_TOKEN_FILL,     /* {, which the tokens of an expression follow */
    TK_TOKEN_DECIMALS, /* :2 */
    TK_TOKEN_FORM,     /* |, which pieces and fills follow */
    TK_TOKEN_FILL_END,
    TK_TOKEN_TEXT_END, /* its `text` is the #id that follows, or null */

    TK_TOKEN_LINE_END,
    TK_PUNCTUATION(TK_TOKEN_ENUMERATOR) TK_RESERVED_KEYWORDS(TK_TOKEN_ENUMERATOR)
        TK_CONTEXTUAL_KEYWORDS(TK_TOKEN_ENUMERATOR) TK_PLAIN_WORDS(TK_TOKEN_ENUMERATOR)
            TK_TOKEN_COUNT
} tk_token_kind;

#define TK_FIRST_RESERVED_KEYWORD TK_TOKEN_AND
#define TK_FIRST_CONTEXTUAL_KEYWORD TK_TOKEN_ABORT
#define TK_FIRST_PLAIN_WORD TK_TOKEN_ONCE

typedef struct tk_token {
    tk_token_kind kind;
    tk_position at;
    tk_interned *interned; /* of a name or a keyword; otherwise null */
    const char *text;      /* a name as it is spelled, or a string's bytes */
    int64_t value;         /* a number, which may be too big for its type, or a string's length */
} tk_token;

typedef struct tk_lexer {
    tk_compilation *c;
    tk_position at;        /* of the next unread character */
    tk_byte_buffer tokens; /* the current line's tk_tokens, ending in a TK_TOKEN_LINE_END */
    uint32_t end;          /* the offset after the line's last token */
    tk_token mark;         /* the #mark that ends the line; its `text` is null if there is none */
    uint32_t text_depth;   /* how many texts the next character is inside */
    bool is_in_record;     /* where `rem as long` was probably meant as a field */
} tk_lexer;

void tk_intern_keywords(tk_compilation *c);

/* For messages: the spelling of a keyword or of punctuation, or a phrase such as "a number". */
const char *tk_token_kind_text(tk_token_kind kind);

tk_lexer tk_new_lexer(tk_compilation *c, const tk_source *source);

/* Returns the tokens of the next line that has any; they last until the next call. A line continues
 * after a comma and inside [ ]. At the end of the source the only token is TK_TOKEN_LINE_END. */
const tk_token *tk_lex_line(tk_lexer *lexer);

/* Reads one token. Returns false at a comment or a bad character, when the caller skips the rest of
 * the line. */
bool tk_lex_token(tk_lexer *lexer, tk_token *token);

/* At a colon or a $", adds a text's tokens to the line's, all but the last, which goes to `end`. */
void tk_lex_text(tk_lexer *lexer, tk_token *end);

/* True if the token is this one of TK_PLAIN_WORDS. */
bool tk_is_word(const tk_token *token, tk_token_kind word);

static inline bool tk_is_comparison(tk_token_kind kind) {
    return kind >= TK_TOKEN_NE && kind <= TK_TOKEN_GT;
}

/* True for an identifier, and for a contextual keyword, which may be used as one. */
static inline bool tk_is_name(const tk_token *token) {
    return token->kind == TK_TOKEN_NAME || token->kind >= TK_FIRST_CONTEXTUAL_KEYWORD;
}

#endif
