/* Turns UTF-8 source into tokens, one logical line at a time. */
#include "characters.h"

/* A larger number is clamped to this, which cannot overflow and is out of range for any type. */
#define NUMBER_SATURATION ((int64_t)1 << 40)

#define TOKEN_TEXT(name, text) text,
static const char *const token_texts[TK_TOKEN_COUNT] = {
    "a name",
    "a number",
    "a number",
    "a string",
    "':'",
    "a string",
    "text",
    "'{'",
    "':'",
    "'|'",
    "'}'",
    "the end of the text",
    "the end of the line",
    TK_PUNCTUATION(TOKEN_TEXT) TK_RESERVED_KEYWORDS(TOKEN_TEXT) TK_CONTEXTUAL_KEYWORDS(TOKEN_TEXT)
        TK_PLAIN_WORDS(TOKEN_TEXT)};

const char *tk_token_kind_text(tk_token_kind kind) {
    TK_ASSERT(kind < TK_TOKEN_COUNT);
    return token_texts[kind];
}

void tk_intern_keywords(tk_compilation *c) {
    static const struct {
        const char *text;
        tk_token_kind kind;
    } synonyms[] = {{"jiffy", TK_TOKEN_JIFFIES}, {"msec", TK_TOKEN_MS},
                    {"secs", TK_TOKEN_SEC},      {"second", TK_TOKEN_SEC},
                    {"seconds", TK_TOKEN_SEC},   {"frame", TK_TOKEN_FRAMES}};
    c->names.ignores_case = true;
    for (uint32_t kind = TK_FIRST_RESERVED_KEYWORD; kind < TK_FIRST_PLAIN_WORD; kind++) {
        tk_intern_name(c, token_texts[kind])->number = kind;
    }
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++) {
        tk_intern_name(c, synonyms[i].text)->number = synonyms[i].kind;
    }
}

tk_lexer tk_new_lexer(tk_compilation *c, const tk_source *source) {
    return (tk_lexer){.c = c, .at = {source, 0, 1, 1}};
}

static bool is_curly_double_quote(uint32_t code) {
    return code >= 0x201C && code <= 0x201F;
}

/* Some editors start a new line at these, so what follows in a comment looks like code. */
static bool looks_like_line_break(uint32_t code) {
    return code == '\v' || code == 0x85 || code == 0x2028 || code == 0x2029;
}

static void skip_to_line_break(tk_lexer *lexer) {
    bool has_warned = false;
    for (uint32_t code = 0; !tk_is_line_break(code = tk_peek_character(lexer));) {
        if (looks_like_line_break(code) && !has_warned) {
            tk_warning(lexer->c, lexer->at, TK_D_HIDDEN_BREAK, (unsigned)code);
            has_warned = true;
        }
        tk_skip_characters(lexer, 1);
    }
}

static void skip_line_break(tk_lexer *lexer) {
    const char *text = tk_unread_text(lexer);
    lexer->at.offset += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
    lexer->at.line++;
    lexer->at.column = 1;
}

static void lex_name(tk_lexer *lexer, tk_token *token) {
    const char *start = tk_unread_text(lexer);
    while (tk_is_letter(tk_peek_character(lexer)) ||
           tk_is_decimal_digit(tk_peek_character(lexer))) {
        tk_skip_characters(lexer, 1);
    }
    size_t length = (size_t)(tk_unread_text(lexer) - start);
    if (length > TK_MAX_NAME) {
        tk_error(lexer->c, token->at, TK_D_LONG_NAME, TK_MAX_NAME);
        length = TK_MAX_NAME;
    }
    token->interned = tk_intern(lexer->c, &lexer->c->names, start, length);
    token->kind = (tk_token_kind)token->interned->number;
    token->text = memcmp(token->interned->text, start, length) == 0
                      ? token->interned->text
                      : tk_arena_copy_text(lexer->c, start, length);
}

/* Any other # was probably meant to begin a comment. */
static bool begins_mark(const tk_lexer *lexer, uint32_t code) {
    uint32_t size = 0;
    uint32_t next = code == '#' ? tk_decode_character(tk_unread_text(lexer) + 1, &size) : 0;
    return lexer->tokens.size > 0 && !lexer->mark.text &&
           (tk_is_letter(next) || tk_is_decimal_digit(next));
}

/* A mark is not among the line's tokens, so no rule that looks for the line's end need know it. */
static void lex_mark(tk_lexer *lexer) {
    lexer->mark.at = lexer->at;
    tk_skip_characters(lexer, 1);
    const char *start = tk_unread_text(lexer);
    while (tk_is_letter(tk_peek_character(lexer)) ||
           tk_is_decimal_digit(tk_peek_character(lexer))) {
        tk_skip_characters(lexer, 1);
    }
    size_t length = (size_t)(tk_unread_text(lexer) - start);
    if (length > TK_MAX_NAME) {
        tk_error(lexer->c, lexer->mark.at, TK_D_LONG_NAME, TK_MAX_NAME);
        length = TK_MAX_NAME;
    }
    lexer->mark.text = tk_arena_copy_text(lexer->c, start, length);
}

static int digit_in_base(char c, int base) {
    char lower = tk_ascii_lower(c);
    int digit = c >= '0' && c <= '9'           ? c - '0'
                : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10
                                               : 99;
    return digit < base ? digit : -1;
}

static void lex_number(tk_lexer *lexer, tk_token *token) {
    const char *text = tk_unread_text(lexer);
    bool is_hex =
        text[0] == '0' && tk_ascii_lower(text[1]) == 'x' && digit_in_base(text[2], 16) >= 0;
    int base = is_hex ? 16 : 10;
    size_t at = is_hex ? 2 : 0;
    for (; digit_in_base(text[at], base) >= 0; at++) {
        token->value = token->value * base + digit_in_base(text[at], base);
        token->value = token->value < NUMBER_SATURATION ? token->value : NUMBER_SATURATION;
    }
    token->kind = TK_TOKEN_LONG;
    if (is_hex && token->value <= UINT32_MAX) {
        token->value = (int32_t)(uint32_t)token->value;
    } else if (text[at] == '.' && digit_in_base(text[at + 1], 10) >= 0) {
        size_t point = at++;
        while (digit_in_base(text[at], 10) >= 0) {
            at++;
        }
        /* The fraction in units of 1/131072, for rounding, from the last digit to the first. */
        int64_t halves = 0;
        for (size_t i = at - 1; i > point; i--) {
            halves = (halves + (int64_t)(text[i] - '0') * 131072) / 10;
        }
        token->kind = TK_TOKEN_FIXED;
        token->value = token->value * 65536 + (halves + 1) / 2;
    }
    tk_skip_characters(lexer, at);
}

static const char *after_spaces(const char *text) {
    return text + strspn(text, " \t");
}

static bool begins_with_word(const char *text, tk_token_kind keyword) {
    const char *word = token_texts[keyword];
    for (; *word && tk_ascii_lower(*text) == tk_ascii_lower(*word); word++) {
        text++;
    }
    return !*word && !tk_is_letter((uint8_t)*text) && !tk_is_decimal_digit((uint8_t)*text);
}

bool tk_is_word(const tk_token *token, tk_token_kind word) {
    return token->kind == TK_TOKEN_NAME && begins_with_word(token->text, word) &&
           !token->text[strlen(token_texts[word])];
}

/* Whether a correct line could have this text after a string. */
static bool may_follow_string(const char *text) {
    static const tk_token_kind keywords[] = {TK_TOKEN_AND,  TK_TOKEN_OR, TK_TOKEN_THEN,
                                             TK_TOKEN_ELSE, TK_TOKEN_TO, TK_TOKEN_IN,
                                             TK_TOKEN_STEP};
    uint32_t size = 0;
    uint32_t code = tk_decode_character(text, &size);
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        if (begins_with_word(text, keywords[i])) {
            return true;
        }
    }
    return tk_is_line_break(code) || tk_is_blank(code) ||
           (code < 0x80 && strchr("&),]=<>'+:|}", (int)code));
}

/* Call this just after a string's closing quote. It reports a quote that was meant to be inside the
 * string, as in "say "no"" or "say \"no\"". */
static void reject_inner_quote(tk_lexer *lexer) {
    const char *after = tk_unread_text(lexer);
    bool has_backslash = after[-2] == '\\';
    tk_position quote = lexer->at;
    quote.offset--;
    quote.column--;
    if (may_follow_string(has_backslash ? after_spaces(after) : after) ||
        after[strcspn(after, "\"\r\n")] != '"') {
        return;
    }
    if (has_backslash) {
        tk_error(lexer->c, quote, TK_D_BACKSLASH_QUOTE);
    } else {
        tk_error(lexer->c, quote, TK_D_INNER_QUOTE);
    }
}

/* A string may contain curly quotes. One is reported only if the string has no closing quote, since
 * it was then probably meant as that quote. */
static void lex_string(tk_lexer *lexer, tk_token *token) {
    tk_compilation *c = lexer->c;
    tk_byte_buffer bytes = {0};
    tk_position curly = {0};
    tk_position escaped = {0};
    for (tk_skip_characters(lexer, 1);;) {
        const char *text = tk_unread_text(lexer);
        uint32_t size = 0;
        uint32_t code = tk_decode_character(text, &size);
        if (tk_is_line_break(code)) {
            if (curly.source) {
                tk_error(c, curly, TK_D_CURLY_QUOTE, '"');
            } else if (escaped.source) {
                tk_error(c, escaped, TK_D_BACKSLASH_QUOTE);
            } else {
                tk_error(c, token->at, TK_D_OPEN_STRING);
            }
            break;
        }
        if (code == TK_NOT_UTF8) {
            tk_error(c, lexer->at, TK_D_ENCODING, (unsigned)(uint8_t)*text);
        }
        escaped = code == '"' && text[-1] == '\\' ? lexer->at : escaped;
        curly = is_curly_double_quote(code) ? lexer->at : curly;
        tk_skip_characters(lexer, code == '"' && text[1] == '"' ? 2 : 1);
        if (code == '"' && text[1] != '"') {
            reject_inner_quote(lexer);
            break;
        }
        tk_append_bytes(c, &bytes, text, size);
    }
    if (bytes.size > TK_MAX_LIST) {
        tk_error(c, token->at, TK_D_LONG_STRING, TK_MAX_LIST);
    }
    token->kind = TK_TOKEN_STRING;
    token->text = tk_arena_copy_text(c, (const char *)bytes.bytes, bytes.size);
    token->value = bytes.size;
}

static bool text_begins_with(const char *text, const char *start) {
    return text[0] == start[0] && strncmp(text, start, strlen(start)) == 0;
}

/* Reports an operator or a comment from another language, and says what to write instead. */
static bool reject_foreign_syntax(tk_lexer *lexer) {
    static const char comment[] = "start a comment with '";
    static const char update[] = "write it out, as in n = n + 1";
    static const char one_a_line[] = "put one statement on each line, with nothing after it";
    static const struct {
        const char *text, *fix;
    } foreign_forms[] = {{"==", "compare with ="}, {"!=", "write <>"}, {"&&", "write and"},
                         {"||", "write or"},       {"!", "write not"}, {"%", "write mod"},
                         {"//", comment},          {"/*", comment},    {"#", comment},
                         {"*=", update},           {"++", update},     {";", one_a_line},
                         {"=<", "write <="},       {"=>", "write >="}, {"^", "write Pow(a, b)"}};
    for (size_t i = 0; i < sizeof foreign_forms / sizeof *foreign_forms; i++) {
        if (text_begins_with(tk_unread_text(lexer), foreign_forms[i].text)) {
            tk_error(lexer->c, lexer->at, TK_D_FOREIGN, foreign_forms[i].text,
                     foreign_forms[i].fix);
            return true;
        }
    }
    return false;
}

static void reject_character(tk_lexer *lexer, uint32_t code) {
    if (code == TK_NOT_UTF8) {
        tk_error(lexer->c, lexer->at, TK_D_ENCODING, (unsigned)(uint8_t)*tk_unread_text(lexer));
    } else if (code >= 0x2018 && code <= 0x201F) {
        tk_error(lexer->c, lexer->at, TK_D_CURLY_QUOTE, is_curly_double_quote(code) ? '"' : '\'');
    } else {
        bool is_dash = (code >= 0x2010 && code <= 0x2015) || code == 0x2212;
        tk_error(lexer->c, lexer->at, TK_D_CHARACTER, (unsigned)code,
                 is_dash ? "it is a dash; type a plain -" : "remove it, or put it in a string");
    }
}

/* Call this just after a `rem` that begins a line. */
static void warn_of_field_named_rem(tk_lexer *lexer, const tk_token *token) {
    const char *after = after_spaces(tk_unread_text(lexer));
    if (lexer->is_in_record && (begins_with_word(after, TK_TOKEN_AS) || *after == ',' ||
                                (*after == '(' && after == tk_unread_text(lexer)))) {
        tk_warning(lexer->c, token->at, TK_D_NAMED_REM, token->text);
    }
}

bool tk_lex_token(tk_lexer *lexer, tk_token *token) {
    const char *text = tk_unread_text(lexer);
    uint32_t code = tk_peek_character(lexer);
    if (tk_is_letter(code)) {
        lex_name(lexer, token);
        bool is_comment = token->kind == TK_TOKEN_REM && lexer->tokens.size == 0;
        if (is_comment) {
            warn_of_field_named_rem(lexer, token);
        }
        return !is_comment;
    }
    if (tk_is_decimal_digit(code) || (code == '.' && tk_is_decimal_digit((uint8_t)text[1]))) {
        lex_number(lexer, token);
        return true;
    }
    if (code == '"') {
        lex_string(lexer, token);
        return true;
    }
    if (code == ':' || (code == '$' && text[1] == '"')) {
        tk_lex_text(lexer, token);
        return true;
    }
    if (code == '\'' || reject_foreign_syntax(lexer)) {
        return false;
    }
    for (uint32_t kind = TK_TOKEN_ELLIPSIS; kind < TK_FIRST_RESERVED_KEYWORD; kind++) {
        if (text_begins_with(text, token_texts[kind])) {
            token->kind = (tk_token_kind)kind;
            tk_skip_characters(lexer, strlen(token_texts[kind]));
            return true;
        }
    }
    reject_character(lexer, code);
    return false;
}

/* Reports a line break just after a "(" or before a ")". Returns true if the next line looks like
 * the rest of the statement, which is then read as such to avoid more errors. */
static bool reject_break_in_parentheses(tk_lexer *lexer, tk_position at, bool follows_opening) {
    const char *next = tk_unread_text(lexer) + strspn(tk_unread_text(lexer), " \t\r\n");
    if (follows_opening) {
        tk_error(lexer->c, at, TK_D_LINE_BREAK, "after '('",
                 "put the first value on the same line as the (");
        return next[strcspn(next, ",)\"\r\n")] > '\r';
    }
    if (*next == ')') {
        tk_error(lexer->c, at, TK_D_LINE_BREAK, "before ')'", "put the ) on this line");
    }
    return *next == ')';
}

const tk_token *tk_lex_line(tk_lexer *lexer) {
    bool continues = true; /* a line break here does not end the line */
    uint32_t open_brackets = 0;
    uint32_t open_parentheses = 0;
    tk_token_kind last = TK_TOKEN_LINE_END;
    tk_position after = lexer->at;
    lexer->tokens.size = 0;
    lexer->mark.text = NULL;
    for (;;) {
        uint32_t code = tk_peek_character(lexer);
        tk_token token = {.at = lexer->at};
        if (tk_is_blank(code)) {
            tk_skip_characters(lexer, 1);
        } else if (tk_is_line_break(code)) {
            if (code && !continues && !open_brackets && open_parentheses) {
                continues = reject_break_in_parentheses(lexer, after, last == TK_TOKEN_LEFT_PAREN);
            }
            if (code == 0 || !(continues || open_brackets)) {
                break;
            }
            skip_line_break(lexer);
        } else if (begins_mark(lexer, code)) {
            lex_mark(lexer);
        } else if (tk_lex_token(lexer, &token)) {
            if (lexer->mark.text) {
                tk_error(lexer->c, lexer->mark.at, TK_D_MARK_NOT_LAST);
            }
            tk_append_bytes(lexer->c, &lexer->tokens, &token, sizeof token);
            open_brackets += token.kind == TK_TOKEN_LEFT_BRACKET;
            open_brackets -= token.kind == TK_TOKEN_RIGHT_BRACKET && open_brackets;
            open_parentheses += token.kind == TK_TOKEN_LEFT_PAREN;
            open_parentheses -= token.kind == TK_TOKEN_RIGHT_PAREN && open_parentheses;
            last = token.kind;
            continues = token.kind == TK_TOKEN_COMMA;
            after = lexer->at;
        } else {
            skip_to_line_break(lexer);
        }
    }
    tk_token end = {.kind = TK_TOKEN_LINE_END, .at = after};
    lexer->end = after.offset;
    tk_append_bytes(lexer->c, &lexer->tokens, &end, sizeof end);
    return (const tk_token *)(const void *)lexer->tokens.bytes;
}
