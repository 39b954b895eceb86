/* Rounds the digits as they are printed, so 2.675 goes up although the nearest fixed is below it.
 */
#include "decimals.h"

static size_t count_digits(const char *text, const char *end) {
    const char *at = text;
    while (at < end && *at >= '0' && *at <= '9') {
        at++;
    }
    return (size_t)(at - text);
}

size_t tk_round_decimals(char rounded[TK_ROUNDED_SIZE], const char *text, size_t length,
                         unsigned decimals) {
    const char *end = text + length;
    bool negative = length > 0 && *text == '-';
    text += negative;
    size_t whole = count_digits(text, end);
    const char *fraction = text + whole + (text + whole < end && text[whole] == '.');
    size_t given = count_digits(fraction, end);
    if (!whole || whole > TK_MAX_WHOLE_DIGITS || fraction + given != end ||
        decimals > TK_MAX_DECIMALS) {
        return 0;
    }
    char digits[TK_MAX_WHOLE_DIGITS + TK_MAX_DECIMALS];
    bool carries = given > decimals && fraction[decimals] >= '5';
    bool is_zero = !carries;
    for (size_t i = whole + decimals; i-- > 0;) {
        int digit = (i < whole ? text[i] : i - whole < given ? fraction[i - whole] : '0') + carries;
        carries = digit > '9';
        digits[i] = (char)(carries ? '0' : digit);
        is_zero = is_zero && digit == '0';
    }
    char *to = rounded;
    *to = '-';
    to += negative && !is_zero;
    *to = '1';
    to += carries;
    for (size_t i = 0; i < whole + decimals; i++) {
        *to = '.';
        to += i == whole;
        *to++ = digits[i];
    }
    return (size_t)(to - rounded);
}
