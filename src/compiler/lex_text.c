/* Lexes the text after a colon or inside $"…": its plain pieces, and the {fills} between them. */
#include "characters.h"
#include "core/base/decimals.h"

typedef struct text_scanner {
    tk_lexer *lexer;
    bool is_quoted;
    uint32_t end; /* after a colon: the offset at which the text ends */
} text_scanner;

static void add_text_token(tk_lexer *lexer, tk_token token) {
    tk_append_bytes(lexer->c, &lexer->tokens, &token, sizeof token);
}

static void skip_blanks(tk_lexer *lexer) {
    while (tk_is_blank(tk_peek_character(lexer))) {
        tk_skip_characters(lexer, 1);
    }
}

/* Finds where the text after a colon ends, without its #id and the blanks around that. A # and only
 * digits, as in "We're #1", is text. Returns the id, or null. */
static const char *find_end_of_line_text(text_scanner *s) {
    tk_lexer ahead = *s->lexer;
    uint32_t word = ahead.at.offset; /* where the last word starts */
    uint32_t end_before = s->end = word;
    bool is_id = false;
    bool has_letter = false;
    for (uint32_t code = 0; !tk_is_line_break(code = tk_peek_character(&ahead));) {
        bool begins_word = ahead.at.offset != s->end || ahead.at.offset == word;
        if (!tk_is_blank(code) && begins_word) {
            word = ahead.at.offset;
            end_before = s->end;
            is_id = code == '#';
            has_letter = false;
        } else if (!tk_is_blank(code)) {
            is_id = is_id && (tk_is_letter(code) || tk_is_decimal_digit(code));
            has_letter |= tk_is_letter(code);
        }
        tk_skip_characters(&ahead, 1);
        s->end = tk_is_blank(code) ? s->end : ahead.at.offset;
    }
    if (!is_id || !has_letter) {
        return NULL;
    }
    const char *id =
        tk_arena_copy_text(ahead.c, ahead.at.source->text + word + 1, s->end - word - 1);
    s->end = end_before;
    return id;
}

static bool is_at_text_end(const text_scanner *s) {
    const char *text = tk_unread_text(s->lexer);
    return s->is_quoted ? tk_is_line_break((uint8_t)*text) || (text[0] == '"' && text[1] != '"')
                        : s->lexer->at.offset >= s->end;
}

/* In a plural's form, | and } end the piece. */
static void lex_piece(const text_scanner *s, bool is_in_form) {
    tk_lexer *lexer = s->lexer;
    tk_token token = {.kind = TK_TOKEN_PIECE, .at = lexer->at};
    tk_byte_buffer bytes = {0};
    while (!is_at_text_end(s)) {
        const char *text = tk_unread_text(lexer);
        if ((text[0] == '{' && text[1] != '{') || (is_in_form && strchr("|}", text[0]))) {
            break;
        }
        uint32_t size = 0;
        if (tk_decode_character(text, &size) == TK_NOT_UTF8) {
            tk_error(lexer->c, lexer->at, TK_D_ENCODING, (unsigned)(uint8_t)*text);
        }
        bool is_doubled = text[0] == text[1] && strchr(s->is_quoted ? "{}\"" : "{}", text[0]);
        tk_append_bytes(lexer->c, &bytes, text, size);
        tk_skip_characters(lexer, is_doubled ? 2 : 1);
    }
    if (bytes.size > TK_MAX_LIST) {
        tk_error(lexer->c, token.at, TK_D_LONG_STRING, TK_MAX_LIST);
    }
    if (bytes.size) {
        token.text = tk_arena_copy_text(lexer->c, (const char *)bytes.bytes, bytes.size);
        token.value = bytes.size;
        add_text_token(lexer, token);
    }
}

/* Returns false if the line ends, or has a bad token, before the fill's :, | or }. */
static bool lex_fill_value(tk_lexer *lexer) {
    for (skip_blanks(lexer); !strchr(":|}\r\n", *tk_unread_text(lexer)); skip_blanks(lexer)) {
        tk_token token = {.at = lexer->at};
        if (!tk_lex_token(lexer, &token)) {
            return false;
        }
        add_text_token(lexer, token);
    }
    return !tk_is_line_break(tk_peek_character(lexer));
}

static void lex_decimals(tk_lexer *lexer) {
    tk_token token = {.kind = TK_TOKEN_DECIMALS, .at = lexer->at};
    tk_skip_characters(lexer, 1);
    skip_blanks(lexer);
    const char *text = tk_unread_text(lexer);
    if (text[0] >= '0' && text[0] <= '0' + TK_MAX_DECIMALS &&
        !tk_is_decimal_digit((uint8_t)text[1])) {
        token.value = text[0] - '0';
        tk_skip_characters(lexer, 1);
        skip_blanks(lexer);
    }
    if (tk_unread_text(lexer) == text || *tk_unread_text(lexer) != '}') {
        tk_error(lexer->c, token.at, TK_D_FILL,
                 "only a count of decimals, 0 to 5, can follow this colon",
                 "write, for example: {price:2}");
    }
    add_text_token(lexer, token);
}

static bool lex_parts(const text_scanner *s, bool is_in_form);

static bool lex_fill(const text_scanner *s, bool is_in_form) {
    tk_lexer *lexer = s->lexer;
    tk_position start = lexer->at;
    const char *text = tk_unread_text(lexer);
    add_text_token(lexer, (tk_token){.kind = TK_TOKEN_FILL, .at = start});
    tk_skip_characters(lexer, 1);
    bool is_sound = text[strcspn(text, "}\r\n")] == '}' && lex_fill_value(lexer);
    if (is_sound && *tk_unread_text(lexer) == ':') {
        lex_decimals(lexer);
    }
    if (is_sound && is_in_form && *tk_unread_text(lexer) == '|') {
        tk_error(lexer->c, start, TK_D_FILL, "a plural cannot be inside another",
                 "put the two side by side");
        return false;
    }
    while (is_sound && *tk_unread_text(lexer) == '|') {
        add_text_token(lexer, (tk_token){.kind = TK_TOKEN_FORM, .at = lexer->at});
        tk_skip_characters(lexer, 1);
        is_sound = lex_parts(s, true);
    }
    if (!is_sound || *tk_unread_text(lexer) != '}') {
        tk_error(lexer->c, start, TK_D_OPEN_FILL);
        return false;
    }
    add_text_token(lexer, (tk_token){.kind = TK_TOKEN_FILL_END, .at = lexer->at});
    tk_skip_characters(lexer, 1);
    return true;
}

/* Returns false after an error. */
static bool lex_parts(const text_scanner *s, bool is_in_form) {
    for (lex_piece(s, is_in_form); !is_at_text_end(s) && *tk_unread_text(s->lexer) == '{';
         lex_piece(s, is_in_form)) {
        if (!lex_fill(s, is_in_form)) {
            return false;
        }
    }
    return true;
}

void tk_lex_text(tk_lexer *lexer, tk_token *end) {
    text_scanner s = {lexer, *tk_unread_text(lexer) == '$', 0};
    tk_position start = lexer->at;
    tk_skip_characters(lexer, s.is_quoted ? 2 : 1);
    if (!s.is_quoted) {
        skip_blanks(lexer);
        end->text = find_end_of_line_text(&s);
    }
    add_text_token(lexer, (tk_token){.kind = s.is_quoted ? TK_TOKEN_DOLLAR_QUOTE : TK_TOKEN_COLON,
                                     .at = start,
                                     .value = lexer->at.offset});
    if (++lexer->text_depth > TK_MAX_TEXT_DEPTH) {
        tk_error(lexer->c, start, TK_D_EXPRESSION_DEPTH, TK_MAX_TEXT_DEPTH);
    }
    bool is_sound = lexer->text_depth <= TK_MAX_TEXT_DEPTH && lex_parts(&s, false);
    lexer->text_depth--;
    end->kind = TK_TOKEN_TEXT_END;
    end->at = lexer->at;
    if (is_sound && s.is_quoted && *tk_unread_text(lexer) == '"') {
        tk_skip_characters(lexer, 1);
    } else if (is_sound && s.is_quoted) {
        tk_error(lexer->c, start, TK_D_OPEN_STRING);
    }
    while (!is_sound && !tk_is_line_break(tk_peek_character(lexer))) {
        tk_skip_characters(lexer, 1);
    }
}
