/* Reduces a binding's declaration to its signature. The compiler and the loader both use this, so
 * they cannot disagree. */
#include "bytecode_reader.h"
#include "core/base/c_string.h"
#include "core/state/error.h"

static bool is_declared_name_part(char c) {
    char lower = tk_ascii_lower(c);
    return (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
           (unsigned char)c >= 0x80;
}

static const char *skip_default_value(const char *at) {
    for (bool quoted = false; *at && (quoted || (*at != ',' && *at != ')')); at++) {
        quoted ^= *at == '"';
    }
    return at;
}

size_t tk_write_signature(char letter, const char *declaration, int32_t value,
                          char signature[TK_MAX_SIGNATURE + 1]) {
    const size_t room = TK_MAX_SIGNATURE - sizeof "=-2147483648";
    const char *at = declaration;
    size_t length = 0;
    size_t parameter = 0; /* where the current parameter begins, or zero outside the parentheses */
    bool has_result = false;
    signature[length++] = letter;
    while (*at && length < room) {
        if (*at == '=') {
            at = skip_default_value(at);
        } else if (*at == '(' && (parameter || has_result)) { /* an array's brackets */
            while (*at && *at++ != ')') {
            }
            signature[length++] = '(';
            signature[length++] = ')';
        } else if ((*at == ' ' || *at == '\t') && tk_ascii_lower(at[1]) == 'a' &&
                   tk_ascii_lower(at[2]) == 's' && !is_declared_name_part(at[3])) {
            at += 3;
            if (parameter) {
                length = parameter;
            } else {
                signature[length++] = ':';
                has_result = true;
            }
        } else if (*at == ')' || (unsigned char)*at <= ' ') {
            parameter = *at++ == ')' ? 0 : parameter;
        } else if (*at == '(' || *at == ',') {
            signature[length++] = ',';
            parameter = length;
            at++;
        } else {
            signature[length++] = tk_ascii_lower(*at++);
        }
        /* `Name` and `Name()` are the same. */
        length -= !parameter && signature[length - 1] == ',';
    }
    if (*at || length > room) {
        return 0;
    }
    signature[length] = '\0';
    if (letter == TK_IMPORT_CONSTANT) {
        tk_format(signature + length, TK_MAX_SIGNATURE + 1 - length, "=%d", (int)value);
        length = tk_text_length(signature);
    }
    return length;
}
