/* Formats a long, a fixed or a bool as a script prints it. */
#include "object.h"

/* Writes a point and the fewest decimals that read back as the same fraction of 65536. Five are
 * always enough. */
static size_t write_decimals(char *text, uint32_t fraction) {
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
    return count + 1;
}

static size_t write_whole_number(char *text, uint32_t number) {
    size_t count = 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10) {
        count++;
    }
    text[count] = '\0';
    for (size_t i = count; i-- > 0; number /= 10) {
        text[i] = (char)('0' + number % 10);
    }
    return count;
}

size_t tk_format_value(char text[TK_NUMBER_TEXT_SIZE], uint32_t value, unsigned kind) {
    if (kind == TK_VALUE_BOOL) {
        tk_format(text, TK_NUMBER_TEXT_SIZE, "%s", value ? "true" : "false");
        return tk_text_length(text);
    }
    bool negative = (int32_t)value < 0;
    uint32_t size = negative ? 0U - value : value;
    text[0] = '-';
    size_t length =
        negative + write_whole_number(text + negative, kind == TK_VALUE_FIXED ? size >> 16 : size);
    bool has_fraction = kind == TK_VALUE_FIXED && (size & 0xFFFF);
    return length + (has_fraction ? write_decimals(text + length, size & 0xFFFF) : 0);
}
