/* Formats a long, a fixed or a bool as a script prints it. */
#include "object.h"

/* Writes a point and the fewest decimals that read back as the same fraction of 65536. Five are
 * always enough. Returns the new length. */
static TK_NOT_INLINE size_t write_decimals(char *whole, size_t length, uint32_t fraction) {
    char *text = whole + length;
    TK_ASSERT(fraction > 0 && fraction <= 0xFFFF);
    uint32_t fives = 1;
    uint32_t scale = 1;
    uint32_t digits = 0;
    size_t count = 0;
    for (bool exact = false; !exact && count < 5;) {
        count++;
        fives *= 5;
        scale *= 10;
        unsigned shift = 16 - (unsigned)count; /* 10^count / 2^16 is 5^count / 2^shift */
        digits = (fraction * fives + (1U << shift >> 1)) >> shift;
        exact = ((digits << shift) + fives / 2) / fives == fraction;
    }
    tk_format(text, 7, "%u", (unsigned)(scale + digits));
    text[0] = '.';
    return length + count + 1;
}

static inline size_t write_whole_number(char *text, uint32_t number) {
    static const uint32_t powers[] = {10,      100,      1000,      10000,     100000,
                                      1000000, 10000000, 100000000, 1000000000};
    size_t count = 1;
    while (count < 10 && number >= powers[count - 1]) {
        count++;
    }
    text[count] = '\0';
    for (size_t i = count; --i > 0; number /= 10) {
        text[i] = (char)('0' + number % 10);
    }
    text[0] = (char)('0' + number);
    return count;
}

static TK_NOT_INLINE size_t write_bool(char *text, uint32_t value) {
    tk_format(text, TK_NUMBER_TEXT_SIZE, "%s", value ? "true" : "false");
    return tk_text_length(text);
}

size_t tk_format_value(char text[TK_NUMBER_TEXT_SIZE], uint32_t value, unsigned kind) {
    if (kind == TK_VALUE_BOOL) {
        return write_bool(text, value);
    }
    bool negative = (int32_t)value < 0;
    uint32_t size = negative ? 0U - value : value;
    text[0] = '-';
    size_t length =
        negative + write_whole_number(text + negative, kind == TK_VALUE_FIXED ? size >> 16 : size);
    bool has_fraction = kind == TK_VALUE_FIXED && (size & 0xFFFF);
    return has_fraction ? write_decimals(text, length, size & 0xFFFF) : length;
}
