/* Finds lines and words in a script's text. */
#include "analysis.h"

uint32_t lsp_line_start(const char *text, uint32_t offset) {
    while (offset > 0 && !tk_is_line_break((uint8_t)text[offset - 1])) {
        offset--;
    }
    return offset;
}

uint32_t lsp_word_size(const char *text) {
    uint32_t size = 0;
    for (uint32_t step = 0;; size += step) {
        uint32_t code = tk_decode_character(text + size, &step);
        if (!tk_is_letter(code) && !tk_is_decimal_digit(code)) {
            return size;
        }
    }
}
