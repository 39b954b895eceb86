/* Reads and classifies the characters of the source, for the lexer's files. */
#ifndef TICKLET_COMPILER_CHARACTERS_H
#define TICKLET_COMPILER_CHARACTERS_H

#include "lexer.h"

#define TK_NOT_UTF8 0xFFFFFFFFU

static inline const char *tk_unread_text(const tk_lexer *lexer) {
    return lexer->at.source->text + lexer->at.offset;
}

/* Returns the code point or TK_NOT_UTF8, and sets `size` to the number of bytes to skip. */
static inline uint32_t tk_decode_character(const char *text, uint32_t *size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = (uint8_t)text[0];
    uint32_t count = code < 0xC0 || code >= 0xF8 ? 1 : code < 0xE0 ? 2 : code < 0xF0 ? 3 : 4;
    *size = 1;
    if (count == 1) {
        return code < 0x80 ? code : TK_NOT_UTF8;
    }
    code &= 0x7FU >> count;
    for (uint32_t i = 1; i < count; i++) {
        if (((uint8_t)text[i] & 0xC0) != 0x80) {
            return TK_NOT_UTF8;
        }
        code = code << 6 | ((uint8_t)text[i] & 0x3F);
    }
    *size = count;
    return code < least[count] || code > 0x10FFFF || code >> 11 == 0x1B ? TK_NOT_UTF8 : code;
}

static inline uint32_t tk_peek_character(const tk_lexer *lexer) {
    uint32_t size = 0;
    return tk_decode_character(tk_unread_text(lexer), &size);
}

static inline void tk_skip_characters(tk_lexer *lexer, size_t count) {
    for (uint32_t size = 0; count > 0; count--) {
        (void)tk_decode_character(tk_unread_text(lexer), &size);
        lexer->at.offset += size;
        lexer->at.column++;
    }
}

static inline bool tk_is_line_break(uint32_t code) {
    return code == '\n' || code == '\r' || code == 0;
}

/* Includes the non-breaking and zero-width spaces that word processors and web pages leave. */
static inline bool tk_is_blank(uint32_t code) {
    return code == ' ' || code == '\t' || code == '\f' || code == 0x1A || code == 0xA0 ||
           (code >= 0x2000 && code <= 0x200B) || code == 0x202F || code == 0x3000 || code == 0xFEFF;
}

static inline bool tk_is_decimal_digit(uint32_t code) {
    return code >= '0' && code <= '9';
}

static inline bool tk_is_letter(uint32_t code) {
    return ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') || code == '_' ||
           (code >= 0xC0 && code < 0x2000 && code != 0xD7 && code != 0xF7) ||
           (code >= 0x3040 && code < 0xD800);
}

#endif
